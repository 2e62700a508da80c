"""What an action is given, and what it gives back. An action decides; `commands` writes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from random import Random

from tracker.games.services.log import describe_entry, phone_label
from tracker.games.services.params import Params
from tracker.games.services.snapshots import Snapshot
from tracker.games.services.storage import LogEntry
from tracker.rules.secrecy import Device
from tracker.rules.setup import Seat, Setup
from tracker.rules.text import Refusal, Text, _
from tracker.rules.timeline import Edit


@dataclass(frozen=True, slots=True)
class Ask:
    """`seen` is the revision on the sender's screen when they tapped."""

    snapshot: Snapshot
    params: Params
    phone: Device
    seen: int
    now: datetime
    dice: Random

    @property
    def setup(self) -> Setup:
        return self.snapshot.setup

    @property
    def seat(self) -> Seat:
        return self.params.seat(self.setup)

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


Action = Callable[[Ask], Change | Setup]
