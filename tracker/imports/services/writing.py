"""Storing an import's plan: its people, nights, games and corrections."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import Max

from tracker.formats.sheets.sections import round_number
from tracker.imports.services.games import SheetGame, Step, players
from tracker.imports.services.plan import Plan
from tracker.imports.services.undo import REPLACED_WAITING
from tracker.leagues.selectors.results import Roster, Status
from tracker.leagues.services import history
from tracker.leagues.services.history import Kind
from tracker.leagues.services.roster import admit, enrol, unneeded_members
from tracker.missions.services import pools
from tracker.models import Match, MatchLine, MatchResult, Night, Organiser, SheetImport
from tracker.nights.services import calendar
from tracker.nights.services.results import line_columns, own_members


class Writer:
    """Stores one plan. Use it while editing the league."""

    def __init__(self, plan: Plan, sheet_import: SheetImport, by: Organiser | None) -> None:
        self._plan, self._league, self._import, self._by = plan, plan.roster.league, sheet_import, by
        last_tables = self._league.matches.values_list("night").annotate(last=Max("table")).order_by()
        self._last_table = Counter({night_id: last or 0 for night_id, last in last_tables})
        self._rounds = {game: each for each in plan.rounds for game in each.games}
        self._nights = {each: each.night for each in plan.rounds if each.night}

    def write(self) -> None:
        """Store everything that the plan adds or corrects."""
        plan = self._plan
        joined = enrol(Roster(self._league), plan.new_people, sheet_import=self._import)
        self._new_ids = {new: person.id for new, person in zip(plan.new_people, joined, strict=True)}
        self._duplicates = _duplicates_named(plan)
        self._add_nights()
        dates = {night: each.date for each, night in self._nights.items() if each.redates}
        calendar.redate(self._league, dates, self._by, sheet_import=self._import)
        self._revise([game for game in plan.games if game.step in (Step.CORRECT, Step.FILL)])
        added = [game for game in plan.games if game.step is Step.ADD]
        matches = [
            Match(
                league=self._league, sheet_import=self._import, bye=game.outcome.is_bye, **self._place(game)
            )
            for game in added
        ]
        self._add_results(added, [match.pk for match in Match.objects.bulk_create(matches)], {})
        self._unlist_misspellings()

    def _add_nights(self) -> None:
        """Create the new nights in the order of their rounds, each with its round's number if it is free."""
        numbers = dict(self._league.nights.values_list("pk", "number"))
        used, new = set(numbers.values()), {}
        last, pushed = max(used, default=0), False
        for each in self._plan.rounds:
            if each.makes_night:
                pushed = pushed or each.number in used
                number = each.number if each.number and not pushed else last + 1
                new[each] = Night(
                    league=self._league, sheet_import=self._import, number=number, date=each.date, closed=True
                )
                used.add(number)
                last = max(last, number)
        Night.objects.bulk_create(new.values())
        self._nights |= new
        # Dates order the other nights. An undated one goes before the night of the sheet's next round.
        order = {pk: (number, 0) for pk, number in numbers.items()}
        following = (last + 1, 0)
        for each in sorted(self._nights, key=lambda each: -(each.number or 0)):
            night = self._nights[each]
            order.setdefault(night.pk, (night.number, 0))
            if each.number:
                if each in new and not each.date:
                    order[night.pk] = min(order[night.pk], (following[0], following[1] - 1))
                following = order[night.pk]
        in_order = sorted(order, key=order.__getitem__)
        calendar.renumber(self._league, dict(zip(in_order, sorted(used), strict=True)))

    def _place(self, game: SheetGame) -> dict[str, Any]:
        """Return the night, the next free table number and the date for a game that joins its round."""
        sheet_round = self._rounds[game]
        if (night := self._nights.get(sheet_round)) is None:
            return {"night_id": None, "table": None, "date": game.outcome.date}
        self._last_table[night.pk] += not game.outcome.is_bye
        return {
            "night_id": night.pk,
            "table": None if game.outcome.is_bye else self._last_table[night.pk],
            "date": sheet_round.date if sheet_round.redates else night.date,
        }

    def _revise(self, games: Sequence[SheetGame]) -> None:
        """Store new results for games and tables that the league has, each with a line of history."""
        if not games:
            return
        match_ids = [game.match_id for game in games]
        live = MatchResult.objects.filter(match__in=match_ids, status__in=(Status.COUNTED, Status.WAITING))
        previous = dict(live.filter(status=Status.COUNTED).values_list("match", "pk"))
        live.update(status=Status.REPLACED)
        result_ids = self._add_results(games, match_ids, own_members(self._plan.roster))
        matches, notes = Match.objects.in_bulk(match_ids), []
        for game, result_id in zip(games, result_ids, strict=True):
            match, values = matches[game.match_id], dict[str, Any]()
            if self._rounds[game].moves(game):
                values = self._place(game)
            elif game.outcome.date and not match.night_id:
                values = {"date": game.outcome.date}
            change = history.store(match, values | {"void": game.stays_void})
            if game.replaced_waiting_id:
                change["before"][REPLACED_WAITING] = game.replaced_waiting_id
            notes.append(
                {
                    "kind": Kind.ENTERED if game.table else Kind.AMENDED,
                    "match_id": match.pk,
                    "result_id": result_id,
                    "previous_id": previous.get(match.pk),
                    **change,
                }
            )
        history.note_many(self._league, self._by, notes, sheet_import_id=self._import.pk)
        for result in MatchResult.objects.filter(pk__in=result_ids, lines__member__listed=False).distinct():
            admit(self._league, result)

    def _add_results(
        self, games: Sequence[SheetGame], match_ids: Sequence[int], own: dict[int, dict[int, int]]
    ) -> list[int]:
        """Store a counted result for each game, and return their ids.

        `own` gives, by match and person, the merged duplicate under whom the game is already stored.
        """
        results, lines = [], []
        for game, match_id in zip(games, match_ids, strict=True):
            outcome, night = game.result, game.table and game.table.match.night
            result = MatchResult(
                match_id=match_id,
                status=Status.COUNTED,
                mission=outcome.mission or (pools.filed_primary(night) if night else ""),
                maximum=outcome.maximum,
                sheet_key=game.key,
                sheet_round=round_number(outcome.round),
            )
            results.append(result)
            member_ids = self._duplicates[game] | own.get(match_id, {})
            for line in outcome.lines:
                member_id = member_ids.get(line.entrant.id, line.entrant.id) or self._new_ids[line.entrant]
                columns = line_columns(line, outcome.maximum) | {"member_id": member_id}
                lines.append(MatchLine(result=result, **columns))
        MatchResult.objects.bulk_create(results)
        MatchLine.objects.bulk_create(lines)
        return [result.pk for result in results]

    def _unlist_misspellings(self) -> None:
        """Take off the roster anyone who joined with a corrected game and now has nothing: a typing slip."""
        gone = {
            (person.id, game.stored.import_id)
            for game in self._plan.games
            if game.step is Step.CORRECT and game.stored and game.stored.import_id
            for person in players(game.stored.outcome) - players(game.outcome)
        }
        unneeded = unneeded_members(self._league)
        for member_id, import_id in sorted(gone):
            if member := unneeded.filter(pk=member_id, sheet_import=import_id).first():
                about: dict[str, Any] = {"member": member, "sheet_import": self._import}
                history.amend(member, {"listed": False}, self._league, Kind.MEMBER_CHANGED, self._by, **about)


def _duplicates_named(plan: Plan) -> dict[SheetGame, dict[int, int]]:
    """Return, by game and person, the merged duplicate whose name the sheet uses.

    The game is stored under that duplicate, so that undoing the merge gives it back to them.
    """
    roster = plan.roster
    merged = {
        name.read: (name.person.id, member.pk)
        for name in plan.names
        if (member := roster.member_named(name.read.name)) and member.merged_into_id
        if roster.person(member.pk) is name.person
    }
    return {
        game: dict(merged[line.entrant] for line in as_read.lines if line.entrant in merged)
        for game, as_read in zip(plan.games, plan.sheet.season.outcomes, strict=True)
    }
