"""Reading untrusted JSON so that every complaint names its place."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NoReturn, TypeVar

from tracker.rules.names import tidy
from tracker.rules.text import Refusal, Text, _

MAX_DEPTH = 64

Option = TypeVar("Option", bound=str)


class RecordRefusal(Refusal):
    """`event` counts from 1, and is None outside the events."""

    def __init__(self, code: str, message: Text, event: int | None = None) -> None:
        super().__init__(code, message)
        self.event = event


def invalid(message: Text) -> RecordRefusal:
    return RecordRefusal("invalid-record", message)


@dataclass(frozen=True, slots=True)
class Node:
    """A JSON value and where it stands. A missing key reads as null."""

    value: object
    place: Text | None = None
    event: int | None = None

    @property
    def present(self) -> bool:
        return self.value is not None

    def refuse(self, problem: Text) -> NoReturn:
        message = _("%(place)s: %(problem)s.", place=self.place or _("The file"), problem=problem)
        raise RecordRefusal("invalid-record", message, self.event)

    def expect(self, wanted: Text) -> NoReturn:
        self.refuse(_("expected %(wanted)s, found %(found)s", wanted=wanted, found=self._shown()))

    def __getitem__(self, key: str) -> "Node":
        if not isinstance(self.value, dict):
            self.expect(_("an object"))
        place = (
            _("%(place)s, “%(key)s”", place=self.place, key=key) if self.place else _("“%(key)s”", key=key)
        )
        return Node(self.value.get(key), place, self.event)

    def items(self, most: int) -> list["Node"]:
        if not isinstance(self.value, list):
            self.expect(_("a list"))
        if len(self.value) > most:
            self.refuse(_("has %(count)d items, and the limit is %(most)d", count=len(self.value), most=most))
        return [
            Node(item, _("%(place)s, item %(number)d", place=self.place, number=number), self.event)
            for number, item in enumerate(self.value, 1)
        ]

    def whole(self) -> int:
        value = self.value
        if isinstance(value, float) and value.is_integer():
            return int(value)
        if isinstance(value, bool) or not isinstance(value, int):
            self.expect(_("a whole number"))
        return value

    def between(self, low: int, high: int) -> int:
        if not low <= (number := self.whole()) <= high:
            self.expect(_("a whole number from %(low)d to %(high)d", low=low, high=high))
        return number

    def flag(self) -> bool:
        if self.present and not isinstance(self.value, bool):
            self.expect(_("true or false"))
        return bool(self.value)

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.expect(_("text"))
        return tidy(self.value)

    def optional_text(self) -> str:
        return self.text() if self.present else ""

    def one_of(self, options: Iterable[Option]) -> Option:
        listed = list(options)
        found = next((option for option in listed if option == self.value), None)
        if found is None:
            self.expect(_("one of %(options)s", options=", ".join(listed)))
        return found

    def moment(self) -> datetime:
        try:
            moment = datetime.fromisoformat(self.text())
        except ValueError:
            moment = None
        if moment is None or moment.tzinfo is None or not 1970 < moment.year < 9000:
            self.expect(_("an ISO 8601 time with its offset"))
        return moment.astimezone(UTC)

    def _shown(self) -> Text | str:
        if isinstance(self.value, dict | list):
            return _("an object") if isinstance(self.value, dict) else _("a list")
        shown = tidy(json.dumps(self.value, ensure_ascii=False))
        return (shown if len(shown) <= 40 else shown[:39] + "…") if self.present else _("nothing")


def parse_json(content: bytes) -> Node:
    too_deep = invalid(_("The file is nested more than %(depth)d levels deep.", depth=MAX_DEPTH))
    try:
        # Given bytes, the parser recognises UTF-8, UTF-16 and UTF-32, with or without a mark.
        value = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError as error:
        message = _(
            "The file is not UTF-8 or UTF-16 text (byte %(at)d). Save it as UTF-8.", at=error.start + 1
        )
        raise invalid(message) from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise invalid(_("The file is empty.")) from None
        place = {"line": error.lineno, "column": error.colno, "problem": error.msg.removesuffix(" at")}
        raise invalid(
            _("The file is not JSON: line %(line)d, column %(column)d: %(problem)s.", **place)
        ) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise invalid(_("The file holds a number too long to read.")) from None
    level = [value]
    for _depth in range(MAX_DEPTH):
        level = [child for parent in level for child in _children(parent)]
    if level:
        raise too_deep
    return Node(value)


def _children(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Programs disagree on which of two values counts, and a score must not depend on that."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value and found[key] is not value:
            raise invalid(_("The key “%(key)s” is given twice, with different values.", key=tidy(key)[:40]))
    return found
