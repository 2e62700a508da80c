from dataclasses import replace

import factory
from django.utils.text import slugify

from tracker.games.services.games import create_game
from tracker.models import (
    Game,
    League,
    LeagueChange,
    Match,
    MatchLine,
    MatchResult,
    MatchSeat,
    Member,
    Organiser,
)
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.preparing import go_to, new_setup
from tracker.rules.setup import Stage

NAMES = ("Red", "Blue", "Gold", "Jade")


def build_setup(names=NAMES, primary="charlie-foxtrot", stage=Stage.PLAY):
    """With missions chosen. For play, zones run clockwise from the north-west and slots follow the names."""
    setup = replace(new_setup(names), primary=PRIMARIES[primary]).with_every_seat(
        secondary=SECONDARIES["arm-wrestling"]
    )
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


class OrganiserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Organiser

    class Params:
        owner = factory.Trait(is_superuser=True)

    username = factory.Sequence("Organiser {}".format)
    password = factory.django.Password(None)


class LeagueFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = League
        skip_postgeneration_save = True

    name = factory.Sequence("Sample league {}".format)
    slug = factory.LazyAttribute(lambda league: slugify(league.name) or "league")

    @factory.post_generation
    def organisers(league, create, organisers):
        league.organisers.set(organisers or ())


class MemberFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Member

    league = factory.SubFactory(LeagueFactory)
    name = factory.Sequence("Player {}".format)


class MatchFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Match

    league = factory.SubFactory(LeagueFactory)


class SeatFactory(factory.django.DjangoModelFactory):
    """Give it a `match` with a game, and one of that game's players."""

    class Meta:
        model = MatchSeat

    name = factory.SelfAttribute("player.name")
    member = factory.SubFactory(
        MemberFactory, league=factory.SelfAttribute("..match.league"), name=factory.SelfAttribute("..name")
    )


class MatchResultFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = MatchResult

    match = factory.SubFactory(MatchFactory)
    status = MatchResult.Status.COUNTED


class MatchLineFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = MatchLine

    result = factory.SubFactory(MatchResultFactory)
    member = factory.SubFactory(MemberFactory, league=factory.SelfAttribute("..result.match.league"))
    objective_points = 0
    surviving_points = 0


class LeagueChangeFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = LeagueChange

    league = factory.SubFactory(LeagueFactory)
    kind = LeagueChange.Kind.AMENDED
