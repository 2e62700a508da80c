"""Posting recaps to a stand-in for Discord that also refuses, hangs and loses its replies."""

import datetime
import io
import re
import socket
import threading
import zipfile

import pytest
from django.apps import apps
from django.db.models import F
from django.test import Client

from tests.factories import OrganiserFactory
from tests.hosting.anonymising import anonymise_member
from tests.leagues.club import typed
from tests.leagues.pages import Page
from tests.leagues.test_pages import mid_season, paths
from tests.recaps.stand_in import HANG, LOSE_REPLY, PASTED, TOKEN, WEBHOOK_ID
from tests.support.site import Site
from tracker.admin import SHOWN_FIELDS
from tracker.models import ClubLink, Member, RecapPost, Webhook
from tracker.nights.services import results
from tracker.recaps import discord as client
from tracker.recaps.services import delivery
from tracker.recaps.services.delivery import deliver
from tracker.seasons.services import set_hidden
from tracker.standings.exports import EXPORTS

RECAP = "nights/1/recap/"
WAITING_AND_POSTED = """
from tests.factories import LeagueFactory
from tracker.models import Webhook
for state in ("posted", "waiting"):
    Webhook.objects.create(league=LeagueFactory(name=state)).posts.create(state=state)
"""


def connect(club, pasted=PASTED):
    page = club.page("discord/")
    return page.press("Connect" if "Stop posting" not in page else "Replace the webhook", secret=pasted)


def close_night(club, names=4):
    for table in club.start(names):
        club.on_paper(table)
    return Page(club.client(), club.night.get_absolute_url()).press("Close the night")


def progress(club, path=RECAP):
    return re.search(r'data-progress="(\w+)"', club.page(path).response.text)[1]


def later(seconds=3600):
    """Moves every stored time back, as if that long had passed, and delivers."""
    passed = datetime.timedelta(seconds=seconds)
    Webhook.objects.update(paused_until=F("paused_until") - passed)
    RecapPost.objects.update(due_at=F("due_at") - passed, queued_at=F("queued_at") - passed)
    deliver()


def reverse_result(club):
    """Amends the night's first table so that its last player wins, and returns that name."""
    table = club.tables()[0]
    lines = [(name, place, 0) for place, name in enumerate(table.names)]
    results.record(club.league, table.match.pk, typed(*lines), club.by, reason="Misread")
    return table.names[-1]


def methods(discord):
    return [method for method, _agent in discord.calls]


@pytest.fixture
def connected(club, discord):
    connect(club)
    deliver()
    discord.calls.clear()
    return club


def test_nothing_is_called_without_a_webhook_or_from_a_request(club, discord):
    close_night(club)
    later()
    connect(club)
    assert (progress(club, "discord/"), progress(club), discord.calls) == ("checking", "unposted", [])
    deliver()
    assert (progress(club, "discord/"), methods(discord)) == ("working", ["GET"])
    club.page(RECAP).press("Post it")
    assert (progress(club), discord.messages) == ("sending", {})
    deliver()
    assert (progress(club), len(discord.messages)) == ("posted", 1)


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {PASTED}\n",
        f"<{PASTED}>",
        f"{PASTED}/?wait=false",
        f"https://canary.discord.com/api/v9/webhooks/{WEBHOOK_ID}/{TOKEN}",
        f"discordapp.com/api/webhooks/{WEBHOOK_ID}/{TOKEN}/github",
    ],
)
def test_only_the_id_and_the_token_are_taken_from_what_is_pasted(club, pasted):
    connect(club, pasted)
    assert list(Webhook.objects.values_list("discord_id", "token")) == [(WEBHOOK_ID, TOKEN)]


@pytest.mark.parametrize(
    "pasted", [PASTED.replace("discord.com", "discord.example"), TOKEN, PASTED + "x" * 600]
)
def test_anything_else_is_refused_and_not_shown_again(club, pasted):
    page = connect(club, pasted)
    assert "errorlist" in page.response.text
    assert TOKEN not in page.response.text
    assert not Webhook.objects.exists()


def test_a_recap_is_posted_once_and_edited_only_when_it_changes(connected, discord):
    close_night(connected)
    deliver()
    [first] = discord.messages.values()
    assert f"{connected.tables()[0].names[0]} wins" in first["content"]
    assert first["content"].endswith(connected.url)
    assert re.fullmatch(r"DiscordBot \(.+, .+\)", discord.calls[0][1])

    connected.set(venue="The shop")
    later()
    assert methods(discord) == ["POST"]

    winner = reverse_result(connected)
    later()
    later()
    [edited] = discord.messages.values()
    assert methods(discord) == ["POST", "PATCH"]
    assert f"{winner} wins" in edited["content"]
    assert [picture[:4] for picture in edited["files"]] == [b"\x89PNG"]
    assert edited["files"] != first["files"]
    assert first["allowed_mentions"] == edited["allowed_mentions"] == {"parse": []}


def test_no_name_pings_or_is_read_as_markdown(connected, discord):
    close_night(connected, ["@everyone", "<@&12345>", "*Star*_", "[a](b)"])
    reverse_result(connected)
    deliver()
    [text] = discord.texts
    assert not re.search(r"@[\w&]|(?<!\\)[*_<\[]", text)
    assert "everyone" in text or "12345" in text


def test_a_429_is_waited_out(connected, discord):
    discord.script = [(429, {"retry_after": 300.5, "global": False})]
    close_night(connected)
    deliver()
    later(290)
    assert (progress(connected), methods(discord)) == ("retrying", ["POST"])
    later(11)
    assert (progress(connected), len(discord.messages)) == ("posted", 1)


@pytest.mark.parametrize("answer", [(404, {"code": 10015}), (401, {"code": 50027})])
def test_a_webhook_that_discord_does_not_know_is_never_called_again(connected, discord, answer):
    discord.script = [answer]
    close_night(connected)
    deliver()
    close_night(connected)
    later()
    assert (progress(connected), progress(connected, "discord/"), methods(discord)) == (
        "gone",
        "gone",
        ["POST"],
    )
    assert "Discord does not know this webhook" in connected.page("organise/")


@pytest.mark.parametrize(
    ("step", "arrived"), [(LOSE_REPLY, 1), (HANG, 0), ((502, None), 0), ((200, "a proxy's page"), 0)]
)
def test_a_post_that_may_have_arrived_is_left_to_the_organiser(
    connected, discord, monkeypatch, step, arrived
):
    discord.script = [step]
    close_night(connected)
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT_SECONDS", 0.3 if step == HANG else 20)
        deliver()
    later()
    assert (progress(connected), methods(discord), len(discord.messages)) == ("unsure", ["POST"], arrived)
    assert "may have been posted" in connected.page("organise/")

    stale = connected.page(RECAP)
    connected.page(RECAP).press("Post it again")
    deliver()
    stale.press("Post it again")
    later()
    assert (progress(connected), len(discord.messages)) == ("posted", arrived + 1)


def test_a_post_cut_off_by_a_stop_is_not_sent_twice(connected, discord, monkeypatch):
    def post_and_die(*values, post=client.post):
        post(*values)
        raise SystemExit

    close_night(connected)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(client, "post", post_and_die)
        deliver()
    deliver()
    assert progress(connected) == "sending"
    later()
    assert (progress(connected), len(discord.messages)) == ("unsure", 1)


@pytest.mark.parametrize(("days", "outcome"), [(1, ("posted", 1)), (4, ("failed", 0))])
def test_with_no_connection_a_post_waits_while_it_is_news(connected, discord, monkeypatch, days, outcome):
    close_night(connected)
    with socket.socket() as deaf, monkeypatch.context() as patch:
        deaf.bind(("127.0.0.1", 0))
        patch.setattr(client, "API", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        deliver()
    assert (progress(connected), RecapPost.objects.get().problem) == ("retrying", "unreachable")
    later(days * 24 * 3600)
    assert (progress(connected), len(discord.messages)) == outcome


def test_an_edit_is_repeated_until_it_is_confirmed_and_a_deleted_post_stays_deleted(connected, discord):
    close_night(connected)
    deliver()
    discord.script = [LOSE_REPLY]
    reverse_result(connected)
    later()
    assert progress(connected) == "outdated"
    later()
    assert progress(connected) == "posted"

    discord.messages.clear()
    connected.edit("Red", name="Scarlet")
    later()
    later()
    assert (progress(connected), progress(connected, "discord/"), discord.messages) == (
        "failed",
        "working",
        {},
    )
    assert methods(discord) == ["POST", "PATCH", "PATCH", "PATCH"]


def test_a_refused_post_is_not_repeated(connected, discord):
    discord.script = [(403, {"code": 50013})]
    close_night(connected)
    deliver()
    later()
    assert (progress(connected), methods(discord)) == ("failed", ["POST"])
    assert "403" in connected.page(RECAP)


def test_a_forum_gets_a_thread_for_each_recap(connected, discord):
    discord.is_forum = True
    close_night(connected)
    deliver()
    winner = reverse_result(connected)
    later()
    [text] = discord.texts
    assert f"{winner} wins" in text


def test_a_hidden_league_posts_nothing(connected, discord):
    close_night(connected)
    set_hidden(connected.league, True)
    close_night(connected)
    later()
    assert (progress(connected), discord.calls, RecapPost.objects.count()) == ("hidden", [], 1)


def test_each_round_and_the_end_are_posted_once(event, club, discord):
    for each in (event, club):
        connect(each)
    event.set(rounds=2)
    event.start(8)
    event.all_in().press("Next round")
    event.all_in().press("Show the podium")
    event.page("close/").press("Close the event")
    close_night(club)
    club.page("close/").press("Close the league")
    deliver()
    assert sorted((text.split()[0], "🏆" in text) for text in discord.texts) == [
        *[("Open", False), ("Open", True)],
        *[("Spring", False), ("Spring", True)],
    ]


def test_an_edit_never_hands_the_channel_a_replaced_club_link(connected, discord, settings):
    settings.MIB_URL = "https://club.example"
    old = ClubLink.current().token
    close_night(connected)
    deliver()
    ClubLink.objects.update(token="0" * 32)
    winner = reverse_result(connected)
    later()
    [text] = discord.texts
    assert f"{winner} wins" in text
    assert text.endswith(f"https://club.example{connected.url}?club={old}")


@pytest.mark.parametrize("hidden", [False, True])
def test_anonymising_reaches_every_recap_that_was_posted(connected, discord, hidden):
    close_night(connected)
    name = connected.tables()[0].names[0]
    connected.page("close/").press("Close the league")
    deliver()
    before = [message["files"] for message in discord.messages.values()]
    assert [name in text for text in discord.texts] == [True, True]
    set_hidden(connected.league, hidden)
    anonymise_member(Member.objects.get(name=name))
    later()
    assert [(name in text, "Anonymous 1" in text) for text in discord.texts] == [(False, True)] * 2
    assert not any(message["files"] in before for message in discord.messages.values())


def test_the_token_shows_in_no_page_export_log_history_or_admin(connected, discord, caplog, monkeypatch):
    discord.script = [(400, {"message": PASTED, "code": TOKEN}), LOSE_REPLY]
    for _night in range(3):
        close_night(connected)
    with monkeypatch.context() as patch:
        later()
        close_night(connected)
        patch.setattr(client, "_body", lambda _message: 1 / 0)
        later()
    assert "ZeroDivisionError" in caplog.text
    mid_season(connected)

    owner = Client()
    owner.force_login(OrganiserFactory(is_superuser=True))
    addresses = [
        *paths(connected).values(),
        *(f"{connected.url}export/{name}" for name in (*EXPORTS, "calendar.ics")),
        *(f"{connected.url}nights/{night.number}/recap/" for night in connected.league.nights.all()),
        *(f"/admin/tracker/{model._meta.model_name}/" for model in (*SHOWN_FIELDS, Webhook, RecapPost)),
        f"/admin/tracker/league/{connected.league.pk}/change/",
        *("/admin/", "/site/", f"/site{connected.url}"),
    ]
    for address in addresses:
        content = owner.get(address, follow=True).content
        if zipfile.is_zipfile(packed := io.BytesIO(content)):
            with zipfile.ZipFile(packed) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert TOKEN.encode() not in content, address
    assert TOKEN not in caplog.text
    assert [model for model in apps.get_models() if TOKEN in str(list(model.objects.values()))] == [Webhook]


def test_a_webhook_pasted_after_the_session_ended_is_neither_kept_nor_shown(club):
    page = club.page("discord/")
    page.client.logout()
    page.press("Connect", secret=PASTED)
    kept = dict(page.client.session)
    page.client.force_login(club.by)
    assert TOKEN not in str(kept) + page.client.get(f"{club.url}discord/").text


@pytest.mark.django_db(transaction=True)
def test_a_hanging_discord_holds_up_neither_the_league_nor_stopping(connected, discord, monkeypatch):
    monkeypatch.setattr(delivery, "CHECK_SECONDS", 0.02)
    discord.script = [HANG]
    with delivery.delivering():
        close_night(connected)
        assert discord.hanging.wait(20)
        assert close_night(connected).status == 200
    assert list(RecapPost.objects.values_list("state", flat=True)) == ["sending", "waiting"]
    discord.released.set()
    for thread in threading.enumerate():
        if thread.name == "discord":
            thread.join()
    assert RecapPost.objects.first().state == "unsure"


def test_a_restored_backup_does_not_post_what_waited_when_it_was_taken(tmp_path):
    site, backup = Site(tmp_path / "site"), tmp_path / "club.zip"
    site.python(WAITING_AND_POSTED)
    site.run("backup", backup)
    site.run("restore", backup, "--replace")
    states = "from tracker.models import RecapPost; print(*(post.state for post in RecapPost.objects.all()))"
    assert site.python(states).split() == ["posted", "unsure"]
