"""What a browser keeps in place of an account: an identity, and the links of its games."""

import hashlib
import re

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from tracker.models import Game
from tracker.models.tokens import TOKEN_PATTERN, derived_token, new_token

MAX_LISTED_GAMES = 40

_IDENTITY = "mib_phone"
_GAMES = "mib_games"
# The longest that browsers allow. Each page load renews it.
_LIFETIME = 400 * 24 * 3600


def device(request: HttpRequest) -> str:
    """A hash, so that a backup cannot be used to pose as someone's phone."""
    if not request.COOKIES.get(_IDENTITY):
        request.COOKIES[_IDENTITY] = new_token()
        request.META["mib.new_identity"] = True
    return hashlib.sha256(request.COOKIES[_IDENTITY].encode()).hexdigest()


def remember(request: HttpRequest, response: HttpResponse, token: str) -> None:
    """Put a link at the head of this browser's list, and keep the browser's identity alive."""
    _store(
        response, _GAMES, ".".join([token, *(t for t in _tokens(request) if t != token)][:MAX_LISTED_GAMES])
    )
    device(request)
    _store(response, _IDENTITY, request.COOKIES[_IDENTITY])


def is_new(request: HttpRequest) -> bool:
    return "mib.new_identity" in request.META


def listed_games(request: HttpRequest) -> dict[Game, bool]:
    """This browser's games, latest first, and whether it holds the play link of each."""
    tokens = [token for held in _tokens(request) for token in _with_successor(request, held)]
    games = Game.objects.filter(Q(play_token__in=tokens) | Q(watch_token__in=tokens)).order_by("-updated_at")
    return {game: game.play_token in tokens for game in games}


def forget(request: HttpRequest, response: HttpResponse, game: Game) -> None:
    links = {game.play_token, game.watch_token}
    kept = [held for held in _tokens(request) if links.isdisjoint(_with_successor(request, held))]
    _store(response, _GAMES, ".".join(kept))


def _with_successor(request: HttpRequest, token: str) -> tuple[str, str]:
    """If this browser replaced the link and never heard the reply, the second is the link it was given."""
    return token, derived_token(token, device(request))


def _tokens(request: HttpRequest) -> list[str]:
    return re.findall(TOKEN_PATTERN, request.COOKIES.get(_GAMES, ""))[:MAX_LISTED_GAMES]


def _store(response: HttpResponse, name: str, value: str) -> None:
    secure = bool(settings.SESSION_COOKIE_SECURE)
    response.set_cookie(name, value, max_age=_LIFETIME, httponly=True, samesite="Lax", secure=secure)
