from playwright.sync_api import expect

from tests.browser.organising import PASSWORD, create_account, press
from tests.hosting.test_proxy import nginx
from tests.support.site import HOST_NAME, free_port

NO_REFERRER = """
    server {{
        listen 127.0.0.1:{port};
        proxy_hide_header Referrer-Policy; add_header Referrer-Policy no-referrer always;
        location / {{ proxy_pass http://127.0.0.1:{site}; proxy_set_header Host $http_host; }}
    }}
"""


def test_signing_in_works_behind_a_proxy_that_forbids_referrers(site, phone, tmp_path):
    create_account(phone(), site.setup_link, "Red")
    port, page = free_port(), phone()
    with nginx(NO_REFERRER.format(port=port, site=site.port), port, tmp_path):
        shown = page.goto(f"http://{HOST_NAME}:{port}/sign-in/")
        assert shown.headers["referrer-policy"] == "no-referrer"
        page.get_by_label("Name").fill("Red")
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_response(lambda response: response.request.method == "POST") as sent:
            press(page, "Sign in")
        assert sent.value.status == 302
        expect(page).to_have_url(f"http://{HOST_NAME}:{port}/leagues/")
