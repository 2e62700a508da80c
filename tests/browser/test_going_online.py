"""From the host's page to an installed site, through a stand-in for Tailscale and a real TLS proxy."""

import copy
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.checks import assert_accessible
from tests.browser.conftest import PATIENCE_MS
from tests.browser.playing import (
    end_early,
    end_turn,
    expect_scores,
    expect_turn,
    open_on,
    quick_game,
    score,
    tap,
)
from tests.browser.test_offline import KEPT_PAGE, expect_back, installed, servers_record
from tests.support.chromium import launch_options
from tests.support.needs import needs_unix, program
from tests.support.site import free_port, wait_until
from tests.support.site_copies import copy_of
from tests.support.tailscale import APPROVE, NAME, SIGN_IN, Tailscale

pytestmark = needs_unix
URL = f"https://{NAME}"
A_LEAGUE = """
from tracker.hosting.sample_club import create_sample_league
from tracker.models import Member
print(create_sample_league(), Member.objects.get(name="Amber").pk)
"""
REPLACE_THE_LINK_AND_CHANGE_THE_LEAGUE = """
from django.db.models import F
from tracker.models import ClubLink, League
ClubLink.current().replace()
League.objects.update(revision=F("revision") + 1)
print(ClubLink.current().token)
"""


@pytest.fixture(scope="module")
def proxy_port():
    return free_port()


@pytest.fixture(scope="module")
def browser(proxy_port):
    """A Chromium for which the tunnel's name leads to the proxy on loopback."""
    with sync_playwright() as playwright:
        options = launch_options(playwright.chromium)
        options["args"][0] = options["args"][0].replace("=MAP", f"=MAP {NAME} 127.0.0.1:{proxy_port}, MAP")
        options["args"].append("--ignore-certificate-errors")
        chromium = playwright.chromium.launch(**options)
        expect.set_options(timeout=PATIENCE_MS)
        yield chromium
        chromium.close()


@pytest.fixture
def tailscale(tmp_path, proxy_port):
    stand_in = Tailscale(tmp_path / "tailscale")
    stand_in.add_proxy(program("openssl"), proxy_port)
    return stand_in


@pytest.fixture
def site(tmp_path, migrated, tailscale):
    with copy_of(migrated, tmp_path / "site", tailscale.env) as laptop:
        yield laptop
    print(laptop.output)


@pytest.fixture
def host(site, phone):
    page = phone(viewport={"width": 1280, "height": 800})
    page.goto(re.search(r"http://\S+/host/\w+/", site.output)[0])
    page.get_by_role("link", name="Go online").click()
    return page


def expect_state(host, state):
    expect(host.locator("#tunnel")).to_have_attribute("data-state", state)


def through_the_tunnel(site):
    online = copy.copy(site)
    online.url = URL
    return online


def test_from_the_hosts_page_to_standings_on_a_phone_while_the_laptop_sleeps(site, host, tailscale, phone):
    league, amber = site.python(A_LEAGUE).split()
    host.get_by_role("button", name="Go online").click()
    expect_state(host, "not_installed")
    tailscale.play(backend="NeedsLogin", auth_url=SIGN_IN, funnel="unapproved-exits")
    tailscale.install()
    host.get_by_role("button", name="Check again").click()
    expect(host.get_by_role("link", name="Sign in to Tailscale")).to_have_attribute("href", SIGN_IN)
    tailscale.play(backend="Running")
    host.get_by_role("button", name="Check again").click()
    expect(host.get_by_role("link", name="Approve at Tailscale")).to_have_attribute("href", APPROVE)
    tailscale.play(funnel="publishes")
    expect_state(host, "online")
    assert_accessible(host)

    member = phone()
    assert member.goto(URL + league).status == 403
    member.goto(host.locator("#online-link").input_value())
    installed(member)
    quick_game(member, through_the_tunnel(site))
    score(member, "C")
    end_early(member)
    expect(member.locator(".standing .figure").first).to_have_text("2")
    member.goto(f"{URL}/players/{amber}/")
    member.get_by_role("button", name="This is me").click()
    member.goto(URL + league + "print/")
    standings = member.locator(".plain-standings tbody .num").all_inner_texts()
    wait_until(lambda: "own-games" in member.evaluate(KEPT_PAGE, "/last-seen/"), "the club")

    site.stop()
    assert not tailscale.is_publishing()
    member.goto(URL)
    expect(member.locator("#last-seen .plain-standings tbody .num")).to_have_text(standings)
    expect(member.locator("#last-seen time")).to_contain_text(re.compile(r"20\d\d"))
    expect(member.locator("#last-seen .next-night")).to_be_visible()
    expect(member.locator("#last-seen .own-games")).to_be_visible()
    assert_accessible(member)
    for number, name in enumerate(("Ann", "Bo", "Cy"), 1):
        member.get_by_label(f"Player {number}").fill(name)
    member.get_by_role("button", name="Quick start").click()
    expect(member.get_by_role("button", name="Charlie Foxtrot", exact=True)).to_be_visible()

    site.python("from tracker.models import ClubLink; ClubLink.current().replace()")
    member.goto("about:blank")
    site.start()
    wait_until(tailscale.is_publishing, "the tunnel")
    assert member.goto(URL + league).status == 403
    wait_until(lambda: not member.evaluate(KEPT_PAGE, "/last-seen/"), "the phone to drop the club")


def test_a_game_goes_on_over_the_wifi_with_nothing_counted_twice(site, host, tailscale, phone):
    tailscale.install()
    host.get_by_role("button", name="Go online").click()
    online = phone()
    online.goto(host.locator("#online-link").input_value())
    link = quick_game(online, through_the_tunnel(site))
    host.goto(site.local_url + "/host/")

    tailscale.play(online=False)
    tap(online, "C")
    online.locator("#end-turn").click()
    expect_turn(online, "Blue")
    expect_state(host, "no_internet")
    expect(host.get_by_role("link", name="QR code")).to_be_visible()
    # The table enters again what the server never heard, and plays on.
    wifi = open_on(online.context.new_page(), site.url + urlsplit(link).path)
    score(wifi, "C")
    end_turn(wifi)
    score(wifi, "C")
    expect_scores(wifi, 2, 2, 0, 0)
    played = [event for event, _at in servers_record(site, link).events]

    tailscale.play(online=True)
    online.bring_to_front()
    expect_back(online)
    expect_scores(online, 2, 2, 0, 0)
    expect_turn(online, "Blue")
    assert [event for event, _at in servers_record(site, link).events] == played


def test_an_open_projector_asks_for_the_new_link_once_the_old_is_replaced(site, host, tailscale, phone):
    league, _amber = site.python(A_LEAGUE).split()
    tailscale.install()
    host.get_by_role("button", name="Go online").click()
    projector = phone(viewport={"width": 1280, "height": 800})
    projector.goto(host.locator("#online-link").input_value().replace("/?", f"{league}projector/?"))
    expect(projector.locator("#live")).to_contain_text("Amber")
    new = site.python(REPLACE_THE_LINK_AND_CHANGE_THE_LEAGUE)
    projector.locator("#for-the-club").get_by_role("textbox").fill(f"{URL}/?club={new}".strip())
    projector.keyboard.press("Enter")
    expect(projector.locator("#live")).to_contain_text("Amber")
