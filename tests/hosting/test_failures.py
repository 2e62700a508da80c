"""A killed server, a crashed database and a disk that takes no more."""

import asyncio
from random import Random

import psutil
import pytest

from tests.hosting import sample_site
from tests.hosting.ledger import Table, assert_stored_once, new_games
from tests.support import postgres
from tests.support.needs import missing
from tests.support.phones import CUT_OFF
from tests.support.site import Site

needs_limits = pytest.mark.skipif(
    not hasattr(psutil.Process, "rlimit"), reason="needs Linux's limits on a running process"
)


async def tap_until_cut_off(table):
    with pytest.raises(CUT_OFF):
        for _ in range(1000):
            reply = await table.tap()
            assert reply.status == 200, reply


def test_a_killed_server_loses_no_acknowledged_tap(site, thorough):
    random, acknowledged = Random(6), {}
    tables = [Table(site, token, acknowledged) for token in new_games(site, 4)]

    async def play_until_killed():
        playing = asyncio.gather(*(tap_until_cut_off(table) for table in tables))
        enough = len(acknowledged) + random.randint(1, 12)
        while len(acknowledged) < enough and not playing.done():
            await asyncio.sleep(0.001)
        await asyncio.sleep(random.uniform(0, 0.02))
        site.kill()
        await playing

    for _ in range(100 if thorough else 5):
        asyncio.run(play_until_killed())
        site.start()
    assert [table.tap_now().status for table in tables] == [200] * len(tables)
    assert_stored_once(site, acknowledged)
    assert "ERROR" not in site.output


def assert_tap_waits_and_then_counts(site, fail, mend, sentence):
    acknowledged = {}
    table = Table(site, *new_games(site, 1), acknowledged)
    assert table.tap_now().status == 200
    fail()
    for _ in range(2):
        refused = table.tap_now()
        assert refused.status == 503
        assert sentence in refused.text
        assert "<" not in refused.text
    mend()
    # Enough to reach every thread, each with a connection from before the failure.
    assert [table.tap_now().status for _ in range(12)] == [200] * 12
    assert_stored_once(site, acknowledged)
    assert table.token not in site.output


@pytest.mark.postgres
def test_a_restarted_database_gives_a_clear_error_and_then_takes_the_tap(tmp_path):
    if not postgres.find_programs():
        missing(postgres.HOW_TO_GET_IT)
    with postgres.Postgres() as server, Site(tmp_path / "site", server.url) as site, site.client() as client:
        (watched,) = new_games(site, 1)
        with client.stream("GET", f"/live/play/{watched}") as stream:

            def crash():
                server.crash()
                assert client.get("/healthz").status_code == 503
                page = client.get(f"/g/{watched}/")
                assert (page.status_code, "<h1>Not available just now" in page.text) == (503, True)

            assert_tap_waits_and_then_counts(site, crash, server.start, "The database is not answering")
            assert Table(site, watched, {}).tap_now().status == 200
            heard = (line for line, _ in zip(stream.iter_lines(), range(20), strict=False))
            assert "data: 1" in heard


@needs_limits
def test_a_full_disk_under_sqlite_gives_a_clear_error_and_then_takes_the_tap(tmp_path):
    with Site(tmp_path / "site") as site:
        server = psutil.Process(site.process.pid)
        usual = server.rlimit(psutil.RLIMIT_FSIZE)
        assert_tap_waits_and_then_counts(
            site,
            lambda: server.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1])),
            lambda: server.rlimit(psutil.RLIMIT_FSIZE, usual),
            "which may be full",
        )


def test_a_full_disk_under_postgres_gives_a_clear_error_and_then_takes_the_tap(tmp_path, postgres_server):
    # PostgreSQL's own error, raised after the tap's first row has been written.
    fill = """
        CREATE FUNCTION full_disk() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;
        CREATE TRIGGER full_disk BEFORE INSERT ON tracker_objectiveactivation EXECUTE FUNCTION full_disk()
    """
    with (
        postgres.scratch_database(postgres_server) as url,
        Site(tmp_path / "site", url) as site,
        postgres.connect(url, autocommit=True) as database,
    ):
        assert_tap_waits_and_then_counts(
            site,
            lambda: database.execute(fill),
            lambda: database.execute("DROP FUNCTION full_disk CASCADE"),
            "which may be full",
        )


@needs_limits
def test_downloading_a_backup_on_a_full_disk_names_the_cause(site):
    site.python(
        f"from tracker.models import Organiser; Organiser.objects.create_superuser(**{sample_site.OWNER})"
    )
    with site.client() as client:
        sample_site.sign_in(client)
        psutil.Process(site.process.pid).rlimit(psutil.RLIMIT_FSIZE, (20_000, 20_000))
        reply = client.post("/site/backup/", data={"csrfmiddlewaretoken": client.cookies["csrftoken"]})
    assert (reply.status_code, "which may be full" in reply.text) == (503, True)
