from dataclasses import replace

from tests.rules.stories import FINAL_TOTALS, told_events, told_sheet
from tests.rules.tables import after
from tracker.rules.events import Count, EndGame, EndTurn, SetStatus, Status
from tracker.rules.play import replay, start
from tracker.rules.sheet import Adjustment
from tracker.rules.story import headline, moments, points_by_turn


def test_points_rise_in_their_own_turn():
    sheet = told_sheet()
    totals = points_by_turn(sheet, after(sheet, *told_events()))
    assert totals[0] == [0, 2, 2, 2, 2, 5, 5, 5, 5, 11, 11, 11, 11]
    assert {seat: line[-1] for seat, line in totals.items()} == FINAL_TOTALS


def test_the_chart_and_the_replay_end_on_the_score_that_counts():
    sheet = told_sheet().with_seat(0, adjustment=Adjustment(primary=-1, reason="agreed"))
    events = [*told_events()[:14], EndGame(Count.COMPLETE_ROUNDS)]
    played = replay(start(sheet), events)
    assert points_by_turn(sheet, played.state)[0] == [0, 2, 2, 2, 2, 2, 1]
    assert [moment.scores[0].total for moment in moments(sheet, played, events)][-3:] == [4, 5, 1]


def test_the_replay_has_every_deed_and_only_the_last_end_turn():
    sheet, events = told_sheet(), told_events()
    told = moments(sheet, replay(start(sheet), events), events)
    deeds = [event for event in events if event != EndTurn()]
    assert [moment.event for moment in told] == [None, *deeds, EndTurn()]
    assert sum(award.objective.points for moment in told for award in moment.awards) == sum(
        FINAL_TOTALS.values()
    )


def test_headlines():
    sheet, events = told_sheet(), told_events()

    def said(sheet, events=events):
        return str(headline(sheet, after(sheet, *events)))

    assert str(headline(sheet, None)) == "Setting up the table"
    assert said(sheet, events[:14]) == "Round 2 of 3"
    assert said(sheet) == said(sheet.with_seat(2, surviving_points=None)) == "Blue wins"
    assert said(sheet.with_seat(0, surviving_points=140)) == "Red and Blue share first place"
    owing = sheet.with_seat(0, surviving_points=None)
    assert said(owing) == "Level on points: survivors will decide"
    assert said(replace(owing, confirmed=True)) == "Blue wins"
    assert said(owing, [*events[:-1], SetStatus(1, Status.CONCEDED), EndTurn()]) == "Red wins"
