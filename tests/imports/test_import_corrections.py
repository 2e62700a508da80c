"""A club's sheet grows and is corrected week by week. Each time, the league must come to agree with it."""

import datetime
from itertools import product
from random import Random

import pytest

from tests.imports.without_preview import bring_in
from tests.leagues.club import Club
from tests.leagues.oracle import expected_standings
from tracker.formats.sheets.reading import Reading
from tracker.imports.services.answers import ALL_GAMES
from tracker.imports.services.applying import read_sheet
from tracker.imports.services.games import Step
from tracker.imports.services.plan import make_plan
from tracker.imports.services.undo import undo_import

CORRECT_ALL = {ALL_GAMES: Step.CORRECT}
PLAYERS = [f"Player {number}" for number in range(11)]


class ClubSheet:
    def __init__(self, seed, columns):
        self.random, self.columns, self.nights = Random(seed), columns, []
        # What each game that was ever imported really is, by the key of its rows.
        self.keys = {}

    def line(self, name):
        return [name, self.random.randint(0, 15), self.random.randint(1, 300) * ("vp" in self.columns)]

    def play(self):
        here = self.random.sample(PLAYERS, 7)
        date = datetime.date(2026, 1, 1) + datetime.timedelta(7 * len(self.nights))
        tables = [[self.line(name) for name in names] for names in (here[:3], here[3:6])]
        self.nights.append({"date": date, "tables": tables, "bye": here[6]})

    def correct(self):
        night = self.random.choice(self.nights)
        table = self.random.choice(night["tables"])
        there = {night["bye"], *(line[0] for each in night["tables"] for line in each)}
        absent = self.random.choice([name for name in PLAYERS if name not in there])
        match self.random.choice(("name", "score", "date", "size", "bye", "order")):
            case "name":
                self.random.choice(table)[0] = absent
            case "score":
                self.random.choice(table)[1] = self.random.randint(0, 15)
            case "date":
                night["date"] += datetime.timedelta(1)
            case "size":
                table[3:] = [] if table[3:] else [self.line(absent)]
            case "bye":
                night["bye"] = absent
            case "order":
                night["tables"].reverse()

    def content(self):
        rows = [self.columns]
        for number, night in enumerate(self.nights, 1):
            numbered = [
                (f"{number}{letter}", table) for letter, table in zip("ab", night["tables"], strict=True)
            ]
            for game, lines in (*numbered, ("bye", [[night["bye"], "", ""]])):
                for name, op, vp in lines:
                    cells = {
                        "round": number,
                        "date": night["date"],
                        "game": game,
                        "player": name,
                        "op": op,
                        "vp": vp,
                    }
                    rows.append([cells[column] for column in self.columns])
        return "\n".join(",".join(map(str, row)) for row in rows).encode()

    def identities(self):
        """Something that stays the same for each game and bye, in the sheet's order."""
        # With no date or round, one bye is as good as another.
        is_timed = {"round", "date"} & set(self.columns)
        return [id(each) for night in self.nights for each in (*night["tables"], night if is_timed else self)]

    def standings(self):
        tables = [[tuple(line) for line in table] for night in self.nights for table in night["tables"]]
        return expected_standings([*tables, *(night["bye"] for night in self.nights)])


def truthful_answers(club, sheet):
    """Say that a game is the league's only if it is the same table or bye of the same night."""
    read = read_sheet(club.league, sheet.content(), Reading())
    answers = {}
    while True:
        plan = make_plan(club.roster, read, answers)
        # Left alone, the defaults never count a game twice.
        assert plan.counts[Step.ADD] <= 3
        identities = dict(zip(plan.games, sheet.identities(), strict=True))
        for game, identity in identities.items():
            sheet.keys[game.key] = identity
        truth = {
            question.key: Step.CORRECT
            if identity in map(sheet.keys.get, question.stored.imported)
            else Step.ADD
            for game, identity in identities.items()
            for question in game.questions
        }
        if truth.keys() <= answers.keys():
            return answers
        answers |= truth


@pytest.mark.parametrize(
    "columns",
    [
        [*when, "game", "player", "op", *survivors]
        for when, survivors in product((["round", "date"], ["round"], ["date"], []), (["vp"], []))
    ],
    ids=" ".join,
)
def test_the_league_follows_the_sheet_and_undoing_retraces_it(db, thorough, columns):
    for seed in range(25 if thorough else 1):
        club, sheet, history = Club(f"League {seed}", names=()), ClubSheet(seed, columns), []
        for week in range(7):
            if week:
                sheet.correct()
            sheet.play()
            answers = truthful_answers(club, sheet)
            history.append((club.rows(), bring_in(club.league, sheet.content(), club.by, answers)))
            assert club.rows() == sheet.standings(), (seed, week)
        for rows, sheet_import in reversed(history):
            undo_import(club.league, sheet_import.pk, club.by)
            assert club.rows() == rows, seed


@pytest.mark.parametrize(("wrong", "right"), [("Gold", "Goldie"), ("9,90", "8,80")])
def test_a_game_whose_date_and_one_line_were_both_corrected_is_asked_about(club, wrong, right):
    sheet = "date,table,player,op,vp\n" + "".join(
        f"2026-03-04,1,{line}\n" for line in ("Red,9,90", "Blue,5,50", "Gold,3,30")
    )
    bring_in(club.league, sheet.encode(), club.by)
    bring_in(
        club.league, sheet.replace("03-04", "03-05").replace(wrong, right).encode(), club.by, CORRECT_ALL
    )
    assert (club.league.matches.count(), club.points()["Red"]) == (1, 7)
