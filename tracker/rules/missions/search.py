"""The most that a player can still score in one mission, found by trying successes against its rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

from tracker.rules.missions.guidance import attempt
from tracker.rules.missions.interpreter import Deed, Progress, Route, fits, still_counting
from tracker.rules.missions.language import Goal, Kind, Mission, Objective
from tracker.rules.table import Civilian, Marker, Zone, role_of

Objectives = tuple[Objective, ...]
Rounds = tuple[int, ...]

# A permissive mission has far more positions than a page can wait for.
# An attempt costs as much as there are objectives and routes to go through.
_EFFORT = 50_000
# The rulebook's missions seldom come near that, but a club's may at every tap.
_CLUB_EFFORT = 15_000
_USUAL_CLAUSES = 8
_LONGEST_PLAY = 100


class Best(NamedTuple):
    """The objectives of the best possible play, each listed once for every time that it scores.

    If not `exact`, the search gave up and this is an upper bound.
    """

    objectives: Objectives = ()
    exact: bool = True


def best_play(mission: Mission, progress: Progress, zone: Zone, rounds: Rounds) -> Best:
    """Find the most that a player can still score in a mission, with one turn in each of `rounds`."""
    return _best_play(mission, _essentials(mission, progress, rounds[0]), zone, rounds)


def points_of(goals: Sequence[Goal]) -> int:
    return sum(goal.points for goal in goals)


def can_score(mission: Mission, objective: Objective, rounds: Rounds) -> bool | None:
    """Tell whether an objective can be scored at all in a new game. Return None if the search gave up."""
    if not _conceivable(mission, objective, rounds):
        return False
    # Nothing bears on it but its partners, and whatever can clear a route.
    needed = {objective.key, *(each.key for each in mission.objectives if each.clears)}
    for each in reversed(mission.objectives):
        if each.key in needed:
            needed.update(each.with_)
    kept = [each for each in mission.as_json["score"] if each["key"] in needed]
    alone = Mission.model_validate(mission.as_json | {"score": kept, "claim": []})
    search = _Search(alone, Zone.NW, _EFFORT // len(mission.objectives))
    try:
        return search.scores(objective.key, Progress(), rounds, 0)
    except _TooLong:
        return None


def _conceivable(mission: Mission, objective: Objective, rounds: Rounds) -> bool:
    """Return False if the mission's restrictions rule an objective out, whatever the order of play."""
    allowed = [
        deed
        for round in rounds
        for deed in _Search(mission, Zone.NW).deeds(Progress(), round)
        if not mission.allow or any(fits(condition, deed) for condition in mission.allow)
    ]
    fitting = [deed for deed in allowed if fits(objective.when, deed)]
    if (wanted := objective.distinct) and (
        len({deed.target for deed in fitting}) < wanted.target
        or len({deed.round for deed in fitting}) < wanted.round
    ):
        return False
    if objective.sequence:
        walks = permutations({(deed.target, deed.role) for deed in allowed}, len(objective.sequence))
        ends = {walk[-1][0] for walk in walks if tuple(role for _target, role in walk) == objective.sequence}
        fitting = [deed for deed in fitting if deed.target in ends]
    partners = [each.when for each in mission.objectives if each.key in objective.with_]
    return any(not partners or any(fits(when, deed) for when in partners) for deed in fitting)


@lru_cache(maxsize=4096)
def _best_play(mission: Mission, progress: Progress, zone: Zone, rounds: Rounds) -> Best:
    """Search for the best play from a position, and settle for an upper bound if that takes too long."""
    try:
        search = _Search(mission, zone, _effort_for_a_tap(mission))
        found = search.best(progress, rounds, 0)
    except _TooLong:
        return Best(_on_offer(mission, progress, rounds), exact=False)
    return Best(tuple(sorted(found, key=mission.objectives.index)))


def _effort_for_a_tap(mission: Mission) -> int:
    """Return how long a search may run. A mission of many clauses seldom finishes one, so it gets less."""
    if not mission.is_club:
        return _EFFORT
    clauses = len(mission.objectives) + len(mission.limit) + len(mission.allow)
    return _CLUB_EFFORT * _USUAL_CLAUSES // max(clauses, _USUAL_CLAUSES)


class _TooLong(Exception):
    """Raised when a search has used up its effort."""


@dataclass(slots=True)
class _Search:
    """A depth-first search over a player's possible successes, with a limit on its effort."""

    mission: Mission
    zone: Zone
    effort_left: int = _EFFORT
    known: dict[tuple[Progress, Rounds], Objectives] = field(default_factory=dict)

    def best(self, progress: Progress, rounds: Rounds, depth: int) -> Objectives:
        """Return the objectives scored by the best play from this position."""
        if (progress, rounds) not in self.known:
            room = self.mission.most_points - progress.points
            ceiling = min(room, points_of(_on_offer(self.mission, progress, rounds)))
            best: Objectives = ()
            for gained, after, left in self._moves(progress, rounds, depth):
                if points_of(best) >= ceiling:
                    break
                best = max(best, gained + self.best(after, left, depth + 1), key=points_of)
            self.known[progress, rounds] = best
        return self.known[progress, rounds]

    def scores(self, key: str, progress: Progress, rounds: Rounds, depth: int) -> bool:
        """Tell whether any play from this position scores the objective with this key."""
        if (progress, rounds) in self.known:
            return False
        self.known[progress, rounds] = ()
        moves = list(self._moves(progress, rounds, depth))
        return any(each.key == key for gained, _after, _left in moves for each in gained) or any(
            self.scores(key, after, left, depth + 1) for _gained, after, left in moves
        )

    def _moves(
        self, progress: Progress, rounds: Rounds, depth: int
    ) -> Iterator[tuple[Objectives, Progress, Rounds]]:
        """Yield what is scored, the new progress and the rounds left, for each useful success and for ending
        the turn.
        """
        mission, round = self.mission, rounds[0]
        routes = sum(map(len, progress.routes_by_trooper.values()))
        for deed in self.deeds(progress, round):
            self.effort_left -= 3 + len(mission.objectives) + routes + len(mission.limit)
            if self.effort_left < 0 or depth > _LONGEST_PLAY:
                raise _TooLong
            if (after := attempt(mission, progress, deed)) is None:
                continue
            gained, after = after.scored[len(progress.scored) :], _essentials(mission, after, round)
            if gained or (after.covered, after.routes_by_trooper) != (
                progress.covered,
                progress.routes_by_trooper,
            ):
                yield gained, after, rounds
        if rounds[1:]:
            yield (), _essentials(mission, progress, rounds[1]), rounds[1:]

    def deeds(self, progress: Progress, round: int) -> Iterator[Deed]:
        """Yield every success that a player could try in a round."""
        mission = self.mission
        troopers = [""]
        if _routes_by_one_trooper(mission, progress):
            troopers = [*(sorted(progress.distinct_troopers) or ["0"]), ""]
        flags = (True, False) if mission.flag else (False,)
        if mission.kind is Kind.SECONDARY:
            return (Deed(civilian, None, round, "", flag) for civilian, flag in product(Civilian, flags))
        return (
            Deed(marker, role_of(self.zone, marker), round, trooper, flag)
            for trooper, marker, flag in product(troopers, Marker, flags)
        )


def _routes_by_one_trooper(mission: Mission, progress: Progress) -> bool:
    """Tell whether an objective that needs one trooper to walk a route can still score."""
    return any(each.same_trooper and progress.times_left(each) for each in mission.objectives)


def _on_offer(mission: Mission, progress: Progress, rounds: Rounds) -> Objectives:
    """Return every objective that is not used up and whose rounds have not passed."""
    offered: list[Objective] = []
    for objective in mission.objectives:
        partnered = not objective.with_ or any(earlier.key in objective.with_ for earlier in offered)
        if partnered and any(objective.when.covers(round) for round in rounds):
            offered += [objective] * progress.times_left(objective)
    return tuple(offered)


def _essentials(mission: Mission, progress: Progress, round: int) -> Progress:
    """Strip from a progress what can no longer matter, so that equal positions are searched only once.

    Troopers are numbered, and of those who have walked the same routes only one is kept.
    """
    by_trooper = progress.routes_by_trooper
    routes = {"": by_trooper[""]} if "" in by_trooper else {}
    if _routes_by_one_trooper(mission, progress):
        walks = sorted(
            sorted((route.sequence, route.targets) for route in by_trooper[trooper])
            for trooper in progress.distinct_troopers
        )
        for number, own in enumerate(walks):
            routes[str(number)] = frozenset(
                Route(sequence, str(number), targets) for sequence, targets in own
            )
    return Progress(
        tuple(sorted(progress.scored, key=lambda objective: objective.key)),
        tuple(sorted(use for use in progress.uses if use.round in (0, round))),
        still_counting(mission, progress),
        routes,
        claimed=tuple(
            sorted(((claim, 0) for claim, _round in progress.claimed), key=lambda each: each[0].key)
        ),
    )
