"""Whatever they are given, the readers raise nothing but Refusal, and what they accept can be used.

FUZZ_ROUNDS and FUZZ_SEED make a longer or a different run.
"""

import base64
import os
from random import Random

import pytest

from tests.formats.mutations import damage_bytes, damage_json, damage_workbook
from tests.formats.test_army_code import packed
from tests.hosting.busy_game import busy_game
from tracker.formats import standings_files
from tracker.formats.army_code import read_army_code
from tracker.formats.record_reader import read_record
from tracker.formats.record_writer import write_record
from tracker.formats.score_report import score_report
from tracker.formats.sheets.results import read_results
from tracker.formats.sheets.roster import read_roster
from tracker.games.services.games import import_record, record_of
from tracker.rules.league.standings import compute_standings
from tracker.rules.text import Refusal

SHEET = """Sample season
date,round,game,player,objective points,surviving points,mission,army,conceded,guest
2025-03-04,1,1,Red,9,120,Border Patrol,Nomads,,
2025-03-04,1,1,Zoë,9,80,Border Patrol,Ariadna,,yes
2025-03-04,1,1,"Gold, Jr",4,200,Border Patrol,,x,
2025-03-04,1,bye,Jade,,,,,,
2025-03-18,2,1,Red,15,0,,,,
2025-03-18,2,1,Zoë,0,,,,,
2025-03-18,2,1,Jade,7.0,33,,,,
""".encode()


@pytest.fixture
def fuzz(thorough):
    def run(damage, original, use, cost=1):
        rounds = int(os.environ.get("FUZZ_ROUNDS", 10_000 if thorough else 1000)) // cost
        random, accepted = Random(int(os.environ.get("FUZZ_SEED", 0))), 0
        use(original)
        for _ in range(rounds):
            content = damage(random, original)
            try:
                use(content)
                accepted += 1
            except Refusal as refusal:
                assert str(refusal).encode()
            except Exception as error:
                error.add_note(f"The input was {content!r:.6000}")
                raise
        print(f"{accepted} of {rounds} accepted")
        assert 0 < accepted < rounds

    return run


def use_record(content):
    record = read_record(content)
    assert score_report(record.setup, record.state).encode()
    assert write_record(record)
    return record


def use_sheet(content):
    standings = compute_standings(read_results(content))
    assert standings_files.standings_json(standings)
    assert standings_files.results_csv(standings)
    return standings


@pytest.mark.parametrize("damage", [damage_bytes, damage_json])
def test_records(db, fuzz, damage):
    fuzz(damage, write_record(record_of(busy_game())), use_record)


def test_an_accepted_record_can_be_stored_and_shown(client, db, fuzz):
    def store_and_show(content):
        game, _added = import_record(read_record(content), as_copy=True)
        for path in (f"/g/{game.play_token}/", f"/w/{game.watch_token}/"):
            assert client.get(path, follow=True).status_code == 200
        assert write_record(record_of(game))

    fuzz(damage_json, write_record(record_of(busy_game())), store_and_show, cost=20)


@pytest.mark.parametrize("use", [use_sheet, read_roster])
@pytest.mark.parametrize(
    "original", [SHEET, SHEET.decode().replace(",", "\t").encode("utf-16")], ids=["csv", "tsv"]
)
def test_text_sheets(fuzz, original, use):
    fuzz(damage_bytes, original, use, cost=2)


@pytest.mark.parametrize("use", [use_sheet, read_roster])
@pytest.mark.parametrize("damage", [damage_bytes, damage_workbook])
def test_workbooks(fuzz, damage, use):
    fuzz(damage, standings_files.standings_xlsx(use_sheet(SHEET)), use, cost=10)


def test_army_codes_damaged_inside(fuzz):
    fuzz(damage_bytes, packed(), lambda data: read_army_code(base64.b64encode(data).decode()))


def test_army_links_damaged_outside(fuzz):
    link = b"https://example.org/army/list/" + base64.b64encode(packed())
    fuzz(damage_bytes, link, lambda data: read_army_code(data.decode(errors="surrogateescape")))
