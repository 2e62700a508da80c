"""Starting a league or an event, following one with the next, and reopening one."""

import datetime

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from tests.factories import OrganiserFactory
from tests.hosting.anonymising import anonymise_member
from tests.leagues.pages import Page, rows
from tracker.events.services import rounds
from tracker.models import League, Organiser
from tracker.nights.services import nights
from tracker.nights.services.game_hooks import current_league
from tracker.rules.text import Refusal
from tracker.seasons.services import close_league, create_league, reopen_league, set_hidden

TODAY = datetime.date.today()


def yet_to_play(club):
    return [person.name for person in club.page().response.context["yet_to_play"]]


def test_an_event_dated_a_year_ago_is_asked_about(event):
    last_year = TODAY - datetime.timedelta(365)
    form = Page(event.client(), "/leagues/new/?event=1")
    asked = form.press("Create event", name="Cup", next_night=last_year)
    assert not League.objects.filter(name="Cup").exists()
    asked.press("Create it anyway")
    assert League.objects.get(name="Cup").next_night == last_year
    assert (
        event.page("details/").press("Save", next_night=last_year).response.context["forms"]["save"].question
    )


@pytest.mark.parametrize(("days_ahead", "playing"), [(-1, True), (8, False)])
def test_tables_dated_ahead_are_not_playing_now(club, days_ahead, playing):
    nights.start_night(
        club.league, club.arrivals("Red", "Blue", "Gold"), TODAY + datetime.timedelta(days_ahead)
    )
    assert ("playing now" in current_league().facts) == playing


def test_the_next_season_is_offered_once(club):
    close_league(club.league, club.by)
    start = f"/leagues/new/?after={club.league.slug}"
    assert start in club.page("organise/").response.text
    opened = Page(club.client(), start)
    autumn = create_league(club.by, after=club.league, name="Autumn")
    assert start not in club.page("organise/").response.text
    assert opened.press("Create league", name="Autumn again").path == autumn.get_absolute_url()
    assert League.objects.count() == 2


def test_running_an_event_again_keeps_the_rounds_that_were_planned(event):
    event.start(4)
    event.all_in()
    rounds.finish(event.night, event.by, early=True)
    close_league(event.league, event.by)
    Page(event.client(), f"/leagues/new/?after={event.league.slug}").press(
        "Create event", name="Again", next_night=TODAY
    )
    assert League.objects.get(name="Again").rounds == 3


def test_an_event_lists_as_yet_to_play_only_who_is_coming(event):
    event.phone("Red", "Blue", "Gold")
    event.phone("Jade").press("Withdraw")
    assert yet_to_play(event) == ["Blue", "Gold", "Red"]
    event.start(3)
    assert yet_to_play(event) == ["Blue", "Gold", "Red"]
    event.all_in()
    rounds.finish(event.night, event.by, early=True)
    assert yet_to_play(event) == []


def test_only_the_owner_reopens_a_league_and_its_history_says_so(club):
    club.enter(("Red", 9, 0), ("Blue", 5, 0), ("Gold", 1, 0))
    close_league(club.league, club.by)
    with pytest.raises(Refusal) as refused:
        reopen_league(club.league, club.by, "Too soon")
    assert refused.value.code == "not-owner"
    owner = Client()
    owner.force_login(OrganiserFactory(owner=True))
    Page(owner, club.url + "organise/").press("Reopen", reason="Too soon")
    assert club.league.changes.values_list("kind", "reason")[0] == ("reopened", "Too soon")
    assert "Too soon" in club.page("changes/")
    club.enter(("Red", 8, 0), ("Jade", 5, 0), ("Gold", 1, 0))
    assert club.points()["Red"] == 14


def test_a_paper_result_typed_after_the_session_ended_comes_back_after_signing_in(club):
    club.by.set_password("dice on the table")
    club.by.save()
    [table] = club.start(3)
    form = club.result_page(table)
    form.client.logout()
    sign_in = form.press("Save result", rows((None, 9, 30), (None, 5, 20), (None, 1, 10)))
    restored = sign_in.press("Sign in", username=club.by.username, password="dice on the table")
    assert club.rows() == []
    restored.press("Save result")
    assert [row[4:] for row in club.rows()] == [(9, 30), (5, 20), (1, 10)]


def stored_sessions():
    return str([session.get_decoded() for session in Session.objects.all()])


def test_anonymising_clears_a_form_that_waits_for_a_sign_in_and_signs_nobody_out(club):
    [table] = club.start(3)
    form, signed_in = club.result_page(table), club.client()
    form.client.logout()
    form.press("Save result", rows((None, 9, 30), (None, 5, 20), (None, 1, 10)))
    assert "Gold" in stored_sessions()
    anonymise_member(club.roster.member_named("Gold"))
    assert "Gold" not in stored_sessions()
    assert signed_in.get(club.url + "organise/").status_code == 200


def test_another_tabs_live_update_does_not_use_up_a_form_that_waits(club):
    form = club.page("nights/new/")
    form.client.logout()
    form.press("Make the tables", member=[club.id(name) for name in ("Red", "Blue", "Gold")])
    form.client.force_login(club.by)
    form.client.get(form.path, headers={"HX-Request": "true"})
    Page(form.client, form.path).press("Make the tables")
    assert club.seating() == [["Blue", "Gold", "Red"]]


@pytest.mark.parametrize(("kind", "button"), [("club", "Create league"), ("event", "Create event")])
def test_the_sequel_to_a_hidden_league_starts_hidden_and_says_so(request, kind, button):
    earlier = request.getfixturevalue(kind)
    close_league(earlier.league, earlier.by)
    set_hidden(earlier.league, True)
    Organiser.objects.update(may_start_leagues=True)
    form = Page(earlier.client(), f"/leagues/new/?after={earlier.league.slug}")
    assert "This league is hidden" in form.press(button, name="Autumn", next_night=str(TODAY))
    assert Client().get("/leagues/autumn/").status_code == 404


def test_a_hidden_sequel_is_named_only_to_those_who_run_it(club):
    close_league(club.league, club.by)
    Organiser.objects.update(may_start_leagues=True)
    sequel = create_league(club.by, after=club.league, name="Secret Invitational")
    set_hidden(sequel, True)
    assert "Go to Secret Invitational" in club.page("organise/")
    sequel.organisers.set([OrganiserFactory(username="other")])
    for page in (club.page("organise/"), Page(club.client(), f"/leagues/new/?after={club.league.slug}")):
        assert (page.status, "secret" in page.response.text.lower()) == (200, False)
