"""Templates are indented for the people who read them. Phones need not download that."""

import re

from django.template import Origin
from django.template.loaders import filesystem

_INDENTATION = re.compile(r"(?P<verbatim><(pre|textarea)\b.*?</\2>)|\n\s+", re.DOTALL)


def unindent(source: str) -> str:
    """A line break stays, as it may be the space between two words."""
    return _INDENTATION.sub(lambda match: match["verbatim"] or "\n", source)


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        return unindent(super().get_contents(origin))
