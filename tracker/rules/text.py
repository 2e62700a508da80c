"""Sentences for people, translatable without Django, and the refusal that carries one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

_translate: Callable[[str], str] = str


def use_translator(translate: Callable[[str], str]) -> None:
    """Print every Text through `translate`. The site passes Django's gettext; commands stay in English."""
    global _translate
    _translate = translate


@dataclass(frozen=True, slots=True)
class Text:
    """A message that is translated when it is printed, so it can be kept and shared between requests."""

    template: str
    values: tuple[tuple[str, object], ...] = ()

    @classmethod
    def verbatim(cls, words: str) -> "Text":
        """Words that are not to be translated: a user's own, or ones that already have been."""
        return cls("%(words)s", (("words", words),))

    def __str__(self) -> str:
        translated = _translate(self.template)
        return translated % dict(self.values) if self.values else translated


def _(template: str, /, **values: object) -> Text:
    """Named so that `makemessages` collects its first argument."""
    return Text(template, tuple(values.items()))


def all_of(items: Sequence[object]) -> Text:
    return _listed(items, _("%(others)s and %(last)s"))


def any_of(items: Sequence[object]) -> Text:
    return _listed(items, _("%(others)s or %(last)s"))


def _listed(items: Sequence[object], ending: Text) -> Text:
    first, *others = items
    listed = Text("%(words)s", (("words", first),))
    for number, item in enumerate(others, 1):
        template = ending.template if number == len(others) else "%(others)s, %(last)s"
        listed = Text(template, (("others", listed), ("last", item)))
    return listed


class Refusal(Exception):
    """Something that cannot be done: a code for programs and a sentence for people."""

    def __init__(self, code: str, message: Text, *, field: str = "") -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return str(self.message)
