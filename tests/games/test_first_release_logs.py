"""The migration gives a log of release 1.0.0 the facts that a new log is written with."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from tests.factories import GameFactory
from tests.games.phones import Phone, stored, told
from tests.taps import fix, tap
from tracker.models import Entry, Game
from tracker.models.tokens import derived_token

migration = import_module("tracker.migrations.0006_games_keep_their_meaning")

LATER_FACTS = ("player", "was", "part_of", "undoes", "redoes")


def migrate():
    migration.keep_meanings(apps, SimpleNamespace(connection=connection))


def test_an_awkward_log_reads_and_undoes_as_if_written_today(db):
    phone = Phone(game := GameFactory())
    phone.end_turns(3)
    phone.play(tap("undo", item=3), tap("redo", item=3), tap("pause"))
    phone.end_turns(2)
    phone.correct(fix("remove", item=1), fix("remove", item=2), fix("insert", item=3, type="end-turn"))
    phone.correct(fix("player", player=0, initiative_slot=4), fix("restore", item=1))
    phone.correct(fix("replace", item=3, type="end-game", count="everything"), fix("remove", items=[7, 9]))
    lines, before = told(game), stored(game)
    for entry in Entry.objects.all():
        entry.data = {key: value for key, value in entry.data.items() if key not in LATER_FACTS}
        entry.save()
    Game.objects.update(missions={})

    migrate()
    after = stored(game)
    assert (told(game), after.undo, after.state) == (lines, before.undo, before.state)


def test_a_rematch_that_was_found_by_its_link_is_found_again(db):
    phone = Phone(game := GameFactory())
    phone.play(tap("rematch"))
    following = GameFactory(play_token=derived_token(game.play_token, "rematch"))
    migrate()
    assert game.rematches.get() == following
