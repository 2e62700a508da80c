"""Turns what an action decided into log entries and rows. Only `commands` calls it, with the game locked."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils import timezone

from tracker.games.scoring import rescore, score_game
from tracker.games.selectors.questions import given_figures
from tracker.games.selectors.snapshots import Snapshot
from tracker.games.services import preconditions
from tracker.games.services.actions.base import Change, Tap
from tracker.games.services.entries import edit_entries
from tracker.games.storage import log
from tracker.games.storage import setup as setup_rows
from tracker.games.storage.incidents import incidents_of
from tracker.games.storage.log import LogEntry
from tracker.games.storage.payloads import EntryData, SetupChange
from tracker.models import Game, Phone, RetiredLink
from tracker.models.tokens import derived_token
from tracker.rules.events import MAX_EVENTS, closes_turn
from tracker.rules.joining.figures import ending_of, with_figures
from tracker.rules.joining.join import join
from tracker.rules.play import Replay
from tracker.rules.secrecy import Device
from tracker.rules.setup import Setup
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Timeline


def write_change(tap: Tap, change: Change, device: str) -> Snapshot:
    """Store a change and return the game after it. Any Refusal is raised before the first write."""
    before, phone = tap.snapshot, change.phone or tap.phone
    setup = change.setup.keeping_missions_of(before.setup)
    entries, edited = edit_entries(before, setup, change.edits, tap.now, phone)
    if change.taps:
        entries, edited = list(change.taps), edited.extended(entry.tap for entry in change.taps)
    timeline = change.timeline or edited
    if not change.taps and (
        change.timeline or (timeline.waiting and (change.edits or setup != before.setup))
    ):
        # What was waiting may count now.
        timeline = join(setup, timeline)
    played = _replay(before, setup, timeline)
    placements = [] if timeline is edited else edited.placements_to(timeline)
    if played and (change.taps or placements):
        ending = ending_of(timeline, played.state)
        if ending is None or ending != ending_of(before.timeline, before.playing()):
            # Victory Points that were given for one ending must not decide another.
            setup = with_figures(setup, given_figures(before.entries), ending, afresh=True)

    changes = setup_rows.setup_changes(before.setup, setup)
    preconditions.check_nothing_overwritten(tap, changes)
    changes += [SetupChange(field=column) for column in change.new_links]
    data: EntryData = {"changes": changes}
    if placements:
        data["placed"] = [log.stored_placement(each) for each in placements]
    if late := _late_additions(before, change.taps, timeline):
        data["late"] = late
    entries = _as_requests(tap, change, entries, data, phone)
    phones = _phones(before, device, phone, setup)
    if preconditions.is_full(before):
        entries, phones = [], dict(before.phones)

    columns = setup_rows.game_columns(setup, before.setup) | _replace_links(before, change.new_links, device)
    player_ids = before.player_ids
    if setup.seats != before.setup.seats:
        player_ids = setup_rows.write_seats(before.game_id, setup, before.setup.seats, player_ids)
    for key, known in phones.items():
        if known != before.phones.get(key):
            seated = {"number": known.number, "seat": known.seat}
            Phone.objects.update_or_create(game_id=before.game_id, device=key, defaults=seated)
    log.write_entries(before.game_id, entries, player_ids)
    revision, now = before.revision + len(entries), timezone.now()
    Game.objects.filter(pk=before.game_id).update(revision=revision, updated_at=now, **columns)
    after = replace(
        before,
        revision=revision,
        updated_at=now,
        setup=setup,
        timeline=timeline,
        replay=played,
        entries=(*before.entries, *entries),
        undo=before.undo.after(entries),
        phones=phones,
        player_ids=player_ids,
        incidents=incidents_of(entries, before.incidents),
    )
    if after.setup is before.setup and after.incidents is before.incidents:
        after.lasting_memo.update(before.lasting_memo.copy())
    return after


def _as_requests(
    tap: Tap, change: Change, entries: list[LogEntry], data: EntryData, phone: Device
) -> list[LogEntry]:
    """Add an entry for `data` if it is needed, and mark which entries make up one request.

    Each tap is a request of its own. Any other request's first entry holds its key and its facts.
    """
    # A request that changes nothing leaves an entry too: its key must be known if it comes again later.
    if any(data.values()) or not entries:
        kind = "join" if change.taps else tap.text("type")
        seq = tap.snapshot.revision + len(entries) + 1
        entries = [*entries, LogEntry(seq, kind, tap.tapped_at, phone, data=data)]
    start = max(len(change.taps) - 1, 0)
    first, *others = entries[start:]
    if not change.taps:
        first = replace(first, request_key=tap.key, data=first.data | change.facts)
    parts = (replace(entry, data=entry.data | {"part_of": first.seq}) for entry in others)
    return [*entries[:start], first, *parts]


def _replay(before: Snapshot, setup: Setup, timeline: Timeline) -> Replay | None:
    """Return the game's states under a new set-up and timeline, or raise Refusal if it is not legal."""
    if setup is before.setup and timeline is before.timeline:
        return before.replay
    events = timeline.events
    if len(events) + len(timeline.waiting) + len(before.incidents) > MAX_EVENTS:
        raise Refusal("too-many", _("A game can have at most %(limit)d events.", limit=MAX_EVENTS))
    if before.replay and setup is before.setup:
        played: Replay | None = rescore(before.replay, before.timeline.events, events)
    else:
        played = score_game(setup, events)
    if played and played.refusal:
        raise played.refusal
    return played


def _late_additions(before: Snapshot, taps: Sequence[LogEntry], timeline: Timeline) -> list[int]:
    """Return the ids of the new items that went in ahead of an item that was already stored."""
    if not taps:
        return []
    live = timeline.live
    last_stored = max((index for index, item in enumerate(live) if item.id <= before.revision), default=0)
    return [
        item.id for item in live[:last_stored] if item.id > before.revision and not closes_turn(item.event)
    ]


def _replace_links(snapshot: Snapshot, columns: tuple[str, ...], device: str) -> dict[str, str]:
    """Retire links, and return their new tokens. The phone can derive those too, if the reply is lost."""
    old = Game.objects.values(*columns).get(pk=snapshot.game_id) if columns else {}
    if "play_token" in old:
        RetiredLink.retire(old["play_token"])
    return {column: derived_token(token, device) for column, token in old.items()}


def _phones(before: Snapshot, device: str, phone: Device, setup: Setup) -> dict[str, Device]:
    """Return the game's phones with the sender's. One whose player has left is the whole table's again."""
    seats = {seat.number for seat in setup.seats}
    return {
        key: known if known.seat in seats else Device(known.number)
        for key, known in {**before.phones, device: phone}.items()
    }
