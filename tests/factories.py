from dataclasses import replace

import factory

from tracker.models import Game
from tracker.rules.missions import SECONDARIES
from tracker.rules.setup import go_to, new_sheet
from tracker.rules.sheet import Stage
from tracker.services.games import create_game

NAMES = ("Red", "Blue", "Gold", "Jade")


def build_sheet(names=NAMES, primary="charlie-foxtrot", stage=Stage.PLAY):
    """With missions chosen. For play, zones run clockwise from the north-west and slots follow the names."""
    sheet = replace(new_sheet(names), primary=primary).with_every_seat(secondary=next(iter(SECONDARIES)))
    return go_to(go_to(sheet, Stage.QUICK) if stage is Stage.PLAY else sheet, stage)


class GameFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Game

    names = NAMES
    primary = "charlie-foxtrot"
    stage = Stage.PLAY

    @classmethod
    def _create(cls, model_class, names, primary, stage, **columns):
        return create_game(build_sheet(names, primary, stage), **columns)
