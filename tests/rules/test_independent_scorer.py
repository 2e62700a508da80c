"""The record reader and the rules against a scorer written apart from them, on seeded random records."""

import copy
import json
import random
from collections import Counter

import pytest

from tests.rules import naive_scorer
from tracker.formats.record import RecordRefusal, result_json
from tracker.formats.record_reader import read_record

RECORDS = 500
PRIMARIES = ["charlie-foxtrot", "border-patrol", "slow-advance"]
SECONDARIES = ["arm-wrestling", "stare-contest", "shooting-exercise"]
TROOPERS = [None, "", " ", "Médic 1", "Médic 1", "MÉDIC  1", " me\u0301dic 1", "Scout"]
WRONG_VALUES = [None, True, -1, 2, 5, 2001, 1.5, "1", "nonsense", "RED", "NW", "x" * 61, [], {}]


def naive_verdict(record):
    try:
        return naive_scorer.score(record)
    except naive_scorer.Refused as refused:
        return refused.args


def real_verdict(record):
    try:
        read = read_record(json.dumps(record).encode())
    except RecordRefusal as refusal:
        return refusal.code, refusal.event
    result = result_json(read.setup, read.state)
    keys = ("place", "player", "primary", "secondary", "total", "surviving_points")
    standings = [{key: row[key] for key in keys} for row in result["standings"]]
    return {"finished": result["finished"], "provisional": result["provisional"], "standings": standings}


def random_players(dice):
    count = dice.choice([3, 4])
    zones, slots = dice.sample(naive_scorer.ZONES, count), dice.sample([1, 2, 3, 4], count)
    players = []
    for name, zone, slot in zip(["Red", "Blue", "Gold", "Jade"], zones, slots, strict=False):
        player = {"name": name, "secondary": dice.choice(SECONDARIES), "zone": zone, "initiative_slot": slot}
        if dice.random() < 0.8:
            player["surviving_points"] = dice.choice([None, 0, 50, 50, 120, 2000])
        if dice.random() < 0.15:
            parts = dice.sample(["primary", "secondary"], dice.choice([1, 2]))
            player["adjustment"] = {"reason": "agreed"} | {
                part: dice.choice([-5, -1, 2, 5]) for part in parts
            }
        players.append(player)
    return players


def random_event(dice, players, active):
    kind = dice.choices(["activate", "interact", "end-turn", "status", "end-game"], [150, 25, 35, 6, 1])[0]
    player = dice.choice(players) if kind == "status" or dice.random() < 0.03 else active
    name = dice.choice([player["name"], player["name"].upper(), f" {player['name']} "])
    details = {
        "activate": {
            "marker": dice.choice([*naive_scorer.MARKERS, "C", *player["zone"]]),
            "trooper": dice.choice(TROOPERS),
            "slowpoke": dice.choice([None, False, True]),
        },
        "interact": {"civilian": dice.choice("AB"), "special": dice.choice([None, False, False, True])},
        "status": {"status": dice.choice(["fighting", "retreat", "retreat", *naive_scorer.OUT])},
        "end-game": {"count": dice.choice([None, "everything", "complete-rounds", "complete-rounds"])},
    }.get(kind, {})
    event = {"type": kind} | {key: value for key, value in details.items() if value is not None}
    return event if kind.startswith("end") else event | {"player": name}


def random_record(dice, primary):
    """Random events, with the illegal ones dropped, except for one in about a third of the records."""
    players = random_players(dice)
    order = sorted(players, key=lambda player: player["initiative_slot"])
    events, turn = [], 0
    for _ in range(dice.choice([5, 30, 100, 100])):
        events.append(random_event(dice, players, order[turn % len(order)]))
        turn += events[-1]["type"] == "end-turn"
    record = {"format": "mib-game", "version": 1, "primary": primary, "players": players, "events": events}
    keep_a_fault = dice.random() < 0.35
    while isinstance(verdict := naive_verdict(record), tuple) and not (keep_a_fault and dice.random() < 0.2):
        code, number = verdict
        del events[number - 1 : None if code == "game-over" else number]
    return record


@pytest.mark.parametrize("primary", PRIMARIES)
def test_scores_and_refusals_agree(primary):
    dice, seen = random.Random(primary), Counter()
    for _ in range(RECORDS):
        record = random_record(dice, primary)
        verdict = naive_verdict(record)
        assert real_verdict(record) == verdict, json.dumps(record)
        seen.update(
            [verdict[0]] if isinstance(verdict, tuple) else [r["primary"] for r in verdict["standings"]]
        )
    own_codes = {
        "charlie-foxtrot": {"already-activated", "round-limit"},
        "slow-advance": {"already-activated", "not-powered"},
    }.get(primary, set())
    assert set(seen) >= {0, 10, "game-over", "player-out", "not-your-turn", *own_codes}


def places_in(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places_in(node[key])


def test_records_with_one_value_spoiled_get_the_same_verdict():
    dice, codes = random.Random(2), Counter()
    for _ in range(RECORDS // 5):
        whole = random_record(dice, dice.choice(PRIMARIES))
        del whole["events"][8:]
        for _ in range(20):
            record = copy.deepcopy(whole)
            holder, key = dice.choice(list(places_in(record)))
            if dice.random() < 0.2:
                del holder[key]
            else:
                holder[key] = dice.choice(WRONG_VALUES)
            verdict = naive_verdict(record)
            assert real_verdict(record) == verdict, (key, json.dumps(record))
            codes[verdict[0] if isinstance(verdict, tuple) else "read"] += 1
    assert set(codes) >= {"invalid-record", "newer-version", "read"}
