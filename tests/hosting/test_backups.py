import asyncio
import json
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from random import Random

import pytest

from tests.hosting import sample_site
from tests.hosting.ledger import STORED, Table, new_games
from tests.support import postgres
from tests.support.needs import needs_unix
from tests.support.site import Site

ROWS = """
import json
from django.apps import apps
tables = apps.get_models(include_auto_created=True)
rows = {model._meta.db_table: list(model._base_manager.order_by("pk").values_list()) for model in tables}
print(json.dumps(rows, default=str))
"""


def rows(site):
    return json.loads(site.python(ROWS))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A well-used site on SQLite, stopped, with its backup."""
    site = Site(tmp_path_factory.mktemp("original") / "site")
    sample_site.fill(site)
    with site, site.client() as client:
        sample_site.sign_in(client)
        site.cookies = client.cookies
        site.exports = sample_site.exports(site)
    site.backup = site.data_dir.with_name("club.zip")
    site.run("backup", site.backup)
    site.rows = rows(site)
    return site


def test_a_site_moves_to_postgres_and_back_unchanged(original, tmp_path, postgres_server):
    assert [table for table, held in original.rows.items() if table.startswith("tracker_") and not held] == [
        "tracker_organiser_groups",
        "tracker_organiser_user_permissions",
    ]
    backup = original.backup
    with postgres.scratch_database(postgres_server) as url:
        for site in (Site(tmp_path / "on-postgres", url), Site(tmp_path / "on-sqlite")):
            site.run("restore", backup)
            assert rows(site) == original.rows
            backup = site.data_dir.with_suffix(".zip")
            site.run("backup", backup)
            with site, site.client(cookies=original.cookies) as client:
                assert sample_site.exports(site) == original.exports
                assert client.get("/site/").status_code == 200, "the organiser was signed out"
                assert Table(site, *new_games(site, 1), {}).tap_now().status == 200


def test_a_backup_taken_during_play_is_one_moment_of_it(site, tmp_path):
    acknowledged = {}
    tables = [Table(site, token, acknowledged) for token in new_games(site, 8)]

    async def back_up_while_playing():
        await tables[0].tap()
        before = set(acknowledged)
        backup = asyncio.create_task(asyncio.to_thread(site.run, "backup", tmp_path / "club.zip"))
        for _ in range(1000):
            assert {reply.status for reply in await asyncio.gather(*map(Table.tap, tables))} == {200}
            if backup.done():
                break
        await backup
        for table in tables:
            table.phone.hang_up()
        return before

    before = asyncio.run(back_up_while_playing())
    copy = Site(tmp_path / "copy")
    copy.run("restore", tmp_path / "club.zip")
    assert before < {key for key, *_ in json.loads(copy.python(STORED))} < set(acknowledged)


def test_data_is_replaced_only_when_asked_and_is_then_kept(original, site):
    new_games(site, 1)
    before = rows(site)
    assert "Stop `mib serve`" in site.attempt("restore", "--replace", original.backup).stderr
    site.stop()
    refused = site.attempt("restore", original.backup)
    assert (refused.returncode, "--replace" in refused.stderr) == (1, True)
    assert rows(site) == before

    kept = site.run("restore", "--replace", original.backup).partition("before is in ")[2].strip()
    assert rows(site) == original.rows
    site.run("restore", "--replace", kept)
    assert rows(site) == before


def test_a_site_that_was_only_started_needs_no_asking(original, site):
    site.stop()
    site.run("restore", original.backup)
    assert rows(site) == original.rows


def test_a_damaged_database_is_named_and_set_aside(original, tmp_path):
    site = Site(tmp_path / "site")
    site.data_dir.mkdir()
    (site.data_dir / "mib.sqlite3").write_bytes(b"damaged" * 1000)
    assert "mib restore --replace" in site.attempt("serve", "--host", "127.0.0.1", "--port", 0).stderr
    assert site.attempt("restore", original.backup).returncode == 1
    site.run("restore", "--replace", original.backup)
    assert rows(site) == original.rows
    assert [path.read_bytes() for path in site.data_dir.glob("*.damaged-*Z")] == [b"damaged" * 1000]


def repacked(backup, path, sql="", **manifest):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        new.writestr("manifest.json", json.dumps(json.loads(old.read("manifest.json")) | manifest))
        database = old.extract("site.sqlite3", path.parent)
        with closing(sqlite3.connect(database)) as connection:
            connection.executescript(sql)
        new.write(database, "site.sqlite3")
    return path.read_bytes()


def test_a_bad_file_is_refused_before_anything_changes(original, tmp_path):
    whole, path = original.backup.read_bytes(), tmp_path / "bad.zip"
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    bad_files = [
        (b"", "damaged"),
        (Random(0).randbytes(5000), "damaged"),
        (whole[:-100], "damaged"),
        (flipped, "damaged"),
        (repacked(original.backup, path, "DELETE FROM tracker_player"), "damaged"),
        (repacked(original.backup, path, "DROP TABLE tracker_phone"), "damaged"),
        (repacked(original.backup, path, format="other"), "damaged"),
        (repacked(original.backup, path, version=2), "newer release"),
    ]
    site = Site(tmp_path / "site")
    new_games(site, 1)
    before = rows(site)
    for content, cause in bad_files:
        path.write_bytes(content)
        refused = site.attempt("restore", "--replace", path)
        assert (refused.returncode, cause in refused.stderr) == (1, True), refused.stderr
        assert "Traceback" not in refused.stderr
    assert "No such file" in site.attempt("restore", tmp_path / "absent.zip").stderr
    assert rows(site) == before
    assert not list(site.data_dir.glob("backups/*"))


def test_a_value_that_postgres_refuses_leaves_it_as_it_was(original, tmp_path, postgres_server):
    repacked(original.backup, tmp_path / "odd.zip", f"UPDATE tracker_resultline SET name = '{'x' * 99}'")
    with postgres.scratch_database(postgres_server) as url:
        site = Site(tmp_path / "site", url)
        new_games(site, 1)
        before = rows(site)
        assert "will not take a value" in site.attempt("restore", "--replace", tmp_path / "odd.zip").stderr
        assert rows(site) == before


def test_a_backup_overwrites_only_a_backup_and_needs_a_site(original, tmp_path):
    again = shutil.copy(original.backup, tmp_path)
    original.run("backup", again)
    assert "is not a backup" in original.attempt("backup", original.data_dir / "mib.sqlite3").stderr
    assert "no folder" in original.attempt("backup", tmp_path / "absent/club.zip").stderr
    assert "no site to back up" in Site(tmp_path / "mistyped").attempt("backup", again).stderr


KILLED_WHILE_PACKING = """
import os, signal, zipfile
from mib.cli import main
zipfile.ZipFile.write = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(["backup", {path!r}])
"""


@needs_unix
def test_a_killed_backup_leaves_nothing_beside_its_target(tmp_path, site):
    stick = tmp_path / "stick"
    stick.mkdir()
    with pytest.raises(subprocess.CalledProcessError, match="SIGKILL"):
        site.python(KILLED_WHILE_PACKING.format(path=str(stick / "club.zip")))
    assert list(stick.iterdir()) == []
