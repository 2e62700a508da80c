"""Stores what release 1.0.0 worked out afresh on every reading: a game's rules, and whom its log is about."""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils.crypto import salted_hmac

EDITS = ("add", "insert", "replace", "remove", "restore", "undo", "redo")
# An item of the order of play: its id, whether it is an End Turn, and whether it has been removed.
Item = tuple[int, bool, bool]


def keep_meanings(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    missions = json.loads(Path(__file__).with_name("missions_of_release_1_0.json").read_text("utf-8"))
    games, entries = (
        apps.get_model("tracker", name).objects.using(schema_editor.connection.alias)
        for name in ("Game", "Entry")
    )
    for game in games.prefetch_related("players", "entries").iterator(100):
        players, log = list(game.players.all()), list(game.entries.all())
        slugs = {game.primary, *(player.secondary for player in players)} - {""}
        games.filter(pk=game.pk).update(missions={slug: missions[slug] for slug in sorted(slugs)})
        before = [json.dumps(entry.data) for entry in log]
        _describe(log, {player.number: player.initiative_slot for player in players})
        entries.bulk_update(
            [entry for entry, old in zip(log, before, strict=True) if json.dumps(entry.data) != old],
            ["data"],
            500,
        )
        token = game.play_token
        while any(entry.kind == "rematch" for entry in log):
            token = salted_hmac("tracker.link", f"{token}:rematch", algorithm="sha256").hexdigest()[:32]
            if not games.filter(play_token=token, pk__gt=game.pk).update(rematch_of=game.pk):
                break


def _describe(log: list[Any], slots: dict[int, int | None]) -> None:
    # Entries made together share their time and phone. Only imported events can do so by chance.
    requests = [list(group) for _key, group in groupby(log, lambda e: (e.at, e.phone or -e.seq))]
    for change in reversed([change for entry in log for change in entry.data.get("changes", ())]):
        if change["field"] == "initiative_slot":
            slots[change["seat"]] = change["before"]
    items: list[Item] = []
    added = {entry.seq for entry in log if entry.kind == "add"}
    for request in requests:
        earlier = _whose(items, slots)
        for entry in request:
            _apply(entry, items, slots)
        later = _whose(items, slots)
        for entry in request:
            _note(entry, request[0], earlier, later)
            # Undo could also take one item out of a correction, which is no request of its own.
            if entry.kind in ("undo", "redo") and entry.target in added:
                entry.data[f"{entry.kind}es"] = entry.target


def _apply(entry: Any, items: list[Item], slots: dict[int, int | None]) -> None:
    for change in entry.data.get("changes", ()):
        if change["field"] == "initiative_slot":
            slots[change["seat"]] = change["after"]
        elif change["field"] == "list_name":
            change.update(before=bool(change["before"]), after=bool(change["after"]))
    if entry.kind in EDITS and "changes" not in entry.data:
        ends_turn = entry.data.get("type") == "end-turn"
        index = next((n for n, item in enumerate(items) if item[0] == entry.target), len(items))
        if entry.kind in ("add", "insert"):
            items.insert(index, (entry.seq, ends_turn, False))
        else:
            ends_turn = ends_turn if entry.kind == "replace" else items[index][1]
            items[index] = (entry.target, ends_turn, entry.kind in ("remove", "undo"))


def _whose(items: list[Item], slots: dict[int, int | None]) -> dict[int, int]:
    """For each End Turn, the player whose turn it closes."""
    order = sorted(slots, key=lambda seat: slots[seat] or 5)
    whose, turn = {}, 0
    for id, ends_turn, removed in items:
        if ends_turn:
            whose[id] = order[turn % len(order)]
            turn += not removed
    return whose


def _note(entry: Any, first: Any, earlier: dict[int, int], later: dict[int, int]) -> None:
    if entry is not first:
        entry.data["part_of"] = first.seq
    if entry.kind not in EDITS or "changes" in entry.data:
        return
    item = entry.seq if entry.kind in ("add", "insert") else entry.target
    if entry.data.get("type") == "end-turn" and item in later:
        entry.data["player"] = later[item]
    if item in (then := later if entry.kind in ("restore", "redo") else earlier):
        entry.data["was"] = then[item]


class Migration(migrations.Migration):
    dependencies = [("tracker", "0005_game_missions")]
    operations = [migrations.RunPython(keep_meanings)]
