"""Taps that a page of an earlier release left waiting in a phone."""

import json
import shutil
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    end_turn,
    expect_link,
    expect_scores,
    expect_turn,
    lose_posts,
    quick_game,
    settled,
)
from tests.hosting.make_release_fixtures import RELEASES
from tests.support.site import Site


@pytest.mark.parametrize("stored", sorted(RELEASES.glob("*/phone.json")), ids=lambda path: path.parent.name)
def test_what_a_release_played_with_no_network_is_sent_from_any_page(stored, phone, tmp_path):
    then = json.loads(stored.read_bytes())
    shutil.unpack_archive(stored.with_name("data-folder.zip"), tmp_path / "site")
    page, other = phone(), phone()
    with Site(tmp_path / "site") as site:
        cookies = then.get("cookies", {}).items()
        page.context.add_cookies([{"name": name, "value": value, "url": site.url} for name, value in cookies])
        page.goto(site.url + "/healthz")
        page.evaluate("items => Object.assign(localStorage, items)", then["storage"])
        page.goto(site.url)
        other.goto(site.url + then["link"])
        expect_scores(other, *then["scores"])
        if "losses" in then:
            expect(other.locator("#table-pacts-and-losses")).to_contain_text(then["losses"])
        page.wait_for_function("() => !Object.keys(localStorage).some(name => name.startsWith('mib:'))")


def old_tap(key, do, label, **more):
    """Of release 1.0.0, whose fixtures have no phone."""
    return {"key": key, "values": {"do": [do]}, "label": label, "lasting": True, **more}


def reload_with(page, *taps):
    game = page.locator("#taps").get_attribute("data-game")
    seen = page.locator("#live").get_attribute("data-revision")
    items = {
        f"mib:{game}:{tap['key']}": json.dumps({"order": order, "seen": seen, "from": page.url, **tap})
        for order, tap in enumerate(taps, 1_700_000_000_000)
    }
    link = page.url
    # From a page with no script, as none of this release's would be open while an earlier one wrote them.
    page.goto(urljoin(link, "/healthz"))
    page.evaluate("items => Object.assign(localStorage, items)", items)
    page.goto(link)


def test_old_taps_are_sent_in_order_and_count(site, phone):
    page = phone()
    quick_game(page, site)
    lose_posts(page, after_storing=False)
    reload_with(
        page,
        old_tap("a-1", "activate?seat=0&marker=N&turn=0", "Red: North", tried=True),
        old_tap("a-2", "activate?seat=0&marker=S&slowpoke=1&turn=0", "Red: South (Slowpoke)"),
        old_tap("a-3", "interact?seat=0&civilian=A&turn=0", "Red: Civilian A"),
        old_tap("a-4", "end-turn?turn=0", "End Red's turn", lasting=False),
    )
    expect_link(page, "Offline")
    expect_scores(page, 6, 0, 0, 0)

    page.unroute_all(behavior="wait")
    expect_turn(page, "Blue")
    expect_scores(page, 6, 0, 0, 0)
    expect(page.locator("#taps .tap")).to_have_count(0)
    assert not any(name.startswith("mib:") for name in page.evaluate("Object.keys(localStorage)"))


def test_an_old_undo_takes_its_tap_back(site, phone):
    page = phone()
    quick_game(page, site)
    reload_with(
        page,
        old_tap("a-1", "activate?seat=0&marker=C&turn=0", "Red: Centre", tried=True),
        old_tap("a-2", "undo?of=a-1", "Undo: Red: Centre", undoes="a-1"),
        old_tap("a-3", "activate?seat=0&marker=N&turn=0", "Red: North"),
    )
    expect(page.locator("#latest")).to_contain_text("North")
    settled(page)
    expect_scores(page, 1, 0, 0, 0)


def test_an_old_tap_that_is_late_counts_in_its_turn(site, phone):
    page = phone()
    quick_game(page, site)
    reload_with(
        page,
        old_tap("a-1", "end-turn?turn=0", "End Red's turn", lasting=False),
        old_tap("a-2", "activate?seat=0&marker=C&turn=0", "Red: Centre"),
    )
    expect_scores(page, 2, 0, 0, 0)
    expect(page.locator("#taps .tap")).to_have_count(0)


def test_a_tap_that_an_old_release_refused_as_late_counts_in_its_turn(site, phone):
    page = phone()
    quick_game(page, site)
    end_turn(page)
    settled(page)
    turn_end = page.locator("#live").get_attribute("data-revision")
    fix = f"op=insert&item={turn_end}&what=activate%3AC&seat=0&made=7"
    refusal = {"code": "turn-over", "message": "That turn has ended.", "field": None, "fix": fix}
    reload_with(page, old_tap("a-1", "activate?seat=0&marker=C&turn=0", "Red: Centre", refusal=refusal))
    expect_scores(page, 2, 0, 0, 0)
    expect(page.locator("#taps .tap")).to_have_count(0)


def test_an_old_correction_is_applied_and_a_withdrawn_kind_of_tap_is_dropped(site, phone):
    page = phone()
    quick_game(page, site)
    fix = "op=insert&what=interact%3AA&seat=0&special=1&made=2"
    values = {"do": ["correct"], "fix": [fix], "expect": ["0:3,1:0,2:0,3:0"]}
    reload_with(page, old_tap("a-1", "deployed?count=3", "Step 3"), old_tap("a-2", "", "Fix", values=values))
    expect_scores(page, 3, 0, 0, 0)
    expect(page.locator("#taps .tap")).to_have_count(0)
