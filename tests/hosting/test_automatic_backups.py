import errno
import os
import time
from datetime import date, timedelta

import pytest

from tests.hosting.ledger import new_games
from tests.rules.tables import ready_setup
from tests.support.site import wait_until
from tracker.games.services.games import create_game
from tracker.hosting.database import archive, backups, copying


@pytest.fixture
def folder(settings, tmp_path, transactional_db):
    settings.DATA_DIR = tmp_path
    backups.folder().mkdir()
    return backups.folder()


def age(path, hours):
    then = time.time() - hours * 3600
    os.utime(path, (then, then))


def test_one_backup_a_day_once_there_is_something_to_keep(folder):
    assert backups.back_up_if_due() is None
    create_game(ready_setup())
    first = backups.back_up_if_due()
    assert archive.is_backup(first)
    age(first, 23)
    assert backups.back_up_if_due() is None
    age(first, 25)
    assert backups.back_up_if_due() not in {None, first}


def test_pruning_keeps_two_weeks_a_year_of_months_and_what_it_did_not_write(folder):
    for days in range(731):
        (folder / f"daily-{date(2020, 1, 1) + timedelta(days)}T030000Z.zip").touch()
    others = {"mine.zip", "daily-notes.zip", "before-upgrade-2019-01-01T000000Z.zip", ".unfinished-now"}
    for name in [*others, ".unfinished-long-ago"]:
        (folder / name).touch()
    age(folder / ".unfinished-long-ago", 48)

    newest = backups.take_automatic_backup("daily")

    days = [f"2021-12-{day}" for day in range(19, 32)] + [f"2021-{month:02}-01" for month in range(2, 13)]
    expected = {newest.name, *others, *(f"daily-{day}T030000Z.zip" for day in days)}
    assert {path.name for path in folder.iterdir()} == expected


def test_a_running_server_takes_the_daily_backup(site):
    new_games(site, 1)
    site.restart()
    (backup,) = wait_until(lambda: list(site.data_dir.glob("backups/daily-*.zip")), "the daily backup")
    assert archive.is_backup(backup)


def test_a_site_whose_own_disk_is_full_is_saved_to_another(folder, tmp_path_factory, monkeypatch):
    snapshot, stick = copying.snapshot, tmp_path_factory.mktemp("stick")

    def snapshot_unless_at_home(live, path):
        if path.is_relative_to(folder):
            raise OSError(errno.ENOSPC, "No space left on device")
        snapshot(live, path)

    monkeypatch.setattr(copying, "snapshot", snapshot_unless_at_home)
    backups.save_backup(stick / "club.zip")
    assert [archive.is_backup(path) for path in stick.iterdir()] == [True]
