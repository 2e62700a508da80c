import json

from tests.outside import outside_text
from tracker.rules.armies import ARMIES, army_by_id, army_by_name


def test_every_playable_army_and_no_other():
    listed = json.loads(outside_text("armies.json"))
    playable = {army["id"]: army for army in listed if army["kind"] not in ("reinforcements", "grouping")}
    assert sorted(army.id for army in ARMIES) == sorted(playable)
    for army in ARMIES:
        fact = playable[army.id]
        assert army.name == fact["name"].split(",")[0]
        assert army.parent == (fact["parent"] if fact["kind"] == "sectorial" else None)


def test_look_ups():
    assert all(army_by_id(army.id) is army_by_name(army.name) is army for army in ARMIES)
    assert army_by_name("  yu  JING ").id == 201
    assert army_by_name("Svalarheima’s Winter Force").id == 106
    assert army_by_name("My own army") is army_by_id(901) is army_by_id(None) is None
