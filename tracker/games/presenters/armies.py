"""What a phone is shown of army lists, casualties and pacts. static/offline/armies.js gives the same values.

Only `own_lists` decides which lists a phone may see. All else here is public, or comes from those lists.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tracker.formats.incidents import incident_json
from tracker.formats.setup_fields import plain
from tracker.games.access import Visit
from tracker.games.selectors.snapshots import Snapshot
from tracker.rules.army_lists import Advice, advice, list_points
from tracker.rules.command_tokens import tokens_left
from tracker.rules.events import Status
from tracker.rules.incidents import (
    Casualty,
    Noted,
    Pact,
    TrooperIncident,
    casualties,
    effective,
    losses,
    pacts,
)
from tracker.rules.play import State
from tracker.rules.reach import reachable_next_turn, rounds_left
from tracker.rules.secrecy import may_read
from tracker.rules.sentences import describe_incident, describe_loss
from tracker.rules.setup import ArmyList, Seat, Trooper
from tracker.rules.survivors import retreat_threshold
from tracker.rules.text import Text, _

NOBODY = _("Nobody")
_IN_RETREAT = _(
    "Your troopers are Irregular, and ordinary ones can only move, Dodge and Reset, so they cannot score."
)
# For each piece of advice: its words, and any button's label with the status that the button sets.
ADVICE: dict[Advice, tuple[Text, Text | None, Status | None]] = {
    Advice.RETREAT_BEGINS: (
        _("By your list, Retreat! applies from this turn. %(effect)s", effect=_IN_RETREAT),
        _("Declare Retreat!"),
        Status.RETREAT,
    ),
    Advice.RETREAT_GOES_ON: (_("You are in Retreat! %(effect)s", effect=_IN_RETREAT), None, None),
    Advice.RETREAT_ENDS: (
        _("By your list, Retreat! ends with the start of this turn, and your troopers can score again."),
        _("Leave Retreat!"),
        Status.FIGHTING,
    ),
    Advice.RETREAT_NEXT_TURN: (
        _("Retreat! applies from your next turn, or now if those troopers fell before this turn began."),
        _("Declare Retreat!"),
        Status.RETREAT,
    ),
    Advice.LIEUTENANT_LOST: (
        _(
            "Loss of Lieutenant: all your troopers are Irregular in this turn, unless Chain of Command "
            "prevents it. Name a new Lieutenant at the end of the turn."
        ),
        None,
        None,
    ),
    Advice.LIEUTENANT_REPLACED: (
        _("Loss of Lieutenant has ended. Edit your list to mark your new Lieutenant."),
        None,
        None,
    ),
}


class Culprit(NamedTuple):
    """One choice of whom a casualty is put down to."""

    value: int | str
    label: Text | str
    selected: str


@dataclass(frozen=True, slots=True)
class TrooperRow:
    """A trooper's button. `by` is the seat that a casualty would now be put down to."""

    player: int
    trooper: Trooper
    turn: int
    by: int | None
    # Empty unless the trooper is down.
    culprits: tuple[Culprit, ...]

    @property
    def pressed(self) -> str:
        return "true" if self.culprits else "false"

    @property
    def which(self) -> dict[str, object]:
        return {"player": self.player, "trooper": self.trooper.number}

    @property
    def command(self) -> dict[str, object]:
        deed = {"type": "recovery"} if self.culprits else {"type": "casualty", "by": self.by}
        return {**deed, **self.which, "turn": self.turn}


@dataclass(frozen=True, slots=True)
class OwnList:
    """A list on the phone that entered it. `margin` is how many points it has above Retreat!, or 0."""

    player: int
    owner: str
    points: int
    threshold: int
    margin: int
    rows: tuple[TrooperRow, ...]
    # The game is over, and the player has not given this figure as their Victory Points.
    offered: bool

    @property
    def is_low(self) -> bool:
        return not self.margin

    @property
    def acceptance(self) -> dict[str, object]:
        return {f"survivors-{self.player}": str(self.points), "accepted": True}


@dataclass(frozen=True, slots=True)
class AdviceLine:
    code: Advice
    player: int
    owner: str
    turn: int
    text: Text
    action: Text | None
    status: Status | None

    @property
    def command(self) -> dict[str, object]:
        return {"player": self.player, "status": self.status, "turn": self.turn}


@dataclass(frozen=True, slots=True)
class Breaker:
    """The button by which one of a pact's two players breaks it."""

    name: str
    player: int
    partner: int
    turn: int

    @property
    def command(self) -> dict[str, object]:
        return {"player": self.player, "with": self.partner, "turn": self.turn}


class PactLine(NamedTuple):
    text: Text
    breakers: tuple[Breaker, ...]


class Line(NamedTuple):
    text: Text


class Views(NamedTuple):
    """The switch between a seat's own screen and the table's. A new `phase` resets it to what is checked."""

    phase: str
    own_checked: str
    table_checked: str


def own_lists(visit: Visit) -> list[tuple[Seat, ArmyList]]:
    """Return the lists that this phone entered and may read, each with its player."""
    return [
        (seat, seat.army_list)
        for seat in visit.snapshot.setup.seats
        if seat.army_list and may_read(seat.army_list, seat.number, visit.phone)
    ]


def pacts_and_losses(snapshot: Snapshot) -> dict[str, Any]:
    """Return the template values that every screen may show: the pacts, and how many troopers are down."""
    setup, turn = snapshot.setup, snapshot.playing().turn
    name = {seat.number: seat.name for seat in setup.seats}

    def line(pact: Pact) -> PactLine:
        sides = ((pact.seat, pact.partner), (pact.partner, pact.seat))
        breakers = tuple(Breaker(name[one], one, other, turn) for one, other in sides)
        return PactLine(describe_incident(setup, pact), breakers)

    in_seat_order = sorted(losses(setup, snapshot.incidents), key=lambda each: (each.seat, str(each.by)))
    return {
        "pacts": tuple(map(line, pacts(snapshot.incidents))),
        "losses": tuple(
            Line(describe_loss(name[seat], "" if by is None else name[by], troopers))
            for seat, by, troopers in in_seat_order
        ),
    }


def armies_context(visit: Visit) -> dict[str, Any]:
    """Return the template values for a play or result page. A table with no list has only its pacts."""
    # A scoring tap changes nothing in the key, so it reuses what was worked out before it.
    memo, state = visit.snapshot.lasting_memo, visit.snapshot.playing()
    key = (visit.phone, state.turn, state.finished, *(player.status for player in state.players))
    if key not in memo:
        memo[key] = _lists_context(visit)
    return dict(memo[key]) | (
        _while_waiting(visit, visit.own_seat) if visit.own_seat and "views" in memo[key] else {}
    )


def _lists_context(visit: Visit) -> dict[str, Any]:
    snapshot, state, me = visit.snapshot, visit.snapshot.playing(), visit.own_seat
    context = pacts_and_losses(snapshot)
    if not any(seat.army_list for seat in snapshot.setup.seats):
        return context
    own, limit = own_lists(visit), snapshot.setup.points_limit
    lists = tuple(_own_list(seat, army, snapshot.incidents, state, limit) for seat, army in own)
    advised = (
        AdviceLine(code, seat.number, seat.name, state.turn, *ADVICE[code])
        for seat, army in own
        if seat.number == state.active.seat
        for code in advice(army, snapshot.incidents, state, limit)
        # A shared phone shows only what the player must now tell the table anyway.
        if me or code is not Advice.RETREAT_NEXT_TURN
    )
    context |= {"has_lists": True, "advice": tuple(advised)}
    if me is None or state.finished:
        return context | {"closed_lists": lists}
    return context | {
        "open_lists": lists,
        "views": _views(state, me.number, has_list=bool(lists)),
    }


def revealed_lists(visit: Visit) -> list[tuple[Seat, list[tuple[Trooper, bool]]]]:
    """Return every list of a confirmed game, with whether each trooper is down."""
    revealed = []
    for seat in visit.setup.in_turn_order() if visit.setup.confirmed else ():
        if seat.army_list:
            down = casualties(visit.snapshot.incidents, seat.number)
            revealed.append((seat, [(each, each.number in down) for each in seat.army_list.troopers]))
    return revealed


def armies_copy(visit: Visit) -> dict[str, Any] | None:
    """Return what this phone needs to count offline, as JSON values: its own lists, and what is public."""
    setup, incidents = visit.snapshot.setup, visit.snapshot.incidents
    listed = [seat.number for seat in setup.seats if seat.army_list]
    if not (listed or incidents):
        return None
    own = {seat.number: army for seat, army in own_lists(visit)}
    return {
        "seat": visit.phone and visit.phone.seat,
        "listed": listed,
        "lists": [{"player": seat, "troopers": plain(army.troopers)} for seat, army in own.items()],
        "incidents": [
            incident_json(each.incident) | {"turn": each.turn, "at": each.at and int(each.at.timestamp())}
            for each in effective(setup, incidents)
            if each.incident.seat in own or not isinstance(each.incident, TrooperIncident)
        ],
        "losses": [list(loss) for loss in losses(setup, incidents) if loss.seat not in own],
    }


def _own_list(seat: Seat, army: ArmyList, noted: Sequence[Noted], state: State, limit: int) -> OwnList:
    down, player = casualties(noted, seat.number), seat.number
    by = None if state.finished or state.active.seat == player else state.active.seat
    rows = tuple(
        TrooperRow(player, each, state.turn, by, _culprits(state, down.get(each.number)))
        for each in army.troopers
    )
    points, threshold = list_points(army, noted, player), retreat_threshold(limit)
    offered = state.finished and not state.player(player).status.is_out and seat.surviving_points != points
    return OwnList(player, seat.name, points, threshold, max(points - threshold, 0), rows, offered)


def _culprits(state: State, casualty: Casualty | None) -> tuple[Culprit, ...]:
    """Return the choices of whom a casualty is put down to, or none for a trooper who is not down."""
    if casualty is None:
        return ()
    opponents = (
        Culprit(each.seat, each.name, "selected" * (each.seat == casualty.by))
        for each in state.players
        if each.seat != casualty.seat
    )
    return (Culprit("", NOBODY, ""), *opponents)


def _views(state: State, seat: int, *, has_list: bool) -> Views:
    """Return the switch, which shows the table in the player's turn and their list in between."""
    turns_to_wait = (state.players.index(state.player(seat)) - state.turn) % len(state.players)
    shows_own = has_list and turns_to_wait > 0
    phase = f"{'before' if shows_own else 'in'}-{state.turn + turns_to_wait}"
    return Views(phase, "checked" * shows_own, "checked" * (not shows_own))


def _while_waiting(visit: Visit, me: Seat) -> dict[str, Any]:
    """Return what a seat's own screen shows beside the list: its tokens, next turn and the Secondaries."""
    state = visit.snapshot.playing()
    is_waiting = state.active.seat != me.number and rounds_left(state, me.number)
    return {
        "own_tokens": ((me.number, me.name, tokens_left(me)),),
        "next_turn": reachable_next_turn(visit.setup, state, me.number) if is_waiting else None,
        "secondaries": tuple((each.seat, each.name, each.secondary.title) for each in state.players),
    }
