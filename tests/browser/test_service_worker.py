"""How the service worker takes over a page, and keeps its pages up to date on a slow link."""

import pytest

from tests.browser.test_offline import KEPT_PAGE, choose_language_or_units, installed
from tests.support.site import wait_until

HOLD_BACK_THE_NEXT_PAGE = """() => {
    const realFetch = fetch;
    self.fetch = async (path, options) => {
        const response = await realFetch(path, options);
        if (path !== "/offline/" || !response.ok || self.letGo) return response;
        return new Promise(resolve => (self.letGo = () => resolve(response)));
    };
}"""
RUN_OUT_OF_TIME_WHILE_FETCHING_FILES = """() => {
    let limit;
    AbortSignal.timeout = () => (limit = new AbortController()).signal;
    const { addAll } = Cache.prototype;
    Cache.prototype.addAll = function (paths) {
        limit.abort();
        return addAll.call(this, paths);
    };
}"""


@pytest.fixture
def home_page(site, phone):
    """The home page, once the service worker has taken it over."""
    page = phone()
    page.goto(site.local_url)
    installed(page)
    return page


def wait_until_kept_in(language, page, path):
    wait_until(lambda: f'<html lang="{language}"' in page.evaluate(KEPT_PAGE, path), f"{path} in {language}")


def test_a_slow_answer_in_the_old_language_does_not_replace_the_new(site, home_page):
    [worker] = home_page.context.service_workers
    worker.evaluate(HOLD_BACK_THE_NEXT_PAGE)
    choose_language_or_units(home_page, site, "de")
    wait_until(lambda: worker.evaluate("Boolean(self.letGo)"), "the German page")
    choose_language_or_units(home_page, site, "fr")
    # If checks could overlap, French would be kept in the first pause and overwritten in the second.
    home_page.wait_for_timeout(500)
    worker.evaluate("letGo()")
    home_page.wait_for_timeout(500)
    for path in ("/offline/", "/offline/rules/"):
        wait_until_kept_in("fr", home_page, path)


def test_a_page_is_kept_however_long_its_files_take(site, home_page):
    [worker] = home_page.context.service_workers
    worker.evaluate(RUN_OUT_OF_TIME_WHILE_FETCHING_FILES)
    choose_language_or_units(home_page, site, "de")
    wait_until_kept_in("de", home_page, "/offline/")


def test_a_page_that_loaded_without_the_worker_is_taken_over_by_it(home_page):
    home_page.add_init_script("window.beganWithWorker = Boolean(navigator.serviceWorker.controller)")
    with home_page.expect_navigation():
        home_page.context.new_cdp_session(home_page).send("Page.reload", {"ignoreCache": True})
    assert home_page.evaluate("beganWithWorker") is False
    installed(home_page)
