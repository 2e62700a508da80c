import base64
import json
import textwrap
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.outside import outside_text
from tracker.formats.army_code import ArmyCode, read_army_code
from tracker.rules.armies import army_by_id
from tracker.rules.text import Refusal


def packed(army=501, slug=b"nomads", name="Zoë's list".encode(), points=300):  # noqa: B008
    def integer(value):
        return bytes([value]) if value < 128 else (value + 0x8000).to_bytes(2)

    opening = integer(army) + integer(len(slug)) + slug + integer(len(name)) + name + integer(points)
    return opening + b"\x01" + b"\xfb\xef\xbe\xff\xff\xff\xff" * 2


def encoded(data):
    return base64.b64encode(data).decode()


CODE = encoded(packed())


def test_every_real_code():
    samples = json.loads(outside_text("army-codes.json"))
    assert len(samples) > 90
    for sample in samples:
        read = read_army_code(sample["code"])
        assert (read.army_id, read.points_limit) == (sample["army_id"], sample["points_limit"])
        assert (read.army, read.list_name) == (army_by_id(read.army_id).name, sample["list_name"].strip())


@pytest.mark.parametrize(
    "pasted",
    [
        CODE,
        CODE.rstrip("="),
        quote(CODE, safe=""),
        quote(quote(CODE, safe="")),
        CODE.replace("+", "-").replace("/", "_"),
        f'\ufeff "{CODE}"\r\n',
        "\r\n".join(textwrap.wrap(CODE, 20)),
        f"https://army.example/army/list/{CODE}",
        f"My list: https://army.example/army/list/{quote(CODE, safe='')}?lang=es#top see you",
    ],
)
def test_every_way_of_pasting_reads_the_same(pasted):
    assert set("+/=") <= set(CODE)
    assert read_army_code(pasted) == ArmyCode(501, "Nomads", "Zoë's list", 300, CODE)


def test_an_army_newer_than_this_release_is_named_from_its_slug():
    read = read_army_code(encoded(packed(1201, b"deep-space-patrol", b" ", 100)))
    assert (read.army_id, read.army, read.list_name, read.points_limit) == (
        1201,
        "Deep Space Patrol",
        "",
        100,
    )


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("", "not an Infinity Army code"),
        ("my nomads list", "not an Infinity Army code"),
        ("https://army.example/army/", "not an Infinity Army code"),
        (CODE[:16], "cut short"),
        (CODE[:41], "cut short"),
        (encoded(packed(slug=b"\x00\x01")), "damaged"),
        (encoded(packed(name=b"\xff\xfe")), "damaged"),
        (encoded(packed(points=0)), "limit of 0 points"),
        (encoded(packed(points=5000)), "limit of 5000 points"),
        ("A" * 5000, "at most 4000 characters"),
    ],
)
def test_a_bad_code_is_refused_with_its_cause(pasted, cause):
    with pytest.raises(Refusal, match=cause):
        read_army_code(pasted)


@st.composite
def damaged(draw):
    data, index = packed(), draw(st.integers(0, 30))
    return encoded(data[:index] + draw(st.binary(max_size=3)) + data[index + draw(st.integers(0, 3)) :])


@given(damaged() | st.binary().map(encoded) | st.text(st.characters()))
def test_any_text_is_read_or_refused(text):
    try:
        read = read_army_code(text)
    except Refusal as refusal:
        assert refusal.code == "invalid-army-code"
    else:
        assert read.army
        assert read_army_code(read.code) == read
