"""Announcing the next night's date and Primary, and putting it in a calendar."""

import datetime

import pytest
from django.test import Client
from icalendar import Calendar

from tests.leagues.club import DAY
from tests.leagues.pages import Page
from tracker.missions.services import pools
from tracker.nights.forms.nights import DRAW
from tracker.rules.missions import PRIMARIES

SOON = datetime.date.today() + datetime.timedelta(3)


def calendar_entries(club):
    response = Client().get(f"{club.url}export/calendar.ics")
    assert response["Content-Type"].startswith("text/calendar")
    assert max(map(len, response.content.split(b"\r\n"))) <= 75
    return Calendar.from_ical(response.content).walk("VEVENT")


def make_tables(club):
    return club.page("nights/new/").press(
        "Make the tables", member=[club.id(name) for name in ("Red", "Blue", "Gold")]
    )


def test_an_announced_primary_is_shown_with_the_date_and_then_played(club):
    club.page("next-night/").press("Save", next_night=datetime.date.today(), next_primary="border-patrol")
    for path in ("", "about/"):
        assert "Border Patrol" in Page(Client(), club.url + path)
    make_tables(club)
    assert (club.night.primary, club.roster.league.next_primary) == ("border-patrol", "")


def test_a_draw_is_made_once_from_the_least_played(club):
    *played, left = PRIMARIES
    for primary in played:
        club.start(4, primary=primary)
        club.finish()
    club.page("next-night/").press("Save", next_primary="*")
    assert club.roster.league.next_primary == left
    club.page("next-night/").press("Save", next_night=SOON)
    assert (club.roster.league.next_night, club.league.next_primary) == (SOON, left)


def test_a_primary_that_leaves_the_pool_is_no_longer_announced(club):
    club.set(next_primary="border-patrol")
    pools.change_pool(club.league, (), ["border-patrol"])
    assert "Border Patrol" not in Page(Client(), club.url)
    make_tables(club)
    assert club.night.primary != "border-patrol"


def test_another_organisers_choice_is_not_overwritten_unasked(club):
    page = club.page("next-night/")
    club.set(next_primary="border-patrol")
    assert "“Border Patrol”" in page.press("Save", next_primary="charlie-foxtrot")
    assert club.roster.league.next_primary == "border-patrol"


def test_the_next_night_is_edited_in_one_place(club):
    pages = ("next-night/", "settings/", "details/")
    assert [path for path in pages if 'name="next_night"' in club.page(path).response.text] == ["next-night/"]


def test_the_calendar_has_the_next_night_and_follows_a_new_date(club):
    assert calendar_entries(club) == []
    description = "Bring dice; tea, too\nEND:VEVENT\n" + "é" * 90
    club.set(next_night=SOON, next_primary="border-patrol", venue="Hall, upstairs", description=description)
    [entry] = calendar_entries(club)
    assert (entry["summary"], entry["location"]) == ("Spring · Night 1", "Hall, upstairs")
    assert (entry["dtstart"].dt, entry["dtend"].dt) == (SOON, SOON + datetime.timedelta(1))
    assert "Border Patrol" in entry["description"]
    assert description in entry["description"]

    club.set(next_night=SOON + datetime.timedelta(1))
    [moved] = calendar_entries(club)
    assert (moved["uid"], moved["dtstart"].dt) == (entry["uid"], SOON + datetime.timedelta(1))
    assert moved["sequence"] > entry["sequence"]
    club.start(4)
    club.finish()
    club.set(next_night=SOON)
    assert calendar_entries(club)[0]["uid"] != entry["uid"]


def test_an_event_is_one_entry_before_and_during_its_rounds(event):
    event.page("details/").press("Save", next_night=SOON, next_primary="border-patrol")
    [before] = calendar_entries(event)
    make_tables(event)
    [during] = calendar_entries(event)
    assert event.night.primary == "border-patrol"
    assert [(each["uid"], each["dtstart"].dt) for each in (before, during)] == [(before["uid"], SOON)] * 2


def finished_board(club):
    club.on_paper(club.start(3)[0])
    return Page(club.client(), club.night.get_absolute_url())


def announced(club):
    league = club.roster.league
    return league.next_night, league.next_primary


def test_closing_from_an_older_page_keeps_what_was_announced_since(club):
    board = finished_board(club)
    club.set(next_night=SOON, next_primary="charlie-foxtrot")
    assert "is closed" in board.press("Close the night")
    assert announced(club) == (SOON, "charlie-foxtrot")


def test_closing_asks_before_a_typed_date_overwrites_one_announced_since(club):
    board, later = finished_board(club), SOON + datetime.timedelta(1)
    club.set(next_night=SOON, next_primary="charlie-foxtrot")
    asked = board.press("Close the night", next_night=str(later))
    assert "after you opened this form" in asked
    assert (club.night.closed, announced(club)) == (False, (SOON, "charlie-foxtrot"))
    assert "is closed" in asked.press("Close it anyway")
    assert announced(club) == (later, "charlie-foxtrot")


def test_a_question_about_a_drawn_primary_is_about_that_same_draw(club, monkeypatch):
    board, draws = finished_board(club), iter(["border-patrol", "slow-advance"])
    monkeypatch.setattr(pools, "draw_primary", lambda _league: next(draws))
    club.set(next_primary="charlie-foxtrot")
    assert "is closed" in board.press("Close the night", next_primary=DRAW).press("Close it anyway")
    assert announced(club)[1] == "border-patrol"


# The night was 100 days ago, so its weekday next comes round after 105.
@pytest.mark.parametrize(
    ("typed", "expected"),
    [({}, DAY + datetime.timedelta(105)), ({"next_night": str(SOON)}, SOON), ({"next_night": ""}, None)],
)
def test_closing_announces_the_date_a_week_on_unless_it_is_changed(club, typed, expected):
    assert "is closed" in finished_board(club).press("Close the night", typed)
    assert announced(club) == (expected, "")
