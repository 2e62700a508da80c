"""Rules values to rows and back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from django.db.models import Prefetch

from tracker.formats.events import event_from, event_json
from tracker.formats.json_nodes import Node
from tracker.formats.setup_fields import SEAT_READERS, SETUP_READERS, Reader, plain, read_adjustment
from tracker.models import CivilianInteraction, Entry, Game, ObjectiveActivation, Player
from tracker.rules.events import Activate, Event, Interact
from tracker.rules.secrecy import SECRET_FIELDS, Device
from tracker.rules.setup import Seat, Setup, Stage
from tracker.rules.table import Zone
from tracker.rules.text import _
from tracker.rules.timeline import Edit, Op, Timeline

# The rows that hold the rest of a success.
_DETAILS = {"activate": "activation", "interact": "interaction"}
_OPS = frozenset(Op)
_SETUP_FIELDS = [column.name for column in fields(Setup) if column.name != "seats"]
_SEAT_FIELDS = [column.name for column in fields(Seat)]
_READERS: dict[str, Reader] = {
    **SETUP_READERS,
    **SEAT_READERS,
    "adjustment": read_adjustment,
    "stage": lambda node: node.one_of(Stage),
    "zone": lambda node: node.one_of(Zone),
}


@dataclass(frozen=True, slots=True)
class LogEntry:
    seq: int
    kind: str
    at: datetime | None
    by: Device | None = None
    event: Event | None = None
    target: int | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    request_key: str | None = None

    @property
    def is_edit(self) -> bool:
        """Whether it changes the timeline, as opposed to the setup."""
        return self.kind in _OPS

    @property
    def item(self) -> int | None:
        """The timeline item that it adds or acts on."""
        return self.seq if self.kind in (Op.ADD, Op.INSERT) else self.target

    def applied_to(self, timeline: Timeline) -> Timeline:
        if not self.is_edit:
            return timeline
        return timeline.edited(Edit(Op(self.kind), self.event, self.target), self.seq, self.at)


def read_setup(game: Game, players: Iterable[Player]) -> Setup:
    seats = tuple(Seat(**_read_columns(player, _SEAT_FIELDS)) for player in players)
    return Setup(seats, **_read_columns(game, _SETUP_FIELDS))


def game_columns(setup: Setup, before: Setup | None = None) -> dict[str, Any]:
    """The Game columns for `setup`, or only those that differ from `before`."""
    return {} if setup is before else _columns(setup, before, _SETUP_FIELDS)


def write_seats(game_id: int, setup: Setup, before: Sequence[Seat], ids: Mapping[int, int]) -> dict[int, int]:
    """Bring the Player rows from `before` to `setup`, and return their ids by seat."""
    old = {seat.number: seat for seat in before}
    kept = {}
    for seat in setup.seats:
        columns = _columns(seat, old.get(seat.number), _SEAT_FIELDS)
        if seat.number not in old:
            kept[seat.number] = Player.objects.create(game_id=game_id, **columns).pk
            continue
        kept[seat.number] = ids[seat.number]
        if columns:
            Player.objects.filter(pk=ids[seat.number]).update(**columns)
    if gone := ids.keys() - kept.keys():
        Player.objects.filter(pk__in=[ids[number] for number in gone]).delete()
    return kept


def setup_changes(before: Setup, after: Setup) -> list[dict[str, Any]]:
    """What differs, for the log. Of a secret it says only whether there is one."""
    if after is before:
        return []
    changes = [
        {"field": name, "before": plain(getattr(before, name)), "after": plain(value)}
        for name, value in game_columns(after, before).items()
    ]
    old, new = ({seat.number: seat for seat in setup.seats} for setup in (before, after))
    for number in sorted(old.keys() | new.keys()):
        was, now = old.get(number), new.get(number)
        if was is None or now is None:
            changes.append(
                {"seat": number, "field": "name", "before": was and was.name, "after": now and now.name}
            )
            continue
        for name in _columns(now, was, _SEAT_FIELDS):
            values = [getattr(seat, name) for seat in (was, now)]
            shown = [value is not None if name in SECRET_FIELDS else plain(value) for value in values]
            changes.append({"seat": number, "field": name, "before": shown[0], "after": shown[1]})
    for change in changes:
        if change["field"] in ("effects", "pauses"):
            # Only the items that differ, or the log would grow with the square of these lists.
            was_list, now_list = change["before"], change["after"]
            change["before"] = [item for item in was_list if item not in now_list]
            change["after"] = [item for item in now_list if item not in was_list]
    return changes


def read_phones(game: Game) -> dict[str, Device]:
    return {phone.device: Device(phone.number, phone.seat) for phone in game.phones.all()}


def entries_with_details() -> "Prefetch[str]":
    """What `read_entries` needs, to be fetched with the games."""
    return Prefetch("entries", Entry.objects.select_related("activation__player", "interaction__player"))


def read_entries(game: Game) -> tuple[LogEntry, ...]:
    return tuple(
        LogEntry(
            row.seq,
            row.kind,
            row.at,
            None if row.phone is None else Device(row.phone, row.phone_seat),
            _read_event(row),
            row.target,
            row.data,
            row.request_key,
        )
        for row in game.entries.all()
    )


def write_entries(game_id: int, entries: Sequence[LogEntry], player_ids: Mapping[int, int]) -> None:
    rows = Entry.objects.bulk_create(
        Entry(
            game_id=game_id,
            seq=entry.seq,
            kind=entry.kind,
            target=entry.target,
            data=_event_data(entry.event) if entry.event else entry.data,
            phone=entry.by.number if entry.by else None,
            phone_seat=entry.by.seat if entry.by else None,
            request_key=entry.request_key,
            at=entry.at,
        )
        for entry in entries
    )
    pairs = [(row.pk, entry.event) for row, entry in zip(rows, entries, strict=True)]
    ObjectiveActivation.objects.bulk_create(
        ObjectiveActivation(
            entry_id=pk,
            player_id=player_ids[event.seat],
            marker=event.marker.value,
            trooper=event.trooper,
            slowpoke=event.slowpoke,
        )
        for pk, event in pairs
        if isinstance(event, Activate)
    )
    CivilianInteraction.objects.bulk_create(
        CivilianInteraction(
            entry_id=pk,
            player_id=player_ids[event.seat],
            civilian=event.civilian.value,
            trooper=event.trooper,
            special=event.special,
        )
        for pk, event in pairs
        if isinstance(event, Interact)
    )


def _columns(owner: Setup | Seat, before: Setup | Seat | None, names: list[str]) -> dict[str, Any]:
    values = {name: getattr(owner, name) for name in names}
    columns = {
        name: value if isinstance(value, datetime) else plain(value)
        for name, value in values.items()
        if before is None or getattr(before, name) != value
    }
    # A value past a reader's limits is refused now, since stored it would keep the game from opening.
    _read(columns)
    return columns


def _read_columns(row: Game | Player, names: list[str]) -> dict[str, Any]:
    return _read({name: getattr(row, name) for name in names})


def _read(columns: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _READERS[name](Node(value, _("“%(key)s”", key=name)))
        if name in _READERS and not isinstance(value, datetime)
        else value
        for name, value in columns.items()
        if value is not None
    }


def _event_data(event: Event) -> dict[str, Any]:
    values = event_json(event)
    return {"type": values["type"]} if isinstance(event, Activate | Interact) else values


def _read_event(row: Entry) -> Event | None:
    if (kind := row.data.get("type")) not in _DETAILS:
        return event_from(row.data) if kind else None
    details = getattr(row, _DETAILS[kind])
    return event_from({**vars(details), "type": kind, "player": details.player.number})
