"""Requests that meet: two uses of what can be had once, and a write that meets a deletion."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from tests.factories import OrganiserFactory
from tests.imports.without_preview import bring_in
from tests.leagues.club import Club, Event, confirm
from tests.web.test_double_taps import PASSWORD, SHEET, Visitor
from tracker.accounts import services as accounts
from tracker.events.services import rounds
from tracker.hosting.erasure import deleting
from tracker.models import Game, League, Member, Organiser
from tracker.nights.services import sign_ups
from tracker.rules.text import Refusal
from tracker.seasons import services as seasons

WRITES = ("INSERT", "UPDATE", "DELETE")


@pytest.fixture
def together(transactional_db):
    """Runs each in a thread, and holds its first write until the others have come as far, if they can."""

    def run(*deeds):
        meeting = threading.Barrier(len(deeds), timeout=0.5)

        def attempt(deed):
            met = []

            def hold(execute, sql, *rest):
                if sql.startswith(WRITES) and not met:
                    met.append(True)
                    with suppress(threading.BrokenBarrierError):
                        meeting.wait()
                return execute(sql, *rest)

            try:
                with connection.execute_wrapper(hold):
                    deed()
            except Refusal as refusal:
                return refusal.code
            finally:
                connection.close()
            return "done"

        with ThreadPoolExecutor(len(deeds)) as pool:
            return sorted(pool.map(attempt, deeds))

    return run


def test_two_phones_after_the_last_place_or_the_same_name_get_one_each(together):
    event = Event()
    event.set(cap=3)

    def signing_up(*names):
        return (
            lambda name=name, phone=phone: sign_ups.sign_up(League.objects.get(), name, f"{name} {phone}")
            for phone, name in enumerate(names)
        )

    assert together(*signing_up("Newt", "newt", "Red")) == ["done", "done", "name-taken"]
    assert together(*signing_up("Blue", "Gold")) == ["done", "done"]
    assert [each.waiting for each in sign_ups.coming(event.roster)] == [0, 0, 0, 1]


def test_two_organisers_seat_one_next_round(together):
    event = Event()
    event.start(8)
    event.all_in()
    taps = [partial(rounds.next_round, League.objects.get().nights.get(), event.by) for _phone in range(2)]
    assert together(*taps) == ["done", "night-closed"]
    assert Game.objects.count() == 4


def test_the_first_account_link_makes_one_owner(together):
    uses = (lambda name=name: accounts.create_owner(name, PASSWORD) for name in ("Red", "Blue"))
    assert together(*uses) == ["done", "link-used"]
    assert Organiser.objects.get().is_superuser


def test_an_invitation_admits_one(together):
    club, known = Club(names=()), OrganiserFactory(username="Blue")
    invitation = accounts.invite(club.by, club.league)
    assert together(
        lambda: accounts.accept_as_new(invitation, "Red", PASSWORD),
        lambda: accounts.accept(invitation, known),
    ) == ["done", "link-used"]
    assert club.league.organisers.count() == 2


@pytest.mark.parametrize("other", ["Red", "RED"])
def test_two_invitations_cannot_take_one_name(together, other):
    by = OrganiserFactory(username="Owner")
    first, second = accounts.invite(by), accounts.invite(by)
    assert together(
        lambda: accounts.accept_as_new(first, "Red", PASSWORD),
        lambda: accounts.accept_as_new(second, other, PASSWORD),
    ) == ["done", "name-taken"]
    assert accounts.open_invitations().count() == 1


def test_leagues_of_one_name_get_an_address_each(together):
    assert together(*[lambda: seasons.create_league(None, name="Spring")] * 2) == ["done"] * 2
    assert set(League.objects.values_list("slug", flat=True)) == {"spring", "spring-2"}


def test_a_league_that_is_deleted_during_an_import_goes_with_all_that_was_imported(together):
    club, importing = Club(names=()), threading.Event()

    def bring():
        with transaction.atomic():
            League.objects.select_for_update().get()
            importing.set()
            bring_in(club.league, SHEET % 1, club.by)

    assert together(bring, lambda: importing.wait() and seasons.delete_league(club.league)) == ["done"] * 2
    assert not League.objects.exists() and not Member.objects.exists()


def test_a_name_that_is_longer_as_it_would_be_stored_is_refused(db):
    with pytest.raises(Refusal, match="at most 60"):
        accounts.create_owner("ﷺ" * 20, PASSWORD)


def deleting_first():
    """Deletes every league and game when a request, having found its own, is about to change anything."""
    found, done = [], []

    def wrapper(execute, sql, *rest):
        if "tracker_idempotencyrecord" not in sql and not done:
            if found and sql.startswith((*WRITES, "SAVEPOINT", "BEGIN")):
                done.append(True)
                League.objects.all().delete()
                Game.objects.all().delete()
            elif "tracker_league" in sql or "tracker_game" in sql:
                found.append(True)
        return execute(sql, *rest)

    return connection.execute_wrapper(wrapper)


class Latecomer(Visitor):
    def __init__(self):
        super().__init__()
        self.told = set()

    def send_twice(self, client, action, fields, identity=None):
        browser = Client()
        browser.cookies.update(client.cookies)
        with transaction.atomic():
            with deleting_first():
                response = browser.post(action, fields)
            transaction.set_rollback(True)
        self.effective.add(identity)
        if "deleted a moment ago" in response.text:
            self.told.add(identity[0])


def test_no_form_fails_when_its_league_or_game_has_just_been_deleted(db, monkeypatch):
    # A backup needs a transaction of its own.
    monkeypatch.setattr(deleting, "take_automatic_backup", Path)
    visitor, club = Latecomer(), Club()
    Organiser.objects.update(is_superuser=True)
    played, _waiting = club.start(8)
    confirm(played.match.game, 4, 3, 2, 1)
    game = reverse("league-game", args=[club.league.slug, played.match.pk])
    visitor.walk(club.client(), f"/g/{played.match.game.play_token}/", "/site/", club.url, game)
    visitor.walk(Client(), f"/members/{club.league.members_token}/")
    assert visitor.told >= {"league-settings", "league-roster", "league-game", "league-close"}


def test_an_import_into_a_league_that_has_just_been_deleted_says_so(db):
    club = Club(names=())
    client, form = club.client(), {"text": (SHEET % 1).decode()}
    form["seen"] = re.search(r'name="seen"\s+value="(.*?)"', client.post(club.url + "import/", form).text)[1]
    with deleting_first():
        response = client.post(club.url + "import/", form | {"do": "import"})
    assert (response.status_code, "deleted a moment ago" in response.text) == (404, True)


def test_a_row_added_to_a_league_that_has_just_been_deleted_says_so(transactional_db):
    club = Club(names=())
    client = club.client()
    with deleting_first():
        response = client.post(reverse("league-organisers", args=[club.league.slug]), {"do": "invite"})
    assert (response.status_code, "deleted a moment ago" in response.text) == (404, True)
