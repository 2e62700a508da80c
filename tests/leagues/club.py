"""A league with an organiser, driven through the services."""

import datetime

from django.test import Client

from tests.factories import LeagueFactory, MemberFactory, OrganiserFactory
from tests.leagues.oracle import rows_of
from tests.leagues.pages import Page
from tests.taps import tap
from tracker.games.selectors.snapshots import snapshot_of
from tracker.games.services.commands import Command, execute
from tracker.leagues.selectors.results import Roster, standings_of
from tracker.leagues.services.settings import update_settings
from tracker.nights.selectors.tables import tables_of
from tracker.nights.services import nights, results
from tracker.people.services.members import update_member
from tracker.rules.league.season import Entrant, Line
from tracker.rules.ranking import Finish

NAMES = ("Red", "Blue", "Gold", "Jade", "Onyx", "Teal", "Plum", "Rose", "Sage", "Rust", "Navy", "Mint")
# Recent, because the site asks about a date that is far from today.
DAY = datetime.date.today() - datetime.timedelta(100)


def send(game, *commands):
    for command in commands:
        execute(game.pk, Command.parse(command))
    game.refresh_from_db()


def start_play(game):
    secondaries = (
        tap("secondary", player=player.number, value="arm-wrestling") for player in game.players.all()
    )
    send(
        game,
        tap("stage", to="quick"),
        tap("primary", value="charlie-foxtrot"),
        *secondaries,
        tap("stage", to="play"),
    )


def confirm(game, *survivors):
    """End the game at once, if need be, so that survivors decide it."""
    game.refresh_from_db()
    if game.stage != "play":
        start_play(game)
    if not snapshot_of(game).finished:
        send(game, tap("end-game", count="everything", turn=0))
    given = zip(game.players.all(), survivors, strict=True)
    send(
        game,
        tap("unconfirm"),
        tap("confirm", **{f"survivors_{player.number}": points for player, points in given}),
    )


def typed(*lines, **more):
    return results.EnteredResult(
        [Line(Entrant(name, guest=True), Finish(*figures)) for name, *figures in lines], **more
    )


class Club:
    def __init__(self, name="Spring", names=NAMES):
        self.by = OrganiserFactory(username=f"{name} organiser")
        self.league = LeagueFactory(name=name, organisers=[self.by])
        self.url = self.league.get_absolute_url()
        for each in names:
            MemberFactory(league=self.league, name=each)

    @property
    def roster(self):
        self.league.refresh_from_db()
        return Roster(self.league)

    @property
    def night(self):
        return self.league.nights.last()

    def client(self):
        client = Client()
        client.force_login(self.by)
        return client

    def page(self, path=""):
        return Page(self.client(), self.url + path)

    def member_page(self, name):
        return self.page(f"roster/{self.id(name)}/")

    def result_page(self, table):
        return self.page(f"games/{table.match.pk}/result/")

    def members_page(self):
        return Page(Client(), f"/members/{self.league.members_token}/")

    def id(self, name):
        return self.roster.member_named(name).pk

    def arrivals(self, *names):
        return nights.Arrivals(typed=[Entrant(name) for name in names])

    def start(self, count, date=None, **options):
        date = date or DAY + datetime.timedelta(7 * self.league.nights.count())
        names = NAMES[:count] if isinstance(count, int) else count
        nights.start_night(self.league, self.arrivals(*names), date, **{"seed": 1} | options)
        return self.tables()

    def tables(self):
        return tables_of(self.roster, night=self.night)

    def seating(self):
        return [sorted(table.names) for table in self.tables()]

    def every_table(self):
        return [table.match.pk for table in self.tables()]

    def on_paper(self, table):
        """The players finish in the order they sit."""
        lines = [(name, 9 - place, 0) for place, name in enumerate(table.names)]
        results.record(self.league, table.match.pk, typed(*lines), self.by)

    def finish(self):
        for table in self.tables():
            if table.pending:
                self.on_paper(table)
        nights.close_night(self.night, self.by, None)

    def enter(self, *lines):
        return results.enter(self.league, typed(*lines, date=DAY), self.by, accepted=None)

    def edit(self, old, **changes):
        update_member(self.league, self.id(old), self.by, **changes)

    def rows(self):
        return rows_of(standings_of(self.roster))

    def points(self):
        return {row[1]: row[3] for row in self.rows()}

    def set(self, **settings):
        update_settings(self.league, self.by, **settings)

    def phone(self, *signing_up):
        """A player's, with the public page open."""
        page = Page(Client(), self.url + "about/")
        for name in signing_up:
            page = page.press("Join the waiting list" if "Join the waiting" in page else "Sign up", name=name)
        return page


class Event(Club):
    """Of three rounds, and open for sign-ups."""

    def __init__(self, name="Open", names=NAMES):
        super().__init__(name, names)
        self.set(rounds=3, sign_ups_open=True)

    def board(self):
        return Page(self.client(), self.night.get_absolute_url())

    def all_in(self):
        for table in self.tables():
            if table.pending:
                self.on_paper(table)
        return self.board()

    def playing(self):
        return {name for table in self.seating() for name in table}
