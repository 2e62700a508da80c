"""From the home page to the download, on one phone."""

import csv
import gzip
import json
import re

from django.middleware.gzip import GZipMiddleware
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.playing import (
    NAMES,
    end_early,
    end_turn,
    enter_names,
    expect_link,
    expect_loaded,
    expect_scores,
    expect_standings,
    expect_turn,
    press,
    quick_game,
    score,
    settled,
    unfold,
    with_only_the_first_load,
)
from tracker.formats.record_reader import read_record
from tracker.rules.scores import scores

PAGE_BUDGET = 64_000
# After the first load: what play with no network adds, and the rest, such as the clock.
OFFLINE_BUDGET = 45_000
OTHER_LATER_BUDGET = 6_500
TYPEFACE_BUDGET = 40_000
GZIP_WITH_A_NAME = b"\x1f\x8b\x08\x08"
GZIP_HEADER_LENGTH = 10


def download(page, name):
    unfold(page, "#downloads")
    with page.expect_download() as saving:
        page.get_by_role("link", name=name).click()
    return saving.value.path().read_bytes()


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(str(text))
    page.keyboard.press("Enter")
    settled(page)


def answer(page, question, *answers):
    for each in answers:
        expect(page.locator(".question")).to_contain_text(question)
        press(page, each, "#choosing")


def test_four_players_are_walked_through_charlie_foxtrot(site, phone):
    page = phone()
    page.goto(site.url)
    assert_accessible(page)
    enter_names(page, site, NAMES)
    press(page, "Place two Civilians at random")
    spot = page.locator("#civilian-A span").inner_text()
    press(page, "Re-roll A")
    expect(page.locator("#civilian-A span")).not_to_have_text(spot)
    unfold(page, "#own-template")
    page.get_by_role("group", name="Direction of Civilian B").get_by_role("button", name="6").click()
    expect(page.locator("#civilian-B")).to_contain_text("16″ from the south edge, 24″ from the west edge")
    unfold(page, "#players")
    assert_accessible(page)

    press(page, "Next: Missions")
    press(page, "Next: Initiative")
    expect(page.locator(".tap.refused")).to_contain_text("Choose the Primary first")
    press(page, "Charlie Foxtrot", exact=False)
    for seat, secondary in enumerate(
        ["Arm Wrestling", "Stare Contest", "Shooting Exercise", "Arm Wrestling"]
    ):
        press(page, secondary, f"#seat-{seat}")
    unfold(page, "#army-names")
    page.get_by_label("Red's army").fill("nomads")
    page.get_by_label("Blue's army").fill("A home-made army")
    expect(page.get_by_label("Red's army")).to_have_value("Nomads")
    assert_accessible(page)
    press(page, "Next: Initiative")

    unfold(page, "#typed-values")
    type_in(page, "Red", 25)
    expect(page.locator("#note-0")).to_contain_text("from 0 to 20")
    assert_accessible(page)
    for name, value in zip(NAMES, (13, 12, 14, 10), strict=True):
        type_in(page, name, value)
    for name, die in zip(NAMES, (7, 8, 3, 2), strict=True):
        page.get_by_label(f"{name}'s die").fill(str(die))
    press(page, "Use these dice")
    expect(page.locator("#rolling h2")).to_contain_text("A tie")
    assert_accessible(page)
    type_in(page, "Red's die", 15)
    type_in(page, "Blue's die", 9)
    answer(page, "Red, pick your Initiative Opponent", "Gold")
    answer(page, "Red, do you keep", "Initiative")
    answer(page, "Blue, do you keep", "Deployment")
    answer(page, "Red, pick", "1", "3")
    assert_accessible(page)
    answer(page, "Gold, pick", "1", "2", "SE")
    assert_accessible(page)
    answer(page, "Gold, pick Red's zone", "NW")
    answer(page, "Jade, pick your Initiative Slot", "4")
    answer(page, "Blue, pick", "3", "NE")
    assert_accessible(page)
    press(page, "Next: Deployment")

    expect(page.locator("#order .who")).to_have_text(["Gold", "Red", "Blue", "Jade"])
    expect(page.locator("#reminders")).to_contain_text("Basic Impersonation")
    unfold(page, "#tokens")
    page.get_by_role("group", name="Against Red").get_by_role("button", name="Nullify orders").click()
    expect(page.locator("#declare-3 legend")).to_have_text(["Against Blue", "Against Gold"])
    press(page, "No Strategic Use")
    unfold(page, "#slowpokes")
    unfold(page, "#slowpokes-0")
    type_in(page, "Red's Slowpokes", "The two medics")
    assert_accessible(page)
    press(page, "Start round 1")

    expect(page.locator("#notices")).to_contain_text("Gold takes two Regular Orders from Red's first turn")
    score(page, "N")
    score(page, "S", "Slowpoke")
    score(page, "A", "No Special")
    expect_scores(page, 6, 0, 0, 0)
    page.locator("#marker-C").click()
    expect(page.locator(".popup:popover-open")).to_contain_text("Only 2 activations")
    assert_accessible(page)
    press(page, "Got it")
    press(page, "Undo")
    expect_scores(page, 5, 0, 0, 0)
    press(page, "Redo")
    page.locator("#score-0").click()
    expect(page.locator("#why-0")).to_contain_text("Special: a Far marker by a Slowpoke")
    assert_accessible(page)
    press(page, "Got it")
    for panel in ("#status", "#aids", "#clock", "#rules"):
        unfold(page, panel)
    assert_accessible(page)
    end_turn(page)
    score(page, "C")
    score(page, "W", "No Slowpoke")
    score(page, "B", "Special")
    end_turn(page)
    score(page, "A", "Special")
    score(page, "B")
    score(page, "C")
    end_turn(page, 10)

    expect(page.locator(".outcome")).to_contain_text("Provisional")
    page.get_by_role("textbox", name="Blue").fill("23+31+14")
    press(page, "Confirm result")
    expect(page.get_by_role("alert")).to_contain_text("Enter the Victory Points of Gold")
    assert_accessible(page)
    page.get_by_role("textbox", name="Gold").fill("70")
    press(page, "Confirm result")
    expect(page.locator("h1")).to_have_text("Final result")
    expect_standings(page, ("Gold", 7), ("Blue", 7), ("Red", 6), ("Jade", 0))
    expect(page.locator("#standing-1")).to_contain_text("68 Victory Points")
    expect(page.locator("#standing-1")).to_contain_text("Victory Points decide")
    assert_accessible(page)

    rows = list(csv.DictReader(download(page, "Results sheet").decode("utf-8-sig").splitlines()))
    assert [(row["player"], row["objective points"], row["army"]) for row in rows[1:3]] == [
        ("Blue", "7", "A home-made army"),
        ("Red", "6", "Nomads"),
    ]
    record = read_record(download(page, "Game record"))
    assert [each.total for each in scores(record.setup, record.state)] == [6, 7, 7, 0]
    assert record.setup.seat(0).slowpokes.text == "The two medics"

    page.get_by_role("button", name="Rematch").click()
    expect(page.locator("h1")).to_have_text("Table")
    page.goto(site.url)
    expect(page.locator(".games li")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("button", name="Remove from this list").first.click()
    expect(page.locator(".games li")).to_have_text([re.compile("Gold wins")])


def test_three_players_play_border_patrol_with_the_apps_dice(site, phone):
    page = phone(color_scheme="dark")
    enter_names(page, site, NAMES[:3])
    press(page, "Next: Missions")
    press(page, "Border Patrol", exact=False)
    for seat in range(3):
        press(page, "Stare Contest", f"#seat-{seat}")
    press(page, "Next: Initiative")
    unfold(page, "#typed-values")
    for name, value in zip(NAMES, (20, 10, 0), strict=False):
        type_in(page, name, value)
    press(page, "Roll for us")
    while page.locator("#choosing").count():
        page.locator("#choosing [name=do]:enabled").first.click()
        settled(page)
    expect(page.locator("#values")).to_contain_text("no Initiative Opponent")
    press(page, "Next: Deployment")
    press(page, "Start round 1")

    first, second, third = page.locator(".score > span").all_inner_texts()
    one, other = (
        marker.get_attribute("id")[-1] for marker in page.locator(".marker:has-text('Close')").all()
    )
    score(page, one, "Trooper 1")
    expect(page.locator("#banner")).to_contain_text("Step 2 of 3")
    score(page, "C", "Trooper 1")
    page.locator(f"#marker-{other}").click()
    expect(page.locator(".popup:popover-open .answers button").first).to_contain_text("+6")
    assert_accessible(page)
    press(page, "Trooper 1", exact=False)
    end_turn(page, 3)
    for marker in (other, "C", one):
        score(page, marker)
    expect_scores(page, 8, 0, 0)
    unfold(page, "#status")
    page.get_by_role("group", name=second).get_by_role("button", name="Conceded").click()
    page.get_by_role("group", name=third).get_by_role("button", name="Retreat!").click()
    expect(page.locator("#end-turn")).to_contain_text("End Turn and game")
    assert_accessible(page)
    end_turn(page)
    expect_standings(page, (first, 8), (third, 0), (second, 0))
    press(page, "Confirm result")
    record = json.loads(download(page, "Game record"))
    assert record["app"]["result"]["standings"][0]["total"] == 8


def test_a_group_that_is_set_up_scores_within_fifteen_taps(site, phone):
    page = phone()
    taps = []
    page.expose_function("countTap", lambda: taps.append(1))
    page.add_init_script("addEventListener('click', () => countTap())")
    enter_names(page, site, NAMES, "Quick start")
    press(page, "Slow Advance")
    # Every zone and every slot differs from the one offered.
    unfold(page, "#places")
    for seat, zone, slot in zip(range(3), ("NE", "SE", "SW"), "234", strict=True):
        press(page, "Stare Contest", f"#seat-{seat}")
        for choice in (zone, slot):
            press(page, choice, f"#places-{seat}")
    press(page, "Arm Wrestling", "#seat-3")
    assert_accessible(page)
    press(page, "Start round 1")
    score(page, "N")
    expect_scores(page, 1, 0, 0, 0)
    # One more chose the edition, which a phone is asked for only once.
    assert len(taps) == 15 + 1

    expect(page.locator("#end-turn")).to_contain_text("1 point can still be scored")
    end_turn(page, 4)
    expect(page.locator("#marker-N")).to_contain_text("Off")
    score(page, "C")
    end_early(page, "Round 1")
    expect(page.locator(".outcome")).to_contain_text("counting complete rounds")
    expect_standings(page, ("Jade", 1), ("Red", 0), ("Blue", 0), ("Gold", 0))


def test_a_game_can_be_played_with_no_script(site, phone):
    page = phone(java_script_enabled=False)
    page.goto(site.url)
    for number, name in enumerate(NAMES[:3], 1):
        page.get_by_label(f"Player {number}").fill(name)
    page.get_by_label("N3").check()
    press(page, "Quick start")
    press(page, "Charlie Foxtrot")
    for seat in range(3):
        press(page, "Arm Wrestling", f"#seat-{seat}")
    press(page, "Start round 1")
    score(page, "S", "Slowpoke")
    expect_scores(page, 4, 0, 0)
    end_turn(page)
    expect_turn(page, "Blue")
    end_early(page)
    page.get_by_role("textbox", name="Blue").fill("12+x")
    page.get_by_role("textbox", name="Gold").fill("40")
    press(page, "Confirm result")
    expect(page.get_by_role("alert")).to_contain_text("a sum such as")
    expect(page.get_by_role("textbox", name="Gold")).to_have_value("40")
    page.get_by_role("textbox", name="Blue").fill("12+30")
    press(page, "Confirm result")
    expect(page.locator("h1")).to_have_text("Final result")
    expect_standings(page, ("Red", 4), ("Blue", 0), ("Gold", 0))


def paths_loaded(site, page, link, is_loaded):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(link)
    is_loaded(page)
    return {url.removeprefix(site.url) for url in requested if "/live/" not in url}


def mean_length(body):
    """Django pads a gzipped answer with a file name of random length, which is counted here at its mean."""
    if not body.startswith(GZIP_WITH_A_NAME):
        return len(body)
    padding = body[GZIP_HEADER_LENGTH:].index(0)
    return len(body) - padding + GZipMiddleware.max_random_bytes // 2


def weights(site, paths, language):
    """Bytes on the wire for each address, headers included."""
    sent = {}
    with site.client(headers={"Accept-Encoding": "gzip", "Accept-Language": language}) as client:
        for path in sorted(paths):
            with client.stream("GET", path) as response:
                body = b"".join(response.iter_raw())
                assert response.status_code == 200, path
                headers = sum(len(name) + len(value) + 4 for name, value in response.headers.raw)
                sent[path] = mean_length(body) + headers
                if re.fullmatch(r"/g/\w+/", path):
                    assert f'lang="{language}"'.encode() in gzip.decompress(body)
    return sent


def test_the_play_page_stays_within_its_weight_and_so_does_what_follows(site, phone, settings):
    link = quick_game(phone(), site, "Border Patrol")
    bare = with_only_the_first_load(phone())
    first = paths_loaded(site, bare, link, lambda page: expect_link(page, "Live"))
    first = {path for path in first if not path.endswith("later.js")}
    later = paths_loaded(site, phone(), link, expect_loaded) - first
    assert min(len(first), len(later)) > 5
    for_offline = {path for path in later if re.search(r"/offline/|/later\.js|/missions\.json", path)}
    assert {language for language, _name in settings.LANGUAGES} >= {"en", "es", "de", "fr"}
    for language, _name in settings.LANGUAGES:
        at_first, afterwards = (weights(site, paths, language) for paths in (first, later))
        offline = sum(afterwards[path] for path in for_offline)
        [typeface] = (size for path, size in afterwards.items() if path.endswith(".ttf"))
        others = sum(afterwards.values()) - offline - typeface
        print(f"{language}: {sum(at_first.values())} bytes, then {offline} for offline play and {others}")
        assert sum(at_first.values()) <= PAGE_BUDGET, at_first
        assert offline <= OFFLINE_BUDGET, afterwards
        assert typeface <= TYPEFACE_BUDGET
        assert others <= OTHER_LATER_BUDGET, afterwards

    # The first load is enough to record a tap.
    score(bare, "C", "Trooper 1")
    expect(bare.locator("#latest")).to_contain_text("Centre")
