"""The property tests are only as good as the games that they are given."""

from hypothesis import find, given

from tests.strategies import games
from tracker.rules.play import Ending, replay, start
from tracker.rules.scores import scores


def final_state(game):
    setup, events = game
    return replay(start(setup), events).state


def test_the_games_reach_every_ending_and_both_limits():
    endings, primaries, secondaries = set(), set(), set()

    @given(games(adjusted=False))
    def note(game):
        state = final_state(game)
        endings.add(state.ending)
        primaries.update(score.primary for score in scores(game[0], state))
        secondaries.update(score.secondary for score in scores(game[0], state))

    note()
    assert endings == {None, *Ending}
    assert primaries >= {0, 10}
    assert secondaries >= {0, 5}


def test_a_game_shrinks_to_the_events_that_matter():
    def has_points_in_round_two(game):
        return any(award.round == 2 for player in final_state(game).players for award in player.awards)

    setup, events = find(games(), has_points_in_round_two)
    # Three ends of turn and one success.
    assert (len(setup.seats), len(events)) == (3, 4)
