"""Names that may be one person's."""

import re
from collections import defaultdict

from tracker.rules.league.season import Entrant
from tracker.rules.names import search_key

# Shorter names differ by one letter too often: Ana and Ada, Tom and Tim.
_SHORTEST_WITH_A_SLIP = 4


def bare_name(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return re.sub(r"[ .,'_*-]", "", search_key(name))


class Lookalikes:
    """Finds names that differ by accents, one letter or a surname, without comparing each pair."""

    def __init__(self) -> None:
        self._by_form: dict[tuple[str, str], list[Entrant]] = defaultdict(list)

    def add(self, person: Entrant) -> None:
        for form in _forms(person.name)[0]:
            self._by_form[form].append(person)

    def of(self, name: str, most: int = 4) -> list[Entrant]:
        """The likeliest first."""
        found = (person for form in _forms(name)[1] for person in self._by_form.get(form, [])[:most])
        return list(dict.fromkeys(found))[:most]


def _forms(name: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The forms under which a name is filed, and those under which its lookalikes would be."""
    bare, words = bare_name(name), [bare_name(word) for word in name.split()]
    if not bare:
        return [], []
    swaps = [("whole", bare[:at] + bare[at + 1] + bare[at] + bare[at + 2 :]) for at in _letters(bare[:-1])]
    long = len(bare) >= _SHORTEST_WITH_A_SLIP
    shorter = [bare[:at] + bare[at + 1 :] for at in _letters(bare) if long]
    # A gap in the same place finds a wrong letter; a short name one letter too many or too few.
    gaps = [("gap", f"{bare[:at]} {bare[at + 1 :]}") for at in _letters(bare) if long and at]
    first = [words[0]] if len(words) > 1 else []
    filed = [("whole", bare), *gaps, *(("part", form) for form in (*shorter, *first))]
    sought = [
        ("whole", bare),
        *swaps,
        *gaps,
        ("part", bare),
        *(("whole", form) for form in (*shorter, *first)),
    ]
    return filed, sought


def _letters(text: str) -> list[int]:
    """Player 1 and Player 2 are not a slip apart."""
    return [at for at, char in enumerate(text) if not char.isdigit()]
