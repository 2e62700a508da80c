"""The games that a league already has, and the keys by which a sheet's rows are known again."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from tracker.formats.sheets.sections import round_number
from tracker.imports.services.answers import digest
from tracker.leagues.selectors.results import ResultVersion, Roster, Status, versions
from tracker.models import FormerDate, League, MatchResult
from tracker.rules.league.season import Outcome
from tracker.rules.names import name_key


@dataclass(slots=True, eq=False)
class StoredGame:
    """A league's game or bye, with every version of its result, oldest first."""

    night_id: int | None
    import_id: int | None
    # Dates that an organiser took from its night. A sheet that still has one does not bring it back.
    former_dates: Collection[datetime.date]
    versions: list[ResultVersion] = field(default_factory=list)
    # The versions that came from a sheet, by the key of their rows.
    imported: dict[str, ResultVersion] = field(default_factory=dict)
    # The number that the latest sheet gave its round. The league's night may have another.
    sheet_round: int | None = None

    @property
    def current(self) -> ResultVersion:
        """The version that counts, or else the one that waits for approval."""
        return min(
            self.versions, key=lambda each: (each.status != Status.COUNTED, each.status != Status.WAITING)
        )

    @property
    def outcome(self) -> Outcome:
        return self.current.outcome

    @property
    def is_void(self) -> bool:
        """Whether it was voided and has no late result waiting, whose approval would make it count again."""
        return self.current.void and self.current.status != Status.WAITING

    @property
    def dates(self) -> set[datetime.date]:
        """Its date and its night's former dates."""
        return set(filter(None, (self.outcome.date, *self.former_dates)))

    @property
    def round_numbers(self) -> set[int]:
        """Its night's number, and the one that its sheet gave."""
        return set(filter(None, (round_number(self.outcome.round), self.sheet_round)))

    def same_date(self, outcome: Outcome) -> bool | None:
        """Return whether a sheet's game has this game's date, or None if either has no date."""
        return outcome.date in self.dates if outcome.date and self.outcome.date else None

    def same_round(self, outcome: Outcome) -> bool | None:
        """Return whether a sheet's game has this game's round number, or None if either has none."""
        number, numbers = round_number(outcome.round), self.round_numbers
        return number in numbers if number and numbers else None

    def gets_new_date(self, outcome: Outcome) -> bool:
        """Return whether a sheet's game has a date that this game has never had."""
        return outcome.date is not None and outcome.date not in self.dates


def stored_games(roster: Roster) -> list[StoredGame]:
    """Return the league's games that have a result, without the versions that undone imports made."""
    league = roster.league
    undone = set(
        league.changes.filter(sheet_import__undone_at__isnull=False).values_list("result", flat=True)
    )
    fields = ("pk", "sheet_key", "sheet_round", "match__night", "match__sheet_import")
    about = {pk: rest for pk, *rest in MatchResult.objects.filter(match__league=league).values_list(*fields)}
    former = _former_dates(league)
    games: dict[int, StoredGame] = {}
    for version in versions(roster, status__in=(Status.COUNTED, Status.WAITING, Status.REPLACED)):
        if version.id in about and version.id not in undone:
            key, sheet_round, night_id, import_id = about[version.id]
            game = games.setdefault(version.outcome.id, StoredGame(night_id, import_id, former[night_id]))
            game.versions.append(version)
            if key:
                game.imported[key], game.sheet_round = version, sheet_round
    return [game for game in games.values() if game.current.status != Status.REPLACED]


def _former_dates(league: League) -> dict[int | None, set[datetime.date]]:
    """Return, by night id, the dates that nights had before an organiser changed them by hand."""
    former: dict[int | None, set[datetime.date]] = defaultdict(set)
    for night_id, date in FormerDate.objects.filter(night__league=league).values_list("night", "date"):
        former[night_id].add(date)
    return former


def sheet_keys(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """Yield a key for each game of a sheet, which is the same whenever the same rows are read.

    Leagues store these keys, so how they are made must never change.
    """
    seen: Counter[str] = Counter()
    for outcome in outcomes:
        lines = sorted(
            (name_key(line.entrant.name), (*line.finish.strength[:2], line.finish.victory_points or 0))
            for line in outcome.lines
        )
        place = repr((outcome.round, str(outcome.date), outcome.table, [name for name, _figures in lines]))
        seen[place] += 1
        yield digest(place, seen[place], length=32) + digest(lines, length=28)


def by_sheet_key(stored: Iterable[StoredGame]) -> dict[str, StoredGame]:
    """Return the game that each key's rows made. Of several, one that counts wins, and then the latest."""
    in_order = sorted(stored, key=lambda game: (game.current.counts, game.outcome.id))
    return {key: game for game in in_order for key in game.imported}
