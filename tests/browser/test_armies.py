"""Four phones with army lists, from the paste to the confirmed result."""

import json
import re

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.playing import (
    NAMES,
    end_early,
    end_turn,
    expect_link,
    expect_loaded,
    expect_standings,
    expect_turn,
    open_on,
    press,
    quick_game,
    score,
    unfold,
)
from tests.formats.test_army_list import EXPORT

LISTS = (
    "Walker 170\nCaptain (Lt) 70\nMedic 60",
    "Tank 226\nSniper 40\nHacker (Lt) 34",
    "Brute 240\nPriest (Lt) 60",
    EXPORT,
)
LISTEN = """async () => {
  const heard = { text: "" };
  const { body } = await fetch(document.getElementById("live").dataset.stream);
  const write = (text) => { heard.text += text; };
  body.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write })).catch(() => {});
  return heard;
}"""


def paste(page, link, seat):
    open_on(page, link + "notes/")
    unfold(page, f"#code-{seat}")
    page.get_by_label(f"{NAMES[seat]}'s Infinity Army code").fill(LISTS[seat])
    press(page, "Use it", f"#code-{seat}")


def sit_down(page, link, seat):
    open_on(page, link + "join/")
    with page.expect_navigation():
        page.get_by_role("button", name=NAMES[seat]).click()
    paste(page, link, seat)
    expect(page.locator(".list-total")).to_be_visible()
    return open_on(page, link)


def toggle(page, name):
    page.locator(".trooper > button").filter(has_text=name).click()


def expect_points(page, points):
    expect(page.locator(".list-sum .figure:visible")).to_have_text(str(points))


def test_four_phones_play_to_a_retreat_and_a_tie_with_no_sum_typed(site, phone):
    link = quick_game(first := phone(), site)
    red, blue, gold, jade = (sit_down(phone() if seat else first, link, seat) for seat in range(4))
    expect(blue.locator("#end-turn")).to_be_hidden()
    expect(red.locator("#own-screen")).to_be_hidden()
    assert_accessible(blue)

    unfold(blue, "#own-new-pact")
    blue.locator("#own-new-pact").get_by_label("Partner").select_option(label="Gold")
    blue.locator("#own-new-pact").get_by_label("Terms").fill("No AROs")
    press(blue, "Note the pact", "#own-screen")
    expect(red.locator("#table-pacts-and-losses")).to_contain_text("No AROs")

    # A casualty that comes after Red's tap does not stand in the way of Red's Undo.
    score(red, "W")
    toggle(gold, "Brute")
    expect_points(gold, 60)
    expect(red.locator("#table-pacts-and-losses")).to_contain_text("Gold lost 1 trooper to Red")
    red.locator("#undo").click()
    expect(red.locator("#score-0 > b")).to_have_text("0")
    expect_points(gold, 60)
    gold.get_by_label("Lost to").select_option(label="Jade")
    expect(red.locator("#table-pacts-and-losses")).to_contain_text("Gold lost 1 trooper to Jade")
    score(red, "N")
    toggle(jade, "VEGA")
    expect_points(jade, 42)
    end_turn(red)

    # Blue's turn brings the table's screen, and Blue plays it with no network.
    expect(blue.locator("#end-turn")).to_be_visible()
    blue.context.set_offline(True)
    blue.locator("#marker-N").click()
    expect(blue.locator("#live[data-offline-mode]")).to_be_visible()
    blue.get_by_label("My army").check()
    for name, points in (("Sniper", 260), ("Tank", 34), ("Sniper", 74), ("Tank", 300), ("Sniper", 260)):
        toggle(blue, name)
        expect_points(blue, points)
    blue.get_by_role("button", name="Blue breaks it").click()
    expect(blue.locator(".pact")).to_have_count(0)
    assert_accessible(blue)
    blue.get_by_label("The table", exact=True).check()
    expect(blue.locator("#latest")).to_contain_text("North")
    blue.locator("#end-turn").click()
    toggle(blue, "Hacker")
    expect_points(blue, 226)
    expect(blue.locator(".trooper select").last).to_have_value("2")
    blue.context.set_offline(False)
    expect(blue.locator("#live[data-offline-mode]")).to_have_count(0)
    expect_link(blue, "Live")
    expect_points(blue, 226)

    for page, name in ((gold, "Gold"), (jade, "Jade")):
        expect_turn(page, name)
        expect(red.locator(".advice-line")).to_have_count(0)
        press(page, "Declare Retreat!")
        expect(page.locator("#advice-retreat-goes-on")).to_be_visible()
        if page is jade:
            toggle(red, "Walker")
            toggle(red, "Captain")
            expect_points(red, 60)
        end_turn(page)
    press(red, "Declare Retreat!")
    end_turn(red)

    expect(blue.locator("#outcome h2")).to_have_text("Provisional standings")
    for page, name, points in zip((red, blue, gold, jade), NAMES, (60, 226, 60, 42), strict=True):
        press(page, f"Accept {points} Victory Points for {name}")
    expect(jade.locator("#survivors [inputmode]").first).to_have_value("60")
    assert "Walker" not in jade.content()
    press(jade, "Confirm result")
    expect_standings(red, ("Blue", 1), ("Red", 1), ("Gold", 0), ("Jade", 0))
    expect(red.locator("#revealed-lists")).to_contain_text("Sniper")
    with site.client() as client:
        record = json.loads(client.get(link.removeprefix(site.url) + "record.json").text)
    assert [len(player["troopers"]) for player in record["players"]] == [3, 3, 2, 5]
    assert {"type": "pact-broken", "player": "Blue", "with": "Gold"}.items() in [
        {key: value for key, value in event.items() if key != "app"}.items() for event in record["events"]
    ]


def test_a_shared_phone_opens_a_list_on_a_tap_and_offers_it_in_the_next_game(site, phone):
    link = quick_game(page := phone(), site)
    paste(page, link, 0)
    expect(page.locator(".list-editor")).to_be_hidden()
    press(page, "Check the list")
    page.get_by_role("group", name="Medic").get_by_label("Cost").fill("55")
    page.get_by_label("Add troopers").fill("Drone 5")
    assert_accessible(page)
    press(page, "Save the list")
    expect(page.locator(".editor-row[role=group]")).to_have_count(4)
    expect(page.get_by_label("Add troopers")).to_have_value("")

    open_on(page, link)
    expect(page.get_by_text("Walker")).to_be_hidden()
    press(page, "Red's list")
    toggle(page, "Medic")
    expect_points(page, 245)
    press(page, "Hide")
    expect(page.get_by_text("Walker").first).to_be_hidden()

    page.goto(quick_game(page, site) + "notes/")
    expect_loaded(page)
    unfold(page, "#code-0")
    press(page, "Use Red's last list again", "#code-0", exact=False)
    expect(page.locator(".list-total")).to_contain_text("300")


def test_with_no_signal_a_pact_is_noted_and_an_accepted_figure_follows_the_list(site, phone):
    link = quick_game(red := phone(), site)
    blue = sit_down(phone(), link, 1)
    stream = red.evaluate_handle(LISTEN)
    unfold(blue, "#own-new-pact")
    pact = blue.locator("#own-new-pact")
    pact.get_by_label("Partner").select_option(label="Gold")
    pact.get_by_label("Terms").fill("No AROs")
    blue.context.set_offline(True)
    toggle(blue, "Sniper")
    expect(blue.locator("#own-missing")).to_be_visible()
    expect(pact.get_by_label("Terms")).to_have_value("No AROs")
    pact.get_by_role("button").click()
    expect(blue.locator("#own-screen .pact")).to_contain_text(re.compile("Blue.*Gold.*No AROs"))

    blue.get_by_label("The table", exact=True).check()
    unfold(blue, "#status")
    blue.get_by_role("button", name="End the game early").click()
    blue.locator(".popup:popover-open .ending").last.click()
    figure = blue.locator("#survivors-1 [inputmode]")
    blue.locator("#accept-1").click()
    expect(figure).to_have_value("260")
    blue.locator("#open-list-1").click()
    toggle(blue, "Tank")
    expect(figure).to_have_value("")

    blue.context.set_offline(False)
    expect(blue.locator("#live[data-offline-mode]")).to_have_count(0)
    expect(blue.locator("#accept-1")).to_contain_text("34")
    expect(red.locator("#survivors-1 [inputmode]")).to_have_value("")
    # All that Red's phone heard on the stream meanwhile is revision numbers, which only count up.
    heard = stream.evaluate("heard => heard.text")
    revisions = [int(each) for each in re.findall(r"^data: (\d+)$", heard, re.M)]
    assert len(revisions) > 1
    assert revisions == sorted(revisions)
    assert revisions[-1] <= int(red.locator("#live").get_attribute("data-revision"))
    assert re.sub(r"^(?:(?:data|id|retry): \d+|event: [a-z]+|:.{0,9})$", "", heard, flags=re.M).strip() == ""
    with site.client() as client:
        assert "No AROs" in client.get(link.removeprefix(site.url) + "record.json").text


def test_a_list_that_is_open_on_the_result_page_outlasts_the_network(site, phone):
    link = quick_game(page := phone(), site)
    end_early(sit_down(page, link, 0))
    page.locator("#open-list-0").click()
    page.context.set_offline(True)
    toggle(page, "Medic")
    expect(page.locator("#live[data-offline-mode]")).to_be_visible()
    expect_points(page, 240)
    expect(page.locator("#survivors")).to_have_count(1)
    expect(page.locator("#accept-0")).to_contain_text("240")
