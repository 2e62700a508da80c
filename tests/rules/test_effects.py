import pytest

from tests.rules.tables import after, ready_setup
from tracker.rules import effects
from tracker.rules.events import EndGame, EndTurn, SetStatus, Status
from tracker.rules.setup import Effect, Lasts


@pytest.mark.parametrize(
    ("players", "turn", "lasts", "length", "last"),
    [
        (4, 1, Lasts.TURN, 2, 1),
        (4, 4, Lasts.ROUND, 2, 7),
        (3, 2, Lasts.ROUND, 1, 2),
        (4, 0, Lasts.PLAYER_TURNS, 1, 3),
        (3, 0, Lasts.PLAYER_TURNS, 1, 2),
        (4, 2, Lasts.PLAYER_TURNS, 2, 8),
    ],
)
def test_last_turn(players, turn, lasts, length, last):
    assert effects.last_turn(Effect(1, "Smoke", turn, lasts, length), players) == last


def test_an_effect_runs_then_ends_then_is_announced_once():
    setup = ready_setup(effects=(Effect(1, "Assisted Fire", 1, Lasts.PLAYER_TURNS),))
    states = [after(setup, *[EndTurn()] * turn) for turn in range(7)]
    for question, turns in [
        (effects.running, [1, 2, 3]),
        (effects.ending_this_turn, [3]),
        (effects.just_ended, [4]),
    ]:
        assert [state.turn for state in states if question(setup, state)] == turns


def test_players_who_are_out_still_count_and_the_soonest_comes_first():
    long, short = (
        Effect(1, "Mines", 0, Lasts.PLAYER_TURNS, 4),
        Effect(2, "Assisted Fire", 0, Lasts.PLAYER_TURNS),
    )
    setup = ready_setup(players=4, effects=(long, short))
    running = effects.running(setup, after(setup, SetStatus(3, Status.WIPED_OUT)))
    assert [str(each.label) for each in running] == [
        "Ends after Jade's turn in round 1",
        "Lasts for the rest of the game",
    ]
    assert effects.running(setup, after(setup, EndGame())) == []
