"""Where a tab's headings are, and what each of its columns was taken for."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from tracker.formats.sheets.dates import DateOrder
from tracker.formats.sheets.grid import Row, Tab, column_letter, shortened
from tracker.formats.sheets.headings import Column, Meanings, heading_key

NO_HEADER = Row(0, [])

_EXPORT_HEADINGS = ({"game", "conceded", "place"}, {"rank", "tie-break"})


@dataclass(frozen=True, slots=True)
class Choices:
    """What the user says about a file, in place of a guess."""

    encoding: str = ""
    dates: DateOrder | None = None
    # By Tab.index.
    tabs: frozenset[int] | None = None
    # The number of the row of headings in every tab, or 0 for none.
    header: int | None = None
    # By Layout.key and position. None passes the column over.
    meanings: Mapping[tuple[str, int], Column | None] = field(default_factory=dict)


@dataclass(eq=False)
class Layout:
    tab: Tab
    header: Row
    guessed: Meanings
    used: bool = False
    meanings: Meanings = field(init=False)

    def __post_init__(self) -> None:
        width = max((len(row.cells) for row in self.tab.top if row.number >= self.header.number), default=0)
        self.guessed = self.guessed + [None] * (width - len(self.guessed))
        self.meanings = list(self.guessed)

    def choose(self, choices: Choices) -> "Layout":
        key = self.key
        self.meanings = [choices.meanings.get((key, at), guess) for at, guess in enumerate(self.guessed)]
        return self

    @property
    def key(self) -> str:
        """Equal for tabs with the same headings, so that one choice serves them all."""
        return f"{zlib.crc32(repr([heading_key(cell) for cell in self.header.cells]).encode()):08x}"

    @property
    def is_export(self) -> bool:
        """The site's own files hold no totals or empty seats, so every name in them is a player's."""
        return any(headings.issubset(self.header.cells) for headings in _EXPORT_HEADINGS)

    @property
    def first_rows(self) -> list[Row]:
        return [row for row in self.tab.top if row.number > self.header.number]

    def meaning(self, position: int) -> Column | None:
        return self.meanings[position] if position < len(self.meanings) else None

    def has(self, *columns: Column) -> bool:
        return any(column in self.meanings for column in columns)

    def positions(self, column: Column | None) -> list[int]:
        return [position for position, meaning in enumerate(self.meanings) if meaning is column]

    def name(self, position: int) -> str:
        return shortened(self.header.at(position)) or column_letter(position)


def chosen_header(tab: Tab, choices: Choices) -> Row | None:
    if choices.header is None:
        return None
    return next((row for row in tab.top if row.number == choices.header), NO_HEADER)
