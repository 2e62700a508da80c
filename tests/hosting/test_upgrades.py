"""This release against a made-up later one, which has two more migrations."""

import os
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest

from tests.hosting.interrupting import as_release_left_it, call, contents, kill_at, statements
from tests.hosting.ledger import new_games
from tests.hosting.make_release_fixtures import RELEASES
from tests.support import postgres
from tests.support.site import ROOT, Site

# On PostgreSQL this leaves checks of foreign keys waiting, and a table cannot be altered until they are made.
ROWS_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("tracker", "{latest}")]
    operations = [migrations.RunSQL(["UPDATE tracker_game SET id = -id"] * 2)]
"""
# Django records a migration that makes an index only after committing it.
COLUMN_MIGRATION = """
from django.db import migrations, models

ID = ("id", models.AutoField(primary_key=True))

class Migration(migrations.Migration):
    dependencies = [("tracker", "9998_rows")]
    operations = [
        migrations.AddField("game", "venue", models.TextField(db_default="the club")),
        migrations.CreateModel("Hall", [("game", models.ForeignKey("Game", models.CASCADE)), ID]),
    ]
"""
VENUES = """
from django.db import connection
with connection.cursor() as cursor:
    cursor.execute("SELECT play_token, venue FROM tracker_game")
    print(*cursor.fetchone())
"""
TOKENS = "from tracker.models import Game; print(*Game.objects.values_list('play_token', flat=True))"


@pytest.fixture
def later_release(tmp_path):
    """Gives the same data to the later release."""
    code = tmp_path / "later"
    for package in ("mib", "tracker", "templates", "static"):
        shutil.copytree(ROOT / package, code / package)
    migrations = code / "tracker/migrations"
    latest = max(migrations.glob("0*.py")).stem
    (migrations / "9998_rows.py").write_text(ROWS_MIGRATION.format(latest=latest))
    (migrations / "9999_column.py").write_text(COLUMN_MIGRATION)
    return lambda site: Site(site.data_dir, site.env["DATABASE_URL"], env={"PYTHONPATH": str(code)})


def test_an_upgrade_is_backed_up_first_and_the_older_release_then_refuses(
    tmp_path, database_url, later_release
):
    old = Site(tmp_path / "site", database_url)
    (token,) = new_games(old, 1)
    new = later_release(old)

    new.run("backup", tmp_path / "by-hand.zip")
    assert old.python(TOKENS).split() == [token], "taking a backup must not upgrade"
    assert not list(old.data_dir.glob("backups/before-*"))

    assert new.python(VENUES).strip() == f"{token} the club"
    new.python("pass")
    (backup,) = old.data_dir.glob("backups/before-upgrade-*.zip")

    for command in (["serve", "--host", "127.0.0.1", "--port", 0], ["reset-password", "red"]):
        refused = old.attempt(*command)
        assert refused.returncode == 1
        assert refused.stderr.startswith("This database was upgraded by a newer release")

    new.run("backup", tmp_path / "newer.zip")
    rolled_back = Site(tmp_path / "rolled-back")
    assert "from a newer release" in rolled_back.attempt("restore", tmp_path / "newer.zip").stderr
    rolled_back.run("restore", backup)
    assert rolled_back.python(TOKENS).split() == [token]


def test_a_later_release_restores_this_ones_backup(tmp_path, database_url, later_release):
    old = Site(tmp_path / "old")
    (token,) = new_games(old, 1)
    old.run("backup", tmp_path / "club.zip")
    new = later_release(Site(tmp_path / "new", database_url))
    new.run("restore", tmp_path / "club.zip")
    assert new.python(VENUES).strip() == f"{token} the club"


def test_servers_that_start_together_migrate_one_after_the_other(tmp_path, postgres_server):
    with postgres.scratch_database(postgres_server) as url, ThreadPoolExecutor() as pool:
        sites = [Site(tmp_path / name, url) for name in "abc"]
        keys = pool.map(
            lambda site: site.python("from django.conf import settings as s; print(s.SECRET_KEY)"), sites
        )
        assert len(set(keys)) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("release", [None, "1.0.0"], ids=["first start", "upgrade"])
def test_a_kill_at_any_moment_of_migrating_leaves_a_site_that_starts(
    tmp_path, database_url, later_release, release, thorough
):
    with postgres.scratch_database(os.environ.get("TEST_DATABASE_URL")) as other_url:
        killed = later_release(Site(tmp_path / "killed", database_url))
        spared = later_release(Site(tmp_path / "spared", other_url))
        for site in (killed, spared) if release else ():
            call(site, as_release_left_it, str(RELEASES / release / "backup.zip"))
        sent = call(spared, statements)
        records = [moment for moment in sent if str(moment).startswith("tracker.")]
        records = records if thorough else ["tracker.9999_column"]
        others = Random(4).sample(range(len(sent)), 8 if thorough else 1)

        endings = call(killed, kill_at, [*records, *sorted(others)])

        assert endings[0] == -signal.SIGKILL
        assert set(endings) <= {-signal.SIGKILL, 0}
        assert call(killed, contents) == call(spared, contents)


def test_a_site_that_release_1_0_0_left_half_made_starts(tmp_path):
    shutil.unpack_archive(RELEASES / "1.0.0/data-folder.zip", tmp_path / "site")
    with closing(sqlite3.connect(tmp_path / "site/mib.sqlite3")) as database, database:
        database.execute("DELETE FROM django_migrations WHERE app = 'tracker'")
    assert Site(tmp_path / "site").python(TOKENS).split()
