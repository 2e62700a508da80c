"""Opens a site in a process that is killed just before a chosen SQL statement."""

import json
import os
import signal
import subprocess
import sys
import traceback
from itertools import count
from pathlib import Path

from django.db import connection

from mib.site import open_site, set_up_django


def _recorded(sql, params):
    """The migration that this statement records as applied, if any."""
    return ".".join(params[:2]) if sql.startswith('INSERT INTO "django_migrations"') else None


def statements(data_dir):
    """For each statement that opening the site sends: the migration that it records, or else its number."""
    set_up_django(data_dir)
    sent = []

    def note(execute, sql, params, *rest):
        sent.append(_recorded(sql, params) or len(sent))
        return execute(sql, params, *rest)

    with connection.execute_wrapper(note):
        open_site(data_dir)
    return sent


def _open_until(data_dir, moment):
    numbers = count()

    def kill(execute, sql, params, *rest):
        if moment in (next(numbers), _recorded(sql, params)):
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(sql, params, *rest)

    try:
        with connection.execute_wrapper(kill):
            open_site(data_dir)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def kill_at(data_dir, moments):
    """Open the site once for each moment, and return how each attempt ended."""
    set_up_django(data_dir)
    endings = []
    for moment in moments:
        child = os.fork() or _open_until(data_dir, moment)
        endings.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    return endings


def contents(data_dir):
    """Open the site, and return each table's columns, constraints and number of rows."""
    open_site(data_dir)
    tables, look = {}, connection.introspection
    with connection.cursor() as cursor:
        for table in look.table_names(cursor):
            columns = [column.name for column in look.get_table_description(cursor, table)]
            constraints = sorted(look.get_constraints(cursor, table))
            cursor.execute(f"SELECT count(*) FROM {table}")
            tables[table] = [columns, constraints, *cursor.fetchone()]
    return tables


def as_release_left_it(data_dir, backup):
    """Fill a blank database from a release's backup, without upgrading it."""
    set_up_django(data_dir)
    from tracker.hosting.database import archive, backups, copying
    from tracker.hosting.database.schema import Schema

    with backups.scratch_file() as file:
        archive.unpack(Path(backup), file)
        with copying.sqlite_file(file) as scratch:
            backups.live_schema().migrate_to(Schema(scratch).applied)
            copying.replace_rows(Schema(scratch), connection)


def call(site, function, *arguments):
    """What one of the functions above returns, when run on the site in a new process."""
    words = [function.__name__, json.dumps([str(site.data_dir), *arguments])]
    command = [sys.executable, "-P", __file__, *words]
    return json.loads(subprocess.check_output(command, env=site.env, timeout=300))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
