from functools import partial

import pytest

from tests.leagues.club import confirm, send, start_play, typed
from tests.taps import tap
from tracker.leagues.selectors.doubts import matches_in_question
from tracker.leagues.selectors.results import standings_of
from tracker.leagues.services.settings import update_settings
from tracker.models import MatchResult
from tracker.nights.services import approvals, nights, results
from tracker.nights.services.game_hooks import league_note
from tracker.rules.league import standings
from tracker.rules.text import Refusal
from tracker.seasons.services import Pending, close_league, create_league, pending_in
from tracker.standings.exports import EXPORTS


@pytest.fixture
def game(club):
    """Seats 0 to 2 are Blue, Gold and Red."""
    return club.start(3)[0].match.game


def waiting():
    return MatchResult.objects.get(status="waiting").pk


def test_a_confirmed_game_arrives_by_itself(club, game):
    assert league_note(game).text == "Spring · Night 1, table 1"
    confirm(game, 30, 20, 10)
    assert club.rows() == [(1, "Blue", 1, 7, 0, 30), (2, "Gold", 1, 4, 0, 20), (3, "Red", 1, 1, 0, 10)]
    assert (league_note(game).text, league_note(game).path) == (
        "Spring · Night 1, table 1 · Counted",
        club.url,
    )


@pytest.mark.parametrize(
    ("verdict", "winner", "note"),
    [
        (approvals.approve, "Red", "Counted"),
        (partial(approvals.reject, reason="Not what was agreed"), "Blue", "organiser's figures"),
    ],
)
def test_a_correction_waits_for_the_organiser(club, game, verdict, winner, note):
    confirm(game, 30, 20, 10)
    confirm(game, 30, 20, 99)
    assert club.rows()[0][1] == "Blue"
    assert "correction is waiting" in league_note(game).text
    verdict(club.league, waiting(), club.by)
    assert club.rows()[0][1] == winner
    assert note in league_note(game).text


def test_a_correction_that_is_taken_back_stops_waiting(club, game):
    for last in (10, 99, 10):
        confirm(game, 30, 20, last)
    assert results.waiting_count(club.league) == 0


def test_an_organiser_approves_only_the_correction_they_saw(club, game):
    confirm(game, 30, 20, 10)
    confirm(game, 30, 20, 11)
    seen = waiting()
    confirm(game, 30, 20, 299)
    with pytest.raises(Refusal, match="has changed"):
        approvals.approve(club.league, seen, club.by)


def test_a_tracked_result_does_not_overwrite_a_paper_one(club, game):
    club.on_paper(club.tables()[0])
    confirm(game, 1, 2, 3)
    assert club.rows()[0] == (1, "Blue", 1, 7, 9, 0)
    assert results.waiting_count(club.league) == 1


@pytest.mark.parametrize(
    ("changes", "survivors", "points"),
    [
        ([tap("rename", player=0, name="The Baron")], (3, 2, 1), {"Blue": 7, "Gold": 4, "Red": 1}),
        ([tap("rename", player=0, name="jade")], (3, 2, 1), {"Jade": 7, "Gold": 4, "Red": 1}),
        (
            [
                tap("rename", player=0, name="x"),
                tap("rename", player=1, name="Blue"),
                tap("rename", player=0, name="Gold"),
            ],
            (3, 2, 1),
            {"Gold": 7, "Blue": 4, "Red": 1},
        ),
        (
            [tap("add-player", name="Jade"), tap("remove-player", player=0)],
            (3, 2, 1),
            {"Gold": 7, "Red": 4, "Jade": 1},
        ),
        ([tap("add-player", name="Stranger")], (3, 2, 1, 9), {"Blue": 5, "Gold": 3, "Red": 1}),
    ],
    ids=["nickname", "substitute", "traded seats", "added and removed", "stranger as guest"],
)
def test_players_can_change_their_own_table(club, game, changes, survivors, points):
    send(game, *changes)
    confirm(game, *survivors)
    assert club.points() == points


def test_a_nickname_does_not_score_for_someone_at_another_table(club):
    first, second = club.start(6)
    send(first.match.game, tap("rename", player=0, name=second.names[0]))
    confirm(first.match.game, 3, 2, 1)
    assert list(club.points()) == first.names


def test_a_correction_stays_with_a_renamed_member_whose_old_name_is_reused(club, game):
    confirm(game, 30, 20, 10)
    club.edit("Blue", name="Azure")
    club.edit("Jade", name="Blue")
    confirm(game, 31, 20, 10)
    approvals.approve(club.league, waiting(), club.by)
    assert club.rows()[0] == (1, "Azure", 1, 7, 0, 31)


def test_amending_and_voiding_need_a_reason_and_keep_the_history(club):
    match = club.enter(("Red", 9, 0), ("Blue", 5, 0), ("Gold", 1, 0))
    amended, shown = (
        typed(("Red", 2, 0), ("Blue", 5, 0), ("Gold", 1, 0)),
        results.result_fingerprint(results.table_of(club.roster, match.pk)),
    )
    with pytest.raises(Refusal, match="Give a reason"):
        results.record(club.league, match.pk, amended, club.by, seen=shown, reason=" ")
    with pytest.raises(Refusal, match="Give a reason"):
        results.void(club.league, match.pk, club.by, "")
    for _sent in range(2):
        results.record(club.league, match.pk, amended, club.by, seen=shown, reason="Misread")
    with pytest.raises(Refusal, match="has just changed"):
        other = typed(("Red", 3, 0), ("Blue", 5, 0), ("Gold", 1, 0))
        results.record(club.league, match.pk, other, club.by, seen=shown, reason="From an old page")
    results.void(club.league, match.pk, club.by, "Wrong league")
    assert club.points() == {}
    results.restore(club.league, match.pk, club.by)
    assert club.points() == {"Blue": 7, "Red": 4, "Gold": 1}
    history = [(change.kind, change.reason) for change in match.changes.filter(by=club.by).reverse()]
    assert history == [("entered", ""), ("amended", "Misread"), ("voided", "Wrong league"), ("restored", "")]


def test_closing_lists_what_is_pending_and_then_settles_it(club):
    played, _unplayed = club.start(6)
    confirm(played.match.game, 3, 2, 1)
    seen = pending_in(club.roster).fingerprint
    confirm(played.match.game, 3, 2, 9)
    before = club.rows()
    with pytest.raises(Refusal, match="pending"):
        close_league(club.league, club.by, seen)
    close_league(club.league, club.by, pending_in(club.roster).fingerprint)
    assert (club.rows(), pending_in(club.roster), club.night.closed) == (before, Pending([], []), True)


def test_a_closed_league_refuses_every_change(club, game):
    confirm(game, 3, 2, 1)
    close_league(club.league, club.by)
    for change in (
        lambda: send(game, tap("unconfirm")),
        lambda: club.enter(("Red", 9, 0), ("Blue", 5, 0), ("Gold", 1, 0)),
        lambda: club.edit("Red", guest=True),
        lambda: results.void(club.league, game.match.pk, club.by, "Late"),
        lambda: update_settings(club.league, club.by, best=1),
    ):
        with pytest.raises(Refusal, match="Spring is closed"):
            change()


def test_a_table_voided_by_the_closing_can_still_finish_its_game(club, game):
    close_league(club.league, club.by, pending_in(club.roster).fingerprint)
    confirm(game, 3, 2, 1)
    assert (game.confirmed, club.rows()) == (True, [])


def test_a_closed_league_exports_the_same_figures_even_if_the_rules_change(club, monkeypatch):
    update_settings(club.league, club.by, best=1, scale="1,0,0,0/1,0,0")
    club.start(5)
    club.finish()
    club.enter(("Red", 5, 0), ("Blue", 5, 0), ("Guest", 5, 0))

    def exported():
        table = standings_of(club.roster)
        return [EXPORTS[name].write(table, club.league) for name in ("standings.csv", "results.csv")]

    before = exported()
    close_league(club.league, club.by)
    monkeypatch.setattr(standings, "places", lambda finishes: [1] * len(finishes))
    assert exported() == before


def test_the_next_season_starts_with_those_who_stayed(club):
    club.edit("Red", dropped=True)
    club.edit("Blue", guest=True)
    after = create_league(None, after=club.league, name="Spring")
    assert (after.slug, after.members.count(), list(after.organisers.all())) == ("spring-2", 10, [club.by])


def test_paper_figures_entered_over_a_waiting_result_are_not_in_question(club, game):
    start_play(game)
    nights.close_night(club.night, club.by, None, club.every_table())
    confirm(game, 30, 20, 10)
    on_paper = typed(("Red", 9, 0), ("Blue", 8, 0), ("Gold", 7, 0))
    results.record(club.league, game.match.pk, on_paper, club.by, accepted=None)
    send(game, tap("unconfirm"))
    assert "organiser's figures" in repr(league_note(game))
    assert matches_in_question(club.league) == []
