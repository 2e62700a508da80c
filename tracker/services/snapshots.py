"""A game as of one revision: immutable, so every request that sees that revision can share it."""

import threading
import uuid
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tracker.models import Game
from tracker.rules.events import Event
from tracker.rules.play import Replay, State, replay, start
from tracker.rules.sheet import Sheet, Stage
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Timeline
from tracker.services import storage
from tracker.services.storage import Device, LogEntry

_CACHED_ENTRIES = 20_000
_CACHED_GAMES = 300


@dataclass(frozen=True, slots=True)
class Snapshot:
    """`sheet` holds every secret; pages get theirs through `rules.secrecy`. `replay` is None in set-up."""

    game_id: int
    uid: uuid.UUID
    revision: int
    updated_at: datetime
    sheet: Sheet
    timeline: Timeline
    replay: Replay | None
    entries: tuple[LogEntry, ...]
    phones: Mapping[str, Device]
    player_ids: Mapping[int, int]
    # Whatever a reader has derived from this revision and wants to keep with it.
    memo: dict[Any, Any] = field(default_factory=dict, init=False, compare=False)

    @property
    def state(self) -> State | None:
        return self.replay.state if self.replay else None

    @property
    def finished(self) -> bool:
        return self.replay is not None and self.replay.state.finished

    def playing(self) -> State:
        if self.replay is None:
            raise Refusal("not-started", _("Play has not started yet."))
        return self.replay.state

    def turn_of(self, item: int) -> int:
        """The turn in which a timeline item stands, even a removed one."""
        if "turns" not in self.memo:
            states = self.replay.states if self.replay else ()
            turns, played = {}, 0
            for each in self.timeline.items:
                turns[each.id] = states[min(played, len(states) - 1)].turn
                played += not each.removed
            self.memo["turns"] = turns
        return int(self.memo["turns"][item])


def snapshot_of(game: Game) -> Snapshot:
    """At least as new as `game`."""
    return snapshot_at(game.pk, game.revision, game.updated_at)


def snapshot_at(game_id: int, revision: int, updated_at: datetime) -> Snapshot:
    # The time tells two histories apart that reached the same revision, as after a restore.
    cached = _cache.get(game_id)
    if cached and (cached.revision, cached.updated_at) == (revision, updated_at):
        return cached
    return remember(_load(game_id))


def replay_of(sheet: Sheet, events: list[Event]) -> Replay | None:
    return replay(start(sheet), events) if sheet.stage is Stage.PLAY else None


_cache: OrderedDict[int, Snapshot] = OrderedDict()
_cache_lock = threading.Lock()


def remember(snapshot: Snapshot) -> Snapshot:
    with _cache_lock:
        _cache[snapshot.game_id] = snapshot
        _cache.move_to_end(snapshot.game_id)
        held = sum(len(cached.entries) for cached in _cache.values())
        while len(_cache) > 1 and (held > _CACHED_ENTRIES or len(_cache) > _CACHED_GAMES):
            held -= len(_cache.popitem(last=False)[1].entries)
    return snapshot


def _load(game_id: int) -> Snapshot:
    while True:
        game = Game.objects.get(pk=game_id)
        players = list(game.players.all())
        entries = storage.read_entries(game)
        phones = storage.read_phones(game)
        # Readers take no lock, so a write between these queries means reading again.
        if Game.objects.filter(pk=game_id, revision=game.revision, updated_at=game.updated_at).exists():
            break
    sheet = storage.read_sheet(game, players)
    timeline = Timeline()
    for entry in entries:
        timeline = entry.applied_to(timeline)
    return Snapshot(
        game.pk,
        game.uid,
        game.revision,
        game.updated_at,
        sheet,
        timeline,
        replay_of(sheet, timeline.events),
        entries,
        phones,
        {player.number: player.pk for player in players},
    )
