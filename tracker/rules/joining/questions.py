"""The questions that a joined game raises, each with the game that each of its answers would give."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256
from itertools import combinations, product
from math import prod

from tracker.rules.events import EndGame, EndTurn, Event, Scoring, SetStatus, Success, closes_turn
from tracker.rules.joining.figures import Figure, ending_of, standing_figures, with_figures
from tracker.rules.joining.join import in_order, join, phone_orders, turn_name, turn_number
from tracker.rules.names import name_key
from tracker.rules.play import State, replay, start
from tracker.rules.scores import scores
from tracker.rules.setup import Setup
from tracker.rules.timeline import Edit, Item, Op, Timeline, with_label_filled

# Each costs a replay of the game.
_MOST_SUSPECTS = 12
_MOST_COMBINATIONS = 64


class Topic(StrEnum):
    SET_UP = "set-up"
    ENDING = "ending"
    # Entries for a turn that has not begun.
    AHEAD = "ahead"
    REFUSED = "refused"
    # An entry that came after the result was confirmed.
    ON_HOLD = "on-hold"
    TAKEN_BACK = "taken-back"
    DETAILS = "details"
    ORDER = "order"
    FIGURE = "figure"


@dataclass(frozen=True, slots=True)
class Answer:
    """The set-up and timeline that an answer leaves, to be joined again.

    `kept` are the taps that it says are right, in order, and `dropped` the items that did not happen.
    `edits` are corrections that its timeline already includes.
    """

    setup: Setup
    timeline: Timeline
    kept: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    """`items` are what it is about. It may also name a log `entry`, or the `seat` of a player."""

    topic: Topic
    answers: tuple[Answer, ...]
    items: tuple[Item, ...] = ()
    entry: int | None = None
    seat: int | None = None

    def key_of(self, answer: Answer) -> str:
        """Return a text that names this answer to this question, and no longer does once either changes."""
        figure = None if self.seat is None else answer.setup.seat(self.seat).surviving_points
        about = (self.topic.value, [item.id for item in self.items], self.entry, self.seat)
        return sha256(repr((about, answer.kept, answer.dropped, figure)).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class JoinedGame:
    """All that questions are asked about. `revision` is the number of the log's latest entry.

    By log entry, `other_setups` has each different set-up that a phone began play with, and `taken_back`
    each item that a phone undid after the result was confirmed.
    """

    setup: Setup
    timeline: Timeline
    state: State
    revision: int
    figures: Sequence[Figure] = ()
    other_setups: Mapping[int, Setup] = field(default_factory=dict)
    taken_back: Mapping[int, int] = field(default_factory=dict)

    def turn_of(self, item: Item) -> int:
        return turn_number(self.state, item.turn) if item.turn else self.timeline.turns[item.id]

    def after(self, answer: Answer) -> "JoinedGame":
        """Return the game as it would be under an answer."""
        timeline = join(answer.setup, answer.timeline)
        state = replay(start(answer.setup), timeline.events).state
        setup, ending = answer.setup, ending_of(timeline, state)
        if ending != ending_of(self.timeline, self.state):
            setup = with_figures(setup, self.figures, ending, afresh=True)
        return replace(self, setup=setup, timeline=timeline, state=state)

    def answer(self, *, keep: Sequence[Item] = (), drop: Sequence[Item] = ()) -> Answer:
        """Return the answer that releases some items from hold, and says that others did not happen."""
        changed = [*(item.with_hold(False) for item in keep), *(replace(item, removed=True) for item in drop)]
        kept, dropped = (tuple(item.id for item in items) for items in (keep, drop))
        return Answer(self.setup, self.timeline.with_items(changed), kept, dropped)


def questions(game: JoinedGame) -> Iterator[Question]:
    """Yield the open questions, first those whose answers may settle others."""
    if any(item.on_hold for item in game.timeline.waiting):
        # Those that are only copies need no question.
        game = replace(game, timeline=join(game.setup, game.timeline))
    for entry, setup in game.other_setups.items():
        if setup != game.setup:
            yield _about_set_up(game, entry, setup)
            return
    yield from _about_uncounted(game)
    for entry, id in game.taken_back.items():
        for item in (item for item in game.timeline.live if item.id == id):
            answers = (game.answer(keep=[item]), game.answer(drop=[item]))
            yield Question(Topic.TAKEN_BACK, answers, (item,), entry)
    yield from _that_change_scores(game, [*_about_details(game), *_about_order(game)])
    yield from _about_figures(game)


def _about_set_up(game: JoinedGame, entry: int, other: Setup) -> Question:
    """Ask which set-up was played. Under the other one, every item goes to its own player's turn."""
    lifted = (
        replace(item.with_hold(False), turn=turn_name(game.state, game.turn_of(item)))
        for item in (*game.timeline.items, *game.timeline.uncounted)
    )
    answers = (game.answer(), Answer(other, Timeline((), tuple(lifted)), kept=(entry,)))
    return Question(Topic.SET_UP, answers, entry=entry)


def _about_uncounted(game: JoinedGame) -> Iterator[Question]:
    """Ask about the entries that do not count: an ending, turns not yet begun, and single entries."""
    if not game.timeline.waiting:
        return
    waiting = sorted(game.timeline.waiting, key=game.turn_of)
    standing = sorted([*game.timeline.live, *waiting], key=game.turn_of)
    for ending in (item for item in standing if isinstance(item.event, EndGame)):
        if later := [item for item in _from_close_of(game, game.turn_of(ending), standing) if item != ending]:
            answers = (game.answer(keep=[ending], drop=later), game.answer(keep=later, drop=[ending]))
            yield Question(Topic.ENDING, answers, (ending, *later))
            return

    ahead = _from_close_of(game, game.state.turn, waiting)
    if ahead and game.state.finished:
        yield _about_refused(game, ahead)
    elif ahead:
        answer = game.answer(keep=ahead)
        edits = (Edit(Op.INSERT, EndTurn()),) * (game.turn_of(ahead[0]) - game.state.turn)
        for id, edit in enumerate(edits, game.revision + 1):
            answer = replace(answer, timeline=answer.timeline.edited(edit, id), edits=edits)
        yield Question(Topic.AHEAD, (answer, game.answer(drop=ahead)), tuple(ahead))

    for item in waiting:
        if item in ahead or _is_in_force(game, item):
            continue
        if item.on_hold:
            yield Question(Topic.ON_HOLD, (game.answer(keep=[item]), game.answer(drop=[item])), (item,))
        else:
            yield _about_refused(game, [item])


def _from_close_of(game: JoinedGame, turn: int, items: Sequence[Item]) -> list[Item]:
    """Return those of the items that close a turn or come after it."""
    return [item for item in items if (game.turn_of(item), closes_turn(item.event)) >= (turn, True)]


def _is_in_force(game: JoinedGame, item: Item) -> bool:
    """Return whether an item only repeats the status that its player had by the end of its turn."""
    if not isinstance(event := item.event, SetStatus):
        return False
    earlier = (each.event for each in game.timeline.live if game.turn_of(each) <= game.turn_of(item))
    statuses = [each for each in earlier if isinstance(each, SetStatus) and each.seat == event.seat]
    return statuses[-1:] == [event]


def _about_refused(game: JoinedGame, refused: Sequence[Item]) -> Question:
    """Ask which did not happen: what the rules refuse, or one of the entries that stand in its way."""
    first = refused[0]
    suspects = [
        item
        for item in game.timeline.live
        if game.turn_of(item) <= game.turn_of(first) and _may_prevent(item.event, first.event)
    ]
    released = [item for item in refused if item.on_hold]
    obstacles = [
        item
        for item in suspects[-_MOST_SUSPECTS:]
        if first.id in game.after(game.answer(keep=released, drop=[item])).timeline.turns
    ]
    answers = (*(game.answer(keep=released, drop=[item]) for item in obstacles), game.answer(drop=refused))
    return Question(Topic.REFUSED, answers, (*obstacles, *refused))


def _may_prevent(earlier: Event, later: Event) -> bool:
    if isinstance(earlier, Scoring):
        return isinstance(later, type(earlier)) and later.seat == earlier.seat
    return isinstance(earlier, SetStatus)


def _about_details(game: JoinedGame) -> Iterator[Question]:
    """Ask about each item whose taps give different answers, such as with and without a Slowpoke."""
    disputes: dict[Hashable, list[tuple[Item, list[int]]]] = defaultdict(list)
    for item in game.timeline.live:
        if len(item.taps) < 2 or item.corrected or item.chosen:
            continue
        variants: dict[Event, int] = {}
        for tap in item.taps:
            # A label on hold fills no blank until the table says so.
            donors = [each for each in item.taps if tap.on_hold or not each.on_hold]
            variants.setdefault(_comparable(with_label_filled(tap.event, donors)), tap.id)
        if len(variants) > 1:
            disputes[_naming(item) or item.id].append((item, list(variants.values())))
    for disputed in disputes.values():
        answers = []
        for tap_ids in zip(*(variants for _item, variants in disputed), strict=True):
            chosen = (
                _choosing(item, tap_id) for (item, _variants), tap_id in zip(disputed, tap_ids, strict=True)
            )
            answers.append(Answer(game.setup, game.timeline.with_items(chosen), tap_ids))
        yield Question(Topic.DETAILS, tuple(answers), tuple(item for item, _variants in disputed))


def _choosing(item: Item, tap_id: int) -> Item:
    """Return the item with the answers of one of its taps."""
    taps = (replace(tap, on_hold=False) if tap.id == tap_id else tap for tap in item.taps)
    return replace(item, chosen=tap_id).with_taps(taps)


def _comparable(event: Event) -> Event:
    return replace(event, trooper=name_key(event.trooper)) if isinstance(event, Success) else event


def _naming(item: Item) -> Hashable:
    """Return what each phone calls the trooper, if only that differs, so that a route is asked about once."""
    events = [tap.event for tap in item.taps if isinstance(tap.event, Success)]
    if not events or len({event.flag for event in events}) > 1:
        return None
    names = (
        (tap.phone, tap.on_hold, name_key(event.trooper))
        for tap, event in zip(item.taps, events, strict=True)
    )
    return events[0].seat, *names


def _about_order(game: JoinedGame) -> Iterator[Question]:
    """Ask about each turn in which two phones have one player's successes in opposite orders."""
    shared: dict[tuple[int, type, int], list[Item]] = defaultdict(list)
    for item in game.timeline.live:
        if len(item.taps) > 1 and isinstance(item.event, Success | SetStatus):
            shared[game.turn_of(item), type(item.event), item.event.seat].append(item)
    for (turn, kind, _seat), items in shared.items():
        orders = phone_orders(items, with_held=True)
        opposed = [pair for pair in combinations(orders, 2) if _are_opposed(*map(orders.__getitem__, pair))]
        if not opposed:
            continue
        whole_turn = [item for item in game.timeline.items if game.turn_of(item) == turn]
        same_kind = [item for item in whole_turn if isinstance(item.event, kind) and not item.removed]
        phones = dict.fromkeys(phone for pair in opposed for phone in pair)
        answers = {}
        for phone in phones:
            ordered = in_order(whole_turn, [phone_orders(same_kind, with_held=True)[phone]])
            pinned = iter(replace(item, pinned=item.pinned or item in same_kind) for item in ordered)
            rearranged = (next(pinned) if item in whole_turn else item for item in game.timeline.items)
            kept = tuple(item.id for item in ordered if item in same_kind)
            answers[kept] = Answer(game.setup, replace(game.timeline, items=tuple(rearranged)), kept)
        yield Question(Topic.ORDER, tuple(answers.values()), tuple(same_kind))


def _are_opposed(one: Sequence[int], other: Sequence[int]) -> bool:
    """Return whether two lists have their common ids in different orders."""
    common = set(one) & set(other)
    return [id for id in one if id in common] != [id for id in other if id in common]


def _that_change_scores(game: JoinedGame, disputes: Sequence[Question]) -> Iterator[Question]:
    """Yield the disputes whose answer changes a score, under some answer to the player's other disputes."""
    by_mission: dict[Hashable, list[Question]] = defaultdict(list)
    for dispute in disputes:
        event = dispute.items[0].event
        by_mission[type(event).__name__, getattr(event, "seat", None)].append(dispute)
    for related in by_mission.values():
        choices = [range(len(dispute.answers)) for dispute in related]
        if prod(map(len, choices)) > _MOST_COMBINATIONS:
            yield from related
            continue
        totals = {picks: _totals_under(game, related, picks) for picks in product(*choices)}
        for index, dispute in enumerate(related):
            if any(totals[picks] != totals[*picks[:index], 0, *picks[index + 1 :]] for picks in totals):
                yield dispute


def _totals_under(game: JoinedGame, disputes: Sequence[Question], picks: Sequence[int]) -> Hashable:
    """Return the scores, and how many events the rules accept, under one answer to each dispute."""
    events = {item.id: item.event for item in game.timeline.live}
    order = list(events)
    for dispute, pick in zip(disputes, picks, strict=True):
        answered, ids = dispute.answers[pick], {item.id for item in dispute.items}
        if dispute.topic is Topic.ORDER:
            reordered = iter(answered.kept)
            order = [next(reordered) if id in ids else id for id in order]
        else:
            events |= {item.id: item.event for item in answered.timeline.live if item.id in ids}
    played = replay(start(game.setup), (events[id] for id in order))
    return played.applied, *(score.finish for score in scores(game.setup, played.state))


def _about_figures(game: JoinedGame) -> Iterator[Question]:
    """Ask about each player who has two figures for Victory Points, or one that is on hold."""
    ending = ending_of(game.timeline, game.state)
    for seat in game.setup.seats:
        given = (figure.points for figure in standing_figures(game.figures, seat.number, ending))
        if len(figures := dict.fromkeys([seat.surviving_points, *given])) > 1:
            setups = (game.setup.with_seat(seat.number, surviving_points=points) for points in figures)
            answers = tuple(Answer(setup, game.timeline) for setup in setups)
            yield Question(Topic.FIGURE, answers, seat=seat.number)
