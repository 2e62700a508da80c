"""The standings as a picture to post."""

from itertools import chain

from PIL import Image
from PIL.ImageColor import getrgb

from tracker.formats.drawing import (
    ACCENT,
    BACKGROUND,
    INK,
    LINE,
    MEDAL_COLOURS,
    MUTED,
    PANEL,
    canvas,
    png_bytes,
    write,
)
from tracker.formats.standings_files import Entry, entries
from tracker.rules.league.standings import Standings
from tracker.rules.text import _

# Chat apps shrink anything taller until it cannot be read.
MOST_ROWS = 100

_SHADES = 19
_WIDTH = 1080
_MARGIN = 56
_HEAD = 290
_FOOT = 130
_PODIUM_ROW, _ROW, _GAP = 104, 72, 10
_NAME_LEFT, _NAME_WIDTH = 164, 400
_GAMES, _OBJECTIVE, _SURVIVING, _POINTS = 650, 740, 870, _WIDTH - _MARGIN - 24


def standings_png(standings: Standings, title: str, subtitle: str) -> bytes:
    shown = entries(standings)[:MOST_ROWS]
    # In full colour the whole picture would take 37 MB, so it is drawn in strips and kept in 256 colours.
    strips = chain([_head(title, subtitle)], map(_row, shown), [_foot(standings, len(shown))])
    picture = Image.new("P", (_WIDTH, _HEAD + sum(_height(entry) + _GAP for entry in shown) + _FOOT))
    picture.putpalette(_palette())
    top = 0
    for strip in strips:
        picture.paste(strip.quantize(palette=picture, dither=Image.Dither.NONE), (0, top))
        top += strip.height
    return png_bytes(picture)


def _palette() -> list[int]:
    """Every shade at the edge of one colour drawn on another."""
    pairs = [
        *((ink, paper) for ink in (INK, MUTED, ACCENT, *MEDAL_COLOURS) for paper in (BACKGROUND, PANEL)),
        (LINE, PANEL),
    ]
    return [
        round(under + (over - under) * step / (_SHADES - 1))
        for ink, paper in pairs
        for step in range(_SHADES)
        for over, under in zip(getrgb(ink), getrgb(paper), strict=True)
    ]


def _height(entry: Entry) -> int:
    return _PODIUM_ROW if entry.rank <= len(MEDAL_COLOURS) else _ROW


def _foot(standings: Standings, shown: int) -> Image.Image:
    image, draw = canvas(_WIDTH, _FOOT)
    notes = [_("Ties: Objective Points (OP), then survivors")]
    if standings.best:
        several = _("Best %(count)d games count", count=standings.best)
        notes.insert(0, several if standings.best > 1 else _("Best game counts"))
    if len(standings.rows) > shown:
        notes.insert(0, _("Top %(shown)d of %(all)d", shown=shown, all=len(standings.rows)))
    write(draw, (_MARGIN, 58), " · ".join(map(str, notes)), 22, fill=MUTED, width=760)
    write(draw, (_WIDTH - _MARGIN, 58), "M.I.B. Tracker", 24, weight="Bold", fill=ACCENT, anchor="rm")
    return image


def _head(title: str, subtitle: str) -> Image.Image:
    image, draw = canvas(_WIDTH, _HEAD)
    # The table from above: four Deployment Zones and five markers.
    left, top, side, zone = _WIDTH - _MARGIN - 144, 60, 144, 48
    draw.rounded_rectangle((left, top, left + side, top + side), 8, fill=PANEL)
    for x in (left, left + side - zone):
        for y in (top, top + side - zone):
            draw.rounded_rectangle((x, y, x + zone, y + zone), 8, fill=LINE)
    for across, down in ((2, 1), (1, 2), (2, 2), (3, 2), (2, 3)):
        draw.circle((left + across * side / 4, top + down * side / 4), 7, fill=ACCENT)

    room = left - _MARGIN - 32
    draw.rectangle((0, 0, _WIDTH, 10), fill=ACCENT)
    write(draw, (_MARGIN, 72), "MULTIPLAYER INFINITY BATTLES", 22, weight="Bold", fill=ACCENT)
    write(draw, (_MARGIN, 130), title, 64, weight="Black", width=room)
    write(draw, (_MARGIN, 190), subtitle, 30, fill=MUTED, width=room)
    headings = {_GAMES: _("Games"), _OBJECTIVE: _("OP"), _SURVIVING: _("Survivors"), _POINTS: _("Points")}
    for right, heading in headings.items():
        write(
            draw, (right, _HEAD - 26), str(heading), 22, weight="Medium", fill=MUTED, anchor="rm", width=110
        )
    return image


def _row(entry: Entry) -> Image.Image:
    height = _height(entry)
    image, draw = canvas(_WIDTH, height + _GAP)
    medal = MEDAL_COLOURS[entry.rank - 1] if height == _PODIUM_ROW else None
    middle, badge = height / 2, _MARGIN + 54
    box = (_MARGIN, 0, _WIDTH - _MARGIN, height)
    draw.rounded_rectangle(box, 14, fill=PANEL, outline=medal if entry.rank == 1 else None, width=2)
    if medal:
        draw.rounded_rectangle((badge - 32, middle - 32, badge + 32, middle + 32), 14, fill=medal)
    rank_colour = BACKGROUND if medal else MUTED
    write(
        draw,
        (badge, middle),
        str(entry.rank),
        38 if medal else 30,
        weight="Black",
        fill=rank_colour,
        anchor="mm",
    )

    dropped = entry.row.entrant.dropped
    name_at = (_NAME_LEFT, middle - 10 if dropped else middle)
    size = 42 if medal else 32
    write(draw, name_at, entry.player, size, weight="Bold", fill=MUTED if dropped else INK, width=_NAME_WIDTH)
    if dropped:
        write(draw, (_NAME_LEFT, middle + size * 0.66), str(_("Dropped out")), 18, fill=MUTED)
    figures = {_GAMES: entry.games, _OBJECTIVE: entry.objective_points, _SURVIVING: entry.surviving_points}
    for right, value in figures.items():
        write(
            draw,
            (right, middle),
            str(value),
            28,
            fill=MUTED,
            anchor="rm",
            width=80 if right < _SURVIVING else 115,
        )
    points, size = str(entry.league_points), 52 if medal else 38
    write(draw, (_POINTS, middle), points, size, weight="Black", fill=medal or INK, anchor="rm", width=116)
    return image
