"""Debian's Firefox and WebKit, which Playwright cannot drive. Both take WebDriver's commands.

The site is their only proxy, so they reach it under its plain-HTTP name, and can reach nothing else.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.needs import missing, program
from tests.support.site import free_port, wait_until

FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.push.connection.enabled": False,
    "dom.security.https_first": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


class DriverError(Exception):
    pass


@contextmanager
def firefox(site, folder):
    """Firefox answers its own protocol, Marionette, so it needs no driver program."""
    port = free_port()
    preferences = FIREFOX_PREFERENCES | {"marionette.port": port}
    for scheme in ("http", "ssl"):
        preferences |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": site.port}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [shutil.which("firefox") or program("firefox-esr"), "--headless", "--marionette", "--no-remote"]
    with (
        _running([*command, "--profile", folder], folder, MOZ_REMOTE_SETTINGS_DEVTOOLS="1"),
        wait_until(lambda: _connection(port), "Firefox") as connection,
        connection.makefile("rwb") as stream,
    ):

        def receive():
            length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(length)))

        def send(name, _path=None, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
            stream.write(b"%d:%b" % (len(message), message))
            stream.flush()
            _kind, _number, error, result = receive()
            if error:
                raise DriverError(error["message"])
            return result.get("value") if result else None

        receive()
        send("NewSession")
        yield Window(send)


@contextmanager
def webkit(site, folder, *options):
    driver = shutil.which("WebKitWebDriver") or missing("No WebKit. Run `apt install webkit2gtk-driver`.")
    screen = shutil.which("xvfb-run") or missing("No xvfb-run. Run `apt install xvfb xauth`.")
    port, proxy = free_port(), f"127.0.0.1:{site.port}"
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    wanted = {
        "webkitgtk:browserOptions": {"binary": str(browser), "args": ["--automation", *options]},
        "proxy": {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy},
    }
    # There is no graphics card, desktop or screen reader to look for.
    bare = {
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        "NO_AT_BRIDGE": "1",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    }
    with (
        _running([screen, "--auto-servernum", driver, f"--port={port}"], folder, **bare),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):

        def post(path, parameters):
            response = client.post(path, json=parameters)
            if response.is_error:
                raise DriverError(response.text)
            return response.json()["value"]

        wait_until(lambda: _connection(port), "WebKit").close()
        session = post("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        yield Window(lambda _name, path, **parameters: post(f"/session/{session}/{path}", parameters))


@contextmanager
def _running(command, home, **variables):
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"} | variables
    process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait(30)


def _connection(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=60)


SHOWN = """
const shown = [...document.querySelectorAll(arguments[0])].filter(
  each => each.getClientRects().length && !each.parentElement.closest("details:not([open]) > :not(summary)")
);
"""
# Where a finger would go, once the page has loaded and the element is ready for it, with nothing over it.
AIM = """
const target = shown.find(each => each.textContent.trim().startsWith(arguments[1]));
if (!target || target.matches("[aria-disabled=true]") || document.readyState !== "complete") return null;
target.scrollIntoView({block: "nearest"});
const {left, top, width, height} = target.getBoundingClientRect();
const spot = [Math.round(left + width / 2), Math.round(top + height / 2)];
return target.contains(document.elementFromPoint(...spot)) ? spot : null;
"""


class Window:
    """`send` takes a command under both its names, Marionette's and the path of WebDriver's."""

    def __init__(self, send):
        self.send = send
        send("SetWindowRect", "window/rect", width=450, height=900)

    def open(self, url):
        self.send("Navigate", "url", url=url)

    def run(self, script, *args):
        return self.send("ExecuteScript", "execute/sync", script=script, args=args)

    def texts(self, selector):
        """Of the elements that are on show."""
        texts = self.run(SHOWN + "return shown.map(each => each.textContent)", selector)
        if texts is None:
            raise DriverError("The page went away.")
        return [" ".join(text.split()) for text in texts]

    def expect(self, selector, *patterns):
        """Wait until the elements on show match the patterns, one each."""

        def matches():
            texts = self.texts(selector)
            return len(texts) == len(patterns) and all(map(re.fullmatch, patterns, texts))

        self._wait(matches, f"{selector} to be {patterns}")

    def tap(self, selector, text=""):
        self.tap_at(*self._wait(lambda: self.run(SHOWN + AIM, selector, text), f"{selector} {text}"))

    def tap_at(self, x, y):
        press = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y, "duration": 0}, *press])

    def type(self, selector, text):
        self.tap(selector)
        self.press_keys(text)

    def press_keys(self, keys):
        self._perform("key", [{"type": name, "value": key} for key in keys for name in ("keyDown", "keyUp")])

    def _perform(self, kind, actions):
        self.send("PerformActions", "actions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def _wait(self, condition, what):
        def attempt():
            # A script is cut short if the page is being replaced.
            with suppress(DriverError):
                return condition()

        try:
            return wait_until(attempt, what, seconds=20)
        except TimeoutError as error:
            error.add_note(f"The page says: {self.run('return document.body.innerText')}")
            raise
