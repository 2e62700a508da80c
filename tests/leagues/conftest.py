import pytest

from tests.leagues.club import Club


@pytest.fixture
def club(db):
    return Club()
