"""The scores and their reasons, as several pages show them."""

from dataclasses import dataclass

from tracker.rules.missions.base import ROUNDS
from tracker.rules.play import State
from tracker.rules.reach import Reach, reachable
from tracker.rules.scores import Score, scores
from tracker.rules.sheet import Sheet
from tracker.rules.text import Text, _
from tracker.services.log import STAGE_LABELS
from tracker.services.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class ScoreCard:
    score: Score
    active: bool
    reach: Reach


def score_cards(sheet: Sheet, state: State) -> list[ScoreCard]:
    return [
        ScoreCard(
            score,
            score.player is state.active and not state.finished,
            reachable(sheet, state, score.seat.number),
        )
        for score in scores(sheet, state)
    ]


def whereabouts(snapshot: Snapshot) -> Text:
    state = snapshot.state
    if state is None:
        return _("Set-up: %(stage)s", stage=STAGE_LABELS[snapshot.sheet.stage])
    if state.finished:
        return _("Final result") if snapshot.sheet.confirmed else _("Game over")
    return _("Round %(round)d of %(rounds)d", round=state.round, rounds=ROUNDS)
