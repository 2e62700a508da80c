import pytest

from tests.factories import NAMES, build_setup
from tracker.rules.events import SetStatus, Status
from tracker.rules.names import clean_name, name_key
from tracker.rules.play import civilian_roller, replay, start
from tracker.rules.survivors import add_up, retreat_threshold
from tracker.rules.table import (
    Civilian,
    Marker,
    Zone,
    civilian_spot,
    describe_spot,
    first_on_the_right,
    role_of,
    scatter_direction,
)
from tracker.rules.text import Refusal


@pytest.mark.parametrize(
    ("zone", "close", "far", "right"),
    [("NW", "NW", "ES", "SW"), ("NE", "NE", "WS", "NW"), ("SE", "ES", "NW", "NE"), ("SW", "WS", "NE", "SE")],
)
def test_markers_and_neighbours_from_each_corner(zone, close, far, right):
    seen = {
        role: "".join(m for m in Marker if role_of(Zone(zone), m) == role)
        for role in ("close", "central", "far")
    }
    assert seen == {"close": close, "central": "C", "far": far}
    assert first_on_the_right(Zone(zone), list(Zone)) == right


@pytest.mark.parametrize(
    ("players", "conceded", "roller"),
    [(4, [], "Jade"), (3, [], "Gold"), (4, [3], "Gold"), (4, [3, 2], "Blue"), (4, [1, 2, 3], "Jade")],
)
def test_who_rolls_for_the_civilians(players, conceded, roller):
    events = [SetStatus(seat, Status.CONCEDED) for seat in conceded]
    assert civilian_roller(replay(start(build_setup(NAMES[:players])), events).state).name == roller


def test_scatter():
    assert [scatter_direction(die) for die in (1, 10, 11, 16, 20)] == [1, 10, 1, 6, 10]
    assert civilian_spot(Civilian.A, 1) == (24, 20)
    spot = civilian_spot(Civilian.B, 4)
    assert str(describe_spot(spot)) == "21.5″ from the south edge, 16.4″ from the east edge"


@pytest.mark.parametrize(
    ("text", "total"), [("23+31+14", 68), (" 7 + 8 +", 15), ("0", 0), ("  ", None), ("2000", 2000)]
)
def test_survivors_add_up(text, total):
    assert add_up(text) == total


@pytest.mark.parametrize("text", ["-1", "12 30", "1.5", "1++2", "x", "2001", "1999+2", "9" * 5000, "²"])
def test_survivors_that_are_refused(text):
    with pytest.raises(Refusal):
        add_up(text)


def test_the_retreat_threshold_rounds_up():
    assert [retreat_threshold(limit) for limit in (300, 250, 150)] == [75, 63, 38]


def test_names():
    assert name_key(" ZOE\u0308  b ") == name_key("zoë B")
    assert name_key("Zoe") != name_key("Zoë")
    assert clean_name("a\x00b\ud800\u200b") == "a b"
    for bad in ("", " \u200b ", "x" * 61):
        with pytest.raises(Refusal):
            clean_name(bad)


def test_a_sum_has_at_most_a_thousand_terms():
    assert add_up("0+" * 999 + "7") == 7
    with pytest.raises(Refusal):
        add_up("0+" * 1000 + "7")
