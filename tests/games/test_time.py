"""The closing time, and the table's own date."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.factories import GameFactory
from tests.games.phones import Phone, words
from tests.taps import tap
from tracker.formats.record_reader import read_record
from tracker.games.services.games import import_record
from tracker.rules.setup import Stage

pytestmark = pytest.mark.django_db

AUCKLAND = 13 * 60


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on from 09:00 on 26 December in Auckland."""
    now = [datetime(2026, 12, 25, 20, tzinfo=UTC)]
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    return lambda minutes: now.__setitem__(0, now[0] + timedelta(minutes=minutes))


@pytest.fixture
def phone(wait):
    phone = Phone(GameFactory(stage=Stage.QUICK, names=("Red", "Blue", "Gold")))
    phone.play(tap("stage", to="play", offset=AUCKLAND))
    return phone


def test_a_closing_time_five_minutes_ago_has_passed(phone):
    phone.play(tap("closing", closes="08:55", offset=AUCKLAND))
    assert "Closing time has passed" in words(phone.look())
    assert "min to closing" not in words(phone.look())


def test_a_closing_time_shows_from_the_first_turn_to_the_last(phone, wait):
    phone.play(tap("closing", closes="11:00", offset=AUCKLAND))
    assert "The closing time was set to 11:00" in words(phone.look())
    for turn in range(9):
        assert f"{120 - 10 * turn} min to closing" in words(phone.look())
        wait(10)
        phone.end_turns(1)


def test_files_and_the_list_of_games_have_the_tables_date(phone):
    sheet = phone.client.get(phone.link + "result.csv")
    assert "mib-2026-12-26-" in sheet["Content-Disposition"]
    assert ",2026-12-26," in sheet.text
    assert "26 Dec" in phone.client.get("/").text
    copy, _added = import_record(
        read_record(phone.client.get(phone.link + "record.json").content), as_copy=True
    )
    assert ",2026-12-26," in phone.client.get(f"/g/{copy.play_token}/result.csv").text
