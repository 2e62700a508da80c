from playwright.sync_api import expect

from tests.browser.checks import assert_accessible


def test_a_dead_link_says_what_to_do(site, phone):
    page = phone()
    assert page.goto(f"{site.url}/g/{'0' * 32}/").status == 404
    expect(page.get_by_role("main")).to_contain_text("Ask for a new one")
    assert page.evaluate("isSecureContext") is False
    assert_accessible(page)
