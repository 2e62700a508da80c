"""Drops the comments and spacing of the project's own scripts and styles, as Biome formats them.

No minifier has a wheel for every host. A test checks each file against one that has wheels for Linux.
"""

import re

_STRING = r"""(?P<kept>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_SCRIPT_COMMENT = re.compile(r"^ *(//[^\n]*|/\*.*?\*/)", re.MULTILINE | re.DOTALL)
_SCRIPT_SPACE = re.compile(_STRING + r"| (?=[=?:&|(){}<>])|(?<=[=?:&|,;(){}<>]) ")
_STYLE_COMMENT = re.compile(_STRING + r"|/\*.*?\*/", re.DOTALL)
_STYLE_SPACE = re.compile(_STRING + r"|\s+(?=[{})>])|(?<=[{}(;,:>])\s+|;\s*(?=})")


def _kept(match: re.Match[str]) -> str:
    return match["kept"] or ""


def shrink_script(source: str) -> str:
    lines = filter(None, map(str.strip, _SCRIPT_COMMENT.sub("", source).split("\n")))
    return "".join(map(_shrink_line, lines)).rstrip()


def _shrink_line(line: str) -> str:
    # It may hold a pattern, a template or a comment, and only a parser could tell where that ends.
    if re.search("[/`]", re.sub(_STRING, "", line)):
        return line + "\n"
    return _SCRIPT_SPACE.sub(_kept, line) + ("" if line.endswith(tuple(";,{([")) else "\n")


def shrink_style(source: str) -> str:
    unindented = re.sub(r"\n\s+", "\n", _STYLE_COMMENT.sub(_kept, source))
    return _STYLE_SPACE.sub(_kept, unindented).strip()
