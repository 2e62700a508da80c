"""What the screens say about a player's progress. It all follows from the mission's clauses."""

from tracker.rules.missions.interpreter import Deed, Progress, Route, judge, still_counting
from tracker.rules.missions.language import Mission, Objective
from tracker.rules.table import Marker, Target, Zone, role_of
from tracker.rules.text import Refusal, Text, _, all_of, any_of


def attempt(mission: Mission, progress: Progress, deed: Deed) -> Progress | None:
    """Return the progress after a success, or None if the mission forbids it."""
    try:
        return judge(mission, progress, deed)
    except Refusal:
        return None


def held(mission: Mission, progress: Progress, round: int) -> frozenset[Target]:
    """Return the markers or Civilians that the map shows as this player's in the given round."""
    per_target = [limit for limit in mission.limit if "target" in limit.per]
    renewed = bool(per_target) and all("round" in limit.per for limit in per_target)
    return frozenset(deed.target for deed in progress.deeds if deed.round == round or not renewed)


def flag_matters(mission: Mission, progress: Progress, deed: Deed) -> bool:
    """Tell whether the mission's yes/no question could change what this success scores, by any trooper."""
    troopers = {deed.trooper, "", *progress.distinct_troopers} if mission.flag else ()
    return any(_answers_differ(mission, progress, deed._replace(trooper=each)) for each in troopers)


def _answers_differ(mission: Mission, progress: Progress, deed: Deed) -> bool:
    """Tell whether answering yes and answering no lead to different progress for this success."""
    no, yes = (attempt(mission, progress, deed._replace(flag=flag)) for flag in (False, True))
    return (no and (no.scored, still_counting(mission, no))) != (
        yes and (yes.scored, still_counting(mission, yes))
    )


def trooper_matters(mission: Mission, progress: Progress, deed: Deed) -> bool:
    """Tell whether this success could be a step of a route that one trooper must walk alone."""
    return any(
        objective.same_trooper and deed.role in objective.sequence and progress.times_left(objective)
        for objective in mission.objectives
    )


def troopers_to_try(mission: Mission, progress: Progress) -> list[str]:
    """Return the trooper labels worth trying when an open objective needs one trooper to walk a route.

    Any label does for a first step. A route that is only a bonus on another gives none.
    """
    if not any(
        each.same_trooper and not each.with_ and progress.times_left(each) for each in mission.objectives
    ):
        return []
    return sorted(progress.distinct_troopers) or ["0"]


def builds_up(mission: Mission, before: Progress, after: Progress) -> bool:
    """Tell whether a success brought nearer an objective that counts different targets or rounds."""
    return not still_counting(mission, after) <= still_counting(mission, before)


def step(before: Progress, after: Progress) -> int | None:
    """Return the number of the route step that a success has just made, or None if it made none."""
    if completed := [len(each.sequence) for each in after.scored[len(before.scored) :] if each.sequence]:
        return max(completed)
    earlier = before.routes_by_trooper
    new = (
        routes - earlier.get(trooper, set())
        for trooper, routes in after.routes_by_trooper.items()
        if routes is not earlier.get(trooper)
    )
    steps = (
        len(route.targets)
        for routes in new
        for route in routes
        if len(route.targets) > 1 or route.sequence not in before.sequences_begun
    )
    return max(steps, default=None)


def hint(mission: Mission, progress: Progress, zone: Zone, round: int) -> Text:
    """Return one short line that tells a player where they stand in the Primary."""
    if walks := [each for each in mission.objectives if each.sequence and not each.with_]:
        return _next_step([each for each in walks if each.when.covers(round)], progress, zone)
    if mission.allow:
        open_now = [each for each in mission.allow if each.covers(round)]
        powered = [m.label for m in Marker if any(not c.role or role_of(zone, m) in c.role for c in open_now)]
        return _("Powered: %(markers)s", markers=all_of(powered)) if powered else _("No marker is powered")
    for number, limit in enumerate(mission.limit):
        if limit.per == ("round",):
            left = limit.max - sum(use.limit == number and use.round == round for use in progress.uses)
            return _("Markers left this round: %(left)d of %(limit)d", left=left, limit=limit.max)
    return _(
        "Primary: %(points)d of %(most)d", points=mission.capped(progress.points), most=mission.most_points
    )


def _next_step(walks: list[Objective], progress: Progress, zone: Zone) -> Text:
    """Say which markers make the next step of the first route that can still score."""
    goal = next((objective for objective in walks if progress.times_left(objective)), None)
    if goal is None:
        done = next((objective.done for objective in walks if objective.done), None)
        return Text.verbatim(done) if done else _("No route can score in this round")
    routes = [
        Route(goal.sequence, "", ()),
        *(
            each
            for own in progress.routes_by_trooper.values()
            for each in own
            if each.sequence == goal.sequence
        ),
    ]
    made = max(len(route.targets) for route in routes)
    furthest = [route for route in routes if len(route.targets) == made]
    markers = [
        marker.label
        for marker in Marker
        if role_of(zone, marker) is goal.sequence[made]
        and any(marker not in each.targets for each in furthest)
    ]
    values = {"step": made + 1, "steps": len(goal.sequence), "markers": any_of(markers or ["–"])}
    return _("Step %(step)d of %(steps)d: %(markers)s", **values)
