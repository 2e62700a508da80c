"""Every table of a night, as the board shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.http import HttpRequest
from django.urls import reverse

from tracker.games.selectors.questions import open_questions
from tracker.games.selectors.snapshots import Snapshot, snapshots_of
from tracker.leagues.selectors.cached_standings import ids_in_question
from tracker.nights.presenters.game_cards import Card
from tracker.rules.scores import scores
from tracker.rules.text import _
from tracker.web.links import qr_svg, shareable_url

# The board is drawn again after every tap in the room.
_cached_qr = lru_cache(maxsize=128)(qr_svg)


@dataclass(frozen=True, slots=True)
class Sitter:
    """One player as the board shows them. `points` is None until play starts."""

    seat: int
    name: str
    points: int | None = None
    active: bool = False


@dataclass(frozen=True, slots=True)
class BoardTable:
    """One table as the board shows it. `path` and `qr` are its play link, which only organisers get."""

    card: Card
    status: str
    sitters: list[Sitter]
    path: str
    qr: str
    # Its result counts, but its game has been reopened or has a question.
    in_question: bool

    @property
    def tone(self) -> str:
        """The colour of its status."""
        table = self.card.table
        if table.waiting or self.in_question:
            return "warn"
        return "bad" if table.match.void else "good" if table.counted else ""


def board_tables(request: HttpRequest, cards: Sequence[Card], *, with_links: bool) -> list[BoardTable]:
    """Return each card's table with its status and live scores, and its play link if `with_links`."""
    pending = [card.table.match.game for card in cards if card.table.pending]
    snapshots = snapshots_of([game for game in pending if game])
    board = []
    doubtful = ids_in_question(cards[0].table.match.league) if cards else set()
    for card in cards:
        table, match = card.table, card.table.match
        snapshot = snapshots.get(match.game_id or 0)
        sitters = [Sitter(player.number, (person or player).name) for player, person in table.seats.items()]
        if snapshot and (state := snapshot.state):
            names = {sitter.seat: sitter.name for sitter in sitters}
            sitters = [
                Sitter(
                    score.seat.number,
                    names.get(score.seat.number, score.seat.name),
                    score.total,
                    not state.finished and score.player is state.active,
                )
                for score in scores(snapshot.setup, state)
            ]
        path = qr = ""
        if with_links and match.game and (table.pending or match.pk in doubtful):
            path = reverse("game", args=[match.game.play_token])
            qr = _cached_qr(shareable_url(request, path), str(_("Open table %(number)d", number=match.table)))
        status = str(_("Score in question")) if match.pk in doubtful else _status(card, snapshot)
        board.append(BoardTable(card, status, sitters, path, qr, match.pk in doubtful))
    return board


def _status(card: Card, snapshot: Snapshot | None) -> str:
    """Return a table's status in a few words, such as "Round 2, turn 3"."""
    if card.table.waiting:
        return str(_("Correction waiting")) if card.table.counted else str(_("Needs approval"))
    if card.table.match.void:
        return str(_("Voided"))
    if snapshot is None:
        return str(_("Finished"))
    if (state := snapshot.state) is None:
        return str(_("Setting up")) if snapshot.phones.keys() - {""} else str(_("Ready"))
    if open_questions(snapshot):
        return str(_("Score in question"))
    if state.finished:
        return str(_("Not confirmed yet"))
    turn = state.turn % len(state.players) + 1
    return str(_("Round %(round)d, turn %(turn)d", round=state.round, turn=turn))
