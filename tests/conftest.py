import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.databases import scratch_database
from tests.support.site import Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def database_url():
    """An empty database of the kind that this run of the suite is on."""
    with scratch_database(os.environ.get("TEST_DATABASE_URL")) as url:
        yield url


@pytest.fixture
def site(tmp_path, database_url):
    """A running `mib serve` with a database of its own."""
    with Site(tmp_path / "site", database_url) as running:
        yield running
    # Shown if the test fails.
    print(running.output)
