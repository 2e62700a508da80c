"""The games that a league has, and how a sheet's rows are known again."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tracker.leagues.services.importing.answers import digest
from tracker.leagues.services.reading import ResultVersion, Roster, Status, versions
from tracker.models import MatchResult
from tracker.rules.league.season import Outcome
from tracker.rules.names import name_key

PLACE_LENGTH = 32


@dataclass(slots=True, eq=False)
class StoredGame:
    """`versions` are oldest first. `origins` are by version id, for those that came from a sheet."""

    night_id: int | None
    import_id: int | None
    versions: list[ResultVersion] = field(default_factory=list)
    origins: dict[int, str] = field(default_factory=dict)

    @property
    def current(self) -> ResultVersion:
        """The one that counts, or else the one that waits for approval."""
        return min(
            self.versions, key=lambda each: (each.status != Status.COUNTED, each.status != Status.WAITING)
        )

    @property
    def outcome(self) -> Outcome:
        return self.current.outcome


def stored_games(roster: Roster) -> list[StoredGame]:
    """Those with a result that counts or may. A version that an undone import made is forgotten."""
    league = roster.league
    undone = set(
        league.changes.filter(sheet_import__undone_at__isnull=False).values_list("result", flat=True)
    )
    fields = ("pk", "origin", "match__origin", "match__night", "match__sheet_import")
    about = {pk: rest for pk, *rest in MatchResult.objects.filter(match__league=league).values_list(*fields)}
    games: dict[int, StoredGame] = {}
    for version in versions(roster, status__in=(Status.COUNTED, Status.WAITING, Status.REPLACED)):
        if version.id in about and version.id not in undone:
            origin, first_origin, night_id, import_id = about[version.id]
            game = games.setdefault(version.outcome.id, StoredGame(night_id, import_id))
            # Release 1.0.0 kept a sheet's digest on the match.
            if len(origin := origin or ("" if game.versions else first_origin)) == 2 * PLACE_LENGTH:
                game.origins[version.id] = origin
            game.versions.append(version)
    return [game for game in games.values() if game.current.status != Status.REPLACED]


def origins_of(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """Digests of each game's place in the sheet and of its figures. Stored ones must go on matching."""
    seen: Counter[str] = Counter()
    for outcome in outcomes:
        lines = sorted((name_key(line.entrant.name), line.finish.strength) for line in outcome.lines)
        place = repr((outcome.round, str(outcome.date), outcome.table, [name for name, _figures in lines]))
        seen[place] += 1
        yield digest(place, seen[place], length=PLACE_LENGTH) + digest(lines, length=PLACE_LENGTH)
