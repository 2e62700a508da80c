"""League pages under strain: no script, long names, and live updates while the organiser types."""

import datetime

import pytest
from playwright.sync_api import expect

from tests.browser import playing
from tests.browser.checks import assert_accessible
from tests.browser.organising import (
    PASSWORD,
    Organiser,
    create_account,
    expect_notice,
    follow,
    import_roster,
    press,
    unfold,
)

LONG_NAMES = [letter * 60 for letter in "WMЖ"] + [
    f"{first} Featherstonehaugh-Cholmondeley" for first in ("Ash", "Birch", "Cedar", "Damson", "Elm")
]
ENTER_A_GAME = """
from tests.imports.without_preview import bring_in
from tracker.models import League
league, _new = League.objects.get_or_create(name="Spring", slug="spring")
rows = (f"{{league.revision + 1}},1,{{name}},{{9 - place}}" for place, name in enumerate({names}))
sheet = "\\n".join(["round,table,player,objective points", *rows]).encode()
bring_in(league, sheet, None, {{"game-all": "add"}})
"""


@pytest.fixture
def found(site):
    def found_with(page, names):
        create_account(page, site.setup_link, "Organiser")
        page.get_by_label("Name and season").fill("W" * 60)
        press(page, "Create league")
        page.get_by_label("One name a line").fill("\n".join(names))
        import_roster(page)
        return Organiser(page, f"{site.url}/leagues/{'w' * 60}/", best=None)

    return found_with


def test_a_night_runs_with_no_script(found, phone):
    page = phone(java_script_enabled=False)
    club = found(page, playing.NAMES)
    follow(page, "Start night 1")
    club.tick(playing.NAMES)
    press(page, "Make the tables")
    follow(page, "Paper result")
    for number, points in enumerate((3, 9, 5, 1), 1):
        page.get_by_label(f"Objective Points of player {number}").fill(str(points))
    page.get_by_label("did not count").check()
    press(page, "Save result")
    press(page, "Close the night")
    follow(page, "Standings")
    expect(page.locator(".standings .name")).to_have_text(["Gold", "Jade", "Blue", "Red"])


def test_a_recap_is_shared_in_one_tap_with_its_picture_and_text(found, phone):
    page = phone()
    page.add_init_script(
        "navigator.canShare = () => true; navigator.share = async (data) => { window.shared = data; }"
    )
    club = found(page, playing.NAMES)
    club.start_night(playing.NAMES)
    club.enter_paper_result(list(zip(playing.NAMES, (9, 5, 3, 1), (0, 0, 0, 0), strict=True)))
    press(page, "Close the night")
    page.wait_for_function("() => document.querySelector('.picture')?.naturalWidth > 0")
    page.wait_for_load_state()
    expect(page.locator("[data-share]")).to_be_in_viewport(ratio=1)
    page.locator("[data-share]").click()
    text, kind = page.wait_for_function(
        "() => window.shared && [shared.text, shared.files[0].type]"
    ).json_value()
    assert (kind, text.splitlines()[-1]) == ("image/png", club.url)
    assert f"{playing.NAMES[0]} wins with 9 OP" in text
    expect(page.get_by_role("button", name="Copy the text")).to_be_visible()
    assert_accessible(page)


def test_long_names_fit_every_page(site, found, phone):
    page = phone(color_scheme="dark")
    club = found(page, LONG_NAMES)
    club.open("Plan nights ahead")
    page.get_by_label("Nights").fill("2")
    assert_accessible(page)
    press(page, "Plan")
    assert_accessible(page)
    for _night in range(2):
        club.open("Start night")
        expect(page.locator("[name=member]:checked")).to_have_count(8)
        press(page, "Make the tables")
        for title in ("Someone left", "Change the Primary", "End the night"):
            unfold(page, title)
        assert_accessible(page)
        club.finish_night()
    page.locator(".standings summary", has_text="W" * 60).click()
    assert_accessible(page)
    follow(page, "record")
    assert_accessible(page)
    for path in (
        "games/",
        "print/",
        "roster/",
        "roster/1/",
        "settings/",
        "import/",
        "games/new/",
        "close/",
        "armies/",
        "next-night/",
        "discord/",
        "nights/1/recap/",
    ):
        page.goto(club.url + path)
        assert_accessible(page)

    follow(page, "Leagues")
    assert_accessible(page)
    press(page, "Sign out")
    page.goto(f"{site.url}/account/")
    assert_accessible(page)
    page.get_by_label("Name").fill("organiser")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Change password")).to_be_visible()
    assert_accessible(page)


def test_a_tap_at_a_table_never_wipes_what_the_organiser_has_typed(found, phone):
    page, table = phone(), phone()
    club = found(page, playing.NAMES)
    club.start_night(playing.NAMES)
    table.goto(page.get_by_role("link", name="Open game").evaluate("link => link.href"))
    unfold(page, "Someone arrived").get_by_label("Add a player who is not listed").fill("Onyx")
    playing.press(table, "Quick start")
    expect(page.locator(".night-table .tag")).to_have_text("Setting up")
    press(page, "Find a seat")
    expect_notice(page, "No seat is free")

    for seat in range(4):
        playing.press(table, "Arm Wrestling", f"#seat-{seat}")
    playing.press(table, "Start round 1")
    expect(page.locator(".night-table .tag")).to_have_text("Round 1, turn 1")
    assert_accessible(page)
    press(page, "Give a bye instead")
    expect_notice(page, "Bye: Onyx")


def test_an_open_row_of_the_standings_follows_new_results(site, phone):
    def play(names):
        site.python(ENTER_A_GAME.format(names=names))

    play(["Red", "Blue", "Gold"])
    page = phone()
    page.goto(f"{site.url}/leagues/spring/")
    expect(page.locator(".own-games")).to_have_count(0)
    page.locator(".standings summary", has_text="Blue").click()
    games = page.locator(".standings details[open] tbody tr")
    expect(games).to_have_count(1)
    play(["Blue", "Gold", "Jade"])
    expect(games).to_have_count(2)
    expect(page.locator(".standings > li").first.locator("details[open] .name")).to_have_text("Blue")
    expect(page.locator(".own-games")).to_have_count(1)


def test_a_row_opened_offline_shows_nothing_old_and_fills_when_the_network_is_back(site, phone):
    site.python(ENTER_A_GAME.format(names=["Red", "Blue", "Gold"]))
    page = phone()
    page.goto(f"{site.url}/leagues/spring/")
    row = page.locator(".standings summary", has_text="Blue")
    games = page.locator(".standings details[open] tbody tr")
    row.click()
    expect(games).to_have_count(1)
    row.click()
    site.python(ENTER_A_GAME.format(names=["Blue", "Gold", "Jade"]))
    expect(row).to_contain_text("2 games")

    page.context.set_offline(True)
    row.click()
    expect(games).to_have_count(0)
    page.context.set_offline(False)
    expect(games).to_have_count(2)


def test_a_row_asks_again_if_a_wifi_portal_answered_for_the_site(site, phone):
    site.python(ENTER_A_GAME.format(names=["Red", "Blue", "Gold"]))
    page = phone()
    page.route("**/games/", lambda route: route.fulfill(body="<p>Sign in to the Wi-Fi</p>"), times=1)
    page.goto(f"{site.url}/leagues/spring/")
    page.locator(".standings summary", has_text="Blue").click()
    expect(page.locator(".standings details[open] tbody tr")).to_have_count(1)


def test_a_huge_paste_into_one_name_loses_no_other(found, site, phone):
    page = phone()
    club = found(page, playing.NAMES)
    for url, button in (site.url, "Set up the game"), (f"{club.url}games/new/", "Save result"):
        page.goto(url)
        if url == site.url:
            page.get_by_label("N3").check()
        boxes = page.locator("main input[name$=name]:visible")
        for number, name in enumerate(["Red", "é" * 140_000, "Gold"]):
            boxes.nth(number).fill(name)
        press(page, button)
        expect(page.get_by_role("main")).to_contain_text("at most 60 characters")
        expect(boxes.first).to_have_value("Red")


def test_an_update_keeps_an_edit_and_what_it_began_with(found, phone):
    club = found(page := phone(), playing.NAMES)
    club.start_night(playing.NAMES)
    club.enter_paper_result(list(zip(playing.NAMES, (9, 5, 3, 1), (0, 0, 0, 0), strict=True)))
    page.locator("[name=next_primary]").select_option(label="Charlie Foxtrot")
    other = phone(storage_state=page.context.storage_state())
    other.goto(club.url + "next-night/")
    other.locator("[name=next_night]").fill(date := str(datetime.date.today() + datetime.timedelta(14)))
    other.locator("[name=next_primary]").select_option(label="Border Patrol")
    press(other, "Save")
    expect(page.locator("[name=next_night]")).to_have_value(date)
    expect(page.locator("[name=next_primary]")).to_have_value("charlie-foxtrot")
    press(page, "Close the night")
    expect(page.locator(".question")).to_contain_text("Border Patrol")
