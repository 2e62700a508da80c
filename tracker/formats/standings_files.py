"""Standings and results as CSV, XLSX, JSON, Markdown and text. All take their figures from `entries`."""

import datetime
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tracker.formats import chat
from tracker.formats.sheets.cells import BYE
from tracker.formats.sheets.headings import Column
from tracker.formats.spreadsheet import csv_bytes, xlsx_bytes
from tracker.rules.league.points import figure
from tracker.rules.league.standings import Row, Standings
from tracker.rules.missions import mission_name
from tracker.rules.text import _

Cell = str | int | Decimal | datetime.date | None
# Each award's title, and its winner's name.
Prizes = Sequence[tuple[str, str]]

_STANDINGS_HEADER = (
    *("rank", "player", "games", "league points", "objective points", "surviving points"),
    *("wins", "tie-break", "dropped out"),
)
_RESULTS_HEADER = (
    *(Column.GAME, Column.ROUND, Column.DATE, Column.MISSION, Column.PLAYER, Column.ARMY),
    *(Column.OBJECTIVE_POINTS, Column.SURVIVING_POINTS, Column.CONCEDED, Column.GUEST, Column.DROPPED),
    *("place", "league points", Column.MAXIMUM),
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of the standings as it is printed."""

    rank: int
    player: str
    games: int
    league_points: int | Decimal
    objective_points: int
    surviving_points: int
    row: Row

    @property
    def victory_points_text(self) -> str:
        """The sum of the known Victory Points, with a question mark if some are unknown."""
        if not self.row.lacks_victory_points:
            return str(self.surviving_points)
        return f"{self.surviving_points}+?" if self.surviving_points else "?"


def entries(standings: Standings) -> list[Entry]:
    """Return the standings' rows with their figures ready to print."""
    return [
        Entry(row.rank, row.entrant.name, len(row.awards), figure(row.totals[0]), *row.totals[1:], row)
        for row in standings.rows
    ]


def standings_csv(standings: Standings, in_question: Collection[int] = ()) -> bytes:
    """Return the standings as CSV. `in_question` has the ids of the games whose scores may yet change."""
    return csv_bytes(_standings_rows(standings, in_question))


def results_csv(standings: Standings) -> bytes:
    return csv_bytes(_results_rows(standings))


def standings_xlsx(standings: Standings, in_question: Collection[int] = ()) -> bytes:
    """Return a workbook with a sheet of standings and a sheet of results."""
    sheets = {"Standings": _standings_rows(standings, in_question), "Results": _results_rows(standings)}
    return xlsx_bytes(sheets)


def standings_json(standings: Standings, **about: object) -> bytes:
    """Return the standings as JSON. `about` adds top-level keys."""
    rows = [
        {
            "rank": entry.rank,
            "player": entry.player,
            "games": entry.games,
            "league_points": entry.league_points,
            "objective_points": entry.objective_points,
            "surviving_points": entry.surviving_points,
            "surviving_points_missing": entry.row.lacks_victory_points,
            "wins": entry.row.wins,
            "tie_break": entry.row.tie_break,
            "dropped_out": entry.row.entrant.dropped,
            "adjustment": figure(entry.row.adjustment),
        }
        for entry in entries(standings)
    ]
    document = {**about, "scale": str(standings.scale), "best": standings.best, "standings": rows}
    return (json.dumps(document, indent=2, ensure_ascii=False, default=float) + "\n").encode()


def standings_markdown(standings: Standings, title: str, subtitle: str, prizes: Prizes = ()) -> bytes:
    """Write the standings as Markdown lines, as not every viewer draws tables and lists get renumbered."""
    lines = [f"**{chat.escaped(title)}**", chat.escaped(subtitle), ""]
    for entry in entries(standings):
        lines.append(f"**{entry.rank}. {chat.escaped(_name_and_points(entry))}** {_details(entry)}")
    if standings.missing_note:
        lines.append(chat.escaped(str(standings.missing_note)))
    lines += [f"{chat.escaped(award)}: **{chat.escaped(winner)}**" for award, winner in prizes]
    return "".join(f"{line}  \n" if line else "\n" for line in lines).encode()


def standings_for_chat(standings: Standings, title: str, subtitle: str, prizes: Prizes = ()) -> list[str]:
    """Return the standings as Markdown messages, each short enough for a chat."""
    lines = [f"{entry.rank}) {_name_and_points(entry)} {_details(entry)}" for entry in entries(standings)]
    if standings.missing_note:
        lines.append(str(standings.missing_note))
    return chat.messages(title, subtitle, [*lines, *(f"{award}: {winner}" for award, winner in prizes)])


def standings_text(standings: Standings) -> str:
    """Return the standings as an aligned plain-text table."""
    header = ("Rank", "Player", "Games", "League points", "Objective Points", "Victory Points", "")
    rows = [
        (*_figures(entry)[:-1], entry.victory_points_text, ", ".join(_notes(entry.row)))
        for entry in entries(standings)
    ]
    cells = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map("{:{}{}}".format, row, "><>>>><", widths)).rstrip() for row in cells)
    return "\n".join(lines) + "\n"


def _figures(entry: Entry) -> tuple[Cell, ...]:
    """Return the cells that every table of standings starts with."""
    return (
        entry.rank,
        entry.player,
        entry.games,
        entry.league_points,
        entry.objective_points,
        entry.surviving_points,
    )


def _notes(row: Row) -> list[str]:
    """Return a row's remarks: any penalty or bonus, its tie-break, and whether the player dropped out."""
    notes = [
        row.adjustment_label,
        row.tie_break and row.tie_break.label,
        row.entrant.dropped and _("Dropped out"),
    ]
    return [str(note) for note in notes if note]


def _name_and_points(entry: Entry) -> str:
    """Return a player's name and league points, as they begin a line of Markdown or chat."""
    return str(_("%(player)s: %(points)s", player=entry.player, points=entry.league_points))


def _details(entry: Entry) -> str:
    """Return the figures and notes that follow a player's league points in a line of Markdown or chat."""
    figures = _(
        "(played %(games)d, %(objective)d OP, %(victory)s VP)",
        games=entry.games,
        objective=entry.objective_points,
        victory=entry.victory_points_text,
    )
    return " · ".join([str(figures), *_notes(entry.row)])


def _yes(value: bool) -> str:
    return "yes" if value else ""


def _standings_rows(standings: Standings, in_question: Collection[int]) -> list[tuple[Cell, ...]]:
    """Return the standings as spreadsheet rows under a header. The last columns appear only if needed."""
    adjusted = any(row.adjustments for row in standings.rows)
    incomplete = any(row.lacks_victory_points for row in standings.rows)
    has_questions = bool(in_question)
    header = (
        *_STANDINGS_HEADER,
        *["adjustment"] * adjusted,
        *["surviving points missing"] * incomplete,
        *["game in question"] * has_questions,
    )
    return [
        header,
        *(
            (
                *_figures(entry),
                entry.row.wins,
                (entry.row.tie_break or "").replace("-", " "),
                _yes(entry.row.entrant.dropped),
                *[figure(entry.row.adjustment)] * adjusted,
                *[_yes(entry.row.lacks_victory_points)] * incomplete,
                *[_yes(any(award.outcome.id in in_question for award in entry.row.awards))] * has_questions,
            )
            for entry in entries(standings)
        ),
    ]


def _results_rows(standings: Standings) -> list[tuple[Cell, ...]]:
    """Return every counting game as spreadsheet rows, one per player, under a header."""
    rows: list[tuple[Cell, ...]] = [tuple(map(str, _RESULTS_HEADER))]
    number = 0
    for outcome, awards in standings.awards.items():
        # Games are numbered through the season, so that they stay apart whatever their round and date.
        number += not outcome.is_bye
        night = int(outcome.round) if re.fullmatch(r"[0-9]{1,9}", outcome.round) else outcome.round
        game = (BYE if outcome.is_bye else number, night, outcome.date, mission_name(outcome.mission))
        for award in awards:
            line, entrant = award.line, award.line.entrant
            points = (
                (None, None) if outcome.is_bye else (line.finish.objective_points, line.finish.victory_points)
            )
            flags = map(_yes, (line.finish.conceded, entrant.guest, entrant.dropped))
            worth = (award.place, figure(award.points), None if outcome.is_bye else outcome.maximum)
            rows.append((*game, entrant.name, line.army, *points, *flags, *worth))
    return rows
