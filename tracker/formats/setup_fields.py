"""The fields of a Setup and its Seats as JSON values, for the record and the database alike."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from tracker.formats.json_nodes import Node
from tracker.rules.command_tokens import MAX_TOKENS
from tracker.rules.initiative import DIE_FACES, MAX_NOTED_VALUE
from tracker.rules.missions.base import ROUNDS
from tracker.rules.names import MAX_NAME_LENGTH
from tracker.rules.setup import (
    MAX_ARMY_POINTS,
    MAX_ATTRIBUTE,
    MAX_EFFECT_TURNS,
    MAX_EFFECTS,
    MAX_PAUSES,
    MAX_PLAYERS,
    SLOTS,
    Adjustment,
    Effect,
    Keep,
    Lasts,
    Pause,
    Secret,
    StrategicUse,
    TokenUse,
)
from tracker.rules.table import SCATTER_DIRECTIONS
from tracker.rules.text import _

_LARGEST_ID = 2**31 - 1
_MAX_THROWS = 1000


def plain(value: object) -> Any:
    """A rules value as JSON."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value


def read_adjustment(node: Node) -> Adjustment:
    primary, secondary = (node[key].whole() if node[key].present else 0 for key in ("primary", "secondary"))
    if not (reason := node["reason"].text()):
        node["reason"].refuse(_("an adjustment needs a reason"))
    return Adjustment(primary, secondary, reason)


def _seat_number(node: Node) -> int:
    return node.between(0, MAX_PLAYERS - 1)


def _short_text(node: Node) -> str:
    if len(text := node.text()) > MAX_NAME_LENGTH:
        node.expect(_("at most %(limit)d characters", limit=MAX_NAME_LENGTH))
    return text


def _secret(node: Node) -> Secret:
    return Secret(node["text"].text(), node["phone"].whole() if node["phone"].present else None)


def _strategic_use(node: Node) -> StrategicUse:
    target = _seat_number(node["target"]) if node["target"].present else None
    return StrategicUse(node["use"].one_of(TokenUse), target, node["note"].optional_text())


def _effect(node: Node) -> Effect:
    return Effect(
        node["number"].between(0, _LARGEST_ID),
        _short_text(node["name"]),
        node["turn"].between(0, ROUNDS * MAX_PLAYERS - 1),
        node["lasts"].one_of(Lasts),
        node["player_turns"].between(1, MAX_EFFECT_TURNS),
    )


def _pause(node: Node) -> Pause:
    return Pause(node["start"].moment(), node["end"].moment() if node["end"].present else None)


def _rolls(node: Node) -> tuple[int | None, ...]:
    return tuple(die.between(1, DIE_FACES) if die.present else None for die in node.items(_MAX_THROWS))


Reader = Callable[[Node], Any]

# The fields beyond the record's fixed keys. A field that is absent or null keeps its default.
SETUP_READERS: dict[str, Reader] = {
    "points_limit": lambda node: node.between(1, MAX_ARMY_POINTS),
    "civilian_ph": lambda node: node.between(0, MAX_ATTRIBUTE),
    "civilian_wip": lambda node: node.between(0, MAX_ATTRIBUTE),
    "civilian_bs": lambda node: node.between(0, MAX_ATTRIBUTE),
    "scatter_a": lambda node: node.between(1, SCATTER_DIRECTIONS),
    "scatter_b": lambda node: node.between(1, SCATTER_DIRECTIONS),
    "deployed": lambda node: node.between(0, 2 * MAX_PLAYERS),
    "effects": lambda node: tuple(map(_effect, node.items(MAX_EFFECTS))),
    "started_at": Node.moment,
    "pauses": lambda node: tuple(map(_pause, node.items(MAX_PAUSES))),
    "closes_at": Node.moment,
}
SEAT_READERS: dict[str, Reader] = {
    "number": _seat_number,
    "army": _short_text,
    "army_id": lambda node: node.between(0, _LARGEST_ID),
    "list_name": Node.text,
    "army_code": _secret,
    "noted_value": lambda node: node.between(0, MAX_NOTED_VALUE),
    "rolls": _rolls,
    "opponent": _seat_number,
    "keeps": lambda node: node.one_of(Keep),
    "deployment_slot": lambda node: node.between(SLOTS[0], SLOTS[-1]),
    "slowpokes": _secret,
    "strategic_use": _strategic_use,
    "evo": Node.flag,
    "token_change": lambda node: node.between(-MAX_TOKENS, MAX_TOKENS),
}
