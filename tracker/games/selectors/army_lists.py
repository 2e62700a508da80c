"""Finds the army lists that a phone entered in its earlier games."""

from tracker.formats.setup_fields import Troopers
from tracker.models import Player
from tracker.rules.secrecy import Device, may_read
from tracker.rules.setup import ArmyList
from tracker.rules.validation import check

_MOST_LOOKED_AT = 40


def earlier_lists(device: str, game_id: int) -> list[tuple[str, ArmyList]]:
    """Return the lists that a phone entered in other games and may read, latest first, by player's name."""
    rows = (
        Player.objects.filter(game__phones__device=device, army_list__isnull=False)
        .exclude(game_id=game_id)
        .order_by("-game__updated_at")
        .values_list(
            "name", "number", "army_list", "game__confirmed", "game__phones__number", "game__phones__seat"
        )
    )
    lists = []
    for name, seat, stored, confirmed, phone, held_seat in rows[:_MOST_LOOKED_AT]:
        # Once a result is confirmed, it no longer matters whose seat the phone holds.
        reader = Device(phone, None if confirmed else held_seat)
        is_readable = stored and may_read(ArmyList(phone=stored["phone"]), seat, reader)
        if is_readable and (army := check(Troopers, stored).as_list()):
            lists.append((name, army))
    return lists
