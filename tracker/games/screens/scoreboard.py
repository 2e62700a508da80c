"""The scores and their reasons, as several pages show them."""

from dataclasses import dataclass

from tracker.games.services.log import STAGE_LABELS
from tracker.games.services.snapshots import Snapshot
from tracker.rules.missions.base import ROUNDS
from tracker.rules.play import State
from tracker.rules.reach import Reach, reachable
from tracker.rules.scores import Score, scores
from tracker.rules.setup import Setup
from tracker.rules.text import Text, _


@dataclass(frozen=True, slots=True)
class ScoreCard:
    score: Score
    active: bool
    reach: Reach


def score_cards(setup: Setup, state: State) -> list[ScoreCard]:
    return [
        ScoreCard(
            score,
            score.player is state.active and not state.finished,
            reachable(setup, state, score.seat.number),
        )
        for score in scores(setup, state)
    ]


def whereabouts(snapshot: Snapshot) -> Text:
    state = snapshot.state
    if state is None:
        return _("Set-up: %(stage)s", stage=STAGE_LABELS[snapshot.setup.stage])
    if state.finished:
        return _("Final result") if snapshot.setup.confirmed else _("Game over")
    return _("Round %(round)d of %(rounds)d", round=state.round, rounds=ROUNDS)
