"""Bytes to a checked Record. The only exception raised is RecordRefusal."""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from tracker.formats.json_nodes import Node, RecordRefusal, invalid, parse_json
from tracker.formats.record import FORMAT, MAX_BYTES, VERSION, Record, standings_json
from tracker.formats.setup_fields import SEAT_READERS, SETUP_READERS, Reader, read_adjustment
from tracker.rules.command_tokens import without_illegal_uses
from tracker.rules.events import (
    MAX_EVENTS,
    Activate,
    Count,
    EndGame,
    EndTurn,
    Event,
    Interact,
    SetStatus,
    Status,
)
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.names import MAX_NAME_LENGTH, name_key
from tracker.rules.play import replay, start
from tracker.rules.setup import MAX_ARMY_POINTS, MAX_PLAYERS, MIN_PLAYERS, SLOTS, Seat, Setup, Stage
from tracker.rules.table import Civilian, Marker, Zone
from tracker.rules.text import Text, _

_EVENT_TYPES = ("activate", "interact", "status", "end-turn", "end-game")


def read_record(content: bytes) -> Record:
    if len(content) > MAX_BYTES:
        raise invalid(_("The file is larger than 1 MB, the limit for a game record."))
    root = parse_json(content)
    _check_format(root)
    skipped: list[Text] = []
    primary = root["primary"].one_of(PRIMARIES)
    seats = _read_seats(root["players"], skipped)
    setup = without_illegal_uses(Setup(seats, Stage.PLAY, primary, **_read_app(root, SETUP_READERS, skipped)))
    events = _read_events(root["events"], setup, skipped)

    played = replay(start(setup), (event for event, _at in events))
    if played.refusal:
        number = played.applied + 1
        message = _("Event %(number)d: %(problem)s", number=number, problem=played.refusal.message)
        raise RecordRefusal(played.refusal.code, message, number)

    about = _read_app(root, _GAME_READERS, skipped)
    confirmed_at, claimed = about.get("result", (None, None))
    if confirmed_at and not (played.state.finished and claimed == standings_json(setup, played.state)):
        skipped.append(
            _("The confirmed result in the file does not match its events, so it needs confirming again.")
        )
        confirmed_at = None
    return Record(
        replace(setup, confirmed=confirmed_at is not None),
        events,
        played.state,
        about.get("id"),
        about.get("created_at"),
        confirmed_at,
        about.get("sample", False),
        tuple(skipped),
    )


def _check_format(root: Node) -> None:
    if not isinstance(root.value, dict) or root["format"].value != FORMAT:
        raise invalid(_("This is not a game record: its “format” must be “%(format)s”.", format=FORMAT))
    version = root["version"].whole()
    if version > VERSION:
        message = _("This record was written by a later release of M.I.B. Tracker. Upgrade to read it.")
        raise RecordRefusal("newer-version", message)
    if version != VERSION:
        root["version"].expect(_("%(version)d", version=VERSION))


def _read_seats(players: Node, skipped: list[Text]) -> tuple[Seat, ...]:
    if isinstance(players.value, list) and not MIN_PLAYERS <= len(players.value) <= MAX_PLAYERS:
        counts = {"min": MIN_PLAYERS, "max": MAX_PLAYERS, "count": len(players.value)}
        players.refuse(_("a game has %(min)d or %(max)d players, not %(count)d", **counts))
    seats: list[Seat] = []
    for index, item in enumerate(players.items(MAX_PLAYERS)):
        node = Node(item.value, _("Player %(number)d", number=index + 1))
        seat = replace(_read_seat(node, index), **_read_app(node, SEAT_READERS, skipped))
        for other in seats:
            for key, clash in (
                ("name", name_key(other.name) == name_key(seat.name)),
                ("zone", other.zone is seat.zone),
                ("initiative_slot", other.initiative_slot == seat.initiative_slot),
            ):
                if clash:
                    node[key].refuse(_("the same as that of %(name)s", name=other.name))
        seats.append(seat)
    if len({seat.number for seat in seats}) < len(seats):
        seats = [replace(seat, number=index) for index, seat in enumerate(seats)]
    opponents = {seat.number: seat.opponent for seat in seats}
    if any(o is not None and (o == number or opponents.get(o) != number) for number, o in opponents.items()):
        skipped.append(_("The Initiative Opponents do not form pairs."))
        seats = [replace(seat, opponent=None, keeps=None) for seat in seats]
    return tuple(sorted(seats, key=lambda seat: seat.number))


def _read_seat(node: Node, number: int) -> Seat:
    name = node["name"].text()
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        node["name"].expect(_("1 to %(limit)d characters", limit=MAX_NAME_LENGTH))
    survivors, adjustment = node["surviving_points"], node["adjustment"]
    return Seat(
        number,
        name,
        node["secondary"].one_of(SECONDARIES),
        zone=node["zone"].one_of(Zone),
        initiative_slot=node["initiative_slot"].between(SLOTS[0], SLOTS[-1]),
        surviving_points=survivors.between(0, MAX_ARMY_POINTS) if survivors.present else None,
        adjustment=read_adjustment(adjustment) if adjustment.present else None,
    )


def _read_events(
    listed: Node, setup: Setup, skipped: list[Text]
) -> tuple[tuple[Event, datetime | None], ...]:
    seats = {name_key(seat.name): seat.number for seat in setup.seats}
    nodes = (
        Node(item.value, _("Event %(number)d", number=number), number)
        for number, item in enumerate(listed.items(MAX_EVENTS), 1)
    )
    return tuple(
        (_read_event(node, seats), _read_app(node, {"at": Node.moment}, skipped).get("at")) for node in nodes
    )


def _read_event(node: Node, seats: Mapping[str, int]) -> Event:
    kind = node["type"].one_of(_EVENT_TYPES)
    if kind == "end-turn":
        return EndTurn()
    if kind == "end-game":
        return EndGame(node["count"].one_of(Count)) if node["count"].present else EndGame()
    seat = seats.get(name_key(node["player"].text()))
    if seat is None:
        node["player"].expect(_("the name of one of the players"))
    if kind == "status":
        return SetStatus(seat, node["status"].one_of(Status))
    trooper = node["trooper"].optional_text()
    if kind == "activate":
        return Activate(seat, node["marker"].one_of(Marker), trooper, node["slowpoke"].flag())
    return Interact(seat, node["civilian"].one_of(Civilian), node["special"].flag(), trooper)


def _read_app(owner: Node, readers: Mapping[str, Reader], skipped: list[Text]) -> dict[str, Any]:
    """The readable values under `app`. The fixed keys alone decide whether a record is valid."""
    app, found = owner["app"], {}
    for key, read in readers.items() if isinstance(app.value, dict) else ():
        if app[key].present:
            try:
                found[key] = read(app[key])
            except RecordRefusal as refusal:
                skipped.append(refusal.message)
    return found


def _read_id(node: Node) -> uuid.UUID:
    text = node.text()
    try:
        return uuid.UUID(text)
    except ValueError:
        # Another program's kind of id still has to recognise its game the second time.
        return uuid.uuid5(uuid.NAMESPACE_OID, text)


_GAME_READERS: dict[str, Reader] = {
    "id": _read_id,
    "created_at": Node.moment,
    "sample": Node.flag,
    "result": lambda node: (node["confirmed_at"].moment(), node["standings"].value),
}
