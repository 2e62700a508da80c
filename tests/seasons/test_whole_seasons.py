"""Random seasons against a plain ledger: they agree after every step, and an undo puts everything back."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from itertools import count
from random import Random
from string import ascii_lowercase

import pytest

from tests.imports.without_preview import bring_in
from tests.leagues.club import DAY, NAMES, confirm, typed
from tests.leagues.ledger import Import, Ledger, Person, Played
from tests.seasons.messy_sheets import import_truthfully, messy_sheet
from tracker.imports.services.answers import ALL_GAMES, ALL_NAMES
from tracker.imports.services.undo import undo_import
from tracker.leagues.selectors.results import Status, standings_of, versions
from tracker.leagues.services.roster import add_members
from tracker.leagues.services.settings import update_settings
from tracker.models import MatchResult
from tracker.nights.selectors.tables import tables_of
from tracker.nights.services import approvals, calendar, nights, results
from tracker.people.services import members
from tracker.rules.league.season import Entrant
from tracker.seasons.services import close_league
from tracker.standings.exports import EXPORTS


class Season:
    """Each step changes the league and the ledger alike, and returns the tracker's way back if it has one."""

    def __init__(self, club, seed):
        self.club, self.league, self.by, self.random = club, club.league, club.by, Random(seed)
        self.ledger = Ledger([Person(name) for name in NAMES], self.random.choice((None, None, 3)))
        update_settings(self.league, self.by, best=self.ledger.best, points_limit=2000)
        self.dates = (DAY + timedelta(days) for days in self.random.sample(range(-900, 0), 900))
        # No two lines have the same survivors, so no two games can be taken for each other.
        self.survivors = count(1)
        self.done = Counter()

    def run(self, steps):
        kinds = [self.import_sheet, self.correct_sheet] * 3 + [self.undo_an_import, self.play_a_night] * 2
        kinds += [self.import_again, self.import_own_export, self.rename, self.reuse_a_name, self.merge]
        kinds += [
            self.unmerge,
            self.void,
            self.amend,
            self.toggle_guest,
            self.adjust,
            self.send_in,
            self.redate,
        ]
        kinds += [self.amend_while_merged, self.correct_twice_and_undo_in_order]
        kinds += [self.import_messy_sheets] * 3
        for _step in range(steps):
            step, before = self.random.choice(kinds), self.everything_shown()
            way_back = step()
            self.check(step.__name__)
            if way_back and self.random.random() < 0.3:
                way_back()
                self.check(f"undoing {step.__name__}")
                assert self.everything_shown() == before, f"undoing {step.__name__}"

    def check(self, step):
        assert self.club.rows() == self.ledger.standings(), step
        dates = [night.date for night in self.league.nights.all()]
        assert dates == sorted(dates), step

    def everything_shown(self):
        roster = self.club.roster
        files = [
            EXPORTS[name].write(standings_of(roster), self.league)
            for name in ("standings.csv", "results.csv")
        ]
        return (
            files,
            [person.name for person in roster.people],
            list(self.league.nights.values_list("number", "date")),
        )

    def pick(self, options, kind):
        """None if there is nothing to do it to."""
        self.done[kind] += bool(options)
        return self.random.choice(options) if options else None

    def new_name(self):
        return " ".join("".join(self.random.sample(ascii_lowercase, 6)) for _word in range(2)).title()

    def new_person(self):
        self.ledger.people.append(Person(self.new_name()))
        return self.ledger.people[-1]

    def lines_for(self, players):
        return [(person, self.random.randint(0, 4), next(self.survivors)) for person in players]

    def absent_on(self, date):
        busy = {person for game in self.ledger.games if game.date == date for person in game.people}
        return [person for person in self.ledger.roster if person not in busy]

    def stored(self, game):
        survivors = {figures[-1] for figures in game.lines}
        for version in versions(self.club.roster, status=Status.COUNTED):
            if {line.finish.strength[-1] for line in version.outcome.lines} == survivors:
                return version
        raise AssertionError(f"The league has no {game.named}")

    def tables(self):
        return [game for game in self.ledger.games if len(game.lines) > 1]

    def bring_in(self, sheet, likenesses="add"):
        rows = [
            f"{game.date},{table},{name},{points},{survivors}"
            for table, game in enumerate(sheet.games, 1)
            for name, points, survivors in game.named
        ]
        sheet.content = "\n".join(["date,game,player,objective points,surviving points", *rows]).encode()
        sheet.id = bring_in(self.league, sheet.content, self.by, {ALL_GAMES: likenesses}).pk
        self.ledger.imports.append(sheet)
        return lambda: self.undo(sheet)

    def undo(self, sheet):
        undo_import(self.league, sheet.id, self.by)
        sheet.undone = True
        self.forget_those_who_left()

    def forget_those_who_left(self):
        """Whoever came only with a sheet leaves with it, and one whom a correction brings back returns."""
        roster, playing = self.club.roster, {line[0] for game in self.ledger.games for line in game.lines}
        known = dict.fromkeys([*self.ledger.people, *sorted(playing, key=lambda person: person.name)])
        self.ledger.people = [person for person in known if roster.member_named(person.name)]
        assert playing <= set(self.ledger.people)

    def import_sheet(self):
        sheet = Import()
        for _night in range(self.pick((1, 2), "import")):
            date, size = next(self.dates), self.random.choice((3, 4))
            came = [*self.random.sample(self.ledger.roster, 2 * size - 1), self.new_person()]
            sheet.games += [self.ledger.add(date, self.lines_for(came[start::2]), sheet) for start in (0, 1)]
        return self.bring_in(sheet)

    def correct_sheet(self, sheet=None):
        """The sheet again, as the league now spells it, with a figure or a name fixed or a player added."""
        options = [
            (old, game)
            for old in ([sheet] if sheet else self.ledger.imports)
            for game in old.games
            if game.version[0] is old and not game.void
        ]
        if not (chosen := self.pick(options, "correction")):
            return None
        old, game = chosen
        # Not someone whom it had before: a sheet with an older version is left alone unless asked.
        free = [
            person for person in self.absent_on(game.date) if not any(person in each for each in game.casts)
        ]
        lines, absent = list(game.lines), self.random.choice([*free, None])
        fix = self.random.choice(("figure", "name", "fourth" if len(lines) == 3 else "name"))
        if fix == "figure":
            lines[:1] = self.lines_for([lines[0][0]])
        elif fix == "name":
            lines[-1] = (absent or self.new_person(), *lines[-1][1:])
        else:
            lines += self.lines_for([absent or self.new_person()])
        sheet = Import(games=[each for each in old.games if each.lines])
        game.versions.append((sheet, lines))
        way_back = self.bring_in(sheet, likenesses="correct")
        self.forget_those_who_left()
        return way_back

    def import_again(self):
        """An old file, with whatever names and figures it had."""
        spoilt = {
            game
            for game in self.ledger.entries
            for source, _lines in game.versions
            if source and source.undone
        }
        whole = [sheet for sheet in self.ledger.imports if not spoilt & set(sheet.games)]
        if sheet := self.pick(whole, "import again"):
            assert bring_in(self.league, sheet.content, self.by, {ALL_NAMES: "suggested"}) is None

    def import_own_export(self):
        if self.pick([game for game in self.tables() if not game.void], "own export"):
            content = EXPORTS["results.csv"].write(standings_of(self.club.roster), self.league)
            self.rename()
            assert bring_in(self.league, content, self.by) is None

    def import_messy_sheets(self):
        """Two untidy sheets of old and new games. Each game must count once, and both are then undone."""
        old = [game for game in self.tables() if not game.void]
        match_ids = {game: self.stored(game).outcome.id for game in old}
        # The same few players, and few different scores, make games that look alike.
        regulars = self.random.sample(self.ledger.roster, 5)
        new = [
            Played(next(self.dates), [(None, self.lines_for(self.random.sample(regulars, size)))])
            for size in (3, 3, self.pick((3, 4), "messy sheets"))
        ]
        before, imports = self.everything_shown(), []
        for _sheet in range(2):
            games = [*self.random.sample(old, min(len(old), 6)), *self.random.sample(new, 2)]
            games.sort(key=lambda game: game.date)
            content, names = messy_sheet(games, self.random)
            ids = [match_ids.get(game) for game in games]
            plan, made = import_truthfully(self.league, self.by, content, names, ids, self.random)
            imports += [made] if made else []
            for each in (each for each in plan.games if each.step == "add"):
                added = MatchResult.objects.filter(match__sheet_import=made, sheet_key=each.key).get()
                match_ids.setdefault(games[int(each.outcome.table)], added.match_id)
            expected = [[line[:2] for line in game.named] for game in {*match_ids, *games}]
            assert Counter(map(frozenset, expected)) == self.scores_counted(), content.decode()
        for made in reversed(imports):
            undo_import(self.league, made.pk, self.by)
        assert self.everything_shown() == before

    def scores_counted(self):
        """How often each table's names and Objective Points count in the league."""
        return Counter(
            frozenset((line.entrant.name, line.finish.objective_points) for line in each.outcome.lines)
            for each in versions(self.club.roster, status=Status.COUNTED, match__void=False)
            if not each.outcome.is_bye
        )

    def undo_an_import(self):
        if sheet := self.pick([sheet for sheet in self.ledger.imports if not sheet.undone], "late undo"):
            self.undo(sheet)

    def play_a_night(self):
        date, by_name = next(self.dates), {person.name: person for person in self.ledger.roster}
        came = self.random.sample(sorted(by_name), self.pick((4, 5, 7), "night"))
        night = nights.start_night(self.league, self.club.arrivals(*came), date, seed=1)
        for table in tables_of(self.club.roster, night=night):
            lines = self.lines_for([by_name[name] for name in table.names])
            way = "bye" if table.match.bye else self.random.choice(("paper", "tracked", "sheet", "unplayed"))
            if way == "bye":
                self.ledger.add(date, lines)
            elif way == "paper":
                entered = typed(*self.ledger.add(date, lines).named)
                results.record(self.league, table.match.pk, entered, self.by)
            elif way == "tracked":
                self.ledger.add(date, [(person, 0, survivors) for person, _points, survivors in lines])
                confirm(table.match.game, *(survivors for *_rest, survivors in lines))
            elif way == "sheet":
                sheet = Import()
                sheet.games.append(self.ledger.add(date, lines, sheet))
                self.bring_in(sheet)
                assert table.match.results.exists()
        nights.close_night(night, self.by, None, list(night.matches.values_list("pk", flat=True)))

    def rename(self, person=None):
        person = person or self.pick(self.ledger.roster, "rename")
        old, person.name = person.name, self.new_name()
        self.club.edit(old, name=person.name)

    def reuse_a_name(self):
        person = self.pick(self.ledger.roster, "namesake")
        self.ledger.people.append(Person(person.name))
        self.rename(person)
        add_members(self.league, [Entrant(self.ledger.people[-1].name)])

    def merge(self):
        # In no version of any game, as an undo could bring an old one back.
        met = [cast for game in self.ledger.entries for cast in game.casts]
        met += [{self.person(name) for name in table.names} for table in tables_of(self.club.roster)]
        roster = self.ledger.roster
        pairs = [
            (a, b) for a in roster for b in roster if a is not b and not any({a, b} <= each for each in met)
        ]
        if not (pair := self.pick(pairs if len(roster) > 8 else [], "merge")):
            return None
        duplicate, kept = pair
        members.merge(
            self.league, self.club.id(duplicate.name), self.club.id(kept.name), self.by, accepted=None
        )
        duplicate.merged_into = kept
        return lambda: self.unmerge(duplicate)

    def person(self, name):
        return next((person for person in self.ledger.roster if person.name == name), None)

    def unmerge(self, duplicate=None):
        if duplicate := duplicate or self.pick(
            [each for each in self.ledger.people if each.merged_into], "unmerge"
        ):
            members.unmerge(self.league, self.club.id(duplicate.name), self.by)
            duplicate.merged_into = None

    def void(self, game=None):
        """Or restore."""
        if not (game := game or self.pick(self.tables(), "void")):
            return None
        match_id, game.void = self.stored(game).outcome.id, not game.void
        if game.void:
            results.void(self.league, match_id, self.by, "Disputed")
        else:
            results.restore(self.league, match_id, self.by, accepted=None)
        return lambda: self.void(game)

    def amend_while_merged(self):
        if way_back := self.merge():
            self.amend(lambda game: any(person.merged_into for person, *_figures in game.lines))
            way_back()

    def correct_twice_and_undo_in_order(self):
        if first := self.correct_sheet():
            latest = self.ledger.imports[-1]
            if second := self.correct_sheet(latest):
                first()
                self.check("undoing the first of two corrections")
                second()

    def amend(self, wanted=bool):
        options = [game for game in self.tables() if wanted(game) and not game.void]
        if game := self.pick(options, "amend"):
            stored = self.stored(game)
            game.versions.append((None, [*self.lines_for([game.lines[0][0]]), *game.lines[1:]]))
            entered = typed(*game.named)
            results.record(self.league, stored.outcome.id, entered, self.by, reason="Misread")

    def toggle_guest(self, person=None):
        person = person or self.pick(self.ledger.roster, "guest")
        person.guest = not person.guest
        self.club.edit(person.name, guest=person.guest)
        return lambda: self.toggle_guest(person)

    def adjust(self):
        person = self.pick([person for person in self.ledger.roster if not person.guest], "adjust")
        points = Decimal(self.random.choice(("-3", "-0.25", "1.5")))
        members.adjust_points(
            self.league, self.club.id(person.name), points, self.by, "Conduct", accepted=None
        )
        given = self.league.adjustments.last().pk
        self.ledger.adjustments[given] = (person, points)

        def withdraw():
            members.withdraw_adjustment(self.league, given, self.by)
            del self.ledger.adjustments[given]

        return withdraw

    def send_in(self):
        """A home game, rejected at first."""
        date, lines = next(self.dates), self.lines_for(self.random.sample(self.ledger.roster, 3))
        entered = typed(*((person.name, *figures) for person, *figures in lines), date=date)
        sent = results.enter(self.league, entered, None, accepted=None).results.get().pk
        approvals.reject(self.league, sent, self.by, "Not agreed")
        self.check("rejecting")
        if self.pick((True, False), "home game"):
            approvals.reconsider(self.league, sent, self.by)
            approvals.approve(self.league, sent, self.by, accepted=None)
            self.ledger.add(date, lines)

    def redate(self, night=None, date=None):
        if not (night := night or self.pick(list(self.league.nights.all()), "redate")):
            return None
        old, date = night.date, date or next(self.dates)
        calendar.change_date(night, date, self.by, accepted=None)
        for game in (game for game in self.ledger.entries if game.date == old):
            game.date = date
        return lambda: self.redate(night, old)


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(20 if metafunc.config.getoption("thorough") else 3))


@pytest.mark.soak
def test_the_standings_follow_the_ledger_through_a_messy_season(club, seed):
    season = Season(club, seed)
    season.run(50)
    assert len(+season.done) >= 10
    assert club.page("changes/").status == 200
    close_league(club.league, club.by)
    season.check("closing")
