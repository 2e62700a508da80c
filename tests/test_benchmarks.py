"""The benchmarks still run, at a size too small to measure anything."""

import pytest

from benchmarks import __main__ as bench
from benchmarks import busy, everything, extremes, league, live, locks, taps


def test_the_server_benchmarks_run_and_lose_no_update(monkeypatch):
    for module, sizes in {
        taps: {"GAMES": 1, "WARM_UP_GAMES": 0},
        live: {"TABLES": 3, "SECONDS": 1, "GAMES_ALONE": 1, "THINKING_SECONDS": 0},
    }.items():
        for name, size in sizes.items():
            monkeypatch.setattr(module, name, size)
    figures = bench.measure_taps("SQLite", "", workers=1, crowded=True)["SQLite"]
    assert figures["Updates lost"].startswith("0 of ")
    assert figures["With 3 tables: updates lost"].startswith("0 of ")


def test_every_page_and_command_is_timed(monkeypatch, capsys):
    for name, size in {"SCALES": (1, 1), "REPEATS": 1, "COMMAND_REPEATS": 1}.items():
        monkeypatch.setattr(everything, name, size)
    everything.measure(bench.new_site, seed=1)
    printed = capsys.readouterr().out
    for row in (
        "`/g/TOKEN/`, finished",
        "`/leagues/SLUG/export/standings.png`",
        "`/leagues/SLUG/nights/new/`",
        "`/w/TOKEN/odds/panel/`",
        "`/invitation/TOKEN/`",
        "`/host/`",
        "`mib restore`",
    ):
        assert f"| {row} |" in printed


@pytest.mark.django_db
def test_the_league_benchmarks_run(monkeypatch, capsys):
    sizes = {"TARGETS": [(16, 2)], "RECORDS": [], "SINGLE_NIGHTS": [(8, 1)], "SEASON_GAMES": (2, 4)}
    for name, size in (sizes | {"SEEDS": [0], "REPEATS": 1}).items():
        monkeypatch.setattr(league, name, size)
    league.seating()
    league.imports()
    printed = capsys.readouterr().out
    assert "| 16 players × 2 rounds | 0 |" in printed
    assert "| Preview it again |" in printed


def test_the_busy_night_runs_and_loses_no_update(monkeypatch):
    monkeypatch.setattr(busy, "TABLES", 10)
    for name, size in {"PLAYERS": 100, "GAMES": 25, "FOLLOWERS": 3, "SHEET_ROWS": 100, "SECONDS": 2}.items():
        monkeypatch.setattr(busy, name, size)
    assert bench.measure_busy_night("SQLite", "", workers=1)["SQLite"]["Updates lost"] == "0"


@pytest.mark.django_db
def test_the_lock_benchmark_runs(monkeypatch, capsys):
    monkeypatch.setattr(locks, "GAMES", 3)
    monkeypatch.setattr(locks, "SHEET_ROWS", 8)
    monkeypatch.setattr(locks, "SEATED", 8)
    locks.measure()
    assert "| Delete the league |" in capsys.readouterr().out


@pytest.mark.django_db
def test_the_benchmark_of_extremes_runs(monkeypatch, capsys):
    sizes = {
        "RECORD_EVENTS": (4, 8),
        "JOINED_TAPS": (2, 4, 8),
        "TURNS": 1,
        "PICTURED_PLAYERS": 4,
        "REPEATS": 1,
    }
    for name, size in sizes.items():
        monkeypatch.setattr(extremes, name, size)
    extremes.measure()
    assert "Its preview alone" in capsys.readouterr().out
