from datetime import timedelta
from itertools import combinations
from random import Random

import pytest

from tests.imports.without_preview import bring_in
from tests.leagues.club import DAY, NAMES, confirm, send, start_play
from tests.taps import tap
from tracker.leagues.services.settings import update_settings
from tracker.models import Game
from tracker.nights.selectors.tables import history_of
from tracker.nights.services import nights, plans, results
from tracker.rules.text import Refusal


def sizes(club):
    return [len(names) for names in club.seating()]


def players_of(table):
    return sorted(Game.objects.get(pk=table.match.game_id).players.values_list("name", flat=True))


def test_each_table_gets_a_game_with_the_leagues_settings(club):
    update_settings(club.league, club.by, points_limit=150, civilian_bs=9, edition="N5")
    for table in club.start(7, primary="slow-advance"):
        game = table.match.game
        assert (game.primary, game.points_limit, game.civilian_bs, game.in_league) == (
            "slow-advance",
            150,
            9,
            True,
        )
        assert game.edition == "N5"
        assert players_of(table) == sorted(table.names)
    assert sizes(club) == [4, 3]


def test_a_drawn_primary_is_one_of_the_least_played(club):
    for _night in range(3):
        club.start(3)
        club.finish()
    assert len({night.primary for night in club.league.nights.all()}) == 3


def test_a_ninth_player_makes_three_threes_and_leaves_night_one_alone(club):
    club.start(8)
    club.finish()
    before = club.rows()
    club.start([*NAMES[:8], "Newcomer"])
    assert sizes(club) == [3, 3, 3]
    assert club.rows() == before


def test_one_of_four_leaves_and_the_others_play_for_7_4_1(club):
    club.start(4)
    nights.remove_player(club.night, club.id("Gold"), [])
    [table] = club.tables()
    confirm(table.match.game, 30, 20, 10)
    nights.close_night(club.night, club.by, None)
    assert club.points() == {"Blue": 7, "Jade": 4, "Red": 1}


def test_a_table_that_never_plays_is_voided_and_has_not_met(club):
    played, unplayed = club.start(8)
    club.on_paper(played)
    with pytest.raises(Refusal, match="Table 2 has no result"):
        nights.close_night(club.night, club.by, None)
    nights.close_night(club.night, club.by, None, club.every_table())
    assert set(club.points()) == set(played.names)
    assert len(history_of(club.roster).meetings) == 6
    assert [table.match.void for table in club.tables()] == [False, True]
    assert unplayed.match.changes.get().reason == "No result when the night closed"


def test_five_players_take_turns_at_the_bye(club):
    byes = []
    for _night in range(5):
        byes += club.start(5)[-1].names
        club.finish()
    assert sorted(byes) == sorted(NAMES[:5])


def test_a_swap_changes_the_games_and_keeps_their_links(club):
    first, second = club.start(7)
    send(first.match.game, tap("army", player=0, army="Nomads"))
    nights.swap(club.night, first.people[0].id, second.people[0].id)
    after = club.tables()
    assert players_of(after[0]) == sorted([second.names[0], *first.names[1:]]) == sorted(after[0].names)
    assert players_of(after[1]) == sorted([first.names[0], *second.names[1:]]) == sorted(after[1].names)
    assert after[0].match.game.play_token == first.match.game.play_token
    assert {player.army for player in after[0].seats} == {""}


def test_the_bye_can_be_swapped(club):
    table, bye = club.start(5)
    nights.swap(club.night, bye.people[0].id, table.people[0].id)
    assert club.points() == {table.names[0]: 4}


def test_a_swap_is_refused_whole_once_a_game_is_in_play(club):
    first, second = club.start(8)
    before = club.seating()
    start_play(second.match.game)
    with pytest.raises(Refusal, match="game has started"):
        nights.swap(club.night, first.people[0].id, second.people[0].id)
    assert club.seating() == before


@pytest.mark.parametrize(("count", "after"), [(7, [4, 4]), (8, [3, 3, 3]), (5, [3, 3]), (3, [4])])
def test_a_latecomer_is_fitted_in(club, count, after):
    club.start(count)
    nights.add_latecomers(club.night, club.arrivals("Late"), club.every_table())
    assert sizes(club) == after
    assert sorted(name for table in club.tables() for name in players_of(table)) == sorted(
        [*NAMES[:count], "Late"]
    )
    assert club.points() == {}


def test_a_latecomer_never_moves_a_game_that_has_started(club):
    started, *_others = club.start(12)
    start_play(started.match.game)
    nights.add_latecomers(club.night, club.arrivals("Late"), club.every_table())
    assert sizes(club) == [4, 3, 3, 3]
    assert Game.objects.get(pk=started.match.game_id).revision == started.match.game.revision


def test_a_latecomer_with_no_seat_gets_a_bye_only_if_the_organiser_says_so(club):
    club.start(7)
    with pytest.raises(Refusal, match="No seat is free"):
        nights.add_latecomers(club.night, club.arrivals("Late"), movable=[])
    assert club.roster.find("Late") is None
    nights.add_latecomers(club.night, club.arrivals("Late"), movable=[], byes=True)
    assert club.points() == {"Late": 4}


def test_nobody_is_seated_twice(club):
    club.start(3)
    with pytest.raises(Refusal, match="Red is already here"):
        nights.add_latecomers(club.night, club.arrivals(" red"), club.every_table())
    with pytest.raises(Refusal, match="still open"):
        club.start(3)


@pytest.mark.parametrize(("count", "after"), [(7, [3, 3]), (9, [4, 4]), (6, [4, 1]), (3, [1, 1])])
def test_when_one_of_three_leaves_the_other_two_are_seated_again(club, count, after):
    leaver = club.start(count)[-1].people[0]
    nights.remove_player(club.night, leaver.id, club.every_table())
    assert sizes(club) == after
    assert {name for names in club.seating() for name in names} == set(NAMES[:count]) - {leaver.name}
    assert Game.objects.count() == sum(size > 1 for size in after)


def test_the_bye_takes_a_seat_that_comes_free(club):
    table, _bye = club.start(5)
    nights.remove_player(club.night, table.people[0].id, [])
    assert (sizes(club), club.points()) == ([4], {})


def test_changing_the_primary_spares_games_in_play(club):
    first, _second = club.start(8, primary="charlie-foxtrot")
    start_play(first.match.game)
    nights.set_primary(club.night, "border-patrol")
    assert [table.match.game.primary for table in club.tables()] == ["charlie-foxtrot", "border-patrol"]


def test_a_night_can_be_cancelled_until_a_game_starts(club):
    club.start(5)
    assert len(nights.cancel_night(club.night)) == 5
    assert (club.night, Game.objects.count(), club.points()) == (None, 0, {})
    club.on_paper(club.start(4)[0])
    with pytest.raises(Refusal, match="can only be closed"):
        nights.cancel_night(club.night)


def test_a_plan_is_followed_and_gives_way_when_the_field_changes(club):
    plans.make_plan(club.league, [club.id(name) for name in NAMES[:9]], rounds=4, prefer=3)
    met = []
    for _night in range(3):
        club.start(9)
        met += [pair for names in club.seating() for pair in combinations(names, 2)]
        club.finish()
    assert len(set(met)) == 27
    assert list(plans.upcoming(club.roster)) == [4]
    club.start(8)
    assert (sizes(club), club.league.planned_seats.count()) == ([4, 4], 0)


def test_the_next_nights_date_is_cleared_when_that_night_starts(club):
    update_settings(club.league, club.by, next_night=DAY)
    [table] = club.start(3)
    assert club.roster.league.next_night is None
    results.void(club.league, table.match.pk, club.by, "Shop closed")
    nights.close_night(club.night, club.by, DAY + timedelta(7))
    assert club.roster.league.next_night == DAY + timedelta(7)


@pytest.mark.parametrize("seed", range(8))
def test_any_run_of_comings_and_goings_leaves_everyone_in_one_seat(club, seed):
    random = Random(seed)
    here = set(NAMES[: random.randint(3, 10)])
    club.start(len(here))
    for step in range(12):
        movable = [pk for pk in club.every_table() if random.random() < 0.8]
        move = random.choice(("arrive", "leave", "swap")) if len(here) > 1 else "arrive"
        one, other = random.sample(sorted(here), 2) if len(here) > 1 else (None, None)
        if move == "arrive":
            late = [f"Player {step}.{number}" for number in range(random.choice((1, 1, 2, 5)))]
            nights.add_latecomers(club.night, club.arrivals(*late), movable, byes=True)
            here.update(late)
        elif move == "leave":
            nights.remove_player(club.night, club.id(one), movable)
            here.remove(one)
        elif not any({one, other} <= set(names) for names in club.seating()):
            nights.swap(club.night, club.id(one), club.id(other))
        assert sorted(name for names in club.seating() for name in names) == sorted(here)
        assert set(sizes(club)) <= {1, 3, 4}
        assert all(players_of(table) == sorted(table.names) for table in club.tables() if not table.match.bye)


def import_rounds(club, *numbers):
    rows = [
        f"{number},{DAY + timedelta(7 * number)},1,{name},{number + place}"
        for number in numbers
        for place, name in enumerate(NAMES[4:7])
    ]
    bring_in(club.league, "\n".join(["round,date,table,player,OP", *rows]).encode(), club.by)


@pytest.mark.parametrize(("before", "since"), [((1, 2), ()), ((2, 3, 6), ()), ((1, 2), (7,))])
def test_cancelling_a_wrongly_dated_night_gives_the_others_their_numbers_back(club, before, since):
    import_rounds(club, *before)
    wrong = nights.start_night(club.league, club.arrivals("Red", "Blue", "Gold"), DAY - timedelta(30))
    assert wrong.number == before[0]
    for number in since:
        import_rounds(club, number)
    nights.cancel_night(wrong)
    assert list(club.league.nights.values_list("number", "date")) == [
        (number, DAY + timedelta(7 * number)) for number in (*before, *since)
    ]
