"""The benchmarks still run, at a size too small to measure anything."""

import pytest

from benchmarks import __main__ as bench
from benchmarks import league, live, taps


def test_the_server_benchmarks_run_and_lose_no_update(monkeypatch):
    for module, sizes in {
        taps: {"GAMES": 1, "WARM_UP_GAMES": 0},
        live: {"TABLES": 3, "SECONDS": 1, "GAMES_ALONE": 1, "THINKING_SECONDS": 0},
    }.items():
        for name, size in sizes.items():
            monkeypatch.setattr(module, name, size)
    ((_label, figures),) = bench.measure_database("SQLite", "", workers=1, with_seasons=False)
    assert figures["Updates lost"].startswith("0 of ")


@pytest.mark.django_db
def test_the_league_benchmarks_run(monkeypatch, capsys):
    sizes = {"TARGETS": [(16, 2)], "RECORDS": [], "SINGLE_NIGHTS": [(8, 1)], "SEASON_GAMES": (2, 4)}
    for name, size in (sizes | {"SEEDS": [0], "REPEATS": 1}).items():
        monkeypatch.setattr(league, name, size)
    league.seating()
    league.pages()
    printed = capsys.readouterr().out
    assert "| 16 players × 2 rounds | 0 |" in printed
    assert "| Standings page |" in printed
