"""Finds one person's names in text, however they were typed, and puts a stand-in there."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count

from tracker.rules.names import person_key, search_key

# Thai, Lao, Tibetan, Burmese, Khmer, Japanese, Chinese and Korean put no space after a name.
_UNSPACED = (
    "\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u31ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
)
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# Below this length, a name and an s is more likely another word than a possessive.
_SHORTEST_POSSESSOR = 3


def unused(template: str, taken: Iterable[str]) -> str:
    keys = set(map(person_key, taken))
    labels = (template % {"number": number} for number in count(1))
    return next(label for label in labels if person_key(label) not in keys)


class Aliases:
    """`spared` are other people's names and the like, so that Red Baron is not taken for Red."""

    def __init__(self, names: Iterable[str], stand_in: str, spared: Iterable[str] = ()) -> None:
        self.names, self.stand_in = set(names), stand_in
        self._own = {_folded(name) for name in self.names} - {""}
        near = {name for name in spared if any(own in _folded(name) for own in self._own)}
        self._spared = set(map(person_key, near)) - set(map(person_key, self.names))
        self._phrases = sorted(self._own | set(map(_folded, near)), key=len, reverse=True)
        self._pattern = re.compile("|".join(f"({_as_word(phrase)})" for phrase in self._phrases) or "(?!)")

    def are_in(self, text: str) -> bool:
        return any(self._spans(text))

    def in_text(self, text: str, limit: int | None = None) -> str:
        for start, end in reversed(spans := list(self._spans(text))):
            text = text[:start] + self.stand_in + text[end:]
        return text[:limit].strip() if spans else text

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        pieces = list(map(_folded_letter, text))
        for found in self._pattern.finditer("".join(pieces)):
            # Folding changes lengths, so each folded letter is traced to its place in `text`.
            places = [*(place for place, piece in enumerate(pieces) for _letter in piece), len(text)]
            start, end = places[found.start()], max(places[found.end()], places[found.end() - 1] + 1)
            theirs = self._phrases[(found.lastindex or 1) - 1] in self._own
            if theirs and person_key(text[start:end]) not in self._spared:
                yield start, end


@cache
def _folded_letter(letter: str) -> str:
    return " " if letter.isspace() else search_key(letter)


def _folded(name: str) -> str:
    return " ".join("".join(map(_folded_letter, name)).split())


def _as_word(phrase: str) -> str:
    """Not as part of a longer word or number. A file's name may have other signs for its spaces."""

    def neighbour(edge: str) -> str:
        return r"\d" if edge.isdigit() else _LETTER if re.match(_LETTER, edge) else "(?!)"

    words = "[ _.-]+".join(map(re.escape, phrase.split()))
    ending = f"(?!{neighbour(phrase[-1])})"
    if len(phrase) >= _SHORTEST_POSSESSOR:
        ending = f"(?:{ending}|(?=s{ending}))"
    return f"(?<!{neighbour(phrase[0])}){words}{ending}"
