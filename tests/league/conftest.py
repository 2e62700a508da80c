import pytest

from tests.league.club import Club


@pytest.fixture
def club(db):
    return Club()
