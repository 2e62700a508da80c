"""Time used, worked out from when things were recorded. The caller says what time it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from tracker.rules.events import EndGame, EndTurn
from tracker.rules.missions.base import ROUNDS
from tracker.rules.play import State
from tracker.rules.setup import Pause, Setup
from tracker.rules.timeline import Timeline

# Longer than this with nothing recorded, and the group must have left the table without pausing.
LONGEST_SILENCE = timedelta(hours=2)

_ZERO = timedelta()


@dataclass(frozen=True, slots=True)
class TurnTime:
    """`used` is None if the turn's start or end has no time. `whole` turns alone set the pace."""

    turn: int
    seat: int
    used: timedelta | None
    whole: bool


@dataclass(frozen=True, slots=True)
class Clock:
    """Every turn so far. `ticking` says whether the last one's time is growing."""

    turns: tuple[TurnTime, ...]
    paused: bool
    ticking: bool

    @property
    def current(self) -> timedelta | None:
        return self.turns[-1].used

    @property
    def total(self) -> timedelta:
        return sum((turn.used for turn in self.turns if turn.used), _ZERO)

    def used_by(self, seat: int) -> timedelta:
        return sum((turn.used for turn in self.turns if turn.used and turn.seat == seat), _ZERO)

    def pace(self, seat: int) -> timedelta | None:
        """The player's mean turn, or everyone's until they have had one."""
        timed = [turn for turn in self.turns if turn.whole]
        sample = [turn for turn in timed if turn.seat == seat] or timed
        return sum((turn.used or _ZERO for turn in sample), _ZERO) / len(sample) if sample else None


@dataclass(frozen=True, slots=True)
class Forecast:
    """At this pace `round` will be over in `needs`, and closing time is `left` away."""

    round: int
    needs: timedelta
    left: timedelta

    @property
    def fits(self) -> bool:
        return self.needs <= self.left


def is_paused(setup: Setup) -> bool:
    return any(pause.end is None for pause in setup.pauses)


def read_clock(setup: Setup, timeline: Timeline, state: State, now: datetime) -> Clock:
    turns: list[TurnTime] = []
    moments = [setup.started_at]

    def close_turn(played_out: bool) -> None:
        used, unbroken = _time_used(moments, setup.pauses)
        player = state.player_of(len(turns))
        # The turns of a player who is out pass in a moment, which says nothing about the others' pace.
        whole = played_out and unbroken and not player.status.is_out
        turns.append(TurnTime(len(turns), player.seat, used, whole))

    for item in timeline.live:
        moments.append(item.at)
        if isinstance(item.event, EndTurn | EndGame) and len(turns) < state.turn + state.finished:
            close_turn(played_out=isinstance(item.event, EndTurn))
            moments = [item.at]
    if state.finished:
        return Clock(tuple(turns), paused=False, ticking=False)
    latest = max(filter(None, moments), default=now)
    # Another server's clock may be a little ahead of this one's.
    moments.append(max(now, latest))
    close_turn(played_out=False)
    paused = is_paused(setup)
    at_the_table = _unpaused(latest, now, setup.pauses) <= LONGEST_SILENCE
    return Clock(tuple(turns), paused, ticking=not paused and at_the_table and turns[-1].used is not None)


def forecast(setup: Setup, state: State, clock: Clock, now: datetime) -> Forecast | None:
    """For the round that is beginning, during its first turn, and for the next one after that.

    None with no closing time or one from an earlier evening, no pace yet, or no round to come.
    """
    round = state.round if state.active is state.players[0] else state.round + 1
    if state.finished or round > ROUNDS or setup.closes_at is None or now - setup.closes_at > LONGEST_SILENCE:
        return None
    needs = _ZERO
    for turn in range(state.turn, round * len(state.players)):
        player = state.player_of(turn)
        pace = clock.pace(player.seat)
        if pace is None:
            return None
        if not player.status.is_out:
            needs += max(pace - (clock.current or _ZERO), _ZERO) if turn == state.turn else pace
    return Forecast(round, needs, max(setup.closes_at - now, _ZERO))


def clock_face(time: timedelta) -> str:
    """Such as 7:05 or 1:02:05."""
    minutes, seconds = divmod(int(time.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _time_used(moments: Sequence[datetime | None], pauses: Sequence[Pause]) -> tuple[timedelta | None, bool]:
    """The time from the first moment to the last, and whether that is all known, with no long silence."""
    start, end = moments[0], moments[-1]
    if start is None or end is None or end < start:
        return None, False
    known = sorted(moment for moment in moments if moment and start <= moment <= end)
    gaps = [_unpaused(earlier, later, pauses) for earlier, later in pairwise(known)]
    played = [gap for gap in gaps if gap <= LONGEST_SILENCE]
    return sum(played, _ZERO), len(played) == len(gaps)


def _unpaused(start: datetime, end: datetime, pauses: Sequence[Pause]) -> timedelta:
    time = _ZERO
    for pause in sorted(pauses, key=lambda pause: pause.start):
        time += max(min(pause.start, end) - start, _ZERO)
        start = max(start, pause.end or end)
    return time + max(end - start, _ZERO)
