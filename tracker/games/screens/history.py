"""The log: play turn by turn as it now stands, and under it everything that was ever entered."""

from dataclasses import dataclass, field

from tracker.games.access import Visit
from tracker.games.pages import Screen
from tracker.games.services.drafts import end_of_turn
from tracker.games.services.log import describe_entry, describe_item, phone_label
from tracker.games.services.storage import LogEntry
from tracker.rules.events import Activate, Interact
from tracker.rules.play import PlayerState
from tracker.rules.text import Text, _
from tracker.rules.timeline import Item, Op


@dataclass(frozen=True, slots=True)
class Line:
    item: Item
    text: Text
    points: int
    phone: Text
    corrected: bool


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    round: int
    player: PlayerState
    end: int | None
    lines: list[Line] = field(default_factory=list)


def log_screen(visit: Visit) -> Screen:
    snapshot = visit.snapshot
    history = [
        (entry, sentences, phone_label(visit.setup, entry.by))
        for entry in reversed(snapshot.entries)
        if (sentences := describe_entry(snapshot, entry))
    ]
    context = {
        "title": _("Log"),
        "state": snapshot.state,
        "turns": _turns(visit)[::-1],
        "history": history,
        "ending": snapshot.timeline.to_undo if snapshot.finished else None,
    }
    return Screen("log", context)


def _turns(visit: Visit) -> list[Turn]:
    snapshot = visit.snapshot
    if snapshot.replay is None:
        return []
    state = snapshot.replay.state
    turns = [
        Turn(n, state.round_of(n), state.player_of(n), end_of_turn(snapshot, n))
        for n in range(state.turn + 1)
    ]
    latest: dict[int | None, LogEntry] = {entry.item: entry for entry in snapshot.entries if entry.is_edit}
    awards = [award for player in state.players for award in player.awards]
    for item in snapshot.timeline.items:
        entry = latest[item.id]
        scored = isinstance(item.event, Activate | Interact)
        line = Line(
            item,
            describe_item(snapshot, item.id, item.event),
            sum(award.objective.points for award in awards if award.cause is item.event) if scored else 0,
            phone_label(visit.setup, entry.by),
            entry.kind in (Op.INSERT, Op.REPLACE),
        )
        turns[snapshot.turn_of(item.id)].lines.append(line)
    return turns
