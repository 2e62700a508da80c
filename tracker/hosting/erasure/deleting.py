from django.db import transaction

from tracker.models import Game
from tracker.rules.text import Refusal, _
from tracker.web.changes import announce


@transaction.atomic
def delete_game(game_id: int) -> None:
    if game := Game.objects.select_for_update().filter(pk=game_id).first():
        if hasattr(game, "match"):
            raise Refusal("in-league", _("This game counts in a league. Void it there instead."))
        game.delete()
        announce()
