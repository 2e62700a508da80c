"""Which of a sheet's games the league has already, exactly or nearly.

Stored games are filed under keys and looked up, never compared pair by pair. Each answers for one game of the
sheet, and the surest likenesses go first, so that a weak one never takes another game's match.
"""

import datetime
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations

from tracker.formats.sheets.sections import round_number
from tracker.leagues.services.importing.answers import Answers, answered, digest
from tracker.leagues.services.importing.stored import PLACE_LENGTH, StoredGame
from tracker.leagues.services.reading import ResultVersion
from tracker.leagues.services.tables import Table
from tracker.rules.league.season import Entrant, Outcome

_ANY = "any"
Time = tuple[datetime.date | str | None, int | str | None]
Figures = frozenset[tuple[Entrant, tuple[bool, int, int]]]


class Step(StrEnum):
    ADD = "add"
    CORRECT = "correct"
    FILL = "fill"
    # The league has it in another version, and keeps that.
    LEAVE = "leave"
    KNOWN = "known"
    LEFT_OUT = "left-out"


CHOICES = (Step.CORRECT, Step.LEAVE, Step.ADD)


@dataclass(slots=True, eq=False)
class SheetGame:
    """`outcome` has the league's people. With a `question`, the organiser chooses the step."""

    outcome: Outcome
    origin: str
    step: Step = Step.ADD
    stored: StoredGame | None = None
    table: Table | None = None
    question: str = ""
    answer: Step | None = None

    @property
    def corrected(self) -> Outcome:
        """With what the stored game has and the sheet does not say: the mission and the armies."""
        old = self.stored.outcome if self.stored else self.outcome
        armies = {line.entrant: line.army for line in old.lines}
        lines = (replace(line, army=line.army or armies.get(line.entrant, "")) for line in self.outcome.lines)
        return replace(self.outcome, lines=tuple(lines), mission=self.outcome.mission or old.mission)

    @property
    def acts(self) -> bool:
        return self.step in (Step.ADD, Step.CORRECT, Step.FILL)

    @property
    def is_stored(self) -> bool:
        return self.step in (Step.KNOWN, Step.CORRECT, Step.LEAVE)


def players(outcome: Outcome) -> frozenset[Entrant]:
    return frozenset(line.entrant for line in outcome.lines)


def by_origin(
    origins: Sequence[str], stored: Iterable[StoredGame]
) -> dict[str, tuple[StoredGame, ResultVersion]]:
    """The stored version that these very rows made: the current one, if several did."""
    wanted, found = set(origins), {}
    for game in stored:
        for version in (game.current, *reversed(game.versions)):
            if (origin := game.origins.get(version.id)) in wanted and origin not in found:
                found[origin] = (game, version)
                break
    return found


def recognise(games: Sequence[SheetGame], stored: Sequence[StoredGame], answers: Answers) -> None:
    """Set each game's step and stored game. Byes are all alike, so they wait for their night."""
    imported = by_origin([game.origin for game in games], stored)
    for game in games:
        if game.origin in imported:
            game.stored, version = imported[game.origin]
            _settle(game, game.stored, answers, same=version is game.stored.current)
    search = _Search(games, stored)
    for times in (_exactly, _agreeing, _silent):
        for game, other in search.pairs(lambda outcome: [_figures(outcome)], times, every_version=True):
            _settle(game, other, answers, same=False)
    search.skip_voided()
    for game, other in search.by_place():
        _ask(game, other, answers, _likely_step(game.outcome, other, same_place=True))
    likenesses = (
        *((_all_but_one, _exactly), (_all_but_one, _agreeing)),
        *((_same_players, _exactly), (_same_players, _agreeing), (_two_scores, _agreeing)),
        *((lambda outcome: [_figures(outcome)], _whenever), (_all_but_one, _silent)),
    )
    for shapes, times in likenesses:
        for game, other in search.pairs(shapes, times):
            _ask(game, other, answers, _likely_step(game.outcome, other, same_place=False))


def time_agrees(one: Outcome, other: Outcome) -> tuple[bool | None, bool | None]:
    """Whether the dates agree, and the rounds' numbers. None where either game has none."""
    (date, number), (other_date, other_number) = _time(one), _time(other)
    return (
        date == other_date if date and other_date else None,
        number == other_number if number and other_number else None,
    )


class _Search:
    def __init__(self, games: Sequence[SheetGame], stored: Sequence[StoredGame]) -> None:
        taken = {game.stored for game in games}
        self._games = [game for game in games if not game.outcome.is_bye]
        self._free = {game: None for game in stored if game not in taken and not game.outcome.is_bye}

    def skip_voided(self) -> None:
        self._free = {game: None for game in self._free if not game.current.void}

    def pairs(
        self,
        shapes: Callable[[Outcome], Iterable[Hashable]],
        times: Callable[[Time], list[Time]],
        *,
        every_version: bool = False,
    ) -> list[tuple[SheetGame, StoredGame]]:
        def filed(game: StoredGame) -> Iterable[Hashable]:
            date, number = _time(game.outcome)
            return [
                (shape, time)
                for version in (game.versions if every_version else [game.current])
                for shape in shapes(version.outcome)
                for time in ((date, number), (date, _ANY), (_ANY, number), (_ANY, _ANY))
            ]

        def sought(game: SheetGame) -> Iterable[Hashable]:
            return ((shape, time) for time in times(_time(game.outcome)) for shape in shapes(game.outcome))

        return self._claim(filed, sought)

    def by_place(self) -> list[tuple[SheetGame, StoredGame]]:
        return self._claim(
            lambda game: [origin[:PLACE_LENGTH] for origin in game.origins.values()],
            lambda game: [game.origin[:PLACE_LENGTH]],
        )

    def _claim(
        self,
        filed: Callable[[StoredGame], Iterable[Hashable]],
        sought: Callable[[SheetGame], Iterable[Hashable]],
    ) -> list[tuple[SheetGame, StoredGame]]:
        left = [game for game in self._games if game.stored is None]
        index: dict[Hashable, deque[StoredGame]] = defaultdict(deque)
        for other in self._free if left else ():
            for key in filed(other):
                index[key].append(other)
        found = []
        for game in left if index else ():
            for queue in filter(None, map(index.get, sought(game))):
                while queue and queue[0] not in self._free:
                    queue.popleft()
                if queue:
                    game.stored = queue[0]
                    del self._free[game.stored]
                    found.append((game, game.stored))
                    break
        return found


def _settle(game: SheetGame, other: StoredGame, answers: Answers, *, same: bool) -> None:
    """For a game that equals some version of `other`. If the league has moved on since, that stands."""
    equal = (
        _figures(game.outcome) == _figures(other.outcome)
        and time_agrees(game.outcome, other.outcome)[0] is not False
    )
    if same or equal or other.current.void:
        game.step = Step.KNOWN
    else:
        _ask(game, other, answers, Step.LEAVE)


def _ask(game: SheetGame, other: StoredGame, answers: Answers, default: Step) -> None:
    game.question = f"game-{digest(game.origin, other.current.id, default)}"
    game.step = game.answer = answered(answers, game.question, CHOICES, default)


def _likely_step(outcome: Outcome, stored: StoredGame, *, same_place: bool) -> Step:
    """Only an imported result is corrected unasked, and only by what is plainly the same game."""
    other = stored.outcome
    same_date, same_round = time_agrees(outcome, other)
    same_round = True if same_place and outcome.round else same_round
    kept = len(_figures(outcome) & _figures(other))
    near = kept >= max(len(outcome.lines), len(other.lines)) - 1
    # Objective Points alone repeat by chance. With survivors, they do not.
    telling = any(line.finish.surviving_points for line in outcome.lines)
    correct = Step.CORRECT if stored.current.id in stored.origins else Step.LEAVE
    if same_date or same_round:
        if near or (same_place and same_date):
            return correct
        return Step.ADD if same_round is False and _scores(outcome) != _scores(other) else Step.LEAVE
    if same_date is None and same_round is None:
        same_points = sorted(line.finish.strength for line in outcome.lines) == sorted(
            line.finish.strength for line in other.lines
        )
        if near and (telling or same_place or same_points):
            return correct if telling or same_place else Step.LEAVE
        return Step.LEAVE if same_place else Step.ADD
    return Step.LEAVE if telling and None in (same_date, same_round) else Step.ADD


def _figures(outcome: Outcome) -> Figures:
    return frozenset((line.entrant, line.finish.strength) for line in outcome.lines)


def _scores(outcome: Outcome) -> frozenset[tuple[Entrant, int]]:
    return frozenset((line.entrant, line.finish.objective_points) for line in outcome.lines)


def _all_but_one(outcome: Outcome) -> list[Figures]:
    figures = _figures(outcome)
    return [figures, *(figures - {(line.entrant, line.finish.strength)} for line in outcome.lines)]


def _same_players(outcome: Outcome) -> list[Hashable]:
    return [players(outcome)]


def _two_scores(outcome: Outcome) -> Iterable[Hashable]:
    scores = [(line.entrant, line.finish.objective_points) for line in outcome.lines]
    return map(frozenset, combinations(scores, 2))


def _time(outcome: Outcome) -> Time:
    return outcome.date, round_number(outcome.round)


def _exactly(time: Time) -> list[Time]:
    return [time] if any(time) else []


def _agreeing(time: Time) -> list[Time]:
    """Dates outrank rounds, because a sheet can number its rounds anew."""
    date, number = time
    by_date: list[Time] = [(date, _ANY)] if date else []
    return [*by_date, (None if date else _ANY, number)] if number else by_date


def _silent(time: Time) -> list[Time]:
    """Times that neither agree with this one nor contradict it."""
    date, number = time
    return [(None if date else _ANY, None if number else _ANY)]


def _whenever(time: Time) -> list[Time]:
    return [(_ANY, time[1]), (_ANY, _ANY)]
