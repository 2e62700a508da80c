"""Tidying and comparing what people type as names and labels."""

import unicodedata
from collections.abc import Iterator
from itertools import count

from tracker.rules.text import Refusal, _

MAX_NAME_LENGTH = 60

# Invisible leftovers of copy and paste. Joiners stay, because emoji and some scripts need them.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\ufffe\uffff"))
# What keyboards give for an apostrophe.
_APOSTROPHES = dict.fromkeys(map(ord, "’‘‛ʼ′´`"), "'")
# Letters whose accent is no separate mark in Unicode.
_STROKED = str.maketrans("øłđħıð", "oldhid")


def tidy(text: str) -> str:
    """One line that any database, page or spreadsheet can hold."""
    spaced = "".join(
        " " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text.translate(_INVISIBLE)
    )
    return unicodedata.normalize("NFC", " ".join(spaced.split()))


def name_key(name: str) -> str:
    """What names are compared by: it ignores case, extra spaces and how accents are encoded."""
    folded = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def person_key(name: str) -> str:
    """What a league tells people apart by. A game keeps to `name_key`, so that no stored game changes."""
    return name_key(name.translate(_APOSTROPHES))


def search_key(name: str) -> str:
    """Without accents too: for finding a name, never for deciding that two are one person."""
    letters = unicodedata.normalize("NFD", person_key(name).translate(_STROKED))
    return unicodedata.normalize("NFC", "".join(char for char in letters if not unicodedata.combining(char)))


def numbered(name: str) -> Iterator[str]:
    """The name, then the name with 2, 3 and so on, for when it is taken."""
    yield name
    yield from (f"{name[: MAX_NAME_LENGTH - 5].rstrip()} {number}" for number in count(2))


def clean_name(text: str, *, field: str = "name") -> str:
    name = tidy(text)
    if not name:
        raise Refusal("invalid-name", _("Enter a name."), field=field)
    if len(name) > MAX_NAME_LENGTH:
        message = _(
            "A name can have at most %(limit)d characters; this one has %(length)d.",
            limit=MAX_NAME_LENGTH,
            length=len(name),
        )
        raise Refusal("invalid-name", message, field=field)
    return name
