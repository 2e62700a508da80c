from playwright.sync_api import expect

from tests.browser.organising import PASSWORD, create_account, press
from tests.hosting.test_proxy import running
from tests.support.needs import program
from tests.support.site import HOST_NAME, free_port

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port};
        proxy_hide_header Referrer-Policy; add_header Referrer-Policy no-referrer always;
        location / {{ proxy_pass http://127.0.0.1:{site}; proxy_set_header Host $http_host; }}
    }}
}}
"""


def test_signing_in_works_behind_a_proxy_that_forbids_referrers(site, phone, tmp_path):
    create_account(phone(), site.setup_link, "Red")
    port, page = free_port(), phone()
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, site=site.port))
    with running([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"], port, tmp_path):
        shown = page.goto(f"http://{HOST_NAME}:{port}/sign-in/")
        assert shown.headers["referrer-policy"] == "no-referrer"
        page.get_by_label("Name").fill("Red")
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_response(lambda response: response.request.method == "POST") as sent:
            press(page, "Sign in")
        assert sent.value.status == 302
        expect(page).to_have_url(f"http://{HOST_NAME}:{port}/leagues/")
