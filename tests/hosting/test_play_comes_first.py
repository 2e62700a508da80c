"""Requests that wait, or take long, hold up only their own kind."""

import asyncio
import contextlib
import secrets
import shutil
import sqlite3
import sys

import pytest

from mib.lanes import THREADS, Lane, lane_of
from tests.hosting.ledger import Table, assert_stored_once, new_games
from tests.support import postgres
from tests.support.phones import Phone
from tests.support.site import Site

MORE_THAN_THERE_ARE_THREADS = sum(THREADS.values()) + 2
LEAGUE = "from tracker.leagues.services.seasons import create_league; create_league(None, name='Spring')"


@contextlib.contextmanager
def holding_the_write_lock(site):
    if url := site.env["DATABASE_URL"]:
        with postgres.connect(url) as connection:
            connection.execute("LOCK TABLE tracker_game, tracker_submission IN EXCLUSIVE MODE")
            yield
    else:
        with contextlib.closing(sqlite3.connect(site.data_dir / "mib.sqlite3")) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield


def test_reads_are_answered_while_every_write_waits(site):
    site.python(LEAGUE)
    acknowledged, tokens = {}, new_games(site, MORE_THAN_THERE_ARE_THREADS)
    tables = [Table(site, token, acknowledged) for token in tokens]
    paths = (f"/g/{tokens[0]}/", "/leagues/spring/", "/leagues/spring/export/standings.csv", "/healthz")

    async def night():
        reader, organisers = Phone(site.port), [Phone(site.port) for _ in tokens]
        with holding_the_write_lock(site):
            writes = [asyncio.create_task(table.tap()) for table in tables]
            for organiser in organisers:
                # A token of a page's length, so that the form is noted in the database.
                organiser.cookies, organiser.has_script = {"csrftoken": secrets.token_hex(32)}, False
                writes.append(asyncio.create_task(organiser.post("/sign-out/")))
            await asyncio.sleep(0.3)
            assert [(await reader.get(path)).status for path in paths] == [200] * len(paths)
            assert not any(write.done() for write in writes)
        assert {reply.status for reply in await asyncio.gather(*writes)} == {200, 302}

    asyncio.run(night())
    assert_stored_once(site, acknowledged)


def test_a_tap_gives_up_on_a_lock_and_counts_when_sent_again(tmp_path, migrated, database_url):
    impatient = "from mib import cli, config; config.LOCK_WAIT_SECONDS = 1; cli.main()"
    folder = shutil.copytree(migrated.data_dir, tmp_path / "site")
    with Site(folder, database_url, program=[sys.executable, "-P", "-c", impatient]) as site:
        table = Table(site, *new_games(site, 1), acknowledged := {})
        with holding_the_write_lock(site):
            assert table.tap_now().status == 503
        assert table.tap_now().status == 200
        assert_stored_once(site, acknowledged)


@pytest.mark.parametrize(
    ("request_line", "lane"),
    [
        ("POST /g/token/", Lane.TAPS),
        ("POST /g/token/fix/", Lane.TAPS),
        ("GET /g/token/", Lane.GAME_PAGES),
        ("GET /w/token/", Lane.GAME_PAGES),
        ("GET /static/web/base.css", Lane.GAME_PAGES),
        ("GET /healthz", Lane.GAME_PAGES),
        ("GET /leagues/spring/", Lane.CLUB_PAGES),
        ("GET /leagues/spring/export/standings.xlsx", Lane.FILES),
        ("GET /w/token/card.png", Lane.FILES),
        ("POST /import/", Lane.CLUB_FORMS),
        ("POST /sign-in/", Lane.CLUB_FORMS),
        ("POST /leagues/spring/import/", Lane.CLUB_FORMS),
        ("POST /leagues/spring/nights/new/", Lane.CLUB_FORMS),
        ("POST /site/players/1/", Lane.CLUB_FORMS),
        ("POST /site/backup/", Lane.CLUB_FORMS),
    ],
)
def test_slow_work_never_has_a_games_threads(request_line, lane):
    assert lane_of(*request_line.split()) is lane
