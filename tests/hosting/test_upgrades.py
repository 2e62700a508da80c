"""This release against a made-up later one, which has one more migration."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hosting.ledger import new_games
from tests.support import postgres
from tests.support.site import ROOT, Site

LATER_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("tracker", "{latest}")]
    operations = [migrations.AddField("game", "venue", models.TextField(db_default="the club"))]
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
    (migrations / "9999_later.py").write_text(LATER_MIGRATION.format(latest=latest))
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
