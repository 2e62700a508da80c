"""The night board, with the organiser's controls, and its printable sheet."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.pages import followed_page, league_page
from tracker.leagues.recap_links import publish_recap
from tracker.leagues.selectors.results import Roster
from tracker.leagues.selectors.revisions import night_revisions
from tracker.leagues.wording import out_of_date
from tracker.missions.services import pools
from tracker.models import Night
from tracker.nights.forms.nights import CloseNightForm, LatecomersForm, NightDateForm
from tracker.nights.presenters import sharing
from tracker.nights.presenters.board import board_tables
from tracker.nights.presenters.game_cards import cards_of
from tracker.nights.selectors.tables import has_undecided, tables_of
from tracker.nights.services import calendar, nights, sign_ups
from tracker.nights.views.new_night import signed_up_context
from tracker.rules.league.season import Entrant
from tracker.rules.missions.language import Kind, Mission
from tracker.rules.seating.history import SMALL_TABLE, Round
from tracker.rules.text import Refusal, _
from tracker.web.actions import Actions
from tracker.web.downloads import download
from tracker.web.forms import IdField, IdsField, LineField, read
from tracker.web.pages import Live, unchanged
from tracker.web.stale_pages import SeenField, fingerprint, refuse_if_stale


def board_page(
    request: HttpRequest,
    visit: LeagueVisit,
    number: int,
    offer_more: Callable[[Night, Actions], None],
    more_context: Callable[[Roster, Night], dict[str, Any]],
) -> HttpResponse:
    """Show night `number`'s board, or carry out the form that was sent from it.

    `offer_more` adds the caller's own forms, and `more_context` what their templates need.
    """
    if request.method == "POST" and number == calendar.next_night_number(visit.league):
        # Another organiser has cancelled it.
        messages.warning(request, str(out_of_date()))
        return redirect("league-manage", visit.league.slug)
    shown, actions = night_meant(request, visit, number), Actions(request)
    _offer_seating(request, visit, shown, actions)
    _offer_changes(request, visit, shown, actions)
    offer_more(shown, actions)
    live = Live("night", shown.pk, night_revisions([str(shown.pk)]).get(str(shown.pk), 0))
    if answer := actions.perform() or unchanged(request, live):
        return answer
    return followed_page(
        request, visit, live, lambda: _board(request, visit, shown, actions, live, more_context)
    )


def _board(
    request: HttpRequest,
    visit: LeagueVisit,
    shown: Night,
    actions: Actions,
    live: Live,
    more_context: Callable[[Roster, Night], dict[str, Any]],
) -> HttpResponse:
    """Render the night's board."""
    roster = Roster(visit.league)
    tables = tables_of(roster, night=shown)
    playing = [table for table in tables if not table.match.void]
    here = {person for table in playing for person in table.people}
    absent = [person for person in roster.people if person not in here]
    changeable = [table for table in playing if table.can_change]
    league, running = visit.league, visit.can_edit and not shown.closed
    return league_page(
        request,
        visit,
        "nights/night.html",
        actions,
        live=live,
        night=shown,
        primary=pools.primary_title(shown),
        primaries=_primary_choices(shown) if running else (),
        board=board_tables(request, cards_of(roster, tables), with_links=running),
        running=running,
        absent=absent,
        absent_names=[person.name for person in absent],
        changeable=changeable,
        seating_seen=nights.seating_fingerprint(playing),
        night_seen=fingerprint(shown.pk),
        movable=[table for table in playing if table.can_be_moved],
        may_dissolve=any(len(table.seats) == SMALL_TABLE for table in changeable),
        pending=[table for table in playing if table.pending],
        to_start=any(table.pending and table.unplayed for table in playing),
        undecided=running and has_undecided(league),
        cancellable=all(table.unplayed for table in tables),
        chat=sharing.seating_for_chat(shown, playing),
        **(more_context(roster, shown) if running else {}),
        following=league.nights.filter(closed=False).first() if shown.closed and league.is_event else None,
        **signed_up_context(roster, sign_ups.coming(roster) if running else []),
    )


def _primary_choices(night: Night) -> list[tuple[Mission, bool]]:
    """Return the pool's Primaries, each with whether the night plays that very version of it."""
    playing = pools.primary_of(night)
    return [
        (each, playing is not None and (each.slug, each.stated) == (playing.slug, playing.stated))
        for each in pools.pool_of(night.league, Kind.PRIMARY).values()
    ]


def night_meant(request: HttpRequest, visit: LeagueVisit, number: int) -> Night:
    """Return the night with the address's `id`, or if that has been cancelled the one with `number`."""
    own, night_id = visit.league.nights, 0
    with suppress(Refusal):
        night_id = read(request.GET, id=IdField())["id"]
    return own.filter(pk=night_id).first() or get_object_or_404(own, number=number)


def _offer_seating(request: HttpRequest, visit: LeagueVisit, night: Night, actions: Actions) -> None:
    """Register the board's actions for a latecomer, a leaver and a swap."""
    latecomers = actions.form("arrive", LatecomersForm)

    def moved(changed: Round[Entrant]) -> HttpResponse:
        news = [str(_("Now together: %(names)s.", names=_names(table))) for table in changed.tables]
        if changed.byes:
            news.append(str(_("Bye: %(names)s.", names=_names(changed.byes))))
        messages.success(request, " ".join(news) or str(_("Done.")))
        return redirect(night)

    @actions.on("arrive")
    def arrive(movable: list[int], bye: bool, **_people: Any) -> HttpResponse:
        return moved(nights.add_latecomers(night, latecomers.arrivals(), movable, byes=bye, by=visit.by))

    @actions.on("leave", leaver=IdField(required=False), movable=IdsField())
    def leave(leaver: int | None, movable: list[int]) -> HttpResponse:
        if leaver is None:
            raise Refusal("nobody", _("Pick who has left."))
        return moved(nights.remove_player(night, leaver, movable, by=visit.by))

    @actions.on("swap", swap=IdsField(), seen=SeenField())
    def swap(swap: list[int], seen: str) -> HttpResponse:
        if len(swap) != 2:
            raise Refusal("pick-two", _("Pick exactly two players to swap."))
        nights.swap(night, swap[0], swap[1], by=visit.by, seen=seen)
        messages.success(request, str(_("Swapped.")))
        return redirect(night)


def _offer_changes(request: HttpRequest, visit: LeagueVisit, night: Night, actions: Actions) -> None:
    """Register the board's actions that change the Primary or the date, and close or cancel the night."""
    league = visit.league
    actions.form("close", CloseNightForm, league=league, initial=nights.proposed_announcement(night))
    actions.form("date", NightDateForm, initial={"date": night.date})

    @actions.on("primary", primary=LineField())
    def primary(primary: str) -> HttpResponse:
        nights.set_primary(night, primary)
        return redirect(night)

    @actions.on("date")
    def date(**values: Any) -> HttpResponse:
        number = night.number
        calendar.change_date(night, by=visit.by, **values)
        renumbered = str(_("Saved. In order of date, this is now night %(number)d.", number=night.number))
        messages.success(request, str(_("Saved.")) if night.number == number else renumbered)
        return redirect(night)

    @actions.on("close")
    def close(**values: Any) -> HttpResponse:
        nights.close_night(night, visit.by, **values)
        messages.success(request, str(_("Night %(number)d is closed.", number=night.number)))
        return redirect(publish_recap(request, league, night))

    @actions.on("cancel", seen=SeenField())
    def cancel(seen: str) -> HttpResponse:
        refuse_if_stale(seen, fingerprint(night.pk))
        came = [("member", person.id) for person in nights.cancel_night(night, visit.by)]
        query = [*came, ("primary", night.primary)]
        return redirect(reverse("league-new-night", args=[league.slug], query=query))


def _names(people: list[Entrant]) -> str:
    return ", ".join(person.name for person in people)


@access.public_view
def picture(request: HttpRequest, visit: LeagueVisit, number: int) -> HttpResponse:
    """Download who sits where as a PNG."""
    shown = night_meant(request, visit, number)
    content = sharing.seating_picture(shown, tables_of(Roster(visit.league), night=shown, void=False))
    return download(content, f"{visit.league.name} {shown.number} tables.png", "image/png")


@access.organiser_view
def table_slips(request: HttpRequest, visit: LeagueVisit, number: int) -> HttpResponse:
    """Show a printable slip for each unfinished table, with its code and a score card."""
    shown = get_object_or_404(visit.league.nights, number=number)
    roster = Roster(visit.league)
    cards = cards_of(roster, [table for table in tables_of(roster, night=shown) if table.pending])
    return league_page(
        request,
        visit,
        "nights/print_night.html",
        night=shown,
        primary=pools.primary_title(shown),
        board=board_tables(request, cards, with_links=True),
    )
