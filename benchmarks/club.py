"""Stores a club of a usual size, or of several times that, from a seed."""

import datetime
import json
from pathlib import Path
from random import Random

from benchmarks import games
from benchmarks.extreme_inputs import route_mission
from tests.rules.tables import ready_setup
from tracker.formats.mission_file import write_mission
from tracker.rules.events import Activate, EndTurn
from tracker.rules.missions import PRIMARIES
from tracker.rules.missions.club import club_mission
from tracker.rules.preparing import new_setup
from tracker.rules.table import Marker

# Each of these but the nights is multiplied by the scale.
MEMBERS = 20
NIGHTS = 12
SUCCESSES_A_TURN = 3
REMATCHES = 3
CASUAL_GAMES = 20
MISSIONS = 5
SYLLABLES = ("ba", "del", "fi", "gor", "ka", "lun", "mé", "nor", "pa", "ris", "tu", "ven", "zo")


def names(count, dice):
    found = set()
    while len(found) < count:
        found.add(" ".join("".join(dice.choices(SYLLABLES, k=3)).title() for _word in range(2)))
    return sorted(found)


def season_sheet(members, first_night, dice):
    lines = ["round,date,table,player,objective points,surviving points"]
    for night in range(NIGHTS):
        date = first_night + datetime.timedelta(weeks=night)
        for place, name in enumerate(dice.sample(members, len(members))):
            figures = f"{dice.randint(0, 15)},{dice.randint(1, 299)}"
            lines.append(f"{night + 1},{date},{place // 4 + 1},{name},{figures}")
    return "\n".join(lines).encode()


def store_game(turns, scale, dice, **columns):
    """Store a four-player game that has had so many of its twelve turns, and is confirmed if that is all."""
    from django.utils import timezone

    from tracker.games.selectors.snapshots import snapshot_of
    from tracker.games.services.games import create_game
    from tracker.games.services.results import write_result

    now, events = timezone.now(), []
    for turn in range(turns):
        markers = dice.choices(list(Marker), k=SUCCESSES_A_TURN * scale)
        events += [*(Activate(turn % 4, marker) for marker in markers), EndTurn()]
    setup = ready_setup("border-patrol", 4, confirmed=turns == 12)
    game = create_game(setup, [(event, now) for event in events], **columns)
    if setup.confirmed:
        write_result(snapshot_of(game), now)
    return game


def store_leagues(owner, members, dice):
    """Store last season and this one, whose latest night is under way. Return this one and its sheet."""
    from tests.imports.without_preview import bring_in
    from tracker.nights.services import nights
    from tracker.seasons.services import close_league, create_league

    today, league = datetime.date.today(), None
    for name, weeks_ago in (("Last season", 3 * NIGHTS), ("This season", NIGHTS + 1)):
        if league:
            close_league(league, owner)
        league = create_league(owner, after=league, name=name)
        sheet = season_sheet(members, today - datetime.timedelta(weeks=weeks_ago), dice)
        bring_in(league, sheet, owner, {"name-all": "new", "game-all": "add"})
    came = list(league.members.values_list("pk", flat=True))
    nights.start_night(league, nights.Arrivals(came), today, seed=dice.randrange(1000))
    return league, sheet


def store_idle_league(owner, sheet):
    """Store a league that is between nights. It is hidden, so that it counts for no one's rating."""
    from tests.imports.without_preview import bring_in
    from tracker.seasons.services import create_league

    league = create_league(owner, name="Between nights", hidden=True)
    bring_in(league, sheet, owner, {"name-all": "new", "game-all": "add"})
    return league


def store(scale, seed, folder):
    """Run in the site's process. Writes the commands' inputs to `folder`, and prints what addresses need."""
    from django.test import Client

    from tracker.accounts.services import invite
    from tracker.formats.record_writer import write_record
    from tracker.games.services.games import create_game, record_of
    from tracker.hosting.host_page import secret_path
    from tracker.missions.services.library import import_mission
    from tracker.models import Organiser
    from tracker.standings.exports import EXPORTS

    dice, client = Random(seed), Client()
    client.force_login(owner := Organiser.objects.create(username="owner", is_superuser=True, is_staff=True))
    members = names(MEMBERS * scale, dice)
    league, sheet = store_leagues(owner, members, dice)
    games.store_finished(CASUAL_GAMES * scale)
    finished = None
    for _game in range(REMATCHES * scale):
        finished = store_game(12, 1, dice, rematch_of=finished)
    finished = store_game(12, scale, dice, rematch_of=finished)
    stages = {
        "in play": store_game(11, scale, dice),
        "finished": finished,
        "in set-up": create_game(new_setup(members[:4])),
    }
    for number in range(MISSIONS * scale):
        objectives = dice.sample(route_mission()["score"], 3)
        mission = club_mission(route_mission() | {"name": f"Mission {number}", "score": objectives})
        stored_mission, _added = import_mission(mission, owner)
    for name, content in {
        "sheet.csv": sheet,
        "roster.txt": "\n".join(members).encode(),
        "game.json": write_record(record_of(finished)),
        "mission.toml": write_mission(mission).encode(),
    }.items():
        (Path(folder) / name).write_bytes(content)
    match = league.matches.filter(results__isnull=False).last()
    print(
        json.dumps(
            {
                "session": client.cookies["sessionid"].value,
                "play": {stage: game.play_token for stage, game in stages.items()},
                "watch": {stage: game.watch_token for stage, game in stages.items()},
                "members_token": league.members_token,
                "invitation": invite(owner, league).token,
                "host_link": secret_path(),
                "idle_league": store_idle_league(owner, sheet).slug,
                "exports": list(EXPORTS),
                "league": league.slug,
                "closed_league": league.follows.slug,
                "mission": next(iter(PRIMARIES)),
                "step": "missions",
                "number": NIGHTS + 1,
                "member_id": league.members.last().pk,
                "person_id": league.follows.members.last().pk,
                "match_id": match.pk,
                "player_id": stages["in play"].players.first().pk,
                "import_id": league.imports.last().pk,
                "key": stored_mission.key,
            }
        )
    )
