"""Writes tests/data/releases/<version>/: a database, a backup, game records and a phone's storage.

Run once for each release, as `python -m tests.hosting.make_release_fixtures`. All of it is sample data.
"""

import argparse
import json
import shutil
import sqlite3
import tempfile
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.playing import expect_scores, expect_turn, tap
from tests.browser.test_armies import expect_points, sit_down, toggle
from tests.hosting import sample_site
from tests.support.chromium import launch_options
from tests.support.site import ROOT, Site

RELEASES = ROOT / "tests/data/releases"


def unsent_play(site):
    """What a phone holds after playing on with the server stopped, and the scores that it shows."""
    (link,) = sample_site.paths(site, "newest_play_link")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options(playwright.chromium)).new_page()
        with site:
            sit_down(page, site.url + link, 0)
        tap(page, "W")
        page.locator("#end-turn").click()
        toggle(page, "Medic")
        expect_points(page, 240)
        page.get_by_label("The table", exact=True).check()
        expect_turn(page, "Blue")
        tap(page, "A", "No Special")
        expect_scores(page, 2, 2, 0)
        scores = page.locator(".score > b").all_inner_texts()
        return {
            "link": link,
            "scores": scores,
            "losses": "Red lost 1 trooper",
            "cookies": {each["name"]: each["value"] for each in page.context.cookies()},
            "storage": page.evaluate("({...localStorage})"),
        }


def write_json(path, value):
    path.write_bytes(json.dumps(value, indent=1, ensure_ascii=False).encode() + b"\n")


def write_fixtures(site, folder):
    sample_site.fill(site)
    with site:
        files = sample_site.exports(site)
    exports = {path: files[path].decode() for path in files if path.endswith((".json", ".csv"))}
    expected = {"links": sample_site.paths(site, "links"), "exports": exports, "scores": {}}

    folder.mkdir(parents=True)
    records = [text for path, text in exports.items() if path.endswith("record.json")]
    for number, text in enumerate(records, 1):
        record = folder / f"game-{number}.json"
        record.write_bytes(text.encode())
        expected["scores"][record.name] = sample_site.score(record)
    write_json(folder / "expected.json", expected)
    write_json(folder / "phone.json", unsent_play(site))

    site.run("backup", folder / "backup.zip")
    (folder / "backup.zip").chmod(0o644)
    with closing(sqlite3.connect(site.data_dir / "mib.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with zipfile.ZipFile(folder / "data-folder.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.write(site.data_dir / "mib.sqlite3", "mib.sqlite3")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="only for a version that is not yet released")
    replace = parser.parse_args().replace
    folder = RELEASES / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if folder.exists():
        if not replace:
            parser.error(f"{folder} exists. Raise the version in pyproject.toml first.")
        shutil.rmtree(folder)
    with tempfile.TemporaryDirectory() as scratch:
        write_fixtures(Site(Path(scratch) / "site"), folder)
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
