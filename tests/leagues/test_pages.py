"""Every league route: who gets in, how many queries it makes, and that names stay text."""

import random
import re
from decimal import Decimal
from importlib import import_module
from random import Random

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.factories import OrganiserFactory
from tests.imports.without_preview import bring_in
from tests.leagues.club import DAY, NAMES, Club, confirm, send, start_play, typed
from tests.leagues.oracle import as_csv, random_games
from tests.taps import tap
from tracker.accounts import services as accounts
from tracker.hosting.sample_club import create_sample_league
from tracker.leagues.access import Audience
from tracker.leagues.selectors.revisions import league_revisions, night_revisions
from tracker.models import Game, MatchResult
from tracker.nights.services import results
from tracker.people.services.members import adjust_points
from tracker.seasons.services import close_league, pending_in
from tracker.standings.exports import EXPORTS

FEATURES = ("accounts", "events", "imports", "missions", "nights", "people", "recaps", "seasons", "standings")
ALL_ROUTES = [route for feature in FEATURES for route in import_module(f"tracker.{feature}.urls").urlpatterns]
ROUTES = {route.name: route for route in ALL_ROUTES if str(route.pattern).startswith("leagues/<slug:slug>/")}
READ_BY_ANYONE = {
    *("league", "league-print", "league-export", "league-games", "league-game"),
    *("league-changes", "league-night", "league-plan", "league-row"),
    *("league-projector", "league-night-picture", "league-armies", "league-calendar"),
}
# Anyone is led on from these: to a person's page, or because the night and the league are still open.
LEADING_ON = {"league-player": 302, "league-recap": 302, "league-night-recap": 302}
LEADING_ON |= {"league-recap-picture": 302, "league-night-recap-picture": 302}
# Any phone may post to these, for its own player.
FOR_PLAYERS = {"league-about": 200, "league-own-table": 302}
ACTIONS = (
    *("void", "restore", "approve", "reject", "reconsider", "swap", "arrive", "leave", "primary", "date"),
    *("close", "cancel", "plan", "drop", "add", "save", "merge", "unmerge", "remove", "adjust", "unadjust"),
    *("import", "replace", "replace-links", "invite", "withdraw", "read", "unknown"),
    *("next", "finish", "minutes", "ends", "no-clock", "sign_up", "admit", "give"),
    *("link", "link-one", "unlink", "post"),
)
HOSTILE = '<b>"=1+1'


def mid_season(club, size=1):
    """Results of every kind, and an open night with games in play."""
    bring_in(club.league, as_csv(random_games(Random(1), list(NAMES), 6 * size)), club.by)
    for number in range(size):
        club.start(7)
        club.finish()
        results.enter(
            club.league,
            typed(("Red", number, 0), ("Blue", 1, 0), ("Gold", 2, 0), date=DAY),
            None,
            accepted=None,
        )
    tables = club.start([*NAMES, *(f"Player {number}" for number in range(8 * size - 8))])
    confirm(tables[0].match.game, 4, 3, 2, 1)
    confirm(tables[0].match.game, 4, 3, 2, 9)
    for table in tables[1:-1]:
        start_play(table.match.game)
    accounts.invite(club.by, club.league)


def paths(club):
    values = {"member_id": club.id("Red"), "number": club.night.number, "name": "standings.xlsx"}
    values["slug"] = club.league.slug
    values["match_id"] = club.tables()[0].match.pk
    values["import_id"] = club.league.imports.first().pk
    return {
        name: reverse(name, kwargs={key: values[key] for key in route.pattern.converters})
        for name, route in ROUTES.items()
    }


def everything_stored():
    return [
        list(model.objects.order_by("pk").values()) for model in apps.get_app_config("tracker").get_models()
    ]


def every_field(club):
    red, waiting = club.id("Red"), MatchResult.objects.filter(status="waiting").first().pk
    fields = {"result": waiting, "into": club.id("Mint"), "member": red, "leaver": red, "duplicate": red}
    return fields | {
        "swap": [red, club.id("Blue")],
        "name": "Intruder",
        "reason": "x",
        "rounds": 2,
        "sign": 1,
        "points": 1,
    }


def test_every_route_passes_through_the_access_module():
    for route in ALL_ROUTES:
        assert isinstance(route.callback.audience, Audience), route


@pytest.mark.parametrize("who", ["stranger", "members' link holder", "another league's organiser"])
def test_outsiders_read_only_public_pages_and_change_nothing(club, who):
    mid_season(club)
    client = Club("Other").client() if "organiser" in who else Client()
    secrets = [club.league.members_token, club.league.invitations.get().token]
    secrets += [token for tokens in Game.objects.values_list("play_token", "watch_token") for token in tokens]
    if "holder" in who:
        shown = client.get(f"/members/{club.league.members_token}/").text
        assert [secret for secret in secrets[1:] if secret in shown] == []
    refused, before, fields = 403 if "organiser" in who else 302, everything_stored(), every_field(club)
    for name, path in paths(club).items():
        response = client.get(path)
        assert response.status_code == (FOR_PLAYERS | LEADING_ON).get(
            name, 200 if name in READ_BY_ANYONE else refused
        ), path
        assert [secret for secret in secrets if secret.encode() in response.content] == [], path
        for action in ACTIONS:
            response = client.post(path, fields | {"do": action})
            if name not in FOR_PLAYERS:
                assert response.status_code == refused, (path, action)
                assert refused == 403 or response.url.startswith("/sign-in/")
    assert everything_stored() == before


def test_an_organiser_cannot_reach_another_leagues_rows_through_their_own(club):
    mid_season(club)
    other = Club("Other")
    other.start(8)
    client, fields, before = other.client(), every_field(club), everything_stored()
    fields |= {"name": "", "invitation": club.league.invitations.get().pk}
    for name, path in paths(club).items():
        if ROUTES[name].pattern.converters.keys() & {"member_id", "match_id"}:
            assert client.get(path.replace(club.url, other.url)).status_code == 404
            for action in ACTIONS:
                client.post(path.replace(club.url, other.url), fields | {"do": action})
    for page, actions in (
        ("organise/", ("approve", "reject")),
        ("nights/1/", ("swap", "arrive", "leave")),
        ("plan/", ("plan",)),
        (f"roster/{other.id('Sage')}/", ("merge", "unmerge")),
    ):
        for action in actions:
            assert client.post(other.url + page, fields | {"do": action}).status_code == 409
    client.post(f"{other.url}organisers/", fields | {"do": "withdraw"})
    assert everything_stored() == before


def test_reading_changes_nothing_and_the_owner_may_read_everything(club, client):
    mid_season(club)
    client.force_login(OrganiserFactory(owner=True))
    before = everything_stored()
    assert {client.get(path, follow=True).status_code for path in paths(club).values()} == {200}
    assert everything_stored() == before


@pytest.mark.parametrize("junk", ["", "x", "9" * 17, "9" * 40, "-1"])
def test_junk_in_any_field_is_never_a_server_error(club, junk, thorough):
    mid_season(club)
    client = club.client()
    fields = dict.fromkeys(
        [*every_field(club), "organiser", "invitation", "carried", "next_night", "seen", "same", "expected"],
        junk,
    )
    dice = random.Random(junk)
    actions = (
        sorted(set(ACTIONS) - {"add", "arrive", "save"}) if junk == "" else ["", "approve", "merge", "leave"]
    )
    for path in paths(club).values():
        for action in actions if thorough else dice.sample(actions, len(actions) // 4):
            assert client.post(path, fields | {"do": action}).status_code < 500
    for path in ("games/{}/", "games/{}/result/", "players/{}/", "nights/{}/", "games/?page={}"):
        assert client.get(club.url + path.format(junk)).status_code < 500


def test_pages_make_a_fixed_number_of_queries(db):
    counts = []
    for size in (1, 4):
        club = Club(f"Size {size}")
        mid_season(club, size)
        # As after a restart, so that no game is served from memory.
        Game.objects.update(updated_at=club.league.created_at)
        pages = paths(club) | {name: f"{club.url}export/{name}" for name in EXPORTS} | {"list": "/leagues/"}
        counts.append({})
        for who, client in (("organiser", club.client()), ("stranger", Client())):
            for name, path in pages.items():
                with CaptureQueriesContext(connection) as queries:
                    client.get(path)
                counts[-1][who, name] = len(queries)
    assert counts[0] == counts[1]


@pytest.mark.parametrize("closed", [False, True])
def test_names_stay_text_on_every_page(db, closed):
    club = Club(HOSTILE)
    mid_season(club)
    pages = paths(club)
    results.void(club.league, club.tables()[-1].match.pk, club.by, HOSTILE)
    club.edit("Red", name=HOSTILE)
    adjust_points(club.league, club.id(HOSTILE), Decimal(1), club.by, HOSTILE)
    if closed:
        close_league(club.league, club.by, pending_in(club.roster).fingerprint)
    client = club.client()
    for name, path in pages.items():
        if not name.endswith(("-export", "-picture", "-calendar")):
            text = client.get(path, follow=True).text
            assert HOSTILE not in text, path
            assert "&lt;b&gt;&quot;=1+1" in text, path


def test_live_pages_answer_only_when_something_has_changed(club, client):
    game = club.start(3)[0].match.game
    key = str(club.night.pk)

    def poll(path, revision):
        return client.get(path, headers={"HX-Request": "true", "X-Revision": revision})

    standings, board = league_revisions(["spring"])["spring"], night_revisions([key, "x"])[key]
    assert poll(f"{club.url}nights/1/", str(board)).status_code == 204
    start_play(game)
    send(game, tap("activate", player=0, marker="C", turn=0))
    assert poll(club.url, str(standings)).status_code == 204
    fragment = poll(f"{club.url}nights/1/", str(board)).text
    assert "Round 1, turn 1" in fragment
    assert "<html" not in fragment
    club.on_paper(club.tables()[0])
    assert poll(club.url, str(standings)).status_code == 200


def test_the_sample_league_is_marked_and_in_mid_season(db, client):
    page = client.get(create_sample_league())
    assert "Sample data. Standings, night 5" in page.text
    assert "Next night:" in page.text
    assert len(page.context["rows"]) == 11


def test_settings_are_checked_and_a_change_of_scoring_is_public(club, client):
    club.enter(("Red", 9, 0), ("Blue", 5, 0), ("Gold", 1, 0))
    organiser, url = club.client(), f"{club.url}settings/"
    fields = {
        name: value for name, value in organiser.get(url).context["forms"]["save"].initial.items() if value
    }
    refused = organiser.post(url, fields | {"time_zone": "Mars", "scale_0": "1", "best": 0})
    assert set(refused.context["forms"]["save"].errors) == {"time_zone", "scale", "best"}
    for wrong in ("", "1/2", "seven", "8"):
        refused = club.page("settings/").press("Save", scale_1=wrong)
        assert set(refused.response.context["forms"]["save"].errors) == {"scale"}
        assert re.search(f'name="scale_1"\\s+value="{wrong}"', refused.response.text)
    boxes = {f"scale_{index}": typed for index, typed in enumerate((" 10", 6, 3, 0, "10.0", 5, "0,0"))}
    club.page("settings/").press("Save", boxes, time_zone="pacific/auckland")
    assert (club.points()["Red"], club.league.time_zone) == (10, "Pacific/Auckland")
    club.league.changes.update(at="2026-03-04T20:00Z")
    history = client.get(f"{club.url}changes/").text
    assert "League points: 7/5/3/1 for four, 7/4/1 for three → 10/6/3/0 for four, 10/5/0 for three" in history
    assert "5 Mar 2026, 09:00" in history


@pytest.mark.django_db
def test_every_page_marks_the_tab_that_it_comes_under(client):
    standings = create_sample_league()
    client.force_login(OrganiserFactory(owner=True))
    match = MatchResult.objects.first()
    pages = {
        "": ["", "print/", f"players/{match.lines.first().member_id}/"],
        "games/": ["games/", f"games/{match.match_id}/", "changes/"],
        "organise/": ["organise/", "roster/", "import/", "settings/", "games/new/"],
    }
    for tab, paths in pages.items():
        for path in paths:
            marked = re.findall(
                r'href="([^"]*)"\s+aria-current', client.get(standings + path, follow=True).text
            )
            assert marked == [standings + tab], path
