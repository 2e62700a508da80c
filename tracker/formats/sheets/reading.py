"""A record of how a file was read: its layouts, notes and faults."""

from collections import defaultdict
from dataclasses import dataclass, field

from tracker.formats.sheets.grid import MAX_COLUMNS, Row, column_letter, quoted, shortened
from tracker.formats.sheets.headings import DERIVED, heading_key
from tracker.formats.sheets.layout import Choices, Layout
from tracker.rules.league.season import Entrant
from tracker.rules.text import Refusal, Text, _

MOST_LISTED = 20
# Why a row is passed over, where nobody could have wanted it read.
TITLE, DIVIDER, HEADINGS_AGAIN = _("a title"), _("a divider"), _("repeated headings")
TOTAL_ROW, REMARK = _("a total"), _("a remark")


@dataclass(frozen=True, slots=True)
class Note:
    """A remark about the reading. A `routine` one cannot change the standings, so a page may hide it."""

    message: Text
    routine: bool = False
    code: str = ""


@dataclass(frozen=True, slots=True)
class DoubtfulName:
    """A roster's row that may not be a player. It is left out unless `key` is in `Choices.included`."""

    key: str
    name: str
    why: Text


@dataclass(slots=True)
class Reading:
    """The user's choices, and what a reader found. It is filled in even if the file is then refused."""

    choices: Choices = field(default_factory=Choices)
    is_text: bool = True
    # One for each tab that is not empty, used or not.
    layouts: list[Layout] = field(default_factory=list)
    # With their surnames, which a name has only where it needs one.
    full_names: dict[Entrant, str] = field(default_factory=dict)
    doubtful: list[DoubtfulName] = field(default_factory=list)
    _notes: list[Note] = field(default_factory=list)
    _passed: dict[tuple[Layout, Text], list[Row]] = field(default_factory=lambda: defaultdict(list))
    # By tab and row, then by position.
    _faults: dict[tuple[int, int], dict[int | None, Refusal]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    @property
    def used(self) -> list[Layout]:
        """The layouts of the tabs that are read."""
        return [layout for layout in self.layouts if layout.used]

    @property
    def notes(self) -> list[Note]:
        """All notes, with one for each kind of row that was passed over."""
        notes = list(self._notes)
        for (layout, why), rows in self._passed.items():
            numbers = list(dict.fromkeys(str(row.number) for row in rows))
            values = {
                "why": why,
                "rows": ", ".join(numbers[:MOST_LISTED] + ["…"] * (len(numbers) > MOST_LISTED)),
                "text": shortened(", ".join(rows[0].filled)),
            }
            one = _("Row %(rows)s was skipped as %(why)s: “%(text)s”.", **values)
            many = _("Rows %(rows)s were skipped as %(why)s, starting with “%(text)s”.", **values)
            message = self.within(layout, many if len(numbers) > 1 else one)
            notes.append(Note(message, routine=why in (TITLE, DIVIDER, HEADINGS_AGAIN)))
        return notes

    @property
    def faults(self) -> list[Refusal]:
        """The faults of the first twenty bad rows, and a count of any further bad rows."""
        places = sorted(self._faults)
        listed = [fault for place in places[:MOST_LISTED] for fault in self._faults[place].values()]
        if more := len(places[MOST_LISTED:]):
            listed.append(Refusal("invalid-sheet", _("More rows with faults: %(count)d.", count=more)))
        return listed

    @property
    def headings_found(self) -> list[Text]:
        """Messages that list the headings of each tab that is read, and those that were not understood."""
        lines = []
        for layout in {layout.key: layout for layout in self.used if layout.header.cells}.values():
            found = _("Headings found: %(headings)s.", headings=quoted(layout.header.filled))
            lines.append(self.within(layout, found))
            unknown = list(filter(None, map(layout.header.at, layout.positions(None))))
            if unknown and any(layout.meanings):
                lines.append(_("Not understood: %(headings)s.", headings=quoted(unknown)))
        return lines

    def start_again(self, choices: Choices) -> None:
        """Forget the notes and faults so far, to read the same decoded file with other choices."""
        self.choices = choices
        self._notes = [note for note in self._notes if note.code == "encoding"]
        for account in (self._passed, self._faults, self.full_names):
            account.clear()

    def note(self, message: Text, *, routine: bool = False, code: str = "") -> None:
        self._notes.append(Note(message, routine, code))

    def note_each(self, messages: list[Text], code: str = "") -> None:
        """Add the first twenty messages as notes, and a count of the rest."""
        for message in first_few(messages):
            self.note(message, code=code)

    def pass_over(self, layout: Layout, row: Row, why: Text) -> None:
        """Record that a row was not read, and why."""
        self._passed[layout, why].append(row)

    def fault(self, layout: Layout, row: Row, position: int | None, cause: Text, code: str = "") -> None:
        """Record what is wrong with a cell, or with its whole row if `position` is None."""
        if position is not None:
            cause = _(
                "Row %(row)d, column “%(column)s”: %(cause)s",
                row=row.number,
                column=layout.name(position),
                cause=cause,
            )
        elif row.number:
            cause = _("Row %(row)d: %(cause)s", row=row.number, cause=cause)
        # The first fault of a cell is its cause, and a row with too many cells has no other.
        faults = self._faults[layout.tab.index, row.number]
        if None not in faults:
            faults.setdefault(position, Refusal(code or "invalid-sheet", self.within(layout, cause)))

    def within(self, layout: Layout, message: Text) -> Text:
        """Return the message with its tab's title in front, if the file has several tabs."""
        if len(self.layouts) < 2:
            return message
        return _("Tab “%(tab)s”. %(message)s", tab=layout.tab.title, message=message)

    def check(self) -> None:
        """Raise every fault so far as one refusal, a line each, with the headings that were found."""
        if faults := self.faults:
            lines = map(str, [*faults, *self.headings_found])
            raise Refusal(faults[0].code, Text.verbatim("\n".join(lines)), field="file")

    def note_unused(self) -> None:
        """Add notes that name the tabs and the columns that were not read."""
        for layout in self.layouts:
            if not layout.used:
                hidden = _("The hidden tab “%(tab)s” was skipped.", tab=layout.tab.title)
                shown = _("The tab “%(tab)s” was skipped.", tab=layout.tab.title)
                self.note(hidden if layout.tab.hidden else shown)
        names: dict[str, None] = {}
        for layout in self.used:
            body = [row for row in layout.tab.rows if row.number > layout.header.number]
            for position in layout.positions(None):
                derived = heading_key(layout.header.at(position)) in DERIVED
                if not derived and any(row.at(position) for row in body):
                    names[layout.name(position)] = None
            if len(layout.meanings) == MAX_COLUMNS:
                self.note(_("Columns after %(last)s were not read.", last=column_letter(MAX_COLUMNS - 1)))
        if names:
            one = _("The column %(names)s was skipped.", names=quoted(names))
            many = _("The columns %(names)s were skipped.", names=quoted(names))
            self.note(many if len(names) > 1 else one, code="columns")


def first_few(messages: list[Text]) -> list[Text]:
    """Return the first twenty messages, and one that counts the rest if there are more."""
    listed = messages[:MOST_LISTED]
    if more := len(messages) - len(listed):
        listed.append(_("More notes like the last: %(count)d.", count=more))
    return listed
