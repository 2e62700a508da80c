"""The one write path for a game."""

from dataclasses import dataclass, replace
from random import Random, SystemRandom
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.games.services import hooks, storage
from tracker.games.services.actions import ACTIONS, When
from tracker.games.services.actions.base import Change, Tap
from tracker.games.services.results import write_result
from tracker.games.services.snapshots import Snapshot, remember, replay_of, snapshot_at
from tracker.games.services.spelling import Values, decode
from tracker.games.services.storage import LogEntry
from tracker.models import Game, Phone
from tracker.models.tokens import derived_token
from tracker.rules.events import MAX_EVENTS
from tracker.rules.play import Replay, apply
from tracker.rules.secrecy import Device
from tracker.rules.setup import Setup, Stage
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Op, Timeline
from tracker.web.changes import announce

MAX_ENTRIES = 15_000

_SYSTEM_DICE = SystemRandom()


@dataclass(frozen=True, slots=True)
class Command:
    """`key` makes a repeat harmless. `seen` is the revision on the sender's screen, if known."""

    values: Values
    device: str = ""
    key: str | None = None
    seen: int | None = None

    @classmethod
    def parse(cls, text: str, **sender: Any) -> "Command":
        return cls(decode(text), **sender)

    @property
    def action(self) -> str:
        return str(self.values.get("type"))


def execute(game_id: int, command: Command, dice: Random = _SYSTEM_DICE) -> Snapshot:
    """Carry the command out whole, or raise Refusal and change nothing."""
    with transaction.atomic():
        locked = Game.objects.select_for_update().values_list("revision", "updated_at", "in_league")
        revision, updated_at, in_league = locked.get(pk=game_id)
        before = snapshot_at(game_id, revision, updated_at)
        if before.entry_for(command.key):
            return before

        if (action := ACTIONS.get(command.action)) is None:
            raise Refusal(
                "unknown-action", _("That request was not understood. Reload the page and try again.")
            )
        if in_league and action.when is not When.ALWAYS:
            hooks.league().guard_change(Game.objects.get(pk=game_id))
        _check_time(action.when, before)
        phone = before.phones.get(command.device) or Device(len(before.phones) + 1)
        seen = before.revision if command.seen is None else command.seen
        tap = Tap(before, command.values, phone, seen, timezone.now(), dice)
        outcome = action.decide(tap)
        after = _write(tap, command, Change(outcome) if isinstance(outcome, Setup) else outcome)

        if after.setup.confirmed and not before.setup.confirmed:
            result = write_result(after, tap.now)
            if in_league:
                hooks.league().result_confirmed(Game.objects.get(pk=game_id), result)
        # Before the commit, so that the phones it wakes find it. If the commit fails, no row ever matches it.
        remember(after)
        announce()
    return after


def _check_time(when: When, snapshot: Snapshot) -> None:
    started = snapshot.setup.stage is Stage.PLAY
    if when is When.SET_UP and started:
        raise Refusal("too-late", _("Play has already started. Anything can still be fixed from the log."))
    if when in (When.PLAY, When.STARTED) and not started:
        raise Refusal("not-started", _("Play has not started yet."))
    if when in (When.PLAY, When.UNCONFIRMED) and snapshot.setup.confirmed:
        raise Refusal("confirmed", _("The result is confirmed. It can still be corrected from the log."))
    if when is not When.ALWAYS and len(snapshot.entries) >= MAX_ENTRIES:
        raise Refusal("too-many", _("This game's log is full. Download its record and import it as a copy."))


def _write(tap: Tap, command: Command, change: Change) -> Snapshot:
    before, setup = tap.snapshot, change.setup
    phone = change.phone or tap.phone
    entries = _entries(tap, command, change, phone)
    timeline = before.timeline
    for entry in entries:
        timeline = entry.applied_to(timeline)
    played = _replay(before, change, timeline)

    player_ids = before.player_ids
    if setup.seats != before.setup.seats:
        player_ids = storage.write_seats(before.game_id, setup, before.setup.seats, player_ids)
    phones = _write_phones(before, command.device, phone, setup)
    storage.write_entries(before.game_id, entries, player_ids)
    revision = entries[-1].seq
    Game.objects.filter(pk=before.game_id).update(
        revision=revision,
        updated_at=tap.now,
        **storage.game_columns(setup, before.setup),
        **_new_links(before.game_id, change.new_links, command.device),
    )
    return replace(
        before,
        revision=revision,
        updated_at=tap.now,
        setup=setup,
        timeline=timeline,
        replay=played,
        entries=(*before.entries, *entries),
        phones=phones,
        player_ids=player_ids,
    )


def _new_links(game_id: int, columns: tuple[str, ...], device: str) -> dict[str, str]:
    """Derived from the old link and the phone, which can then find its game again if the reply is lost."""
    old = Game.objects.values(*columns).get(pk=game_id) if columns else {}
    return {column: derived_token(token, device) for column, token in old.items()}


def _entries(tap: Tap, command: Command, change: Change, phone: Device) -> list[LogEntry]:
    entries = [LogEntry(0, edit.op, tap.now, phone, edit.event, edit.target) for edit in change.edits]
    changes = storage.setup_changes(tap.setup, change.setup)
    changes += [{"field": column} for column in change.new_links]
    # A request that changes nothing leaves an entry too: its key must be known if it comes again later.
    if changes or not entries:
        entries.append(LogEntry(0, command.action, tap.now, phone, data={"changes": changes}))
    return [
        replace(entry, seq=tap.snapshot.revision + number, request_key=command.key if number == 1 else None)
        for number, entry in enumerate(entries, 1)
    ]


def _replay(before: Snapshot, change: Change, timeline: Timeline) -> Replay | None:
    events = timeline.events
    if len(events) > MAX_EVENTS:
        raise Refusal("too-many", _("A game can have at most %(limit)d events.", limit=MAX_EVENTS))
    if before.replay and change.setup is before.setup and [edit.op for edit in change.edits] == [Op.ADD]:
        # The usual tap: one step on from the last state, so round 3 costs no more than round 1.
        return Replay((*before.replay.states, apply(before.replay.state, events[-1])))
    played = replay_of(change.setup, events)
    if played and played.refusal:
        raise played.refusal
    return played


def _write_phones(before: Snapshot, device: str, phone: Device, setup: Setup) -> dict[str, Device]:
    """A phone whose player has left goes back to being the table's."""
    seats = {seat.number for seat in setup.seats}
    phones = {
        key: known if known.seat in seats else Device(known.number)
        for key, known in {**before.phones, device: phone}.items()
    }
    for key, known in phones.items():
        if known != before.phones.get(key):
            columns = {"number": known.number, "seat": known.seat}
            Phone.objects.update_or_create(game_id=before.game_id, device=key, defaults=columns)
    return phones
