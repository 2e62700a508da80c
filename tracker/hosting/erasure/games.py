"""Takes a name out of games. No figure changes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from tracker.hosting.erasure.aliases import Aliases, unused
from tracker.hosting.erasure.rewriting import rewrite_rows
from tracker.models import (
    CivilianInteraction,
    Entry,
    Game,
    ObjectiveActivation,
    Player,
    Result,
    ResultLine,
    Submission,
)
from tracker.models.tokens import derived_token
from tracker.rules.names import MAX_NAME_LENGTH, name_key, numbered

_BATCH = 500


def with_rematches(games: QuerySet[Game]) -> set[int]:
    """The ids of `games` and of their rematches that no league has taken.

    Release 1.0.0 did not store what a game was a rematch of, but its link was derived from that game's.
    """
    found = dict(games.values_list("pk", "play_token"))
    unfollowed = list(found)
    while batch := unfollowed[:_BATCH]:
        tokens = [derived_token(found[pk], "rematch") for pk in batch]
        following = Game.objects.filter(Q(rematch_of__in=batch) | Q(play_token__in=tokens), match=None)
        new = {pk: token for pk, token in following.values_list("pk", "play_token") if pk not in found}
        found |= new
        unfollowed = [*unfollowed[_BATCH:], *new]
    return set(found)


def names_of(players: Collection[Player]) -> set[str]:
    """Whatever their seats are called, or ever were."""
    seats = {(player.game_id, player.number) for player in players}
    names = {player.name for player in players}
    names.update(ResultLine.objects.filter(player__in=players).values_list("name", flat=True))
    entries = Entry.objects.filter(game__in={player.game_id for player in players}, data__has_key="changes")
    for game_id, data in entries.values_list("game", "data"):
        for change in data["changes"]:
            if change["field"] == "name" and (game_id, change["seat"]) in seats:
                names.update(filter(None, (change["before"], change["after"])))
    return names


def rewrite_games(game_ids: Collection[int], aliases: Aliases, theirs: Collection[Player]) -> None:
    """`theirs` are the person's own seats, which get the stand-in whatever they are called."""
    players = Player.objects.filter(game__in=game_ids)
    names = _new_names(players, aliases, {player.pk for player in theirs})
    # An army code has the list's name inside it.
    coded = [pk for pk, list_name in players.values_list("pk", "list_name") if aliases.are_in(list_name)]
    players.filter(pk__in=coded).update(army_code=None)
    changed = {
        *(player.game_id for player in names),
        *_relabel_troopers(game_ids, aliases),
        *rewrite_rows(Game.objects.filter(pk__in=game_ids), aliases),
        *rewrite_rows(players, aliases, "game"),
        *rewrite_rows(Entry.objects.filter(game__in=game_ids), aliases, "game"),
        *rewrite_rows(Result.objects.filter(game__in=game_ids), aliases, "game"),
        *rewrite_rows(ResultLine.objects.filter(result__game__in=game_ids), aliases, "result__game"),
    }
    for player, name in names.items():
        Player.objects.filter(pk=player.pk).update(name=name)
        player.result_lines.update(name=name)
    # The answers kept for a double tap hold messages, and those hold names.
    Submission.objects.filter(answer__isnull=False).delete()
    # A new revision, so that open pages and cached snapshots drop the old names.
    now = timezone.now()
    for game in Game.objects.filter(pk__in=changed):
        game.revision, game.updated_at = game.revision + 1, now
        game.entries.create(seq=game.revision, kind="anonymise", data={"changes": []}, at=now)
        game.save(update_fields=["revision", "updated_at"])


def _new_names(players: Iterable[Player], aliases: Aliases, own_ids: Collection[int]) -> Mapping[Player, str]:
    """The names that change, each still unlike the others in its game."""
    taken: dict[int, set[str]] = defaultdict(set)
    wanted = {}
    for player in sorted(players, key=lambda player: player.pk not in own_ids):
        name = aliases.stand_in if player.pk in own_ids else aliases.in_text(player.name, MAX_NAME_LENGTH)
        if name == player.name:
            taken[player.game_id].add(name_key(name))
        else:
            wanted[player] = name
    for player, name in wanted.items():
        wanted[player] = next(each for each in numbered(name) if name_key(each) not in taken[player.game_id])
        taken[player.game_id].add(name_key(wanted[player]))
    return wanted


def _relabel_troopers(game_ids: Collection[int], aliases: Aliases) -> set[int]:
    """Scores depend on which labels are the same, so each one gets a new label that no other has."""
    successes = (ObjectiveActivation, CivilianInteraction)
    labels: dict[int, set[str]] = defaultdict(set)
    for model in successes:
        labelled = model.objects.filter(entry__game__in=game_ids).exclude(trooper="")
        for game_id, label in labelled.values_list("entry__game", "trooper"):
            labels[game_id].add(label)
    changed = set()
    for game_id, used in labels.items():
        for key in sorted({name_key(label) for label in used if aliases.are_in(label)}):
            old = [label for label in used if name_key(label) == key]
            used.add(new := unused(gettext("Trooper %(number)d"), used))
            for model in successes:
                model.objects.filter(entry__game=game_id, trooper__in=old).update(trooper=new)
            changed.add(game_id)
    return changed
