"""A game as of one revision: immutable, so every request that sees that revision can share it."""

import threading
import uuid
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tracker.games.services import storage
from tracker.games.services.storage import LogEntry
from tracker.models import Game
from tracker.rules.events import Event
from tracker.rules.play import Replay, State, replay, start
from tracker.rules.secrecy import Device
from tracker.rules.setup import Setup, Stage
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Timeline

_CACHED_ENTRIES = 20_000
_CACHED_GAMES = 300


@dataclass(frozen=True, slots=True)
class Snapshot:
    """`setup` holds every secret; pages get theirs through `rules.secrecy`. `replay` is None in set-up."""

    game_id: int
    uid: uuid.UUID
    revision: int
    updated_at: datetime
    setup: Setup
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

    def entry_for(self, request_key: str | None) -> LogEntry | None:
        found = (entry for entry in self.entries if entry.request_key == request_key)
        return next(found, None) if request_key else None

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


def snapshots_of(games: Sequence[Game]) -> dict[int, Snapshot]:
    """By game id, in a number of queries that does not depend on how many there are."""
    found = {game.pk: hit for game in games if (hit := _cached(game.pk, game.revision, game.updated_at))}
    return found | _load({game.pk for game in games} - found.keys())


def snapshot_at(game_id: int, revision: int, updated_at: datetime) -> Snapshot:
    if snapshot := _cached(game_id, revision, updated_at) or _load({game_id}).get(game_id):
        return snapshot
    raise Game.DoesNotExist


def replay_of(setup: Setup, events: list[Event]) -> Replay | None:
    return replay(start(setup), events) if setup.stage is Stage.PLAY else None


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


def _cached(game_id: int, revision: int, updated_at: datetime) -> Snapshot | None:
    # The time tells two histories apart that reached the same revision, as after a restore.
    cached = _cache.get(game_id)
    return cached if cached and (cached.revision, cached.updated_at) == (revision, updated_at) else None


def _load(ids: set[int]) -> dict[int, Snapshot]:
    loaded = {}
    while ids:
        rows = Game.objects.filter(pk__in=ids)
        games = list(rows.prefetch_related("players", "phones", storage.entries_with_details()))
        # Readers take no lock, so a game that was written between these queries is read again.
        current = {pk: version for pk, *version in rows.values_list("pk", "revision", "updated_at")}
        for game in games:
            if current.get(game.pk) == [game.revision, game.updated_at]:
                loaded[game.pk] = remember(_assemble(game))
        ids = current.keys() - loaded.keys()
    return loaded


def _assemble(game: Game) -> Snapshot:
    players, entries = list(game.players.all()), storage.read_entries(game)
    setup = storage.read_setup(game, players)
    timeline = Timeline()
    for entry in entries:
        timeline = entry.applied_to(timeline)
    return Snapshot(
        game.pk,
        game.uid,
        game.revision,
        game.updated_at,
        setup,
        timeline,
        replay_of(setup, timeline.events),
        entries,
        storage.read_phones(game),
        {player.number: player.pk for player in players},
    )
