"""Tidying and comparing what people type as names and labels."""

import unicodedata

from tracker.rules.text import Refusal, _

MAX_NAME_LENGTH = 60

# Invisible leftovers of copy and paste. Joiners stay, because emoji and some scripts need them.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\ufffe\uffff"))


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
