"""Replaces a person's names wherever they are stored. No figure changes."""

from collections.abc import Iterable
from typing import Any

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext

from tracker.hosting.erasure.aliases import Aliases, unused
from tracker.models import (
    CivilianInteraction,
    Entry,
    Game,
    League,
    MatchLine,
    Member,
    ObjectiveActivation,
    Player,
    ResultLine,
)
from tracker.models.leagues import MAX_REASON_LENGTH
from tracker.rules.names import name_key
from tracker.rules.text import Refusal, _
from tracker.web.changes import announce


@transaction.atomic
def anonymise_player(player: Player) -> str:
    """In one game that is in no league. Returns the name that they now have."""
    game = Game.objects.select_for_update().get(pk=player.game_id)
    if hasattr(game, "match"):
        raise Refusal("in-league", _("This game counts in a league. Anonymise its player there instead."))
    player.refresh_from_db()
    others = [other.name for other in game.players.exclude(pk=player.pk)]
    aliases = _aliases([player.name], [player], others)
    _rewrite_game(game, aliases, {player.pk})
    announce()
    return aliases.stand_in


@transaction.atomic
def anonymise_member(member: Member) -> str:
    """Throughout one league and its games, with any duplicates merged into them. Returns their new name."""
    # Games before their league, the order in which a tap locks them.
    games = list(
        Game.objects.select_for_update(of=["self"]).filter(match__league=member.league_id).order_by("pk")
    )
    league = League.objects.select_for_update().get(pk=member.league_id)
    roster = {each.pk: each for each in league.members.all()}
    person = [each for each in roster.values() if _kept(each, roster) == _kept(roster[member.pk], roster)]
    players = _players_of(person, games)
    others = [each.name for each in roster.values() if each not in person]
    aliases = _aliases([each.name for each in person], players, others)

    for game in games:
        _rewrite_game(game, aliases, {player.pk for player in players})
    for each in sorted(person, key=lambda each: each.merged_into_id is not None):
        # Duplicates keep distinct names, as a merge can be undone.
        name = aliases.stand_in if each.merged_into_id is None else _stand_in([*others, aliases.stand_in])
        _update(each, name=name)
        others.append(name)
    for line in MatchLine.objects.filter(result__match__league=league).exclude(army=""):
        _update(line, army=aliases.in_army(line.army))
    for change in league.changes.exclude(reason=""):
        _update(change, reason=aliases.in_text(change.reason, MAX_REASON_LENGTH))
    _update(league, revision=league.revision + 1)
    announce()
    return aliases.stand_in


def _players_of(person: list[Member], games: list[Game]) -> list[Player]:
    """Where they were seated, and where a table added them by name."""
    seated = list(Player.objects.filter(league_seat__member__in=person))
    elsewhere = {game.pk for game in games} - {player.game_id for player in seated}
    keys = {name_key(member.name) for member in person}
    unseated = Player.objects.filter(game__in=elsewhere, league_seat=None)
    added = {player.game_id: player for player in unseated if name_key(player.name) in keys}
    return [*seated, *added.values()]


def _kept(member: Member, roster: dict[int, Member]) -> Member:
    while member.merged_into_id is not None:
        member = roster[member.merged_into_id]
    return member


def _stand_in(taken: Iterable[str]) -> str:
    return unused(gettext("Anonymous %(number)d"), taken)


def _aliases(names: list[str], players: list[Player], others: list[str]) -> Aliases:
    """Their names now, and whatever their seats were ever called, unless that is somebody else's name."""
    seats = {(player.game_id, player.number) for player in players}
    games = {game_id for game_id, _number in seats}
    former = {player.name for player in players}
    former.update(ResultLine.objects.filter(player__in=players).values_list("name", flat=True))
    for entry in Entry.objects.filter(game__in=games, data__has_key="changes"):
        for change in entry.data["changes"]:
            if change["field"] == "name" and (entry.game_id, change["seat"]) in seats:
                former.update(filter(None, (change["before"], change["after"])))
    taken = set(map(name_key, others))
    at_their_tables = Player.objects.filter(game__in=games).values_list("name", flat=True)
    theirs = [*names, *(name for name in former if name_key(name) not in taken)]
    return Aliases(theirs, _stand_in([*others, *at_their_tables]))


def _rewrite_game(game: Game, aliases: Aliases, their_players: set[int]) -> None:
    changed = [_rewrite_troopers(game, aliases), _update(game, effects=aliases.in_json(game.effects))]
    for player in game.players.all():
        changed.append(
            _update(
                player,
                name=aliases.stand_in if player.pk in their_players else player.name,
                army=aliases.in_army(player.army),
                list_name=aliases.in_text(player.list_name),
                # The code has the list's name inside it.
                army_code=None if aliases.are_in(player.list_name) else player.army_code,
                slowpokes=aliases.in_json(player.slowpokes),
                strategic_use=aliases.in_json(player.strategic_use),
                adjustment=aliases.in_json(player.adjustment),
            )
        )
    for line in ResultLine.objects.filter(result__game=game):
        name = aliases.stand_in if line.player_id in their_players else line.name
        changed.append(_update(line, name=name, army=aliases.in_army(line.army)))
    for entry in game.entries.filter(data__has_key="changes"):
        changes = [_rewritten_change(change, aliases) for change in entry.data["changes"]]
        changed.append(_update(entry, data=entry.data | {"changes": changes}))
    if any(changed):
        # A new revision, so that open pages and cached snapshots drop the old names.
        now = timezone.now()
        game.entries.create(seq=game.revision + 1, kind="anonymise", data={"changes": []}, at=now)
        _update(game, revision=game.revision + 1, updated_at=now)


def _rewritten_change(change: dict[str, Any], aliases: Aliases) -> dict[str, Any]:
    for_text = {"name": aliases.in_name, "army": aliases.in_army, "list_name": aliases.in_text}
    rewrite = for_text.get(change["field"], aliases.in_json)
    return change | {side: rewrite(change[side]) for side in ("before", "after") if change.get(side)}


def _rewrite_troopers(game: Game, aliases: Aliases) -> bool:
    """Scores depend on which labels are the same, so each one gets a new label that no other has."""
    rows: list[ObjectiveActivation | CivilianInteraction] = [
        *ObjectiveActivation.objects.filter(entry__game=game).exclude(trooper=""),
        *CivilianInteraction.objects.filter(entry__game=game).exclude(trooper=""),
    ]
    labels: dict[str, str] = {}
    for key in sorted({name_key(row.trooper) for row in rows if aliases.are_in(row.trooper)}):
        labels[key] = unused(
            gettext("Trooper %(number)d"), [*labels.values(), *(row.trooper for row in rows)]
        )
    for row in rows:
        _update(row, trooper=labels.get(name_key(row.trooper), row.trooper))
    return bool(labels)


def _update(row: models.Model, **values: object) -> bool:
    changed = [name for name, value in values.items() if getattr(row, name) != value]
    for name in changed:
        setattr(row, name, values[name])
    row.save(update_fields=changed)
    return bool(changed)
