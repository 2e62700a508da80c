"""Finds one person's names in stored values, and puts a stand-in there."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from tracker.rules.armies import army_by_name
from tracker.rules.names import MAX_NAME_LENGTH, name_key

# The keys, in stored JSON, whose values people typed.
TYPED_KEYS = frozenset({"name", "note", "reason", "text"})


def unused(template: str, taken: Iterable[str]) -> str:
    keys = set(map(name_key, taken))
    return next(
        label for label in (template % {"number": n} for n in count(1)) if name_key(label) not in keys
    )


class Aliases:
    def __init__(self, names: Iterable[str], stand_in: str) -> None:
        spellings = {spelling for name in names for spelling in (name, name_key(name))}
        longest_first = sorted(spellings, key=len, reverse=True)
        self._keys = set(map(name_key, spellings))
        self._as_words = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.I)
        self.stand_in = stand_in

    def in_name(self, name: str) -> str:
        """Only the whole name counts, so that Red Baron is not taken for Red."""
        return self.stand_in if name_key(name) in self._keys else name

    def are_in(self, text: str) -> bool:
        return self._as_words.search(text) is not None

    def in_text(self, text: str, limit: int | None = None) -> str:
        return self._as_words.sub(lambda _match: self.stand_in, text)[:limit].strip()

    def in_army(self, army: str) -> str:
        return army if army_by_name(army) else self.in_text(army, MAX_NAME_LENGTH)

    def in_json(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.in_json(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.in_json(item, key) for item in value]
        if isinstance(value, str) and key in TYPED_KEYS:
            return self.in_text(value, MAX_NAME_LENGTH if key == "name" else None)
        return value
