"""Turns the late reports and differing versions of release 1.1.0 into taps that wait for a question.

No score changes: a report that did not count is put on hold, and one that was dealt with is set aside.
"""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def convert_logs(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    games, entries = (
        apps.get_model("tracker", name).objects.using(schema_editor.connection.alias)
        for name in ("Game", "Entry")
    )
    affected = entries.filter(kind__in=("report", "survivors", "confirm")).values("game")
    for game in games.filter(pk__in=affected).prefetch_related("entries", "players").iterator(100):
        log = sorted(game.entries.all(), key=lambda entry: entry.seq)
        before = [(entry.kind, dict(entry.data)) for entry in log]
        _note_figures(log, {player.number: player.surviving_points for player in game.players.all()})
        placed = _convert_reports(log)
        changed = [entry for entry, old in zip(log, before, strict=True) if (entry.kind, entry.data) != old]
        entries.bulk_update(changed, ["kind", "target", "data"], 500)
        if placed:
            seq = game.revision + 1
            entries.create(game_id=game.pk, seq=seq, kind="join", data={"changes": [], "placed": placed})
            games.filter(pk=game.pk).update(revision=seq)


def _convert_reports(log: list[Any]) -> list[dict[str, Any]]:
    """Rewrite the entries in place, and return the placements that keep each former report from counting."""
    undone = set()
    for entry in log:
        undone.add(entry.data.get("undoes"))
        undone.discard(entry.data.get("redoes"))
    settled = {entry.data.pop("report", None) for entry in log}
    settled.update(seq for entry in log if entry.seq not in undone for seq in entry.data.get("closes", ()))

    placed = []
    # By phone, the latest entry that it entered again. Its next report cannot be a second copy of that.
    agreed: dict[int, int] = {}
    for entry in log:
        data = entry.data
        if data.pop("chose", None):
            del data["phone"]
            data.update(kept=[], dropped=[])
            entry.kind = "answer" if entry.kind == "keep-version" else entry.kind
        if entry.kind != "report":
            continue
        is_open = data.pop("code") != "already-recorded" and entry.seq not in settled
        if entry.target:
            agreed[entry.phone] = max(agreed.get(entry.phone, 0), entry.target)
        elif is_open and "seen" in data:
            data["seen"] = max(data["seen"], agreed.get(entry.phone, 0))
        entry.target = None
        if "start" in data:
            entry.kind = "start"
        elif "without" in data:
            entry.kind, entry.data = "undo", {"changes": [], "takes_back": data["without"]}
        else:
            entry.kind = "add"
            if data["type"] == "end-turn":
                data["player"] = data["whose"]
            state = {"on_hold": [entry.seq]} if is_open else {"removed": True}
            placed.append({"id": entry.seq, "turn": [data["round"], data["whose"]], **state})
    return placed


def _note_figures(log: list[Any], current: dict[int, int | None]) -> None:
    """Record which entry gave each player's Victory Points, so that a late rival figure is asked about."""
    givers, ending = {}, None
    for entry in log:
        if entry.kind in ("add", "insert") and entry.data.get("type") in ("end-turn", "end-game"):
            ending = entry.seq
        for change in entry.data.get("changes", ()):
            if change["field"] == "surviving_points":
                givers[change["seat"]] = entry, ending
    for seat, (entry, ending) in givers.items():
        if entry.kind in ("survivors", "confirm") and ending and current.get(seat) is not None:
            figure = {"seat": seat, "points": current[seat], "ending": ending, "on_hold": False}
            entry.data.update(seen=entry.seq - 1, figures=[*entry.data.get("figures", ()), figure])


class Migration(migrations.Migration):
    dependencies = [("tracker", "0017_unpack_import_keys")]
    operations = [migrations.RunPython(convert_logs)]
