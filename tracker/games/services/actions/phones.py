"""Who is at the table, and the links that let them in."""

from dataclasses import replace

from tracker.games.services.actions.base import Ask, Change

LINK_COLUMNS = {"play": "play_token", "watch": "watch_token"}


def take_seat(ask: Ask) -> Change:
    """With no seat named, the phone is the whole table's."""
    return Change(ask.setup, phone=replace(ask.phone, seat=ask.seat.number if "seat" in ask.params else None))


def replace_link(ask: Ask) -> Change:
    return Change(ask.setup, new_links=(LINK_COLUMNS[ask.params.choice("link", LINK_COLUMNS)],))


def announce_rematch(ask: Ask) -> Change:
    """Its entry is what tells the other phones."""
    return Change(ask.setup)
