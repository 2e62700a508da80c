"""Importing on a phone."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.organising import create_account, expect_notice, follow, press, unfold

FIRST = "Tafel\tSpeler\tOP\n1\tAna\t9\n1\tBne\t6\n1\tCleo\t3"


def test_an_odd_sheet_is_mapped_imported_corrected_and_undone(site, phone):
    page = phone()
    create_account(page, site.setup_link, "Organiser")
    page.get_by_label("Name and season").fill("Spring")
    press(page, "Create league")

    def paste(text):
        page.goto(f"{site.url}/leagues/spring/import/")
        page.get_by_label("Paste a table").fill(text)
        press(page, "Preview")
        expect_notice(page, "No heading says")
        page.get_by_role("combobox", name="Speler").select_option("Player")
        press(page, "Read it again")

    paste(FIRST)
    press(page, "Import 1 game")
    paste(FIRST.replace("Bne", "Ben"))
    unfold(page, "How it was read")
    assert_accessible(page)

    # A changed choice is shown before it can be imported.
    importing, updating = (
        page.get_by_role("button", name=name) for name in ("Import 1", "Update the preview")
    )
    expect(updating).to_be_hidden()
    page.get_by_label("Leave it", exact=True).check()
    expect(importing).to_be_hidden()
    updating.click()
    expect_notice(page, "nothing new to import")
    page.get_by_label("Correct it").check()
    updating.click()
    importing.click()
    expect(page.locator(".standings")).to_contain_text("Ben")

    follow(page, "Undo")
    press(page, "Undo this import")
    expect(page.locator(".standings")).to_contain_text("Bne")
