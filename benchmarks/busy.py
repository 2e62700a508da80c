"""A busy night: how long taps take while a crowd follows a large league and its organiser works on it."""

import asyncio
import datetime
import re
from random import Random
from statistics import quantiles
from time import perf_counter

from benchmarks import live
from benchmarks.seasons import sheet_of
from tests.support.phones import Phone

TABLES = 16
TAPS_PER_SECOND = 3
PLAYERS = 100
GAMES = 300
FOLLOWERS = 64
SHEET_ROWS = 1200
SECONDS = 30
SECONDS_BETWEEN_RESULTS = 3
LEAGUE = "/leagues/busy/"
EXPORTS = (
    "standings.csv",
    "results.csv",
    "standings.xlsx",
    "standings.json",
    "standings.md",
    "standings.png",
)


def store_league(games, players):
    """Run in the site's process. Prints its organiser's session."""
    from django.test import Client

    from tests.imports.without_preview import bring_in
    from tracker.models import Organiser
    from tracker.seasons.services import create_league

    organiser, client = Organiser.objects.create(username="organiser"), Client()
    bring_in(create_league(organiser, name="Busy"), sheet_of(4 * games, players), organiser)
    client.force_login(organiser)
    print(client.cookies["sessionid"].value)


async def timed(request, times):
    """Return a request's reply, and add the milliseconds that it took to `times`."""
    began = perf_counter()
    reply = await request
    times.append(1000 * (perf_counter() - began))
    return reply


class Organiser:
    """Two of them, or one with two tabs: results come in while the import and the exports run."""

    def __init__(self, port, session):
        self._laptop, self._phone = Phone(port), Phone(port)
        for letter, device in zip("ab", (self._laptop, self._phone), strict=True):
            device.cookies, device.has_script = {"sessionid": session, "csrftoken": letter * 32}, False
        self._sheet = sheet_of(SHEET_ROWS, PLAYERS, after=GAMES).decode()
        self.results = 0
        # Of each request but the import's.
        self.times = []

    async def enter_results(self):
        random = Random(3)
        while True:
            form = {
                "line-TOTAL_FORMS": 4,
                "line-INITIAL_FORMS": 0,
                "do": "save",
                "not_counted": "on",
                "date": datetime.date.today(),
            }
            for row, player in enumerate(random.sample(range(PLAYERS), 4)):
                form |= {f"line-{row}-name": f"Player {player}", f"line-{row}-points": random.randint(0, 15)}
            reply = await timed(self._phone.post(LEAGUE + "games/new/", **form), self.times)
            assert reply.status == 302, reply
            self.results += 1
            await asyncio.sleep(SECONDS_BETWEEN_RESULTS)

    async def import_and_export(self):
        """Returns when it was done."""
        preview = await self._laptop.post(LEAGUE + "import/", text=self._sheet)
        seen = re.search(r'name="seen" value="(\w+)"', preview.text)[1]
        done = await self._laptop.post(LEAGUE + "import/", text=self._sheet, do="import", seen=seen)
        assert done.status == 302, done
        for name in EXPORTS:
            reply = await timed(self._laptop.get(f"{LEAGUE}export/{name}"), self.times)
            assert reply.status == 200, name
        return perf_counter()

    def leave(self):
        self._laptop.hang_up()
        self._phone.hang_up()


async def follow(phone, shown, times):
    """As the standings page does. `shown` gets the latest revision that this phone has fetched."""
    try:
        async for revision in phone.revisions("busy", kind="league"):
            if revision != shown.get(phone):
                headers = {"HX-Request": "true", "X-Revision": shown.get(phone, "")}
                reply = await timed(phone.get(LEAGUE, headers), times)
                assert reply.status in (200, 204), reply
                shown[phone] = revision
    finally:
        phone.hang_up()


def answer_times(tables, since, until):
    return [
        1000 * (table.shown[phone][revision] - began)
        for table in tables
        for phone, revision, began in table.sent
        if since <= began < until
    ]


def p95(times):
    return quantiles(times, n=20)[18]


async def measure(site):
    random = Random(2)
    organiser = Organiser(
        site.port, site.python(f"import benchmarks.busy as b; b.store_league({GAMES}, {PLAYERS})").strip()
    )
    tables = await live.seated_tables(site, random, TABLES)
    page = await (visitor := Phone(site.port)).get(LEAGUE)
    visitor.hang_up()
    shown, fetches, memory = {}, [], live.Memory(site)
    crowd = [asyncio.create_task(follow(Phone(site.port), shown, fetches)) for _ in range(FOLLOWERS)]
    while len(shown) < FOLLOWERS:
        for failed in (await asyncio.wait(crowd, timeout=0.1))[0]:
            failed.result()

    fetches.clear()
    quiet_from = perf_counter()
    await live.play(tables, random, SECONDS, memory, TAPS_PER_SECOND)
    busy_from = perf_counter()
    entering = asyncio.create_task(organiser.enter_results())
    working = asyncio.create_task(organiser.import_and_export())
    await live.play(tables, random, SECONDS, memory, TAPS_PER_SECOND)
    while not working.done():
        await live.play(tables, random, 1, memory, TAPS_PER_SECOND)
    heavy_until = working.result()
    for task in (entering, *crowd):
        if task.done():
            task.result()
        task.cancel()
    await asyncio.gather(entering, *crowd, *(table.settle() for table in tables), return_exceptions=True)
    lost = sum(table.delays().count(None) for table in tables)
    organiser.leave()
    for table in tables:
        await table.leave()

    quiet = p95(answer_times(tables, quiet_from, busy_from))
    busy = answer_times(tables, busy_from, perf_counter())

    def against_quiet(milliseconds):
        return f"{milliseconds:.0f} ms, {milliseconds / quiet:.1f}×"

    return {
        "Tap, p95, quiet period": f"{quiet:.0f} ms",
        "Tap, p95, busy period": against_quiet(p95(busy)),
        "Worst tap, busy period": against_quiet(max(busy)),
        "Slowest standings page": f"{max(fetches):.0f} ms",
        "Slowest result or export": f"{max(organiser.times):.0f} ms",
        "Import and exports took": f"{heavy_until - busy_from:.1f} s",
        "Results entered": str(organiser.results),
        "Updates lost": str(lost),
        "Standings page, gzipped": f"{len(page.body) / 1000:.1f} kB",
        "Server memory": f"{memory.total:.0f} MB",
    }
