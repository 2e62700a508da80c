"""Times every page, export and command, at a club's usual size and at ten times that."""

import json
import re
import secrets
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

from benchmarks.timing import milliseconds

SCALES = (1, 10)
REPEATS = 7
COMMAND_REPEATS = 3
COMMANDS = (
    "score {folder}/game.json",
    "standings {folder}/sheet.csv",
    "seat {folder}/roster.txt --history {folder}/sheet.csv",
    "mission {folder}/mission.toml",
    "backup {folder}/backup-{run}.zip --data-dir {site}",
    "restore {folder}/backup-{run}.zip --data-dir {folder}/restored-{run}",
    "reset-password owner --data-dir {folder}/restored-{run}",
    "demo --data-dir {folder}/restored-{run}",
)
# A game looks different at each stage on these. Any other page of a game is timed at the first that has it.
AT_EVERY_STAGE = ("g/<str:token>/", "w/<str:token>/")
TOUCH_GAME = """
    UPDATE tracker_game SET updated_at = strftime('%Y-%m-%d %H:%M:%f')
    WHERE instr(?1, play_token) OR instr(?1, watch_token)
"""


def print_routes():
    """Run in the site's process. Prints every route but the admin's, so that no new page is left out."""
    from mib.urls import urlpatterns

    included = (each for group in urlpatterns for each in getattr(group, "url_patterns", [group]))
    admin = next(group for group in urlpatterns if str(group.pattern) == "admin/")
    print(*(each.pattern for each in included if each not in admin.url_patterns), sep="\n")


class Club:
    """A running site with a club in it, and its owner's browser."""

    def __init__(self, site, scale, seed):
        self.site, self.folder = site, site.data_dir.parent
        stored = site.python(
            f"from benchmarks.club import store; store({scale}, {seed}, {str(self.folder)!r})"
        )
        self.values = json.loads(stored)
        self.client = site.client(cookies={"sessionid": self.values["session"]})

    def open_host_page(self):
        """Follow the secret link that the host's page needs."""
        self.client.get(self.values["host_link"])

    def addresses(self, route):
        """Return the addresses to try for a route, each under a note of what it shows."""
        values = self.values | {"slug": self.values["mission" if "rules/" in route else "league"]}
        # Only a night or a league that is closed has a recap, and a person's page has their oldest id.
        if route.startswith("players/"):
            values["member_id"] = values["person_id"]
        elif "/recap" in route:
            values |= (
                {"number": values["number"] - 1} if "nights/" in route else {"slug": values["closed_league"]}
            )
        elif route.endswith("/nights/new/"):
            values["slug"] = values["idle_league"]
        elif route.endswith("odds/panel/"):
            route += "?primary=border-patrol&secondary=stare-contest&civilian=11"
        if "<str:name>" in route:
            choices = {name: {"name": name} for name in values["exports"]}
        elif route.startswith(("g/", "w/", "site/games/")):
            tokens = values["watch" if route.startswith("w/") else "play"]
            choices = {stage: {"token": token} for stage, token in tokens.items()}
        else:
            choices = {"": {"token": values["invitation" if "invitation/" in route else "members_token"]}}
        template = "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route)
        return {note: template.format_map(values | own) for note, own in choices.items()}

    def page_time(self, address):
        """Return the time of a page just after a change, when nothing kept for a revision can be used."""
        with closing(sqlite3.connect(self.site.data_dir / "mib.sqlite3")) as database, database:
            database.execute("UPDATE tracker_league SET revision = revision + 1")
            database.execute(TOUCH_GAME, [address])
        return milliseconds(partial(self.client.get, address))

    def baseline_time(self):
        headers = {"X-CSRFToken": self.client.get("/baseline/").text}
        return milliseconds(partial(self.client.post, "/baseline/", headers=headers))

    def command_time(self, command, run):
        words = command.format(folder=self.folder, site=self.site.data_dir, run=run).split()
        work = partial(
            subprocess.run,
            [sys.executable, "-m", "mib", *words],
            env=self.site.env,
            capture_output=True,
            check=True,
        )
        return milliseconds(work)

    def start_time(self):
        """Return the time from running `mib serve` until the site answers."""
        self.site.stop()
        return milliseconds(self.site.start)


def pages(clubs):
    """Yield each route that has a page to get, as its label and an address in each club."""
    for route in clubs[0].site.python("from benchmarks.everything import *; print_routes()").split("\n")[:-1]:
        addresses_by_club = [club.addresses(route) for club in clubs]
        notes = [
            note
            for note, address in addresses_by_club[0].items()
            if clubs[0].client.get(address).status_code == 200
        ]
        label = "/" + re.sub(r"<\w+:(\w+)>", lambda part: part[1].upper(), route)
        if "NAME" in label:
            labels = {note: f"`{label.replace('NAME', note)}`" for note in notes}
        elif route in AT_EVERY_STAGE:
            labels = {note: f"`{label}`, {note}" for note in notes}
        else:
            labels = dict.fromkeys(notes[:1], f"`{label}`")
        if not labels:
            yield f"`{label}`", None
        for note, shown in labels.items():
            yield shown, [addresses[note] for addresses in addresses_by_club]


def print_row(label, usual, large, to_baseline=""):
    print(
        f"| {label} | {usual:,.0f} ms | {to_baseline} | {large:,.0f} ms | {large / usual:.1f}× |", flush=True
    )


def measure(new_site, seed=None):
    seed = secrets.randbelow(10**6) if seed is None else seed
    with ExitStack() as running:
        sites = [running.enter_context(new_site("", 1)) for _scale in SCALES]
        clubs = [Club(site, scale, seed) for site, scale in zip(sites, SCALES, strict=True)]
        for club in clubs:
            running.enter_context(club.site)
            running.callback(club.client.close)
            club.open_host_page()
        print(f"| Seed {seed} | Usual size | Times the baseline | Ten times the size | Growth |")
        print("|---" * 5 + "|")
        not_timed, baselines = [], []
        for label, addresses in pages(clubs):
            if addresses is None:
                not_timed.append(label)
                continue
            assert clubs[1].client.get(addresses[1]).status_code == 200, addresses
            # In turn, so that a busy moment on the machine slows all three alike.
            runs = [
                (clubs[0].baseline_time(), *map(Club.page_time, clubs, addresses)) for _run in range(REPEATS)
            ]
            baseline, usual, large = map(median, zip(*runs, strict=True))
            baselines.append(baseline)
            print_row(label, usual, large, f"{usual / baseline:.1f}×")
        for command in COMMANDS:
            runs = [[club.command_time(command, run) for club in clubs] for run in range(COMMAND_REPEATS)]
            usual, large = map(median, zip(*runs, strict=True))
            print_row(f"`mib {command.split()[0]}`", usual, large)
        print_row("`mib serve`, until it answers", *(club.start_time() for club in clubs))
        print(f"\nThe baseline view took {median(baselines):.1f} ms.")
        print(f"These only take forms or redirect, or need a site with no account: {', '.join(not_timed)}.")
