"""Saying that you are coming, and what a phone then learns."""

import datetime
import re

import pytest
from django.test import Client

from tests.leagues.club import NAMES, confirm, send, start_play
from tests.leagues.pages import Page
from tests.taps import tap
from tracker.leagues.services.editing import local_date
from tracker.models import Game
from tracker.nights.services import nights, results, sign_ups
from tracker.people.services.members import merge
from tracker.seasons.services import close_league, pending_in, replace_every_link, set_hidden

HTMX = {"HX-Request": "true"}


def listed(club):
    return [(each.person.name, each.waiting) for each in sign_ups.coming(club.roster)]


def again(page):
    return Page(page.client, page.path)


def table_of(club, name):
    return next(table for table in club.tables() if name in table.names)


def seat_of(table, name):
    return next(player.number for player, person in table.seats.items() if person.name == name)


def sit(club, name, phone=None):
    """As by scanning the table's code and picking a seat."""
    phone, table = phone or club.phone(), table_of(club, name)
    taking = {"do": tap("take-seat", player=seat_of(table, name))}
    assert phone.client.post(f"/g/{table.match.game.play_token}/join/", taking).status_code == 303
    return phone


def test_a_club_that_wants_none_of_it_sees_none(club):
    club.start(4)
    for path in ("", "games/", "nights/1/"):
        page = Page(Client(), club.url + path)
        assert not any(words in page for words in ("About", "Sign up", "Round", "until")), path
    assert "Set the clock" not in club.page("nights/1/")
    assert Client().post(club.url + "about/", {"do": "sign_up", "name": "Red"}).status_code == 409


def test_the_public_page_gives_the_details_as_text(club):
    tomorrow = local_date(club.league) + datetime.timedelta(1)
    typed = {"venue": "<b>Hall", "times": "19:00", "description": "One\r\n<i>Two"}
    club.page("next-night/").press("Save", next_night=tomorrow)
    club.page("details/").press("Save", typed)
    page = club.phone()
    assert f"{tomorrow.day} {tomorrow:%B %Y} Times 19:00 Venue <b>Hall" in page
    assert "One<br>&lt;i&gt;Two" in page.response.text
    assert "at most 2000 characters" in club.page("details/").press("Save", description="x" * 2001)


def test_signing_up_twice_is_once_and_another_phone_cannot_take_the_name(event):
    form = event.phone()
    for spelling in ("red", " RED "):
        assert "Red is signed up." in form.press("Sign up", name=spelling)
    other = event.phone("Red")
    assert "Red has already signed up, on another phone." in other
    [only] = event.league.sign_ups.all()
    other.client.post(other.path, {"do": "withdraw", "sign_up": only.pk})
    assert listed(event) == [("Red", 0)]


def test_the_waiting_list_moves_up_as_places_come_free(event):
    event.set(cap=3)
    red, *_others, onyx = (event.phone(name) for name in NAMES[:5])
    assert "Onyx is number 2 on the waiting list." in onyx
    assert "3 of 3 places taken · 2 waiting" in Page(Client(), event.url)
    for _tap in range(2):
        red.press("Withdraw")
    assert listed(event) == [("Blue", 0), ("Gold", 0), ("Jade", 0), ("Onyx", 1)]
    event.set(cap=4)
    assert "Onyx is signed up." in again(onyx)
    assert "Red is number 1 on the waiting list." in again(red).press("Join the waiting list", name="Red")


def test_the_form_has_limits(event, monkeypatch):
    assert "at most 4 players" in event.phone(*NAMES[:5])
    assert "at most 60 characters" in event.phone("x" * 61)
    assert "Enter a name." in event.phone(" ")
    monkeypatch.setattr(sign_ups, "MAX_SIGN_UPS", 4)
    assert "The list is full." in event.phone("Mint")
    assert len(listed(event)) == 4
    flood = Client()
    answers = [flood.post(event.url + "about/", {"do": "none"}).status_code for _try in range(210)]
    assert (answers[199], answers[-1]) == (409, 429)


def test_a_new_name_is_private_until_admitted_and_then_outlives_a_renaming(event):
    phone = event.phone("Newt")
    assert "Newt" not in event.phone().response.text
    assert event.roster.find("Newt") is None
    event.page("sign-ups/").press("Admit the new name")
    assert "Newt" in event.phone()
    event.edit("Newt", name="Eft")
    assert "Eft is signed up." in again(phone)


def test_who_signed_up_is_ticked_and_who_waits_is_not(event):
    event.set(cap=4)
    phones = [event.phone(name) for name in ("Red", "Newt", "Blue", "Gold", "Jade", "Toad")]
    event.page("nights/new/").press("Make the tables")
    assert event.seating() == [["Blue", "Gold", "Newt", "Red"]]
    assert event.roster.find("Toad") is None
    assert ["is at table 1" in again(phone) for phone in phones] == [True] * 4 + [False] * 2
    for cap in (4, 6):
        event.set(cap=cap)
        assert ["is not seated" in again(phone) for phone in phones] == [False] * 4 + [True] * 2
    assert "Tell the organiser" in phones[0].press("Withdraw")

    event.all_in().press("Next round", newcomer="Toad", member=event.id("Jade"))
    assert all("is at table" in again(phone) for phone in phones)
    assert not any("is not seated" in again(phone) for phone in phones)


def test_a_leagues_list_is_for_one_night_and_comes_back_if_that_is_cancelled(club):
    club.set(sign_ups_open=True)
    form = club.phone()
    club.phone("Red", "Blue", "Gold", "Toad")
    club.start(3, local_date(club.league))
    assert "Sign-ups are closed." in form.press("Sign up", name="Jade")
    nights.cancel_night(club.night)
    assert len(listed(club)) == 4
    club.start(3, local_date(club.league))
    club.finish()
    assert listed(club) == []
    assert not club.league.sign_ups.filter(name="Toad").exists()
    assert "Red is signed up." in club.phone("Red")


def test_sign_ups_close_after_the_day_in_the_leagues_own_time_zone(event):
    event.set(time_zone="Pacific/Pago_Pago")
    event.set(next_night=local_date(event.league))
    assert sign_ups.taking_sign_ups(event.league)
    event.set(time_zone="Pacific/Kiritimati")
    assert not sign_ups.taking_sign_ups(event.league)


def test_a_merge_leaves_one_place_and_both_phones_the_players(event):
    event.set(cap=3)
    red, blue, *_others = (event.phone(name) for name in NAMES[:4])
    merge(event.league, event.id("Blue"), event.id("Red"), event.by)
    assert listed(event) == [("Red", 0), ("Gold", 0), ("Jade", 0)]
    event.page("nights/new/").press("Make the tables")
    assert all("Red is at table 1" in again(phone) for phone in (red, blue))


@pytest.mark.parametrize("who", [0, 1])
def test_after_a_merge_either_phone_withdraws_the_player(event, who):
    phones = [event.phone("Red"), event.phone("Blue")]
    merge(event.league, event.id("Blue"), event.id("Red"), event.by)
    assert "Withdrawn." in phones[who].press("Withdraw")
    assert listed(event) == []


def test_another_spelling_is_pointed_out(event):
    assert "If you meant Jade, withdraw" in event.phone("Jadé")
    event.phone("Newt")
    assert "If you meant" not in event.phone("Newt Smith")
    for path in ("sign-ups/", "nights/new/"):
        assert re.findall(r"(?<!looks )like (\w+)", event.page(path).text) == ["Jade", "Newt"]


def test_removing_a_sign_up_cuts_off_a_phone_that_came_before(club):
    club.set(sign_ups_open=True)
    phone = club.phone("Red")
    club.start(4)
    club.finish()
    again(phone).press("Sign up", name="Red")
    club.page("sign-ups/").press("Remove Red")
    club.start(4)
    assert not again(phone).response.context["places"]


def test_a_sign_up_alone_gives_a_phone_the_tables_number_but_not_its_link(event):
    impostor = event.phone("Red")
    event.start(4)
    [place] = again(impostor).response.context["places"]
    assert (place.table.match.table, place.may_join) == (1, False)
    assert impostor.client.post(event.url + "table/", {"member": event.id("Red")}).url == impostor.path
    event.page("sign-ups/").press("Red")
    assert again(impostor).press("Join table 1").response.context["me"].name == "Red"


def test_a_hidden_league_takes_no_sign_up_and_tells_no_table(event):
    phone = event.phone("Red")
    game = event.start(3)[0].match.game
    confirm(game, 3, 2, 1)
    set_hidden(event.league, True)
    for path in ("about/", "table/", "projector/", "nights/1/tables.png"):
        assert phone.client.get(event.url + path).status_code == 404
    for path in ("about/", "table/"):
        assert phone.client.post(event.url + path, {"member": event.id("Red")}).status_code == 404
    assert event.url not in phone.client.get(f"/g/{game.play_token}/").text


def test_a_phone_joins_its_own_players_seat_and_learns_no_other_link(event):
    red, stranger = event.phone("Red"), event.phone()
    event.page("sign-ups/").press("Red")
    event.start(12)
    offered = again(red)
    tokens = list(Game.objects.values_list("play_token", flat=True))
    for path in ("", "about/", "table/", "projector/", "nights/1/"):
        for phone in (red, stranger):
            text = phone.client.get(event.url + path, headers=HTMX).text
            assert not any(token in text for token in tokens)
            assert ("Join table" in text) == (phone is red and path in ("about/", "table/")), path

    elsewhere = next(name for name in NAMES if name not in table_of(event, "Red").names)
    for phone, name in ((stranger, "Red"), (red, elsewhere)):
        assert phone.client.post(event.url + "table/", {"member": event.id(name)}).url == red.path

    # The button was drawn before this swap, and still leads to the right table.
    nights.swap(event.night, event.id("Red"), event.id(elsewhere))
    table = table_of(event, "Red")
    answer = offered.client.post(event.url + "table/", {"member": event.id("Red")})
    assert answer.url == f"/g/{table.match.game.play_token}/"
    assert table.match.game.phones.exclude(device="").get().seat == seat_of(table, "Red")


def test_a_phone_is_the_players_whose_seat_it_held_last(event):
    event.start(8)
    phone = sit(event, "Red")
    event.edit("Red", name="Scarlet")
    event.all_in().press("Next round")
    assert f"Join table {table_of(event, 'Scarlet').match.table} Scarlet, with" in again(phone)
    sit(event, "Blue", phone)
    event.all_in().press("Next round")
    assert again(phone).text.count("Join table") == 1
    assert "Blue, with" in again(phone)


def test_a_phone_that_sat_at_the_wrong_table_first_is_its_own_players(event):
    first, second = event.start(8)
    phone = sit(event, first.names[0], sit(event, second.names[0]))
    event.all_in().press("Next round")
    assert f"{first.names[0]}, with" in again(phone)


@pytest.mark.parametrize("how", ["swap", "latecomer", "void"])
def test_a_phone_in_a_game_is_told_that_its_player_has_moved(event, how):
    first, second = event.start(8)
    phones = {name: sit(event, name) for name in NAMES[:8]}
    paths = {name: f"/g/{table_of(event, name).match.game.play_token}/" for name in phones}
    if how == "swap":
        nights.swap(event.night, first.people[0].id, second.people[0].id)
    elif how == "latecomer":
        event.board().press("Find a seat", name="Late")
    else:
        start_play(first.match.game)
        results.void(event.league, first.match.pk, event.by, "One had to go")
        event.board().press("Find a seat", member=[person.id for person in first.people[:3]], movable=[])
    now = {name: table.match for table in event.tables() for name in table.names}
    moved = {name for name in phones if now[name].game.play_token not in paths[name]}
    assert moved
    assert {name for name in phones if "has moved you" in Page(phones[name].client, paths[name])} == moved
    for name in moved:
        joined = again(phones[name]).press(f"Join table {now[name].table}")
        assert joined.path == f"/g/{now[name].game.play_token}/"
        assert joined.response.context["me"].name == name
        assert "has moved you" not in joined


def test_a_phone_that_is_swapped_back_sits_down_again(event):
    first, second = event.start(8)
    phone = sit(event, first.names[0])
    for _swap in range(2):
        nights.swap(event.night, first.people[0].id, second.people[0].id)
    assert "has moved you" not in again(phone).press("Join table 1")


def test_a_table_that_can_still_be_cancelled_holds_the_way_to_the_next(event, client):
    game = event.start(4)[0].match.game
    assert f'href="{event.url}table/"' in client.get(f"/g/{game.play_token}/").text
    start_play(game)
    assert f'href="{event.url}table/"' not in client.get(f"/g/{game.play_token}/").text


def test_who_has_dropped_out_is_promised_no_table(event):
    event.start(8)
    phone, asking = sit(event, "Red"), f"{event.url}table/?after_game=1"
    board = event.all_in()
    assert "will appear here" in phone.client.get(asking, headers=HTMX).text
    board.press("Next round", leaving=event.id("Red"))
    assert "will appear here" not in phone.client.get(asking, headers=HTMX).text


def test_closing_an_event_in_mid_round_tells_the_tables(event):
    game = event.start(4)[0].match.game
    phone = sit(event, "Red")
    close_league(event.league, event.by, pending_in(event.roster).fingerprint)
    assert "has ended this round" in Page(phone.client, f"/g/{game.play_token}/")


def test_a_phone_that_is_shut_out_stays_out(event):
    signed_up, removed = event.phone("Red"), event.phone("Blue")
    event.page("sign-ups/").press("Red").press("Blue")
    event.start(4)
    seated = sit(event, "Gold")
    event.page("sign-ups/").press("Remove Blue")
    assert "Join table" not in again(removed)
    replace_every_link(event.league)
    assert "Red is at table 1. Scan its code to join." in again(signed_up)
    assert signed_up.client.post(event.url + "table/", {"member": event.id("Red")}).url == signed_up.path
    event.all_in().press("Next round")
    assert "Join table" not in again(seated)


def test_a_bye_is_told(event):
    phones = {name: event.phone(name) for name in NAMES[:5]}
    [name] = event.start(5)[-1].names
    assert f"{name} has a bye" in again(phones[name])


@pytest.mark.parametrize("ending", ["confirmed", "on paper", "voided"])
def test_however_a_game_ended_its_page_asks_for_the_next_table(event, ending):
    game = event.start(4)[0].match.game
    phone, path = sit(event, "Red"), f"/g/{game.play_token}/"
    assert "next-table" not in phone.client.get(path).text
    if ending == "confirmed":
        confirm(game, 4, 3, 2, 1)
    elif ending == "voided":
        start_play(game)
    seen = Game.objects.get(pk=game.pk).revision
    if ending == "voided":
        event.board().press("Void that table and seat the next round")
    else:
        event.all_in().press("Next round")
    assert (Game.objects.get(pk=game.pk).revision > seen) == (ending != "confirmed")
    assert f'hx-get="{event.url}table/?after_game=1"' in phone.client.get(path).text
    asking = f"{event.url}table/?after_game=1"
    assert "Join table 1" in phone.client.get(asking, headers=HTMX).text
    assert phone.client.get(f"{asking}&seen={event.roster.league.revision}", headers=HTMX).status_code == 204


def test_a_league_game_offers_no_rematch(club, client):
    game = club.start(3)[0].match.game
    confirm(game, 3, 2, 1)
    assert "Rematch" not in Page(client, f"/g/{game.play_token}/")
    client.post(f"/g/{game.play_token}/rematch/")
    assert Game.objects.count() == 1
    send(game, tap("unconfirm"))
    assert "next-table" not in client.get(f"/g/{game.play_token}/").text


def may_join(phone):
    return [place.may_join for place in again(phone).response.context["places"]]


def test_the_organisers_word_for_a_player_never_goes_to_another_phone_with_their_name(event):
    impostor, own = event.phone("Red"), event.phone("Redd")
    sign_ups.identify(event.league, event.league.sign_ups.last().pk, event.id("Red"))
    refused = event.page("sign-ups/").press("Red")
    event.start(4)
    assert (may_join(impostor), may_join(own)) == ([False], [False])
    assert refused.response.context["refusal"].code == "several-phones"


def test_the_organisers_word_can_be_taken_back_and_is_for_one_night(club):
    club.set(sign_ups_open=True)
    phone = club.phone("Red")
    club.start(4, local_date(club.league))
    for expected in (True, False, True):
        club.page("sign-ups/").press("Red")
        assert may_join(phone) == [expected]
    club.finish()
    club.start(4, local_date(club.league))
    assert may_join(phone) == [False]


@pytest.mark.parametrize("is_announced", [True, False])
def test_a_missed_night_entered_late_keeps_the_next_nights_sign_ups(club, is_announced):
    today = local_date(club.league)
    coming, missed = today + datetime.timedelta(3), today - datetime.timedelta(18)
    announced = coming if is_announced else None
    club.set(sign_ups_open=True, next_night=announced)
    phone = club.phone("Onyx", "Teal", "Toad")
    ticked = [club.id(name) for name in ("Red", "Blue", "Gold")]
    club.page("nights/new/").press("Make the tables", member=ticked, newcomer=[], date=str(missed))
    assert "is not seated" not in Page(phone.client, club.url + "about/")
    club.on_paper(club.tables()[0])
    assert "is closed" in Page(club.client(), club.night.get_absolute_url()).press("Close the night")
    assert club.roster.league.next_night == coming
    assert listed(club) == [("Onyx", 0), ("Teal", 0), ("Toad", 0)]
