"""Who is at each table. Players can rename, add and remove seats in their game, so this is worked out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from tracker.leagues.services.reading import ResultVersion, Roster, Status, versions
from tracker.models import Match, MatchSeat, Player
from tracker.rules.league.season import Entrant
from tracker.rules.seating.history import History
from tracker.rules.setup import Stage


@dataclass(frozen=True, slots=True)
class Table:
    """`seats` are the game's players, each with their person, or None for a name that the roster lacks."""

    match: Match
    seats: dict[Player, Entrant | None]
    counted: ResultVersion | None
    waiting: ResultVersion | None

    @property
    def result(self) -> ResultVersion | None:
        return self.counted or self.waiting

    @property
    def people(self) -> list[Entrant]:
        if self.result:
            return [line.entrant for line in self.result.outcome.lines]
        return [person for person in self.seats.values() if person]

    @property
    def names(self) -> list[str]:
        if self.result:
            return [person.name for person in self.people]
        return [(person or player).name for player, person in self.seats.items()]

    @property
    def pending(self) -> bool:
        return self.result is None and not self.match.void

    @property
    def unplayed(self) -> bool:
        game = self.match.game
        return self.match.bye or (self.result is None and game is not None and game.stage != Stage.PLAY)

    @property
    def can_change(self) -> bool:
        """Whether the organiser can still change who sits here."""
        return self.unplayed and not self.match.void

    @property
    def can_be_moved(self) -> bool:
        """Whether a latecomer may disturb it: once dice are out, the game has started."""
        game = self.match.game
        early = game is not None and game.stage in (Stage.TABLE, Stage.MISSIONS)
        return self.pending and early and None not in self.seats.values()


def tables_of(roster: Roster, **where: Any) -> list[Table]:
    """By table number, with byes last. `where` filters on Match."""
    found = Match.objects.filter(league=roster.league, **where)
    matches = list(found.select_related("game", "night").order_by("bye", "table", "pk"))
    players: dict[int | None, list[Player]] = {}
    for player in Player.objects.filter(game__match__in=found):
        players.setdefault(player.game_id, []).append(player)
    links = dict(MatchSeat.objects.filter(match__in=found).values_list("player", "member"))
    placed = {player_id: roster.person(member_id) for player_id, member_id in links.items()}
    results = {(version.outcome.id, version.status): version for version in versions(roster, match__in=found)}
    seated = {
        placed[player.pk]
        for match in matches
        for player in players.get(match.game_id, ())
        if player.pk in placed and not match.void
    }
    return [
        Table(
            match,
            identify(players.get(match.game_id, []), placed, roster, seated),
            results.get((match.pk, Status.COUNTED)),
            results.get((match.pk, Status.WAITING)),
        )
        for match in matches
    ]


def identify(
    players: Sequence[Player],
    placed: dict[int, Entrant],
    roster: Roster,
    seated: Collection[Entrant],
    settled: Collection[int] = (),
) -> dict[Player, Entrant | None]:
    """A seat renamed to another member is a substitute; renamed to anything else, it is a nickname.

    `placed` says who was put in each seat, and `seated` who has a seat tonight: nobody substitutes while
    sitting at another table. The seats in `settled` stay whose they are.
    """
    here = {placed[player.pk] for player in players if player.pk in placed}
    chosen = {player: placed[player.pk] for player in players if player.pk in settled and player.pk in placed}
    for player in players:
        named = roster.find(player.name)
        elsewhere = named in seated and named not in here and player.pk in placed
        if named and not elsewhere and named not in chosen.values():
            chosen.setdefault(player, named)
    for player in players:
        if player.pk in placed and placed[player.pk] not in chosen.values():
            chosen.setdefault(player, placed[player.pk])
    return {player: chosen.get(player) for player in players}


def history_of(roster: Roster) -> History[Entrant]:
    counted = versions(roster, status=Status.COUNTED, match__void=False)
    return History([line.entrant for line in version.outcome.lines] for version in counted)
