"""What `mib standings` and `mib seat` share: their scoring options, and reading and printing."""

import argparse
import sys
from pathlib import Path

from tracker.formats.dates import DateOrder
from tracker.formats.grid import MAX_BYTES
from tracker.formats.results_sheet import read_results
from tracker.rules.league.points import DEFAULT_SCALE_TEXT, parse_scale
from tracker.rules.league.standings import Standings, compute_standings
from tracker.rules.text import Refusal, _


def add_sheet_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--best", type=int, metavar="N", help="count each player's N best games")
    parser.add_argument(
        "--scale",
        default=DEFAULT_SCALE_TEXT,
        help="points for tables of four and of three (default: %(default)s)",
    )
    parser.add_argument(
        "--dates",
        choices=[order.value for order in DateOrder],
        help="whether the day or the month comes first in a date such as 03/04/2026",
    )


def standings_of(path: Path, args: argparse.Namespace) -> Standings:
    if args.best is not None and args.best < 1:
        raise Refusal("invalid-best", _("--best needs a number of games from 1 up."))
    scale = parse_scale(args.scale)
    try:
        season = read_results(read_file(path), args.dates and DateOrder(args.dates))
    except Refusal as refusal:
        if refusal.code != "ambiguous-date":
            raise
        message = _("%(cause)s Use --dates dmy or --dates mdy.", cause=refusal.message)
        raise Refusal(refusal.code, message) from None
    return compute_standings(season, scale, args.best)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(
            "file", _("Cannot read %(path)s: %(reason)s.", path=path, reason=error.strerror)
        ) from None


def print_bytes(content: bytes) -> None:
    """As they are: a pipe's own encoding may lack a name's letters."""
    sys.stdout.flush()
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()
