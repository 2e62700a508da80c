"""/site/: the backup, deleting a game and anonymising a player."""

import re
import tempfile
from datetime import UTC, datetime

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.hosting import access
from tracker.hosting.database import backups
from tracker.hosting.erasure.anonymising import anonymise_member, anonymise_player
from tracker.hosting.erasure.deleting import delete_game, delete_league
from tracker.leagues.access import LeagueVisit, organiser_view
from tracker.leagues.services.seasons import set_hidden
from tracker.leagues.views.actions import Actions
from tracker.leagues.views.context import league_page
from tracker.models import Player
from tracker.models.tokens import TOKEN_PATTERN
from tracker.release import release
from tracker.rules.names import name_key
from tracker.rules.text import Refusal

MOST_SHOWN = 30
TOKEN = re.compile(TOKEN_PATTERN)


@never_cache
@login_required
def site(request: HttpRequest) -> HttpResponse:
    # Sent by POST, as it may be a secret link.
    sought = request.POST.get("find", "").strip()
    if (link := TOKEN.search(sought)) and access.games_by_link(request, link[0]).exists():
        return redirect("site-game", link[0])
    games, members = access.games_to_browse(request), []
    if key := name_key(sought):
        members = [member for member in access.members_in_reach(request) if key in name_key(member.name)]
        names = Player.objects.filter(game__in=games).values_list("game_id", "name").order_by("-game_id")
        games = games.filter(pk__in=[pk for pk, name in names if key in name_key(name)][:500])
    daily = backups.automatic_backups("daily")
    context = {
        "is_owner": access.is_owner(request),
        "sought": sought,
        "members": members[:MOST_SHOWN],
        "games": games.order_by("-created_at").prefetch_related("players")[:MOST_SHOWN],
        "last_backup": datetime.fromtimestamp(daily[-1].stat().st_mtime, UTC) if daily else None,
        "release": release(),
    }
    return render(request, "hosting/site.html", context)


@never_cache
@login_required
@require_POST
def backup(request: HttpRequest) -> FileResponse:
    if not access.is_owner(request):
        raise PermissionDenied(gettext("Only the site's owner can download a backup."))
    file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 (the response closes it)
    backups.write_backup(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"mib-backup-{backups.stamp()}.zip")


@never_cache
@login_required
def game(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(access.games_by_link(request, token))
    if request.method == "POST":
        try:
            if "delete" in request.POST:
                delete_game(found.pk)
                messages.success(request, gettext("The game has been deleted."))
                return redirect("site")
            seats = {str(player.number): player for player in found.players.all()}
            if (player := seats.get(request.POST.get("seat", ""))) is None:
                raise Http404
            messages.success(request, gettext("They are now %(name)s.") % {"name": anonymise_player(player)})
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("site-game", token)
    return render(request, "hosting/game.html", {"game": found, "in_league": hasattr(found, "match")})


@never_cache
@login_required
def member(request: HttpRequest, member_id: int) -> HttpResponse:
    found = get_object_or_404(access.members_in_reach(request), pk=member_id)
    if request.method == "POST":
        messages.success(request, gettext("They are now %(name)s.") % {"name": anonymise_member(found)})
        return redirect("site")
    return render(request, "hosting/member.html", {"member": found})


@organiser_view
def league(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    actions = Actions(request)

    @actions.on("hide")
    @actions.on("show")
    def hide() -> HttpResponse:
        set_hidden(visit.league, actions.sent == "hide")
        return redirect("league-manage", visit.league.slug)

    @actions.on("delete", sure=forms.BooleanField())
    def delete(sure: bool) -> HttpResponse:
        names = {"league": visit.league.name, "file": delete_league(visit.league).name}
        messages.success(
            request, gettext("%(league)s is deleted. The server's backup %(file)s has it.") % names
        )
        return redirect("leagues")

    games = visit.league.matches.filter(bye=False).count()
    return actions.perform() or league_page(request, visit, "hosting/league.html", actions, games=games)
