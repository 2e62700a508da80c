"""Every form on the site is sent twice, as by a double tap on a slow link, and has one effect."""

import copy
import re
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client
from django.urls import resolve, reverse

from tests.factories import GameFactory, MemberFactory
from tests.formats.test_army_code import CODE
from tests.games.phones import Phone, game_in_question, stored
from tests.games.test_claims import FILE, QUADRANTS
from tests.imports.without_preview import bring_in
from tests.leagues.club import Club, Event, confirm
from tests.taps import fix, tap
from tracker.accounts import services as accounts
from tracker.events.services import prizes
from tracker.hosting import host_page
from tracker.hosting.erasure import deleting
from tracker.missions.services import library
from tracker.models import Game, IdempotencyRecord
from tracker.recaps.services import webhooks
from tracker.rules.setup import Stage
from tracker.web import idempotency, network

PASSWORD = "a long sample phrase"
SHEET = b"game,player,points\n1,Red,9\n1,Blue,5\n1,Gold,%d\n"
# What goes into a field that a page leaves empty, by its name. Any other gets a word.
TYPED = {
    r"value|die-\d|survivors-\d|line-[012]-(points|survivors)|minutes|points": "7",
    r"password|current": PASSWORD,
    r"army_code": CODE,
    r"time_zone": "UTC",
    r"best|cap|round_minutes|roll-.*_mod": "3",
    r"ends": "23:00",
    r"line-0-name": "Onyx",
    r"line-1-name": "Teal",
    r"line-2-name": "Plum",
    r"closes|member-.*|line-.*|.*date.*|next_night": "",
}
MISSION_ROWS = ("score-", "allow-", "limit-")
ALWAYS_TICKED = ("member", "movable", "leaver", "ticked")


class Page(HTMLParser):
    """Its links, and each way to send one of its forms."""

    def __init__(self, text):
        super().__init__()
        self.links, self.forms, self.buttons, self.form, self.select = [], {}, [], None, None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value")
        if tag == "a":
            self.links.append(given.get("href", ""))
        elif tag == "form":
            self.form = given.get("id", len(self.forms))
            self.forms[self.form] = given | {"fields": {}}
        elif (form := given.get("form", self.form)) not in self.forms or "disabled" in given:
            return
        elif tag == "button" and given.get("type") != "button" and "popovertarget" not in given:
            self.buttons.append((self.forms[form], {name: [value]} if name else {}))
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select:
            fields = self.forms[form]["fields"]
            needs_one = self.select not in fields and not self.select.startswith(MISSION_ROWS)
            if value and ("selected" in given or needs_one):
                fields[self.select] = [value]
        elif tag in ("input", "textarea") and name:
            self.forms[form]["fields"].setdefault(name, []).extend(self.typed(given, form))

    def handle_endtag(self, tag):
        self.form = None if tag == "form" else self.form
        self.select = None if tag == "select" else self.select

    def typed(self, field, form):
        kind, name, value = field.get("type"), field["name"], field.get("value")
        if kind in ("checkbox", "radio"):
            ticked = "checked" in field or "required" in field or name in ALWAYS_TICKED
            return [field.get("value", "on") or ""] * ticked
        if kind == "file":
            return []
        if kind == "hidden" or value:
            return [value or ""]
        word = f"Sample {len(self.forms[form]['fields'].get(name, ()))}"
        return [next((text for names, text in TYPED.items() if re.fullmatch(names, name)), word)]


def everything_stored():
    stored = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models()
        if model is not IdempotencyRecord
    }
    # It only tells open pages to look again.
    for league in stored["tracker.League"]:
        del league["revision"]
    return stored


def kind_of(path):
    return resolve(urlsplit(path).path).url_name


class Visitor:
    """Walks the site, and tries each kind of form once, putting the site back afterwards."""

    def __init__(self):
        self.templates, self.posted_to, self.followed, self.effective = set(), set(), set(), set()

    def walk(self, client, *paths):
        waiting, seen = deque(paths), {kind_of(path) for path in paths}
        while waiting:
            response = client.get(waiting.popleft(), follow=True)
            for link in self.try_forms(client, response.wsgi_request.get_full_path(), response):
                if (
                    link.startswith("/")
                    and not re.search(r"\.\w+$|/backup/|^/admin/", urlsplit(link).path)
                    and kind_of(link) not in seen
                ):
                    seen.add(kind_of(link))
                    waiting.append(link)

    def try_forms(self, client, path, response):
        self.templates.update(template.name for template in response.templates)
        page = Page(response.text)
        for form, button in page.buttons:
            fields, action = form["fields"] | button, urljoin(path, form.get("action", ""))
            do = [re.sub(r",.*", "", each) for each in fields.get("do", ())]
            identity = (kind_of(action), *do, *sorted({re.sub(r"\d", "", name) for name in fields}))
            if identity[0] == "write-mission":
                # Each row that is added brings fields and buttons of its own, without end.
                identity = (identity[0], *(each.partition(":")[0] for each in do), "row" in fields)
            is_download = identity[0] == "site-backup"
            if form.get("method") == "post" and not is_download and identity not in self.effective:
                self.send_twice(client, action, fields, identity)
        return page.links

    def send_twice(self, client, action, fields, identity=None):
        def send():
            # The browser never sees the first answer, so both taps carry the same cookies.
            browser = Client(enforce_csrf_checks=True)
            browser.cookies = copy.deepcopy(client.cookies)
            files = {
                name: copy.deepcopy(value) for name, value in fields.items() if isinstance(value, BytesIO)
            }
            response = browser.post(action, fields | files)
            kept = {
                name: browser.cookies[name].value
                for name in ("sessionid", "messages")
                if name in browser.cookies
            }
            return response, (response.status_code, response.get("Location"), kept, everything_stored())

        self.posted_to.add(kind_of(action))
        with transaction.atomic():
            before = everything_stored()
            response, first = send()
            assert response.status_code not in (403, 404, 500), (action, fields)
            assert send()[1] == first, (action, fields)
            if first[-1] != before:
                self.effective.add(identity or (kind_of(action),))
            elif response.status_code == 200 and identity not in self.followed:
                # A preview or a question, with a form of its own.
                self.followed.add(identity)
                self.try_forms(client, action, response)
            transaction.set_rollback(True)


def token_of(client, path):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]


def games_at_every_stage():
    values = [tap("note", player=player, value=10) for player in range(3)]
    ended = [tap("activate", player=0, marker="C", turn=0), tap("end-game", count="everything", turn=0)]
    for stage, primary, taps in (
        (Stage.TABLE, "slow-advance", []),
        (Stage.MISSIONS, "slow-advance", []),
        (Stage.INITIATIVE, "slow-advance", []),
        (Stage.INITIATIVE, "slow-advance", values),
        (Stage.QUICK, "charlie-foxtrot", []),
        (Stage.PLAY, "border-patrol", [tap("tokens", player=0, by=-1)]),
        (Stage.PLAY, "charlie-foxtrot", ended),
        (Stage.PLAY, "charlie-foxtrot", [*ended, tap("confirm", blanks=True)]),
    ):
        phone = Phone(GameFactory(stage=stage, primary=primary, names=("Red", "Blue", "Gold")))
        phone.play(*taps)
        yield phone.link
    yield f"{game_in_question(GameFactory()).link}questions/"
    yield f"{phone.link}join/"
    yield f"{phone.link}fix/?fix={fix('remove', item=1)}"


def test_every_form_has_one_effect(db, monkeypatch, settings, tmp_path):
    settings.DATA_DIR, settings.MIB_SETUP_CODE = tmp_path, "a" * 20
    monkeypatch.setenv(network.LISTENING_ON, "127.0.0.1")
    monkeypatch.setattr(network, "adapters_by_address", lambda: {"192.168.1.20": "wlan0", "10.0.0.7": "eth0"})
    # PostgreSQL cannot be backed up from inside the transaction that puts the site back.
    monkeypatch.setattr(deleting, "take_automatic_backup", lambda occasion: Path(f"{occasion}.zip"))
    visitor, claimer = Visitor(), Client()
    visitor.try_forms(claimer, "/welcome/", claimer.get("/welcome/"))
    club = Club()
    club.by.is_superuser = True
    club.by.set_password(PASSWORD)
    club.by.save()
    imported = bring_in(club.league, SHEET % 1, club.by)
    for name in ("O'Neil", "O’Neil"):
        MemberFactory(league=club.league, name=name)
    invitation = accounts.invite(club.by, club.league)
    mission, _added = library.import_mission(QUADRANTS, club.by)
    played, _waiting = club.start(8)
    confirm(played.match.game, 4, 3, 2, 1)
    confirm(played.match.game, 1, 2, 3, 4)
    idle = Club("Autumn")
    idle.league.organisers.add(club.by)
    idle.start(3)
    idle.finish()

    organiser, stranger = club.client(), Client()
    undo = reverse("league-import-undo", args=[club.league.slug, imported.pk])
    game = reverse("league-game", args=[club.league.slug, played.match.pk])
    visitor.walk(organiser, *games_at_every_stage(), "/", "/site/", club.url, undo, game)
    # Nothing is sent: only a running server posts.
    webhooks.connect(idle.league, "1", "sample")
    visitor.walk(organiser, idle.url + "organise/")
    keeper = Phone(GameFactory())
    keeper.play(tap("army-code", player=0, army_code="Scout 10\nMedic 14"))
    scout = stored(keeper.game).setup.seat(0).army_list.troopers[0]
    keeper.play(tap("casualty", player=0, trooper=scout.number))
    for path in (keeper.link, keeper.link + "notes/"):
        visitor.try_forms(keeper.client, path, keeper.client.get(path))
    returning = Phone(GameFactory())
    returning.look()
    returning.play(tap("end-game", count="everything", turn=0))
    visitor.try_forms(returning.client, "/", returning.client.get("/"))
    visitor.walk(organiser, mission.get_absolute_url(), "/missions/write/?copy=slow-advance")
    visitor.try_forms(organiser, "/leagues/new/?event=1", organiser.get("/leagues/new/?event=1"))
    event = Event()
    event.league.organisers.add(club.by)
    player = event.phone("Red", "Newt").client
    visitor.walk(player, event.url + "about/")
    visitor.try_forms(organiser, event.url + "sign-ups/", organiser.get(event.url + "sign-ups/"))
    event.start(8)
    prizes.give(event.league, "Best painted", event.id("Red"))
    for client, page in ((player, "about/"), (organiser, "nights/1/"), (organiser, "awards/")):
        visitor.try_forms(client, event.url + page, client.get(event.url + page))
    visitor.try_forms(organiser, "/host/", organiser.get(host_page.secret_path(), follow=True))
    visitor.try_forms(organiser, "/host/online/", organiser.get("/host/online/"))
    visitor.walk(
        stranger, f"/members/{club.league.members_token}/", "/sign-in/", f"/invitation/{invitation.token}/"
    )

    record = organiser.get(f"/g/{Game.objects.filter(confirmed=True).last().play_token}/record.json").text
    signing_in = {"username": club.by.username, "password": PASSWORD}
    sheet = BytesIO(b"game,player,points\n1,Quartz,8\n1,Umber,4\n1,Violet,2\n")
    sheet.name = "sheet.csv"
    mission_file = BytesIO(FILE.read_bytes().replace(b"rounds = 4", b"rounds = 5"))
    mission_file.name = FILE.name
    for client, path, fields in (
        (organiser, "/missions/import/", {"do": "read", "file": mission_file}),
        (organiser, "/import/", {"copy": record}),
        (organiser, club.url + "import/", {"file": sheet}),
        (stranger, "/sign-in/", signing_in),
    ):
        visitor.send_twice(client, path, fields | {"csrfmiddlewaretoken": token_of(client, path)})

    folder = settings.TEMPLATES[0]["DIRS"][0]
    with_forms = {
        file.relative_to(folder).as_posix()
        for file in folder.rglob("*.html")
        # A phone that plays alone sends these itself, as taps.
        if 'method="post"' in file.read_text() and file.parent.name != "offline"
    }
    assert with_forms - visitor.templates == set()
    # These change only a cookie or a file, or only search.
    assert visitor.posted_to - {identity[0] for identity in visitor.effective} == {
        "claim",
        "forget-game",
        "host-online",
        "language",
        "person",
        "host",
        "site",
    }


def test_a_form_from_a_new_page_or_after_another_form_is_no_repeat(client, db):
    names = {"name": ["Red", "Blue", "Gold"]}
    first = names | {"csrfmiddlewaretoken": token_of(client, "/")}
    for form, games in (
        (first, 1),
        (first, 1),
        (names | {"csrfmiddlewaretoken": token_of(client, "/")}, 2),
        (first, 3),
    ):
        client.post("/new/", form)
        assert Game.objects.count() == games


def test_taps_that_arrive_together_start_one_game(site):
    with site.client() as browser:
        form = {"csrfmiddlewaretoken": token_of(browser, "/"), "name": ["Red", "Blue", "Gold"]}
        together = threading.Barrier(6)

        def send(_number):
            together.wait()
            return browser.post("/new/", data=form, follow_redirects=False).headers["Location"]

        with ThreadPoolExecutor(6) as pool:
            assert len(set(pool.map(send, range(6)))) == 1
    assert site.python("from tracker.models import Game; print(Game.objects.count())").strip() == "1"


class Crash(BaseException):
    """Passes through every handler, as the death of the process does."""


def test_a_form_that_crashed_is_refused_at_once_and_a_new_page_can_send_it(client, db, monkeypatch):
    def crash(*_arguments):
        raise Crash

    form = {"name": ["Red", "Blue", "Gold"], "csrfmiddlewaretoken": token_of(client, "/")}
    with monkeypatch.context() as patched, pytest.raises(Crash):
        patched.setattr(idempotency, "_store_answer", crash)
        client.post("/new/", form)
    # With no time allowed for waiting, a lock that was still held would give a 503.
    monkeypatch.setattr(idempotency, "WAIT_SECONDS", 0)
    assert (client.post("/new/", form).status_code, Game.objects.count()) == (409, 1)
    assert client.post("/new/", form | {"csrfmiddlewaretoken": token_of(client, "/")}).status_code == 303
