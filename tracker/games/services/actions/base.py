"""What an action is given, and what it gives back. An action decides; `commands` writes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from django import forms

from tracker.games.services.log import describe_entry, phone_label
from tracker.games.services.snapshots import Snapshot
from tracker.games.services.spelling import Values, read_player
from tracker.games.services.storage import LogEntry
from tracker.rules.secrecy import Device
from tracker.rules.setup import Seat, Setup
from tracker.rules.text import Refusal, Text, _
from tracker.rules.timeline import Edit
from tracker.web.forms import TextField, read_field


@dataclass(frozen=True, slots=True)
class Tap:
    """A command as it meets the game. `seen` is the revision on the sender's screen when they tapped."""

    snapshot: Snapshot
    values: Values
    phone: Device
    seen: int
    now: datetime
    dice: Random

    @property
    def setup(self) -> Setup:
        return self.snapshot.setup

    @property
    def seat(self) -> Seat:
        return read_player(self.values, self.setup)

    def read(self, name: str, field: forms.Field) -> Any:
        return read_field(self.values, name, field)

    def text(self, name: str) -> str:
        return str(self.read(name, TextField()))

    def missed(self) -> list[LogEntry]:
        """What other phones did that the sender had not seen, oldest first."""
        return [
            entry
            for entry in self.snapshot.entries
            if entry.seq > self.seen and (entry.by is None or entry.by.number != self.phone.number)
        ]

    def overtaken(self, code: str, problem: Text, cause: LogEntry | None) -> Refusal:
        """A refusal that says who did what."""
        deeds = describe_entry(self.snapshot, cause) if cause else []
        if cause is None or not deeds:
            return Refusal(code, problem)
        phone = phone_label(self.setup, cause.by)
        return Refusal(
            code, _("%(problem)s %(phone)s recorded: %(deed)s.", problem=problem, phone=phone, deed=deeds[0])
        )


@dataclass(frozen=True, slots=True)
class Change:
    setup: Setup
    edits: tuple[Edit, ...] = ()
    # The sender's phone, if it has changed seat.
    phone: Device | None = None
    # Game columns that get a new token.
    new_links: tuple[str, ...] = ()


Decide = Callable[[Tap], Change | Setup]
