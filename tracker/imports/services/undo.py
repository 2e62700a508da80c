"""Recording what an import does, so that all of it can be undone."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from tracker.leagues.selectors.results import Roster, Status
from tracker.leagues.services import history
from tracker.leagues.services.editing import editing
from tracker.leagues.services.history import Kind
from tracker.leagues.services.roster import admit, unneeded_members
from tracker.leagues.wording import IMPORT_UNDONE, out_of_date
from tracker.models import (
    League,
    LeagueChange,
    Match,
    MatchLine,
    MatchResult,
    Member,
    Organiser,
    SheetImport,
)
from tracker.nights.services import calendar, results
from tracker.rules.names import MAX_NAME_LENGTH, tidy
from tracker.rules.text import Refusal, _
from tracker.web.stale_pages import Seen, fingerprint, refuse_if_stale

# The key, in a correction's `before`, of the id of the waiting result that it replaced.
REPLACED_WAITING = "waiting_id"


@dataclass(frozen=True, slots=True)
class UndoEffects:
    """What undoing an import would do.

    `games` are removed and `corrections` are reversed. `kept` counts the games that it added or corrected
    and that stay as they are, because they have a newer result.
    """

    games: int
    corrections: int
    kept: int

    @property
    def key(self) -> str:
        """The counts as one text, to check that they have not changed since the page was shown."""
        return fingerprint(*astuple(self))


@contextmanager
def recording_import(league: League, by: Organiser | None, *, name: str = "") -> Iterator[SheetImport]:
    """Create the record of an import, and afterwards order the nights and add a line of history.

    Use it while editing the league. Each row made and each change noted inside must name the import.
    """
    numbers = dict(league.nights.values_list("pk", "number"))
    sheet_import = league.imports.create(name=tidy(name)[:MAX_NAME_LENGTH].strip(), night_numbers=numbers)
    yield sheet_import
    calendar.put_in_order(league)
    counts = {
        "games": sheet_import.matches.count(),
        "corrections": _corrections(sheet_import).count(),
        "players": sheet_import.members.count(),
    }
    history.note(league, Kind.IMPORTED, by, sheet_import=sheet_import, after=counts)


def effects_of_undo(sheet_import: SheetImport) -> UndoEffects:
    """Count the games and corrections that undoing this import would affect."""
    corrections = _corrections(sheet_import)
    standing = corrections.filter(result__status=Status.COUNTED).count()
    amended = len(_amended_games(sheet_import))
    kept = amended + corrections.count() - standing
    return UndoEffects(sheet_import.matches.count() - amended, standing, kept)


def _amended_games(sheet_import: SheetImport) -> dict[int, int | None]:
    """Return the ids of the import's games that were amended later, each with the import that did it.

    That is None if anyone amended the game by hand, and otherwise the first later import that still stands.
    """
    later = (
        LeagueChange.objects.filter(match__sheet_import=sheet_import, sheet_import__undone_at=None)
        .exclude(sheet_import=sheet_import)
        .exclude(kind__in=(Kind.VOIDED, Kind.RESTORED, Kind.REVERTED))
    )
    newest_first = list(later.order_by("-pk").values_list("match", "sheet_import"))
    return dict(newest_first) | {match: None for match, amender in newest_first if amender is None}


def _remove_games(sheet_import: SheetImport) -> None:
    """Delete the games that the import added, but hand those amended since to whatever amended them."""
    amended = _amended_games(sheet_import)
    for amender in set(amended.values()):
        theirs = [match for match, each in amended.items() if each == amender]
        Match.objects.filter(pk__in=theirs).update(sheet_import=amender)
    sheet_import.matches.all().delete()


def undo_import(
    league: League, import_id: int, by: Organiser | None, reason: str = "", *, seen: Seen = None
) -> UndoEffects:
    """Remove what an import added and revert what it changed, except what has been changed or used since.

    `seen` is the key of the effects on the organiser's screen.
    """
    with editing(league):
        if (sheet_import := league.imports.filter(pk=import_id).first()) is None:
            raise out_of_date()
        if sheet_import.undone_at:
            raise Refusal("out-of-date", _("That import has already been undone."))
        effects = effects_of_undo(sheet_import)
        message = _("Nothing was undone, as its games have just changed. Check and try again.")
        refuse_if_stale(seen, effects.key, message)
        history.store(sheet_import, {"undone_at": timezone.now()})
        _remove_games(sheet_import)
        _revert_changes(sheet_import, by)
        _drop_unused_people(league)
        league.nights.filter(sheet_import__undone_at__isnull=False, matches=None).delete()
        _restore_numbers(league, sheet_import.night_numbers)
        counts = {"games": effects.games, "corrections": effects.corrections}
        history.note(league, Kind.IMPORT_UNDONE, by, reason, sheet_import=sheet_import, before=counts)
        return effects


def _corrections(sheet_import: SheetImport) -> QuerySet[LeagueChange]:
    """Return the import's changes to the results of games that the league already had."""
    return sheet_import.changes.filter(result__isnull=False).exclude(match__sheet_import=sheet_import)


def _revert_changes(sheet_import: SheetImport, by: Organiser | None) -> None:
    """Revert the import's changes to members, results and nights' dates, last first."""
    changes = sheet_import.changes.all()
    for change in changes.filter(member__isnull=False):
        if change.member:
            _revert_member(change, change.member, by)
    plain = _revert_plain_corrections(sheet_import, by)
    for change in changes.filter(match__isnull=False).exclude(pk__in=plain):
        if change.match:
            _revert_result(change, change.match, by)
    redated = {
        change.night: _date(change.before["date"])
        for change in changes.filter(night__isnull=False).select_related("night")
        if change.night and str(change.night.date) == str(change.after["date"])
    }
    calendar.redate(sheet_import.league, redated, by, IMPORT_UNDONE.template)


def _revert_plain_corrections(sheet_import: SheetImport, by: Organiser | None) -> list[int]:
    """Revert together the corrections that changed only figures, and return the ids of their changes.

    A sheet can correct a whole season, and on SQLite every tap waits while that is undone.
    """
    league = sheet_import.league
    of_undone = league.changes.filter(sheet_import__undone_at__isnull=False, result__isnull=False)
    uncertain = MatchLine.objects.filter(member__league=league).exclude(
        member__listed=True, member__merged_into=None
    )
    plain = (
        sheet_import.changes.filter(result__status=Status.COUNTED, previous__isnull=False, before={})
        .exclude(previous__in=of_undone.values("result"))
        .exclude(previous__in=uncertain.values("result"))
    )
    found = list(plain.values_list("pk", "match", "result", "previous"))
    MatchResult.objects.filter(pk__in=[result for *_ids, result, _was in found]).update(
        status=Status.REPLACED
    )
    MatchResult.objects.filter(pk__in=[was for *_ids, was in found]).update(status=Status.COUNTED)
    lines = [
        {"match_id": match, "result_id": was, "previous_id": result} for _pk, match, result, was in found
    ]
    history.note_many(league, by, lines, kind=Kind.REVERTED)
    return [pk for pk, *_rest in found]


def _revert_member(change: LeagueChange, member: Member, by: Organiser | None) -> None:
    """Restore the member's fields that the import changed and nobody has changed since."""
    values = {name: was for name, was in change.before.items() if getattr(member, name) == change.after[name]}
    if Roster(change.league).member_named(values.get("name", member.name)) in (None, member):
        history.amend(member, values, change.league, Kind.MEMBER_CHANGED, by, member=member)


def _revert_result(change: LeagueChange, match: Match, by: Organiser | None) -> None:
    """Restore a game's earlier results, night and date, unless it has had a newer result since."""
    if not match.results.filter(pk=change.result_id or 0, status=Status.COUNTED).update(
        status=Status.REPLACED
    ):
        return
    earlier: MatchResult | None = change.previous
    before = dict(change.before)
    waiting_id = before.get(REPLACED_WAITING)
    undone = match.changes.filter(sheet_import__undone_at__isnull=False)
    while earlier and (made := undone.filter(result=earlier).first()):
        earlier, before = made.previous, before | made.before
        waiting_id = waiting_id or before.get(REPLACED_WAITING)
    if waiting_id:
        del before[REPLACED_WAITING]
        _wait_again(match, waiting_id)
    if earlier:
        history.store(earlier, {"status": Status.COUNTED})
        admit(change.league, earlier)
    if "date" in before:
        before["date"] = _date(before["date"])
    if night := change.league.nights.filter(pk=before.get("night_id", match.night_id) or 0).first():
        before["date"] = night.date
    elif before.get("night_id"):
        before |= {"night_id": None, "table": None}
    moved = history.store(match, before)
    history.note(
        change.league, Kind.REVERTED, by, match=match, result=earlier, previous=change.result, **moved
    )
    results.void_if_stranded(match, by)


def _wait_again(match: Match, result_id: int) -> None:
    """Make a replaced result wait for approval again, unless the players have sent another since."""
    overtaken = Q(status=Status.WAITING) | Q(status=Status.REJECTED, pk__gt=result_id)
    if not match.results.filter(overtaken).exists():
        match.results.filter(pk=result_id).update(status=Status.WAITING)


def _date(stored: str | None) -> datetime.date | None:
    """Parse a date as the history stores it."""
    return datetime.date.fromisoformat(stored) if stored else None


def _drop_unused_people(league: League) -> None:
    """Delete the members whom undone imports added and nothing needs. Unlist those only in old results."""
    unused = unneeded_members(league).filter(sheet_import__undone_at__isnull=False)
    while unused.filter(lines=None, adjustments=None).delete()[0]:
        continue  # Someone whose duplicates have just gone may now go too.
    unused.filter(merged_into=None).update(listed=False)


def _restore_numbers(league: League, before: dict[str, int]) -> None:
    """Give nights the numbers that they had before the import, and close the gap behind newer nights."""
    nights = list(league.nights.select_related("sheet_import"))
    old = iter(sorted(before[str(night.pk)] for night in nights if str(night.pk) in before))
    numbers, last = {}, 0
    for night in nights:
        if str(night.pk) in before:
            wanted = min(next(old), night.number)
        else:
            wanted = night.number if night.sheet_import else 0
        if night.sheet_import and night.sheet_import.undone_at:
            # It stays only for a game that was amended or added, and its sheet's number no longer holds.
            wanted = 0
        numbers[night.pk] = last = max(wanted, last + 1)
    calendar.renumber(league, numbers)
    calendar.put_in_order(league)
