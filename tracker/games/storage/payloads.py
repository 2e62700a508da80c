"""The JSON that a log entry carries in `Entry.data`, beside the fields of its event."""

from typing import Any, NotRequired, TypedDict


class SetupChange(TypedDict):
    """One field of the set-up that changed. A player's field has their `seat`; a link has no values."""

    field: str
    seat: NotRequired[int]
    before: NotRequired[Any]
    after: NotRequired[Any]


class StoredPlacement(TypedDict):
    """A `rules.timeline.Placement`, less the fields that are empty."""

    id: int
    before: NotRequired[int]
    turn: NotRequired[list[int]]
    removed: NotRequired[bool]
    pinned: NotRequired[bool]
    chosen: NotRequired[int]
    copies: NotRequired[list[int]]
    on_hold: NotRequired[list[int]]


class StoredFigure(TypedDict):
    """One player's Victory Points, as a `rules.joining.figures.Figure` needs them."""

    seat: int
    points: int | None
    ending: int
    on_hold: bool


class Recount(TypedDict):
    """The total of a player's army list has changed. `outdated` are the entries that gave the old total."""

    seat: int
    outdated: list[int]


class EntryData(TypedDict, total=False):
    """Every key that an entry may have. Numbers of entries and of items are `Entry.seq`."""

    # On each entry of a request but the first: the number of the first.
    part_of: int
    changes: list[SetupChange]

    # On a tap: the round and the seat of the turn that it names, and the revision that its phone had seen.
    round: int
    whose: int
    seen: int
    # On an End Turn or a correction of one: whose turn it closes, and whose it closed before.
    player: int
    was: int

    # Where joining left the items that it moved, and which of them it added behind later play.
    placed: list[StoredPlacement]
    late: list[int]

    # Victory Points. They are `accepted` if they came from a list's button, and not from the form.
    figures: list[StoredFigure]
    accepted: bool
    recounts: list[Recount]

    # What a phone asks for that only an answer can grant: its own set-up, or an Undo after confirmation.
    start: dict[str, Any]
    takes_back: int
    # On an answer: the taps that were right, the items that did not happen, and the entries that it settles.
    kept: list[int]
    dropped: list[int]
    closes: list[int]

    # The request that an Undo or a Redo acts on.
    undoes: int
    redoes: int

    # When a league moves a player to another table: its member, and the phones that held their seat.
    member: int
    phones: list[int]

    # A casualty, a recovery or a pact as `formats.incidents` spells it, and its turn. It also has `seen`.
    incident: dict[str, Any]
    turn: int
    # The entry of a casualty that is put down to another seat, `by`, and those of incidents taken back.
    amends: int
    by: int | None
    strikes: list[int]
