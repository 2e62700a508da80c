import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import postgres
from tests.support.needs import missing
from tests.support.site import Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--thorough", action="store_true", help="run the stress, crash and fuzz tests at full size"
    )


def pytest_collection_modifyitems(items):
    for item in items:
        if "postgres_server" in item.fixturenames:
            item.add_marker(pytest.mark.postgres)


@pytest.fixture(scope="session")
def thorough(pytestconfig):
    return pytestconfig.getoption("thorough")


@pytest.fixture(scope="session")
def postgres_server():
    """The URL of a PostgreSQL server, whichever database this run of the suite is on."""
    if not postgres.is_available():
        missing(postgres.HOW_TO_GET_IT)
    with postgres.any_server() as url:
        yield url


@pytest.fixture
def database_url():
    """An empty database of the kind that this run of the suite is on."""
    with postgres.scratch_database(os.environ.get("TEST_DATABASE_URL")) as url:
        yield url


@pytest.fixture
def site(tmp_path, database_url):
    """A running `mib serve` with a database of its own."""
    with Site(tmp_path / "site", database_url) as running:
        yield running
    # Shown if the test fails.
    print(running.output)
