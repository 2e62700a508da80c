"""Time used, worked out from when things were recorded. The caller says what time it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import pairwise

from tracker.rules.events import EndTurn, closes_turn
from tracker.rules.play import State
from tracker.rules.setup import Pause, Setup
from tracker.rules.timeline import Timeline

# Longer than this with nothing recorded, and the group must have left the table without pausing.
LONGEST_SILENCE = timedelta(hours=2)

_STILL_TONIGHT = timedelta(hours=6)
_ZERO = timedelta()


@dataclass(frozen=True, slots=True)
class TurnTime:
    """The time that one Player Turn took.

    `used` is None if its start or end has no time. Only `whole` turns, played out with no long silence, set
    the pace.
    """

    turn: int
    seat: int
    used: timedelta | None
    whole: bool


@dataclass(frozen=True, slots=True)
class Clock:
    """The time of every turn so far. `ticking` says whether the last one's time is growing."""

    turns: tuple[TurnTime, ...]
    paused: bool
    ticking: bool

    @property
    def current(self) -> timedelta | None:
        """Return the time used in the current turn, if known."""
        return self.turns[-1].used

    @property
    def total(self) -> timedelta:
        """Return the time used in all turns together."""
        return sum((turn.used for turn in self.turns if turn.used), _ZERO)

    def used_by(self, seat: int) -> timedelta:
        """Return the time used in all of one player's turns."""
        return sum((turn.used for turn in self.turns if turn.used and turn.seat == seat), _ZERO)

    def pace(self, seat: int) -> timedelta | None:
        """Return the mean length of a player's turns, or of everyone's until they have had one."""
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
        """Tell whether the round is expected to end before closing time."""
        return self.needs is not None and self.needs <= self.left

    @property
    def fits_for(self) -> timedelta:
        """Return how much longer the round would still fit before closing time if nobody ended a turn."""
        return self.left - self.needs_at_least if self.fits else _ZERO


def nearest_time(now: datetime, time_of_day: time) -> datetime:
    """Turn a typed closing time into today's or tomorrow's moment. `now` is in the table's time zone.

    A time that passed within the last six hours is today's.
    """
    earliest = now - _STILL_TONIGHT
    moment = datetime.combine(earliest.date(), time_of_day, now.tzinfo)
    return moment if moment >= earliest else moment + timedelta(days=1)


def is_paused(setup: Setup) -> bool:
    return any(pause.end is None for pause in setup.pauses)


def read_clock(setup: Setup, timeline: Timeline, state: State, now: datetime) -> Clock:
    """Work out how long each turn has taken from the times of the recorded events, less pauses."""
    turns: list[TurnTime] = []
    moments = [setup.started_at]

    def close_turn(played_out: bool) -> None:
        """Add the time of the turn whose moments have just been collected."""
        used, unbroken = _time_used(moments, setup.pauses)
        player = state.player_of(len(turns))
        # The turns of a player who is out pass in a moment, which says nothing about the others' pace.
        whole = played_out and unbroken and not player.status.is_out
        turns.append(TurnTime(len(turns), player.seat, used, whole))

    for item in timeline.live:
        moments.append(item.at)
        if closes_turn(item.event) and len(turns) < state.turn + state.finished:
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
    """Return the time left until closing, with a forecast of when a round will end.

    The forecast is for the current round during its first turn, and after that for the next. Return None if
    there is no closing time, or it is from an earlier evening.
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
    """Format a length of time as 7:05 or 1:02:05."""
    minutes, seconds = divmod(int(span.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _time_used(moments: Sequence[datetime | None], pauses: Sequence[Pause]) -> tuple[timedelta | None, bool]:
    """Return the playing time from the first moment to the last, and whether it had no long silence."""
    start, end = moments[0], moments[-1]
    if start is None or end is None or end < start:
        return None, False
    known = sorted(moment for moment in moments if moment and start <= moment <= end)
    gaps = [_unpaused(earlier, later, pauses) for earlier, later in pairwise(known)]
    played = [gap for gap in gaps if gap <= LONGEST_SILENCE]
    return sum(played, _ZERO), len(played) == len(gaps)


def _unpaused(start: datetime, end: datetime, pauses: Sequence[Pause]) -> timedelta:
    """Return the time between two moments that fell outside every pause."""
    used = _ZERO
    for pause in sorted(pauses, key=lambda pause: pause.start):
        used += max(min(pause.start, end) - start, _ZERO)
        start = max(start, pause.end or end)
    return used + max(end - start, _ZERO)
