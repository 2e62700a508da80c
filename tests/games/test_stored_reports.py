"""Logs that release 1.1.0 wrote with late reports or two versions keep their scores, and raise questions."""

import json
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from tests.factories import GameFactory
from tests.games.phones import OfflinePhone, Phone, stored, story, told, topics, totals
from tracker import migrations
from tracker.models import CivilianInteraction, Game, ObjectiveActivation

pytestmark = pytest.mark.django_db

LOGS = json.loads((Path(__file__).parents[1] / "data/logs-of-release-1.1.0.json").read_bytes())
[MIGRATION] = Path(migrations.__file__).parent.glob("*_reports_become_questions.py")


def upgraded(name, **options):
    game, then = GameFactory(**options), LOGS[name]
    for seq, row in enumerate(then["log"], 1):
        columns = {key: row[key] for key in ("kind", "target", "data", "phone")}
        entry = game.entries.create(seq=seq, at=timezone.now(), **columns)
        for key, model in (("activation", ObjectiveActivation), ("interaction", CivilianInteraction)):
            if details := row.get(key):
                player = game.players.get(number=details["player"])
                model.objects.create(entry=entry, **details | {"player": player})
    for number in {row["phone"] for row in then["log"]}:
        game.phones.create(number=number, device=f"phone {number}")
    for seat, points in enumerate(then["figures"]):
        game.players.filter(number=seat).update(surviving_points=points)
    Game.objects.update(revision=len(then["log"]))
    migration = import_module(f"tracker.migrations.{MIGRATION.stem}")
    migration.convert_logs(apps, SimpleNamespace(connection=connection))
    return game


@pytest.mark.parametrize(
    ("name", "asked", "answers", "then"),
    [
        ("slowpoke", ["on-hold", "details"], [0, 1], "N C | W N | E"),
        ("ending", ["ending"], [1], "N | C |"),
        ("chosen", [], [], "N"),
        ("choice undone", ["on-hold"], [0], "N C"),
        ("late", ["on-hold"], [0], "C |"),
        ("late and entered", [], [], "C |"),
        ("undone offline", ["taken-back"], [1], "| A"),
        ("set-up", ["set-up"], [0], ""),
    ],
)
def test_the_scores_stay_and_what_was_open_is_asked(name, asked, answers, then):
    phone = Phone(game := upgraded(name))
    assert (story(game), totals(game), topics(game)) == (LOGS[name]["story"], LOGS[name]["totals"], asked)
    assert len(told(game)) >= len(LOGS[name]["log"])
    for answer in answers:
        phone.answer(answer)
    assert (story(game), topics(game)) == (then, [])


def test_a_figure_that_waited_in_a_phone_does_not_overwrite_a_stored_one():
    phone = OfflinePhone(game := upgraded("figure"))
    assert (topics(game), stored(game).setup.seat(0).surviving_points) == ([], 200)
    phone.seen = 1
    phone.gives(120).returns()
    assert topics(game) == ["figure"]


@pytest.mark.parametrize("code", ["turn-over", "already-recorded"])
def test_a_figure_that_waited_in_a_phone_counts_though_a_report_followed_the_ending(code, monkeypatch):
    ending = {"kind": "add", "target": None, "phone": 1, "data": {"type": "end-game", "count": "everything"}}
    report = next(row for row in LOGS["late"]["log"] if row["kind"] == "report")
    log = [ending, report | {"data": report["data"] | {"code": code, "seen": 0}}]
    monkeypatch.setitem(LOGS, "ended", {"log": log, "figures": [None] * 4})
    phone = OfflinePhone(game := upgraded("ended"))
    phone.seen = len(log)
    phone.gives(120).returns()
    assert (phone.reply["outcomes"], stored(game).setup.seat(0).surviving_points) == ([None], 120)


def test_a_late_repeat_is_not_taken_for_a_second_copy(monkeypatch):
    north, _centre, end_turn, *_rest = LOGS["slowpoke"]["log"]
    late = LOGS["late"]["log"][-1] | {"activation": north["activation"]}
    copy = late | {"target": 1, "data": late["data"] | {"code": "already-recorded"}}
    monkeypatch.setitem(LOGS, "repeated", {"log": [north, end_turn, copy, late], "figures": [None] * 4})
    game = upgraded("repeated", primary="border-patrol")
    assert topics(game) == ["on-hold"]
    Phone(game).answer(0)
    assert story(game) == "N N |"
