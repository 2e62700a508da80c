"""The standings as a picture to post."""

from PIL.ImageDraw import ImageDraw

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

_WIDTH = 1080
_MARGIN = 56
_HEAD = 290
_FOOT = 130
_PODIUM_ROW, _ROW, _GAP = 104, 72, 10
_NAME_LEFT, _NAME_WIDTH = 164, 400
_GAMES, _OBJECTIVE, _SURVIVING, _POINTS = 650, 740, 870, _WIDTH - _MARGIN - 24


def standings_png(standings: Standings, title: str, subtitle: str) -> bytes:
    shown = entries(standings)[:MOST_ROWS]
    heights = [_PODIUM_ROW if entry.rank <= len(MEDAL_COLOURS) else _ROW for entry in shown]
    image, draw = canvas(_WIDTH, _HEAD + sum(heights) + _GAP * len(shown) + _FOOT)
    _draw_head(draw, title, subtitle)
    top = _HEAD
    for entry, height in zip(shown, heights, strict=True):
        _draw_row(draw, entry, top, height)
        top += height + _GAP

    notes = [_("Ties: Objective Points (OP), then survivors")]
    if standings.best:
        several = _("Best %(count)d games count", count=standings.best)
        notes.insert(0, several if standings.best > 1 else _("Best game counts"))
    if len(standings.rows) > len(shown):
        notes.insert(0, _("Top %(shown)d of %(all)d", shown=len(shown), all=len(standings.rows)))
    write(draw, (_MARGIN, top + 58), " · ".join(map(str, notes)), 22, fill=MUTED, width=760)
    write(draw, (_WIDTH - _MARGIN, top + 58), "M.I.B. Tracker", 24, weight="Bold", fill=ACCENT, anchor="rm")
    return png_bytes(image)


def _draw_head(draw: ImageDraw, title: str, subtitle: str) -> None:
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


def _draw_row(draw: ImageDraw, entry: Entry, top: int, height: int) -> None:
    medal = MEDAL_COLOURS[entry.rank - 1] if height == _PODIUM_ROW else None
    middle, badge = top + height / 2, _MARGIN + 54
    box = (_MARGIN, top, _WIDTH - _MARGIN, top + height)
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
