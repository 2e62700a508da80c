"""What a request says, read so that every complaint names its field."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import parse_qs

from tracker.rules.names import MAX_NAME_LENGTH, tidy
from tracker.rules.setup import Seat, Setup
from tracker.rules.text import Refusal, Text, _

Option = TypeVar("Option", bound=str)

_INCOMPLETE = _("That request was incomplete. Reload the page and try again.")


@dataclass(frozen=True, slots=True)
class Params:
    values: Mapping[str, Sequence[str]]

    @classmethod
    def parse(cls, query: str) -> "Params":
        return cls(parse_qs(query, keep_blank_values=True))

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def raw(self, name: str) -> str:
        return next(reversed(self.values.get(name, ())), "")

    def flag(self, name: str) -> bool:
        return self.raw(name) not in ("", "0")

    def text(self, name: str, limit: int = MAX_NAME_LENGTH) -> str:
        text = tidy(self.raw(name))
        if len(text) > limit:
            message = _(
                "That is %(length)d characters; the limit is %(limit)d.", length=len(text), limit=limit
            )
            raise Refusal("invalid-value", message, field=name)
        return text

    def optional_number(self, name: str) -> int | None:
        """None for a blank, and for anything that is not a whole number."""
        text = self.raw(name).strip().replace("−", "-")
        return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else None

    def id(self, name: str) -> int:
        """A number that the page put there, not one that was typed."""
        if (number := self.optional_number(name)) is None:
            raise Refusal("invalid-value", _INCOMPLETE)
        return number

    def number(self, name: str, low: int, high: int, what: Text) -> int:
        number = self.optional_number(name)
        if number is None or not low <= number <= high:
            message = _(
                "%(what)s must be a whole number from %(low)d to %(high)d.", what=what, low=low, high=high
            )
            raise Refusal("invalid-value", message, field=name)
        return number

    def choice(self, name: str, options: Iterable[Option]) -> Option:
        for option in options:
            if option == self.raw(name):
                return option
        raise Refusal("invalid-value", _INCOMPLETE)

    def seat(self, setup: Setup) -> Seat:
        return setup.seat(self.id("seat"))
