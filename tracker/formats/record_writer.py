"""A Record as a file."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from tracker.formats.events import event_json
from tracker.formats.incidents import PLAYER_KEYS, incident_json
from tracker.formats.record import FORMAT, MAX_BYTES, Record, standings_json
from tracker.formats.setup_fields import SeatDetails, SetupDetails, plain
from tracker.rules.events import EndTurn, Event, closes_turn
from tracker.rules.incidents import Incident, Noted, TrooperIncident, effective
from tracker.rules.initiative import values_revealed
from tracker.rules.missions.language import Mission
from tracker.rules.secrecy import as_seen_by
from tracker.rules.setup import ArmyList, Seat, Secret, Setup


def write_record(record: Record, *, compact: bool = False, with_lists: bool = False) -> bytes:
    """Write a game record as JSON, without the secrets of an unfinished game.

    Army lists and casualties are written only if the result is confirmed, or `with_lists`.
    """
    setup = as_seen_by(record.setup, None, finished=record.state.finished)
    for seat in record.setup.seats:
        setup = setup.with_seat(
            seat.number, army_list=seat.army_list if with_lists or setup.confirmed else None
        )
    incidents = effective(setup, record.incidents)
    has_armies = bool(incidents) or any(seat.army_list for seat in setup.seats)
    if not values_revealed(setup):
        setup = setup.with_every_seat(noted_value=None)
    about = {
        "id": record.uid and str(record.uid),
        "created_at": plain(record.created_at),
        "sample": record.sample,
    }
    app = _given(about) | _details(setup, SetupDetails.model_fields)
    if record.confirmed_at:
        app["result"] = {
            "confirmed_at": plain(record.confirmed_at),
            "standings": standings_json(setup, record.state),
        }
    document = {
        "format": FORMAT,
        "version": 3 if has_armies else 2 if setup.has_club_mission else 1,
        "primary": _detail(setup.primary),
        "players": [_player(seat) for seat in setup.seats],
        "events": [_event(setup, event, at) for event, at in _in_playing_order(record, incidents)],
        "app": app,
    }
    layout: dict[str, Any] = {"separators": (",", ":")} if compact else {"indent": 1}
    content = json.dumps(document, ensure_ascii=False, **layout).encode()
    # Indentation must not take a record past the size that can be read back.
    fits = compact or len(content) <= MAX_BYTES
    return content if fits else write_record(record, compact=True, with_lists=with_lists)


def _in_playing_order(
    record: Record, incidents: Iterable[Noted]
) -> Iterator[tuple[Event | Incident, datetime | None]]:
    """Yield the events with each incident in its turn. Incidents keep their order, and precede the end."""
    waiting, turn = deque(incidents), 0
    for event, at in record.events:
        while waiting and min(waiting[0].turn, record.state.turn) <= turn:
            noted = waiting[0]
            if not (closes_turn(event) or (noted.at and at and noted.at <= at)):
                break
            yield waiting.popleft().incident, noted.at
        yield event, at
        turn += isinstance(event, EndTurn)
    yield from ((noted.incident, noted.at) for noted in waiting)


def _given(values: dict[str, Any]) -> dict[str, Any]:
    """Drop the keys whose values are empty, None or False."""
    return {key: value for key, value in values.items() if value not in (None, "", []) and value is not False}


def _details(owner: Setup | Seat, keys: Iterable[str]) -> dict[str, Any]:
    """Return the named attributes of a set-up or seat as JSON values, leaving out the empty ones."""
    return _given({key: _detail(getattr(owner, key)) for key in keys})


def _detail(value: object) -> Any:
    """Convert one set-up value to JSON, spelling a club's mission out and leaving out a secret's phone."""
    if isinstance(value, Mission) and value.is_club:
        return value.stated
    if isinstance(value, Secret):
        return {"text": value.text} if value.text else None
    return plain(value)


def _player(seat: Seat) -> dict[str, Any]:
    """Convert a seat to its JSON form in a record."""
    fixed = ("name", "secondary", "zone", "initiative_slot", "surviving_points", "adjustment")
    troopers = {"troopers": troopers_json(seat.army_list)} if seat.army_list else {}
    return _details(seat, fixed) | troopers | {"app": _details(seat, SeatDetails.model_fields)}


def troopers_json(army: ArmyList) -> list[dict[str, Any]]:
    """Convert an army list to its JSON form in a record, which `setup_fields.Troopers` reads."""
    return [
        _given({"name": each.name, "cost": each.cost, "lieutenant": each.lieutenant})
        for each in army.troopers
    ]


def _event(setup: Setup, event: Event | Incident, at: datetime | None) -> dict[str, Any]:
    """Convert an event to its JSON form in a record, which names its players."""
    values = event_json(event) if isinstance(event, Event) else incident_json(event)
    if isinstance(event, TrooperIncident) and (army := setup.seat(event.seat).army_list):
        values["trooper"] = [each.number for each in army.troopers].index(event.trooper) + 1
    if setup.has_club_mission:
        values = {"flag" if key in ("slowpoke", "special") else key: value for key, value in values.items()}
    values |= {key: setup.seat(values[key]).name for key in PLAYER_KEYS if key in values}
    return _given(values | {"app": at and {"at": plain(at)}})
