"""Time used, worked out from when things were recorded. The caller says what time it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import pairwise

from tracker.rules.events import EndGame, EndTurn
from tracker.rules.play import State
from tracker.rules.setup import Pause, Setup
from tracker.rules.timeline import Timeline

# Longer than this with nothing recorded, and the group must have left the table without pausing.
LONGEST_SILENCE = timedelta(hours=2)

_STILL_TONIGHT = timedelta(hours=6)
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
class Countdown:
    """Closing time is `left` away, and at this pace `round` will be over in `needs`, if that is known.

    While the turn's clock runs, `needs` runs down with it as far as `needs_at_least`.
    """

    left: timedelta
    round: int | None = None
    needs: timedelta | None = None
    needs_at_least: timedelta = _ZERO

    @property
    def fits(self) -> bool:
        return self.needs is not None and self.needs <= self.left

    @property
    def fits_for(self) -> timedelta:
        """How long that stays true if nobody ends a turn."""
        return self.left - self.needs_at_least if self.fits else _ZERO


def nearest_time(now: datetime, time_of_day: time) -> datetime:
    """A closing time that has just gone by is today's, not tomorrow's. `now` is in the table's zone."""
    earliest = now - _STILL_TONIGHT
    moment = datetime.combine(earliest.date(), time_of_day, now.tzinfo)
    return moment if moment >= earliest else moment + timedelta(days=1)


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


def countdown(setup: Setup, state: State, clock: Clock, now: datetime) -> Countdown | None:
    """None with no closing time, or one from an earlier evening.

    It forecasts the round that is beginning, during its first turn, and the next one after that, or the last.
    """
    if state.finished or setup.closes_at is None or now - setup.closes_at > _STILL_TONIGHT:
        return None
    left = max(setup.closes_at - now, _ZERO)
    round = min(state.round if state.active is state.players[0] else state.round + 1, state.rounds)
    paces = []
    for turn in range(state.turn, round * len(state.players)):
        player = state.player_of(turn)
        if (pace := clock.pace(player.seat)) is None:
            return Countdown(left)
        paces.append(_ZERO if player.status.is_out else pace)
    later = sum(paces[1:], _ZERO)
    needs = later + max(paces[0] - (clock.current or _ZERO), _ZERO)
    return Countdown(left, round, needs, later if clock.ticking else needs)


def clock_face(span: timedelta) -> str:
    """Such as 7:05 or 1:02:05."""
    minutes, seconds = divmod(int(span.total_seconds()), 60)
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
    used = _ZERO
    for pause in sorted(pauses, key=lambda pause: pause.start):
        used += max(min(pause.start, end) - start, _ZERO)
        start = max(start, pause.end or end)
    return used + max(end - start, _ZERO)
