"""Whole games with the server stopped, and what becomes of them when it is back."""

import copy
import json
import re
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from django.utils import translation
from playwright.sync_api import expect

from tests.browser import engines
from tests.browser.checks import assert_accessible, assert_nothing_cut_off
from tests.browser.conftest import PATIENCE_MS
from tests.browser.playing import (
    NAMES,
    enter_names,
    expect_link,
    expect_loaded,
    expect_scores,
    expect_standings,
    expect_turn,
    follow,
    lose_posts,
    open_on,
    quick_game,
    settled,
    tap,
    unfold,
)
from tests.browser.test_other_browsers import start_game
from tests.games.phones import story_of
from tests.games.test_claims import DUEL, QUADRANTS
from tests.support.chromium import launch_options
from tests.support.site import ROOT, wait_until
from tracker.formats.record import result_json
from tracker.formats.record_reader import read_record
from tracker.rules.missions.language import Limit
from tracker.rules.missions.wording import past_limit
from tracker.rules.table import Marker

KEPT_PAGE = "async path => (await caches.match(path, { ignoreVary: true }))?.text() ?? ''"
FULL_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }"
REFUSED_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } })"""


def as_localhost(site):
    """Which browsers trust as they do HTTPS."""
    trusted = copy.copy(site)
    trusted.url = site.local_url
    return trusted


def installed(page):
    page.wait_for_function("() => navigator.serviceWorker.controller")


def click(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def start_three_offline(page):
    click(page, "Charlie Foxtrot")
    for seat in range(3):
        click(page, "Arm Wrestling", f"#seat-{seat}")
    click(page, "Start round 1")


def end_turns(page, count):
    for _ in range(count):
        turn = page.locator("#end-turn").get_attribute("value")
        page.locator("#end-turn").click()
        expect(page.locator(f"#end-turn[value='{turn}']")).to_have_count(0)


def saved_record(page):
    with page.expect_download() as saving:
        page.locator("#save-record").click()
    return read_record(saving.value.path().read_bytes())


def servers_record(site, link):
    with site.client() as client:
        return read_record(client.get(urlsplit(link).path + "record.json").content)


def assert_same_game(stored, shown):
    assert [event for event, _at in stored.events] == [event for event, _at in shown.events]
    assert result_json(stored.setup, stored.state) == result_json(shown.setup, shown.state)
    assert stored.uid == shown.uid
    for (_event, at), (_same, tapped) in zip(stored.events, shown.events, strict=True):
        assert abs(at - tapped) < timedelta(seconds=4)


def expect_back(page):
    expect(page.locator("[data-offline-mode]")).to_have_count(0)
    expect_link(page, "Live")
    expect(page.locator("#taps .tap")).to_have_count(0)


def test_an_open_page_plays_charlie_foxtrot_to_the_end_over_plain_http(site, phone):
    page = phone()
    link = quick_game(page, site)
    assert page.evaluate("isSecureContext") is False
    tap(page, "W")
    settled(page)
    site.stop()

    page.get_by_role("link", name="Invite").click()
    expect(page.get_by_role("alert")).to_contain_text("That needs the server")
    page.locator("#undo").click()
    expect(page.locator("#bar")).to_contain_text("This phone only")
    expect_scores(page, 0, 0, 0, 0)
    tap(page, "N")
    tap(page, "S", "Slowpoke")
    tap(page, "A", "No Special")
    expect_scores(page, 6, 0, 0, 0)
    page.locator("#marker-C").click()
    expect(page.locator(".popup:popover-open")).to_contain_text("Only 2 activations")
    click(page, "Got it")
    assert_accessible(page)
    end_turns(page, 1)
    tap(page, "C")
    tap(page, "B", "Special")
    end_turns(page, 2)
    page.locator("#undo").click()
    expect_turn(page, "Gold")
    tap(page, "C")
    unfold(page, "#status")
    click(page, "Conceded", "#status-3")
    click(page, "Retreat!", "#status-2")
    end_turns(page, 2)
    page.locator("#marker-N").click()
    expect(page.locator(".popup:popover-open")).to_contain_text("already activated")
    click(page, "Got it")
    end_turns(page, 1)
    tap(page, "N")
    page.get_by_role("button", name="Unsent").click()
    expect(page.locator("#waiting li").last).to_contain_text("Blue: North")
    assert_accessible(page)
    click(page, "Got it")
    end_turns(page, 7)

    expect(page.locator("#outcome")).to_contain_text("Provisional")
    page.get_by_role("textbox", name="Red").fill("12+x")
    page.keyboard.press("Tab")
    expect(page.locator("#survivors [role=alert]")).to_be_visible()
    for name, survivors in (("Red", "40"), ("Blue", "23+31")):
        page.get_by_role("textbox", name=name).fill(survivors)
        page.keyboard.press("Tab")
    final = ("Blue", 6), ("Red", 6), ("Gold", 2), ("Jade", 0)
    expect_standings(page, *final)
    assert_accessible(page)
    shown = saved_record(page)

    site.start()
    expect_back(page)
    expect_standings(page, *final)
    assert_same_game(servers_record(site, link), shown)
    click(page, "Confirm result")
    expect(page.locator("h1")).to_have_text("Final result")


def test_border_patrol_survives_a_reload_in_every_round_and_an_upgrade(site, phone, tmp_path):
    page = phone()
    link = quick_game(page, as_localhost(site), "Border Patrol")
    installed(page)
    [old_cache] = page.evaluate("caches.keys()")
    site.stop()
    for round, points in ((1, 6), (2, 8), (3, 10)):
        for marker in "NC":
            tap(page, marker, "Trooper 1" if round == 1 else None)
        page.reload()
        expect(page.locator("h1")).to_have_text(f"Round {round} of 3")
        tap(page, "W", "Trooper 1" if round == 1 else None)
        expect_scores(page, points, 0, 0, 0)
        if round == 2:
            upgrade(site, tmp_path / "next")
            # The new release takes the old one's place, from a page that does not send what waits.
            page.goto("about:blank")
            site.start()
            page.goto(f"{site.local_url}/healthz")
            wait_until(lambda: old_cache not in page.evaluate("caches.keys()"), "the new release")
            assert servers_record(site, link).events == ()
            site.stop()
            page.goto(link)
            expect(page.locator("#missing")).to_contain_text("Upgraded")
            expect_scores(page, points, 0, 0, 0)
        end_turns(page, 4)
    expect_standings(page, ("Red", 10), ("Blue", 0), ("Gold", 0), ("Jade", 0))
    shown = saved_record(page)

    page.goto(f"{site.local_url}/rules/")
    expect(page.locator("#border-patrol")).to_be_visible()
    site.start()
    expect(page.locator("#sent-games")).to_contain_text("has been sent")
    assert_same_game(servers_record(site, link), shown)


def upgrade(site, folder):
    """To a release whose scripts have new addresses, and whose words differ."""
    for part in ("mib", "tracker", "templates", "static"):
        shutil.copytree(ROOT / part, folder / part)
    with (folder / "static/offline/offline-mode.js").open("a") as script:
        script.write("// The next release.\n")
    template = folder / "templates/offline/play.html"
    template.write_text(template.read_text("utf-8").replace("Command Tokens", "Upgraded"), "utf-8")
    site.env["PYTHONPATH"] = str(folder)


def test_an_open_page_of_the_old_release_sends_its_taps_to_the_new(site, phone, tmp_path):
    page = phone()
    link = quick_game(page, site, "Slow Advance")
    site.stop()
    tap(page, "N")
    end_turns(page, 1)
    upgrade(site, tmp_path / "next")
    site.start()
    expect_back(page)
    site.stop()
    tap(page, "E")
    expect(page.locator("#bar")).to_contain_text("This phone only")
    site.start()
    expect_back(page)
    expect_scores(page, 1, 1, 0, 0)
    assert len(servers_record(site, link).events) == 3


def test_slow_advance_is_begun_offline_and_survives_a_restarted_browser(site, browser, tmp_path):
    @contextmanager
    def started():
        options = launch_options(browser.browser_type) | {"viewport": {"width": 360, "height": 740}}
        context = browser.browser_type.launch_persistent_context(tmp_path / "profile", **options)
        context.set_default_timeout(PATIENCE_MS)
        try:
            page = context.new_page()
            page.goto(site.local_url)
            yield page
        finally:
            context.close()

    with started() as page:
        installed(page)
        site.stop()
        for number, name in enumerate(("Red", "Blue", "Gold", "RED"), 1):
            page.get_by_label(f"Player {number}").fill(name)
        page.get_by_label("N5").check()
        click(page, "Quick start")
        expect(page.locator("h1")).to_have_text("On this phone")
        expect(page.get_by_label("N5")).to_be_checked()
        click(page, "Quick start")
        expect(page.get_by_role("alert")).to_contain_text("Two players are called RED")
        assert_accessible(page)
        page.get_by_label("Player 4").fill("Jade")
        click(page, "Quick start")
        click(page, "Slow Advance")
        for seat in range(4):
            click(page, "Stare Contest", f"#seat-{seat}")
        click(page, "SE", "#seat-0")
        click(page, "1", "#seat-1")
        assert_accessible(page)
        click(page, "Start round 1")
        expect_turn(page, "Blue")
        tap(page, "N")
        end_turns(page, 1)
        page.locator("#marker-N").click()
        expect(page.locator(".popup:popover-open")).to_contain_text("North is not powered")

    with started() as page:
        page.get_by_role("link", name=re.compile("Round 1 of 3.*This phone only")).click()
        expect_turn(page, "Red")
        tap(page, "S")
        end_turns(page, 4)
        tap(page, "C")
        end_turns(page, 4)
        tap(page, "W")
        end_turns(page, 3)
        expect_standings(page, ("Red", 7), ("Blue", 1), ("Gold", 0), ("Jade", 0))
        expect(page.locator("#result")).to_contain_text("This game exists only on this phone")
        shown = saved_record(page)
        site.start()
        expect_back(page)
        expect_standings(page, ("Red", 7), ("Blue", 1), ("Gold", 0), ("Jade", 0))
        stored = servers_record(site, page.url)
        assert_same_game(stored, shown)
        assert stored.setup.edition == shown.setup.edition == "N5"


def test_a_game_that_was_opened_in_its_guided_set_up_is_set_up_offline_and_ended_early(site, phone):
    page = phone()
    enter_names(page, site, NAMES[:3])
    site.stop()
    click(page, "Set up without it")
    start_three_offline(page)
    tap(page, "C")
    unfold(page, "#status")
    click(page, "End the game early")
    expect(page.locator(".ending")).to_contain_text(["Round 1 so far", "Nothing counts"])
    page.locator(".ending").first.click()
    shown = saved_record(page)
    site.start()
    expect_back(page)
    assert_same_game(servers_record(site, page.url), shown)


def test_a_clubs_mission_is_played_offline_with_its_claims_and_saved_in_full(site, phone):
    players = [
        {"name": name, "secondary": secondary, "zone": zone, "initiative_slot": slot}
        for name, secondary, zone, slot in zip(
            NAMES,
            ("arm-wrestling", "arm-wrestling", DUEL.stated),
            ("NW", "NE", "SE"),
            (1, 2, 3),
            strict=False,
        )
    ]
    record = {
        "format": "mib-game",
        "version": 2,
        "primary": QUADRANTS.stated | {"rounds": 2},
        "players": players,
        "events": [],
    }
    page = phone()
    page.goto(f"{site.url}/import/")
    upload = {"name": "club.json", "mimeType": "application/json", "buffer": json.dumps(record).encode()}
    page.locator("input[type=file]").set_input_files(upload)
    page.locator("main form button").first.click()
    expect_loaded(page)
    site.stop()

    page.locator("#claim").click()
    page.locator("#claim-1-1").click()
    expect(page.locator("#bar")).to_contain_text("This phone only")
    expect(page.locator("h1")).to_have_text("Round 1 of 2")
    tap(page, "S")
    tap(page, "E")
    expect_scores(page, 5, 1, 0)
    end_turns(page, 2)
    page.locator("#end-turn").click()
    expect(page.locator(".popup:popover-open")).to_contain_text("Any claims before round 1 ends?")
    expect(page.locator("#claim-2")).to_contain_text("<b>Duel</b> (club): Win a <b>duel</b>")
    expect(page.locator("#claim-1-1")).to_be_disabled()
    page.locator("#claim-1-0").click()
    page.locator("#claim-2-2").click()
    expect_scores(page, 6, 1, 2)
    assert_accessible(page)
    page.locator("#end-round").click()
    end_turns(page, 2)
    page.locator("#end-turn").click()
    page.locator("#claim-1-1").click()
    page.locator("#end-round").click()
    expect(page.locator("#outcome")).to_contain_text("Quadrants (club)")
    expect(page.locator(".standing .figure")).to_have_text(["6", "2", "2"])
    shown = saved_record(page)
    site.start()
    expect_back(page)
    assert_same_game(servers_record(site, page.url), shown)


def test_two_phones_play_overlapping_halves_of_a_game_and_are_asked_only_about_a_slip(site, phone):
    one = phone()
    link = quick_game(one, site, names=NAMES[:3])
    two = open_on(phone(), link)
    site.stop()
    # The first phone has round 1 and the start of round 2. The second has the rest, from Blue's first turn.
    tap(one, "N")
    tap(one, "C")
    for page, answer in ((one, "Slowpoke"), (two, "No Slowpoke")):
        end_turns(page, 1)
        tap(page, "S", answer)
    for page in (one, two):
        end_turns(page, 1)
        tap(page, "A", "Special")
        end_turns(page, 1)
        tap(page, "W")
    end_turns(two, 2)
    tap(two, "C")
    end_turns(two, 4)

    one.context.set_offline(True)
    site.start()
    expect_back(two)
    expect_standings(two, ("Gold", 5), ("Blue", 2), ("Red", 1))
    one.context.set_offline(False)
    expect_back(one)
    expect(two.locator("#late p")).to_have_count(2)
    expect(two.locator("#confirm")).to_have_count(0)
    follow(two, "Answer now")
    expect(two.locator(".question .totals b")).to_have_text(["5", "4", "2", "5", "4", "4"])
    assert_accessible(two)
    two.locator(".question button").first.click()
    follow(two, "Back to the game", "#questions")
    for page in (one, two):
        expect_standings(page, ("Gold", 5), ("Red", 4), ("Blue", 2))
        expect(page.locator("#in-question")).to_have_count(0)
    assert (
        story_of(event for event, _at in servers_record(site, link).events)
        == "N C | S | A! | W | | C | | | |"
    )
    click(one, "Confirm result")
    expect(two.locator("h1")).to_have_text("Final result")


def test_taps_that_need_several_batches_all_count_and_only_the_last_reply_has_the_game(site, phone):
    page, replies = phone(), []
    source = (ROOT / "static/offline/sending.js").read_text("utf-8")
    in_twos = source.replace("MOST_AT_ONCE = 200", "MOST_AT_ONCE = 2")
    page.route("**/sending.js", lambda route: route.fulfill(body=in_twos, content_type="text/javascript"))
    page.on("response", lambda reply: reply.url.endswith("/merge/") and replies.append(reply))
    link = quick_game(page, site)
    page.context.set_offline(True)
    for marker in "NE":
        tap(page, marker)
        end_turns(page, 1)
    page.context.set_offline(False)
    expect_back(page)
    assert story_of(event for event, _at in servers_record(site, link).events) == "N | E |"
    assert [bool(reply.json()["game"]) for reply in replies] == [False, True]


def test_points_show_at_once_and_are_marked_until_the_server_has_them(site, phone):
    page, held = phone(), []
    page.clock.install()
    quick_game(page, site)
    page.clock.pause_at(datetime.now(UTC) + timedelta(seconds=5))
    page.route(
        "**/g/*/", lambda route: held.append(route) if route.request.method == "POST" else route.fallback()
    )
    tap(page, "C")
    expect(page.locator(".provisional")).to_have_text("2")
    expect(page.locator("[data-offline-mode]")).to_have_count(0)
    held[0].continue_()
    settled(page)
    expect(page.locator(".provisional")).to_have_count(0)
    expect_scores(page, 2, 0, 0, 0)


def test_a_tap_whose_reply_was_lost_shows_once_after_a_reload(site, phone):
    page = phone()
    quick_game(page, site, "Border Patrol")
    lose_posts(page, after_storing=True)
    for marker in "NCW":
        tap(page, marker, "Trooper 1")
    expect_scores(page, 6, 0, 0, 0)
    wait_until(lambda: page.title() and len(servers_record(site, page.url).events) == 3, "the taps")
    page.reload()
    expect(page.locator("#bar")).to_contain_text("This phone only")
    expect(page.locator("#map .holders")).to_have_count(0)
    page.unroute_all(behavior="wait")
    expect_back(page)
    assert len(servers_record(site, page.url).events) == 3


def test_the_log_and_the_way_back_from_it_need_no_server(site, phone):
    page = phone()
    link = quick_game(page, site)
    open_on(page, link + "log/")
    site.stop()
    page.get_by_role("link", name="Back to the game").click()
    tap(page, "C")
    site.start()
    expect_back(page)
    expect(page).to_have_url(link)
    site.stop()
    page.get_by_role("link", name="Log").click()
    expect(page.locator("#waiting")).to_contain_text("The server has all that this phone entered")
    expect(page.locator("#waiting")).to_be_visible()
    expect_scores(page, 2, 0, 0, 0)


def test_a_dead_link_shows_no_more_and_the_cache_holds_nobodys_game(site, phone):
    table, other = phone(), phone()
    link = quick_game(table, as_localhost(site))
    installed(open_on(other, link))
    other.goto(f"{site.local_url}/leagues/")
    table.get_by_role("link", name="Invite").click()
    unfold(table, "#replace")
    click(table, "Replace the play link")
    expect(table).not_to_have_url(link + "share/")
    expect_loaded(table)
    assert other.goto(link).status == 404
    other.wait_for_function("() => localStorage.length === 0")
    kept = other.evaluate("""async () => {
        const ANY = { ignoreVary: true };
        const cache = await caches.open((await caches.keys())[0]);
        const read = async ({ url }) => [new URL(url).pathname, await (await cache.match(url, ANY)).text()];
        return Object.fromEntries(await Promise.all((await cache.keys()).map(read)));
    }""")
    assert {path for path in kept if not path.startswith("/static/")} == {"/offline/", "/offline/rules/"}
    assert urlsplit(link).path not in json.dumps(kept)

    site.stop()
    for page, games in ((other, 0), (table, 1)):
        page.goto(link)
        expect(page.get_by_role("main")).to_contain_text("That page needs the server")
        expect(page.locator(".held li")).to_have_count(games)


def test_unsent_play_outlives_a_backup_that_lacks_its_game_and_can_be_saved(site, phone):
    page = phone()
    link = quick_game(page, site)
    site.stop()
    tap(page, "C")
    end_turns(page, 1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    site.python("from tracker.models import Game; Game.objects.update(play_token='a' * 32)")
    site.start()
    assert page.goto(link).status == 404
    page.locator("#sent-games a").click()
    expect(page.locator("#obstacle")).to_be_visible()
    expect_scores(page, 2, 0, 0, 0)
    page.locator(".to-waiting").click()
    with page.expect_download() as saving:
        page.locator("[data-save-record]").click()
    assert len(read_record(saving.value.path().read_bytes()).events) == 2


def test_a_proxys_error_page_gives_way_to_the_offline_page_which_notices_the_servers_return(site, phone):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    page = phone()
    page.add_init_script(
        "if (navigator.storage) navigator.storage.persist = async () => (window.asked = true)"
    )
    link = quick_game(page, as_localhost(site))
    installed(page)
    assert page.evaluate("window.asked")
    site.stop()
    with ThreadingHTTPServer(("127.0.0.1", site.port), Proxy) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        status = 521
        page.goto(link)
        tap(page, "C")
        status = 530
        page.goto(site.local_url)
        expect(page.locator("#not-answering")).to_be_visible()
        proxy.shutdown()
    site.start()
    expect(page.locator("#sent-games")).to_be_visible()
    expect(page.locator("#not-answering, .held .only-here")).to_have_count(0)


def choose_language_or_units(page, site, choice):
    page.goto(f"{site.local_url}/language/")
    with page.expect_navigation():
        page.locator(f"button[value={choice}]").click()


def test_a_stored_game_and_the_rules_follow_a_change_of_language_and_units(site, phone):
    page = phone()
    link = quick_game(page, as_localhost(site))
    installed(page)
    first_cache = page.evaluate("caches.keys()")
    for choice in ("de", "cm"):
        choose_language_or_units(page, site, choice)
    wait_until(lambda: "120\N{NO-BREAK SPACE}cm" in page.evaluate(KEPT_PAGE, "/offline/rules/"), "the rules")
    assert page.evaluate("caches.keys()") == first_cache
    page.wait_for_function("() => /units=cm/.test(Object.values(localStorage))")
    site.stop()
    page.goto(link)
    expect(page.locator("#end-turn")).to_contain_text("Zug beenden")
    for marker in "NWC":
        page.locator(f"#marker-{marker}").click()
    with translation.override("de"):
        refusal = str(past_limit(Limit(max=2, per=["round"]), Marker("C")))
    expect(page.locator(".popup:popover-open")).to_contain_text(refusal)
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 320, "height": 568})
    unfold(page, "#status")
    assert_nothing_cut_off(page)
    expect(page.locator("#bar .only-here")).to_be_in_viewport(ratio=1)
    page.goto(f"{site.local_url}/rules/")
    expect(page.locator("html[lang=de] main")).to_contain_text("120 cm")


@pytest.mark.parametrize("storage", [FULL_STORAGE, REFUSED_STORAGE], ids=["full", "refused"])
def test_without_storage_the_page_says_so_first_and_still_plays(site, phone, storage):
    page = phone()
    page.add_init_script(storage)
    enter_names(page, site, NAMES[:3], "Quick start")
    expect(page.get_by_role("alert")).to_contain_text("storage is off or full")
    click(page, "Got it", "#no-storage")
    site.stop()
    click(page, "Set up without it")
    click(page, "Slow Advance")
    for seat in range(3):
        click(page, "Arm Wrestling", f"#seat-{seat}")
    click(page, "Start round 1")
    tap(page, "N")
    site.start()
    expect_back(page)
    expect_scores(page, 1, 0, 0)


@pytest.mark.browser
def test_an_open_page_plays_to_the_end_in_webkit(site, tmp_path):
    with engines.webkit(site, tmp_path) as window:
        start_game(window, site, NAMES, "Charlie Foxtrot")
        window.expect("[data-can-play-offline] #link-state", "Live")
        site.stop()
        window.tap("#marker-N")
        window.expect("#bar .only-here", "This phone only")
        window.tap("#marker-S")
        window.tap(".popup button", "Slowpoke")
        window.expect(".score > b", "5", "0", "0", "0")
        for name in (NAMES * 3)[1:]:
            window.tap("#end-turn")
            window.expect("#banner h2", f".*{name}.*")
        window.tap("#marker-C")
        window.tap("#end-turn")
        window.type("#survivors .s2 input", "23+31")
        window.tap("#save-survivors")
        window.expect(".standing .who", "Red", "Jade", "Gold", "Blue")
        window.expect(".standing .figure", "5", "2", "0", "0")
        site.start()
        window.expect("#confirm", "Confirm result")
        stored = servers_record(site, window.run("return location.href"))
        rows = result_json(stored.setup, stored.state)["standings"]
        assert [(row["player"], row["total"], row["surviving_points"]) for row in rows] == [
            ("Red", 5, 0),
            ("Jade", 2, 0),
            ("Gold", 0, 54),
            ("Blue", 0, 0),
        ]
