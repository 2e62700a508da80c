"""Carrying a plan out: all or nothing, and so that `import_log` can undo it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Max, Q

from tracker.formats.sheets.reading import Reading
from tracker.formats.sheets.results import read_results
from tracker.formats.sheets.roster import read_roster
from tracker.leagues.services import calendar, history
from tracker.leagues.services.editing import editing, local_date
from tracker.leagues.services.history import Kind
from tracker.leagues.services.import_log import recording_import
from tracker.leagues.services.importing.answers import Answers
from tracker.leagues.services.importing.games import NEW_NIGHT, SheetGame, SheetRound, Step, players
from tracker.leagues.services.importing.plan import Plan, Sheet, make_plan
from tracker.leagues.services.importing.stored import StoredGame
from tracker.leagues.services.reading import Roster, Status
from tracker.leagues.services.results import add_version, stored_line
from tracker.leagues.services.roster import MAX_MEMBERS, enrol
from tracker.models import League, Match, MatchLine, MatchResult, Member, Night, Organiser, SheetImport
from tracker.rules.league.season import Line, Outcome, Season
from tracker.rules.text import Refusal, _


def read_sheet(
    league: League, content: bytes, reading: Reading, *, is_roster: bool = False, name: str = ""
) -> Sheet:
    if is_roster:
        season = Season(tuple(read_roster(content, reading)), ())
    else:
        season = read_results(content, reading, local_date(league))
    if len(season.entrants) > MAX_MEMBERS:
        raise Refusal("roster-full", _("A league can have at most 1,000 players."))
    return Sheet(season, is_roster, name, reading.full_names)


def bring_in(
    league: League, content: bytes, by: Organiser | None, answers: Answers | None = None
) -> SheetImport | None:
    """Import results with no preview, as for sample data. None if the league had them all."""
    sheet = read_sheet(league, content, Reading())
    return apply_plan(league, sheet, answers or {}, by, seen=None, twice_accepted=True)[1]


def apply_plan(
    league: League,
    sheet: Sheet,
    answers: Answers,
    by: Organiser | None,
    *,
    seen: str | None,
    twice_accepted: bool,
) -> tuple[Plan, SheetImport | None]:
    """`seen` is the key of the plan that the organiser saw. The plan is made again here, under the lock."""
    with editing(league, games=True):
        plan = make_plan(Roster(league), sheet, answers)
        plan.check()
        if seen not in (None, plan.key):
            message = _(
                "Nothing was imported yet, as the league or your choices changed. Check and try again."
            )
            raise Refusal("out-of-date", message)
        if plan.twice and not twice_accepted:
            message = _("Nothing was imported yet. Say whether to count two results in one night.")
            raise Refusal("twice", message)
        if not plan.does_anything:
            return plan, None
        with recording_import(league, by, name=sheet.name) as sheet_import:
            _Writer(plan, sheet_import, by).write()
        return plan, sheet_import


class _Writer:
    def __init__(self, plan: Plan, sheet_import: SheetImport, by: Organiser | None) -> None:
        self._plan, self._import, self._by, self._league = plan, sheet_import, by, plan.roster.league
        joined = enrol(Roster(self._league), plan.new_people, sheet_import=sheet_import)
        self._joined = dict(zip(plan.new_people, joined, strict=True))
        last_tables = self._league.matches.values_list("night").annotate(last=Max("table"))
        self._tables = Counter({night_id: last or 0 for night_id, last in last_tables.order_by()})

    def write(self) -> None:
        nights = self._nights()
        for each in self._plan.rounds:
            if each.redates and each.night:
                calendar.redate(each.night, each.date, self._by, sheet_import=self._import)
        round_of = {game: each for each in self._plan.rounds for game in each.games}
        for game in self._plan.games:
            if game.table:
                self._fill(game, game.table.match)
            elif game.step is Step.CORRECT and game.stored:
                self._correct(game, game.stored, nights.get(round_of[game]), moves=round_of[game].moves(game))
        self._add([(game, nights.get(round_of[game])) for game in self._plan.games if game.step is Step.ADD])
        self._unlist_misspellings()

    def _nights(self) -> dict[SheetRound, Night]:
        """A new night keeps its round's number if that is free, and if its rounds then stay in order."""
        nights = {each: each.night for each in self._plan.rounds if each.night}
        numbers = set(self._league.nights.values_list("number", flat=True))
        new, last, pushed = [], max(numbers, default=0), False
        for each in self._plan.rounds:
            if each.answer == NEW_NIGHT and any(
                game.step is Step.ADD or each.moves(game) for game in each.games
            ):
                pushed = pushed or each.number in numbers
                number = each.number if each.number and not pushed else last + 1
                numbers.add(number)
                last = max(last, number)
                nights[each] = Night(
                    league=self._league, number=number, date=each.date, closed=True, sheet_import=self._import
                )
                new.append(nights[each])
        Night.objects.bulk_create(new)
        return nights

    def _lines(self, outcome: Outcome) -> list[Line]:
        return [replace(line, entrant=self._joined.get(line.entrant, line.entrant)) for line in outcome.lines]

    def _next_table(self, night: Night | None, game: SheetGame) -> int | None:
        if night is None or game.outcome.is_bye:
            return None
        self._tables[night.pk] += 1
        return self._tables[night.pk]

    def _fill(self, game: SheetGame, match: Match) -> None:
        mission = game.outcome.mission or (match.night.primary if match.night else "")
        self._add_version(
            match, replace(game.outcome, mission=mission), game.origin, Kind.ENTERED, void=False
        )

    def _correct(self, game: SheetGame, stored: StoredGame, night: Night | None, *, moves: bool) -> None:
        moved: dict[str, object] = {}
        if moves:
            date = night.date if night else game.outcome.date
            moved = {"night_id": night and night.pk, "table": self._next_table(night, game), "date": date}
        elif game.outcome.date and not stored.night_id:
            moved = {"date": game.outcome.date}
        match = self._league.matches.get(pk=stored.outcome.id)
        self._add_version(match, game.corrected, game.origin, Kind.AMENDED, **moved)

    def _add_version(self, match: Match, outcome: Outcome, origin: str, kind: str, **moved: object) -> None:
        lines, mission = self._lines(outcome), outcome.mission
        add_version(
            match,
            lines,
            mission,
            Status.COUNTED,
            kind,
            self._by,
            moved=moved,
            sheet_import=self._import,
            origin=origin,
        )

    def _add(self, games: Sequence[tuple[SheetGame, Night | None]]) -> None:
        matches = Match.objects.bulk_create(
            Match(
                league=self._league,
                night=night,
                table=self._next_table(night, game),
                date=night.date if night else game.outcome.date,
                bye=game.outcome.is_bye,
                sheet_import=self._import,
            )
            for game, night in games
        )
        results = MatchResult.objects.bulk_create(
            MatchResult(match=match, status=Status.COUNTED, mission=game.outcome.mission, origin=game.origin)
            for match, (game, _night) in zip(matches, games, strict=True)
        )
        MatchLine.objects.bulk_create(
            stored_line(result, line, line.entrant.id)
            for result, (game, _night) in zip(results, games, strict=True)
            for line in self._lines(game.outcome)
        )

    def _unlist_misspellings(self) -> None:
        """Someone who joined with a game, and has nothing once it is corrected, was a typing slip."""
        gone = {
            (person.id, game.stored.import_id)
            for game in self._plan.games
            if game.step is Step.CORRECT and game.stored and game.stored.import_id
            for person in players(game.stored.outcome) - players(game.outcome)
        }
        live = Q(lines__result__status__in=(Status.COUNTED, Status.WAITING))
        needed = live | Q(seats__isnull=False) | Q(adjustments__isnull=False) | Q(duplicates__isnull=False)
        for member_id, import_id in sorted(gone):
            found = Member.objects.filter(pk=member_id, sheet_import=import_id)
            if (member := found.first()) and not found.filter(needed).exists():
                history.amend(
                    member,
                    {"listed": False},
                    self._league,
                    Kind.MEMBER_CHANGED,
                    self._by,
                    member=member,
                    sheet_import=self._import,
                )
