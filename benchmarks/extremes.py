"""The largest records, missions and names that the site accepts, against ordinary ones."""

import json
import secrets
from functools import partial
from random import Random
from statistics import median

from benchmarks.extreme_inputs import PLAYERS, largest_mission, long_record, record_of
from benchmarks.timing import milliseconds

RECORD_EVENTS = (200, 2000)
# Twelve turns each: a whole game, and two that no table would play.
JOINED_TAPS = (48, 192, 1920)
TURNS = 8
PICTURED_PLAYERS = 64
REPEATS = 3


def fastest(work):
    return min(milliseconds(work) for _run in range(REPEATS))


def imported(content):
    from tracker.formats.record_reader import read_record
    from tracker.games.services.games import import_record

    return import_record(read_record(content), as_copy=True)[0]


def tap_time(primary, dice):
    """Return the median time of a tap, page fragment included, over the first turns of a game."""
    from tests.games.phones import Phone
    from tests.taps import tap

    phone, times = Phone(imported(record_of(primary))), []
    for turn in range(TURNS):
        seat = turn % len(PLAYERS)
        taps = [
            tap("activate", player=seat, marker=marker, trooper="Trooper 1", turn=turn)
            for marker in dice.sample("NESWC", 3)
        ]
        for each in (*taps, tap("end-turn", player=seat, turn=turn)):
            phone.catch_up()
            times.append(milliseconds(partial(phone.send, each)))
            assert phone.response.status_code == 200
    return median(times)


def joining_time(taps, dice):
    """Return the time to send so many taps that waited in a phone, in batches as its script does."""
    from tests.games.phones import OfflinePhone
    from tracker.offline.views.syncing import MOST_TAPS

    phone = OfflinePhone(imported(record_of("charlie-foxtrot")))
    turn_length = max(taps // 12, 2)
    phone.plays(
        " ".join(dice.choice("NESWC") if number % turn_length else "|" for number in range(1, taps + 1))
    )
    forms = phone.forms()

    def send():
        for first in range(0, taps, MOST_TAPS):
            batch = {"taps": forms[first : first + MOST_TAPS], "more": first + MOST_TAPS < taps}
            reply = phone.client.post(f"{phone.link}merge/", {"json": json.dumps(batch)}).json()
            assert not (reply["obstacle"] or any(reply["outcomes"])), reply

    return milliseconds(send)


def editor_times():
    """Return the time and size of the whole editor for the largest mission, and of its preview alone."""
    from django.test import Client

    from tracker.missions.forms.mission import MissionForm
    from tracker.models import Organiser
    from tracker.rules.missions.club import club_mission

    client = Client()
    client.force_login(Organiser.objects.create(username="writer"))
    form = MissionForm.of(club_mission(largest_mission()), secrets.token_hex(16)).data

    def send(target):
        # A new name each time, so that nothing worked out for the last version is used.
        form["do"], form["name"] = "preview", secrets.token_hex(4)
        headers = {"HX-Request": "true", "HX-Target": target}
        return client.post("/missions/write/", dict(form.lists()), headers=headers).content

    return [(fastest(partial(send, target)), len(send(target))) for target in ("editor", "preview")]


def picture_time(name):
    from django.test import Client

    from tests.imports.without_preview import bring_in
    from tracker.seasons.services import create_league

    league = create_league(None, name=secrets.token_hex(4))
    rows = [f"{number // 4},{name} {number},{number % 16}" for number in range(PICTURED_PLAYERS)]
    bring_in(league, "\n".join(["table,player,op", *rows]).encode(), None)
    return milliseconds(partial(Client().get, f"{league.get_absolute_url()}export/standings.png"))


def measure():
    from django.test import Client

    from tracker.formats.record_reader import read_record

    dice = Random()

    def row(label, ordinary, extreme):
        print(f"| {label} | {ordinary:,.0f} ms | {extreme:,.0f} ms | {extreme / ordinary:.1f}× |", flush=True)

    print("| | Ordinary | Extreme | Ratio |\n|---|---|---|---|")
    records = [long_record(events, dice) for events in RECORD_EVENTS]
    sizes = " and ".join(f"{events:,}" for events in RECORD_EVENTS)
    row(
        f"Reading a record of 20 routes, {sizes} events",
        *(fastest(partial(read_record, each)) for each in records),
    )
    logs = [partial(Client().get, f"/g/{imported(each).play_token}/log/") for each in records]
    row("The first page of those games' logs", *map(fastest, logs))
    for few, many in ((1, JOINED_TAPS[0]), JOINED_TAPS[1:]):
        times = (median(joining_time(taps, dice) for _run in range(REPEATS)) for taps in (few, many))
        row(f"Joining {few} and {many:,} offline taps", *times)
    row(
        "A tap in Border Patrol, and in the largest mission",
        *(tap_time(each, dice) for each in ("border-patrol", largest_mission())),
    )
    row(
        f"A picture of {PICTURED_PLAYERS} names, plain and 54 × U+FDFD",
        *map(picture_time, ("Player", "\ufdfd" * 54)),
    )
    (whole, whole_size), (preview, preview_size) = editor_times()
    print(f"\nThe largest mission's editor: {whole:.0f} ms, {whole_size / 1000:.0f} kB.", end=" ")
    print(f"Its preview alone: {preview:.0f} ms, {preview_size / 1000:.0f} kB.")
