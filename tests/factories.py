from dataclasses import replace

import factory

from tracker.games.services.games import create_game
from tracker.models import Game
from tracker.rules.missions import SECONDARIES
from tracker.rules.preparing import go_to, new_setup
from tracker.rules.setup import Stage

NAMES = ("Red", "Blue", "Gold", "Jade")


def build_setup(names=NAMES, primary="charlie-foxtrot", stage=Stage.PLAY):
    """With missions chosen. For play, zones run clockwise from the north-west and slots follow the names."""
    setup = replace(new_setup(names), primary=primary).with_every_seat(secondary=next(iter(SECONDARIES)))
    return go_to(go_to(setup, Stage.QUICK) if stage is Stage.PLAY else setup, stage)


class GameFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Game

    names = NAMES
    primary = "charlie-foxtrot"
    stage = Stage.PLAY

    @classmethod
    def _create(cls, model_class, names, primary, stage, **columns):
        return create_game(build_setup(names, primary, stage), **columns)
