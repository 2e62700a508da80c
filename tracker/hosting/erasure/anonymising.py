"""Replaces a person's names wherever they are stored. No figure changes."""

from collections.abc import Callable, Collection, Iterable
from itertools import count

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tracker.hosting.database import remnants
from tracker.hosting.erasure.rewriting import Mention, Rewrite, Rewriter
from tracker.hosting.erasure.subjects import Subject
from tracker.leagues.services.editing import lock_league, prepared
from tracker.models import Entry, FormerName, Game, IdempotencyRecord, League, Member, Organiser, Player
from tracker.rules.names import STAND_IN, is_stand_in, person_key
from tracker.seasons.services import free_slug
from tracker.web import unsent_forms
from tracker.web.changes import announce
from tracker.web.locks import named_lock

_WAIT_SECONDS = 60


def mentions_of(subject: Subject) -> list[Mention]:
    """Return each mention of the subject in typed text, once, for the organiser to go through."""
    found: dict[str, Mention] = {}
    for scope in subject.scopes:
        list((rewriter := Rewriter(subject, scope, "")).rewrites(scope.game_ids))
        found |= rewriter.mentions
    return list(found.values())


def anonymise(
    find_subject: Callable[[], Subject], spared: Collection[str] = (), accounts: Collection[Organiser] = ()
) -> str:
    """Put a stand-in for a person's names, except in the `spared` mentions, and return the stand-in.

    `accounts` are renamed too. The slow search through games holds no lock, so `find_subject` is called
    again if a name changes meanwhile.
    """
    scopes = find_subject().scopes
    leagues = [scope.league for scope in scopes if scope.league]
    games = Game.objects.filter(pk__in=[pk for scope in scopes for pk in scope.game_ids]).order_by("pk")

    def names_in_use() -> object:
        revisions = League.objects.filter(pk__in=[league.pk for league in leagues]).values_list(
            "pk", "revision"
        )
        return set(revisions), set(Player.objects.filter(game__in=games).values_list("pk", "name"))

    def lock() -> None:
        # Games before their leagues, the order in which a tap locks them.
        list(games.select_for_update().values_list("pk"))
        for league in leagues:
            lock_league(league)

    with (
        # One at a time, so that two people never get the same stand-in.
        named_lock("anonymising", _WAIT_SECONDS),
        prepared(lambda: _search(find_subject(), games), names_in_use, lock) as (subject, clean),
    ):
        to_rewrite = {pk for pk, revision in games.values_list("pk", "revision") if clean.get(pk) != revision}
        stand_in = _present_stand_in(subject) or _unused_stand_in(
            [
                *Member.objects.values_list("name", flat=True),
                *Organiser.objects.values_list("username", flat=True),
                *Player.objects.filter(game__in=games).values_list("name", flat=True),
            ]
        )
        for scope in subject.scopes:
            _write(list(Rewriter(subject, scope, stand_in, spared).rewrites(scope.game_ids & to_rewrite)))
            if scope.league:
                League.objects.filter(pk=scope.league.pk).update(revision=F("revision") + 1)
                _keep_distinct(
                    scope.league.members.filter(listed=True, name=stand_in).order_by(
                        F("merged_into").asc(nulls_first=True), "pk"
                    )
                )
        FormerName.objects.filter(member__in=subject.members).delete()
        for account in accounts:
            taken = list(Organiser.objects.values_list("username", flat=True))
            username = _unused_stand_in(taken) if stand_in in taken else stand_in
            Organiser.objects.filter(pk=account.pk).update(username=username)
        # The answers kept for a double tap hold messages, and those hold names.
        IdempotencyRecord.objects.filter(answer__isnull=False).delete()
        unsent_forms.forget_all()
        announce()
        transaction.on_commit(remnants.clear_after_erasure)
    return stand_in


def _search(subject: Subject, games: QuerySet[Game]) -> tuple[Subject, dict[int, int]]:
    """Return the subject, and the revision of each game that does not hold their name at that revision."""
    clean = dict(games.values_list("pk", "revision"))
    for scope in subject.scopes:
        for rewrite in Rewriter(subject, scope, "").rewrites(scope.game_ids):
            clean.pop(rewrite.game_id or 0, None)
    return subject, clean


def _write(rewrites: list[Rewrite]) -> None:
    """Store the new values, and add a line to the log of each game that they change."""
    for model, pk, values, _game_id in rewrites:
        if "slug" in values:
            values["slug"] = free_slug(values["slug"])
        if "list_name" in values:
            # An army code has the list's name inside it.
            values["army_code"] = None
        model._default_manager.filter(pk=pk).update(**values)
    now = timezone.now()
    for game in Game.objects.filter(pk__in={rewrite.game_id for rewrite in rewrites} - {None}):
        # A new revision, so that open pages and cached snapshots drop the old names.
        Game.objects.filter(pk=game.pk).update(revision=game.revision + 1, updated_at=now)
        Entry.objects.create(game=game, seq=game.revision + 1, kind="anonymise", data={"changes": []}, at=now)
        _keep_distinct(game.players.all())


def _keep_distinct(rows: QuerySet[Member] | QuerySet[Player]) -> None:
    """Give a new stand-in to each of a game's players or a league's members who repeats an earlier name."""
    seen = set()
    for row in rows:
        if row.name in seen:
            taken = [*Member.objects.values_list("name", flat=True), *rows.values_list("name", flat=True)]
            rows.filter(pk=row.pk).update(name=_unused_stand_in(taken))
        seen.add(row.name)


def _present_stand_in(subject: Subject) -> str | None:
    """Return the stand-in that the subject already goes by everywhere, if they were anonymised before."""
    name, *others = {each.name for each in subject.members or subject.players}
    return name if not others and is_stand_in(name) else None


def _unused_stand_in(taken: Iterable[str]) -> str:
    """Return the first of "Anonymous 1", "Anonymous 2" and so on that is not taken."""
    keys = set(map(person_key, taken))
    names = (STAND_IN % {"number": number} for number in count(1))
    return next(name for name in names if person_key(name) not in keys)
