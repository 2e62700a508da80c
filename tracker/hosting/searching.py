"""Finding people by part of a name, whatever its case, accents and apostrophes."""

from django.db.models import QuerySet

from tracker.models import Game, Member, Player
from tracker.rules.names import search_key

MOST_SHOWN = 30


def members_called(members: QuerySet[Member], sought: str) -> list[Member]:
    key = search_key(sought)
    return [member for member in members.order_by("-pk") if key in search_key(member.name)][:MOST_SHOWN]


def latest_games(games: QuerySet[Game], sought: str) -> QuerySet[Game]:
    if key := search_key(sought):
        names = Player.objects.filter(game__in=games).values_list("game_id", "name").order_by("-game_id")
        found = dict.fromkeys(game_id for game_id, name in names if key in search_key(name))
        games = games.filter(pk__in=list(found)[:MOST_SHOWN])
    return games.order_by("-created_at").prefetch_related("players")[:MOST_SHOWN]
