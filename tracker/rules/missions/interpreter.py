"""Judges one player's successes in one mission."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tracker.rules.missions import wording
from tracker.rules.missions.language import Claim, Condition, Mission, Objective
from tracker.rules.table import Role, Target
from tracker.rules.text import Refusal


class Deed(NamedTuple):
    """A success in the terms that a mission judges. `trooper` is a name key, empty if unlabelled."""

    target: Target
    role: Role | None
    round: int
    trooper: str = ""
    flag: bool = False


class Route(NamedTuple):
    """The steps of a sequence so far, by one trooper or, with no label, by anyone."""

    sequence: tuple[Role, ...]
    trooper: str
    targets: tuple[Target, ...]


class Use(NamedTuple):
    """What a success counts as under a limit. What the limit does not tell apart is empty or 0."""

    limit: int
    target: str
    round: int


@dataclass(frozen=True)
class Progress:
    """All that one player has done in one mission, as far as it can affect their score."""

    scored: tuple[Objective, ...] = ()
    uses: tuple[Use, ...] = ()
    # For each objective with `distinct`, by key, the targets and the rounds that it has seen.
    covered: frozenset[tuple[str, Target | int]] = frozenset()
    # The routes under way, by trooper, so that a success never goes through those of other troopers.
    # It is copied, and never changed in place.
    routes_by_trooper: dict[str, frozenset[Route]] = field(default_factory=dict)
    # Each different success since sequences last started afresh. Only the screens ask.
    deeds: tuple[Deed, ...] = ()
    # Each with its round.
    claimed: tuple[tuple[Claim, int], ...] = ()

    def __hash__(self) -> int:
        routes = frozenset(self.routes_by_trooper.items())
        return hash((self.scored, self.uses, self.covered, routes, self.deeds, self.claimed))

    @property
    def points(self) -> int:
        return sum(each.points for each in self.scored) + sum(each.points for each, _round in self.claimed)

    def routes_of(self, trooper: str) -> frozenset[Route]:
        """Return the routes under way for one trooper's label, or with "" those that anyone can continue."""
        return self.routes_by_trooper.get(trooper, frozenset())

    @cached_property
    def distinct_troopers(self) -> tuple[str, ...]:
        """Return the labels of troopers with routes under way, and only one of any who walked the same."""
        labels = {
            frozenset((route.sequence, route.targets) for route in routes): trooper
            for trooper, routes in self.routes_by_trooper.items()
            if trooper
        }
        return tuple(labels.values())

    @cached_property
    def sequences_begun(self) -> frozenset[tuple[Role, ...]]:
        """Return the sequences of which anyone has made at least the first step."""
        return frozenset(route.sequence for routes in self.routes_by_trooper.values() for route in routes)

    @cached_property
    def _times_scored(self) -> Counter[str]:
        return Counter(objective.key for objective in self.scored)

    def times_left(self, objective: Objective) -> int:
        """Return how many more times an objective can score."""
        return objective.times - self._times_scored[objective.key]

    def rounds_claimed(self, claim: Claim) -> list[int]:
        """Return the round of each time that this claim was made."""
        return [round for made, round in self.claimed if made.key == claim.key]

    def claims_left(self, claim: Claim, round: int) -> int:
        """Return how many more times this claim can be made in the given round."""
        made = self.rounds_claimed(claim)
        return min(claim.times - len(made), (claim.per_round or claim.times) - made.count(round))


def fits(condition: Condition, deed: Deed) -> bool:
    """Tell whether a success has a marker role, round and answer that a condition accepts."""
    return (
        (not condition.role or deed.role in condition.role)
        and (not condition.flag or deed.flag in condition.flag)
        and condition.covers(deed.round)
    )


def judge(mission: Mission, before: Progress, deed: Deed) -> Progress:
    """Return the progress after a success, with what it scores. Raise Refusal if the mission forbids it."""
    if mission.allow and not any(fits(condition, deed) for condition in mission.allow):
        raise Refusal("not-powered", wording.not_powered(mission, deed.target, deed.round))
    uses = _uses(mission, before, deed)
    fitting = [objective for objective in mission.objectives if fits(objective.when, deed)]
    covered = before.covered.union(
        (objective.key, seen)
        for objective in fitting
        if objective.distinct
        for seen in (deed.target, deed.round)
    )
    walked = _walked(mission, before, deed)
    complete = {route for route in walked if len(route.targets) == len(route.sequence)}
    finished = {(route.sequence, bool(route.trooper)) for route in complete}
    scored: list[Objective] = []
    for objective in fitting:
        if (
            (not objective.sequence or (objective.sequence, objective.same_trooper) in finished)
            and before.times_left(objective)
            and _covers_enough(objective, covered)
            and (not objective.with_ or any(earlier.key in objective.with_ for earlier in scored))
        ):
            scored.append(objective)
    if any(objective.clears for objective in scored):
        return Progress((*before.scored, *scored), uses, covered, claimed=before.claimed)
    routes = before.routes_by_trooper.copy()
    for trooper in ("", deed.trooper):
        if longer := {route for route in walked - complete if route.trooper == trooper}:
            routes[trooper] = routes.get(trooper, frozenset()) | longer
    deeds = before.deeds if deed in before.deeds else (*before.deeds, deed)
    return Progress((*before.scored, *scored), uses, covered, routes, deeds, before.claimed)


def judge_claim(before: Progress, claim: Claim, round: int) -> Progress:
    """Return the progress after a claim. Raise Refusal if it has been made too often."""
    if not before.claims_left(claim, round):
        raise Refusal("claim-limit", wording.past_claim_limit(claim, len(before.rounds_claimed(claim))))
    return replace(before, claimed=(*before.claimed, (claim, round)))


def with_every_claim(mission: Mission, progress: Progress, rounds: tuple[int, ...]) -> Progress:
    """Return the progress of a player who makes every claim that they may in those rounds."""
    for claim in mission.claims:
        for round in rounds:
            more = ((claim, round),) * progress.claims_left(claim, round)
            progress = replace(progress, claimed=progress.claimed + more) if more else progress
    return progress


def still_counting(mission: Mission, progress: Progress) -> frozenset[tuple[str, Target | int]]:
    """Return the targets and rounds counted so far by open objectives that need several different ones."""
    wanted = {
        each.key: each.distinct for each in mission.objectives if each.distinct and progress.times_left(each)
    }
    return frozenset(
        (key, seen)
        for key, seen in progress.covered
        if key in wanted and (wanted[key].round if isinstance(seen, int) else wanted[key].target) > 1
    )


def _uses(mission: Mission, before: Progress, deed: Deed) -> tuple[Use, ...]:
    """Count a success against each of the mission's limits. Raise Refusal if it would exceed one."""
    uses = [
        Use(number, deed.target if "target" in limit.per else "", deed.round if "round" in limit.per else 0)
        for number, limit in enumerate(mission.limit)
    ]
    for use in sorted(uses, key=lambda use: not use.target):
        if before.uses.count(use) >= (limit := mission.limit[use.limit]).max:
            code = "already-activated" if use.target else "round-limit"
            raise Refusal(code, wording.past_limit(limit, deed.target))
    return (*before.uses, *uses)


def _walked(mission: Mission, before: Progress, deed: Deed) -> set[Route]:
    """Return every route that this success begins or takes a step further."""
    starts = [
        Route(sequence, deed.trooper if one_trooper else "", ())
        for sequence, one_trooper in mission.sequences
        if deed.trooper or not one_trooper
    ]
    return {
        Route(route.sequence, route.trooper, (*route.targets, deed.target))
        for route in (*starts, *routes_open_to(before, deed))
        if route.sequence[len(route.targets)] is deed.role and deed.target not in route.targets
    }


def routes_open_to(progress: Progress, deed: Deed) -> frozenset[Route]:
    """Return the routes under way that this success's trooper could continue."""
    return progress.routes_of("") | progress.routes_of(deed.trooper)


def _covers_enough(objective: Objective, covered: frozenset[tuple[str, Target | int]]) -> bool:
    """Tell whether an objective has seen as many different targets and rounds as it needs."""
    if objective.distinct is None:
        return True
    seen = [value for key, value in covered if key == objective.key]
    rounds = sum(isinstance(value, int) for value in seen)
    return rounds >= objective.distinct.round and len(seen) - rounds >= objective.distinct.target
