"""What a player can still score, found by trying activations against the Primary's own rules.

Everyone's status is taken to stay as it is. The search assumes three things of a Primary: one trooper can do
whatever several can; no turn needs the same marker twice; and an activation that scores nothing matters only
if the mission calls it a step or asks a question about it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from tracker.rules.events import Activate, EndTurn, Interact
from tracker.rules.missions.base import ROUNDS, Activation, Objective, Primary, Progress, Question
from tracker.rules.missions.secondary import Contacts, interact
from tracker.rules.play import Award, PlayerState, State, apply
from tracker.rules.scores import scores
from tracker.rules.setup import Setup
from tracker.rules.table import Civilian, Marker, Zone, designation
from tracker.rules.text import Refusal

Objectives = tuple[Objective, ...]

_NEW_TROOPER = "new"


@dataclass(frozen=True, slots=True)
class Reach:
    """Points, and the objectives behind them. An objective is listed once for each time it scores.

    `points` is less than the objectives' sum when an adjustment has taken the score to one of its limits.
    """

    points: int = 0
    primary: Objectives = ()
    secondary: Objectives = ()

    def __bool__(self) -> bool:
        return self.points > 0

    @property
    def objectives(self) -> list[tuple[Objective, int]]:
        """Each objective once, with how many times."""
        return list(Counter(self.primary + self.secondary).items())


def reachable(setup: Setup, state: State, seat: int) -> Reach:
    """The most that `seat` can add to their score in the turns they have left."""
    player = state.player(seat)
    rounds = rounds_left(state, seat)
    if not rounds:
        return Reach()
    progress = _essentials(state.primary, player.zone, player.progress, rounds[0])
    primary = _best_primary(state.primary, player.zone, progress, rounds)
    secondary = _best_secondary(player.contacts)
    if setup.seat(seat).adjustment is None:
        return Reach(_points(primary + secondary), primary, secondary)
    return _within_limits(setup, state, player, primary, secondary)


def given_up_by_ending_turn(setup: Setup, state: State) -> Reach:
    """What the active player can reach now and never again once this turn ends. False if nothing."""
    if state.finished:
        return Reach()
    seat = state.active.seat
    now, after = reachable(setup, state, seat), reachable(setup, apply(state, EndTurn()), seat)
    if now.points == after.points:
        return Reach()
    return Reach(
        now.points - after.points,
        _without(now.primary, after.primary),
        _without(now.secondary, after.secondary),
    )


def ending_turn_ends_game(state: State) -> bool:
    return not state.finished and apply(state, EndTurn()).finished


def rounds_left(state: State, seat: int) -> tuple[int, ...]:
    """The rounds in which `seat` still has a turn to score in, counting the present turn."""
    if state.finished or state.player(seat).status.is_out:
        return ()
    end = state.turn + 1 if ending_turn_ends_game(state) else state.total_turns
    return tuple(
        state.round_of(turn) for turn in range(state.turn, end) if state.player_of(turn).seat == seat
    )


def _points(objectives: Objectives) -> int:
    return sum(objective.points for objective in objectives)


def _without(objectives: Objectives, others: Objectives) -> Objectives:
    return tuple((Counter(objectives) - Counter(others)).elements())


def _within_limits(
    setup: Setup, state: State, player: PlayerState, primary: Objectives, secondary: Objectives
) -> Reach:
    causes = ((primary, Activate(player.seat, Marker.C)), (secondary, Interact(player.seat, Civilian.A)))
    awards = tuple(Award(goal, cause, state.round, state.turn) for goals, cause in causes for goal in goals)
    at_best = state.with_player(replace(player, awards=player.awards + awards))
    index = state.players.index(player)
    now, best = scores(setup, state)[index], scores(setup, at_best)[index]
    return Reach(
        best.total - now.total,
        primary if best.primary > now.primary else (),
        secondary if best.secondary > now.secondary else (),
    )


@cache
def _best_secondary(contacts: Contacts) -> Objectives:
    scored: list[Objective] = []
    for civilian in Civilian:
        contacts, objectives = interact(contacts, civilian, special=True)
        scored += objectives
    return tuple(sorted(scored, key=lambda objective: objective.special))


@cache
def _moves(zone: Zone, round: int, trooper: str) -> tuple[Activation, ...]:
    return tuple(Activation(marker, designation(zone, marker), round, trooper, True) for marker in Marker)


def _essentials(primary: Primary, zone: Zone, progress: Progress, round: int) -> Progress:
    """`progress` without what cannot matter, so that games share searches and a long record costs no more.

    Troopers are numbered, and of those who walked the same route only one keeps a label.
    """
    routes: dict[str, list[Activation]] = {}
    moves = _moves(zone, round, _NEW_TROOPER)
    asked = [move.marker for move in moves if primary.question(progress, move) is Question.TROOPER]
    for step in progress.activations:
        if step.trooper and step.marker in asked:
            routes.setdefault(step.trooper, []).append(step)
    walkers = {tuple(step.marker for step in _ends(route)): trooper for trooper, route in routes.items()}
    labels = {trooper: str(number) for number, trooper in enumerate(walkers.values())}
    steps = [
        Activation(step.marker, step.designation, step.round, labels.get(step.trooper, ""))
        for step in progress.activations
    ]
    return Progress(_ends(steps), progress.scored)


def _ends(steps: list[Activation]) -> tuple[Activation, ...]:
    """Only the first and the last time that a trooper activated a marker in a round."""
    if len(steps) < 3:
        return tuple(steps)
    keys = [(step.marker, step.round, step.trooper) for step in steps]
    last = {key: index for index, key in enumerate(keys)}
    first = {key: index for index, key in reversed(list(enumerate(keys)))}
    return tuple(steps[index] for index in sorted({*first.values(), *last.values()}))


@lru_cache(maxsize=4096)
def _best_primary(primary: Primary, zone: Zone, progress: Progress, rounds: tuple[int, ...]) -> Objectives:
    on_offer = {objective for objective, round in _ever_scored(primary) if round in rounds}
    everything = tuple(objective for objective in on_offer for _time in range(objective.times))
    ceiling = _points(_without(everything, tuple(objective for objective, _round in progress.scored)))
    troopers = sorted({_NEW_TROOPER, *(step.trooper for step in progress.activations)} - {""})
    best: Objectives = ()
    for play in (play for trooper in troopers for play in _plays(primary, zone, progress, rounds, trooper)):
        gained = tuple(objective for objective, _round in play.scored[len(progress.scored) :])
        best = max(best, gained, key=_points)
        if _points(best) == ceiling:
            break
    return tuple(sorted(best, key=primary.objectives.index))


@cache
def _ever_scored(primary: Primary) -> frozenset[tuple[Objective, int]]:
    """Each objective with each round it can score in. Knowing this lets nearly every search stop early."""
    plays = _plays(primary, Zone.NW, Progress(), tuple(range(1, ROUNDS + 1)), _NEW_TROOPER)
    return frozenset(scored for play in plays for scored in play.scored)


def _plays(
    primary: Primary,
    zone: Zone,
    progress: Progress,
    rounds: tuple[int, ...],
    trooper: str,
    used: frozenset[Marker] = frozenset(),
) -> Iterator[Progress]:
    """The progress after each activation that scores, in every way of playing one turn in each round."""
    for move in _moves(zone, rounds[0], trooper):
        if move.marker not in used and (after := _try(primary, progress, move)):
            if len(after.scored) > len(progress.scored):
                yield after
            yield from _plays(primary, zone, after, rounds, trooper, used | {move.marker})
    if rounds[1:]:
        yield from _plays(primary, zone, progress, rounds[1:], trooper)


def _try(primary: Primary, progress: Progress, move: Activation) -> Progress | None:
    """The progress after `move`, unless it is refused or leads nowhere."""
    try:
        after = primary.activate(progress, move)
    except Refusal:
        return None
    scores_now = len(after.scored) > len(progress.scored)
    return after if scores_now or primary.question(progress, move) or primary.step(progress, move) else None
