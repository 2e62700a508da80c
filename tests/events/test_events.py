"""An event's rounds, its clock, its projector and its awards."""

import datetime
import re
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from PIL import Image

from tests.leagues.club import NAMES, Event, confirm, send, start_play
from tests.leagues.pages import Page, rows, scores
from tests.taps import tap
from tracker.events.services import prizes, rounds
from tracker.games.selectors.snapshots import snapshot_of
from tracker.leagues.selectors.revisions import projector_revisions
from tracker.leagues.services.editing import local_date
from tracker.models import Game, League, Prize, SignUp
from tracker.nights.services import nights
from tracker.people.services.members import merge, remove_member
from tracker.rules.seating.history import SMALL_TABLE
from tracker.rules.text import Refusal
from tracker.seasons.services import close_league, delete_league


def dropped(event):
    return {person.name for person in event.roster.people if person.dropped}


def closing_times(event):
    return {table.match.game.closes_at for table in event.tables()}


def play_out(event, count=8):
    event.set(rounds=1)
    event.start(count)
    return event.all_in().press("Show the podium")


def test_an_event_is_made_in_one_form_and_can_be_run_again(club):
    form = Page(club.client(), "/leagues/new/?event=1")
    assert "This field is required" in form.press("Create event", name="Cup", rounds="")
    assert "The link to give to players" in form.press(
        "Create event", name="Cup", next_night=local_date(club.league), venue="Hall", cap=20
    )
    Page(club.client(), "/leagues/new/?after=cup").press(
        "Create event", name="Two", next_night=local_date(club.league)
    )
    assert League.objects.values_list("rounds", "venue", "cap").get(slug="two") == (3, "Hall", 20)


def test_next_round_keeps_the_field_the_date_and_the_table_size_and_draws_another_primary(event):
    nights.start_night(event.league, event.arrivals(*NAMES), local_date(event.league), prefer=SMALL_TABLE)
    assert "Round 2 of 3" in event.all_in().press("Next round")
    first, second = event.league.nights.all()
    assert (first.closed, second.closed, second.date) == (True, False, first.date)
    assert second.primary not in ("", first.primary)
    assert event.playing() == set(NAMES)
    assert [len(table) for table in event.seating()] == [3] * 4
    assert "Round 1, table 1" in event.page("changes/")


@pytest.mark.parametrize("button", ["Next round", "Show the podium"])
def test_a_changeover_from_two_phones_happens_once(event, button):
    event.set(rounds=3 if button == "Next round" else 1)
    event.start(8)
    mine, theirs = event.all_in(), event.board()
    landed = mine.press(button).path
    seating, games = event.seating(), Game.objects.count()
    late = theirs.press(button)
    assert "Round 1 had already been ended" in late
    assert (late.path, event.seating(), Game.objects.count()) == (landed, seating, games)


def test_a_changeover_that_is_overtaken_while_it_draws_seats_nobody_twice(event, monkeypatch):
    event.start(8)
    event.all_in()
    first, draw = event.night, nights.draw_tables

    def overtaken(*args):
        monkeypatch.undo()
        drawn = draw(*args)
        rounds.next_round(League.objects.get().nights.get(), event.by)
        return drawn

    monkeypatch.setattr(nights, "draw_tables", overtaken)
    with pytest.raises(Refusal, match="This round is over"):
        rounds.next_round(first, event.by)
    assert event.league.nights.count() == 2


def test_a_table_still_playing_is_named_and_its_late_result_can_still_count(event):
    done, slow = event.start(8)
    event.on_paper(done)
    start_play(slow.match.game)
    board = event.board()
    assert f"Table 2 has no result (Round 1, turn 1). {' · '.join(slow.names)}" in board
    assert "Table 2 has no result" in Page(
        board.client, response=board.client.post(board.path, {"do": "next"})
    )
    assert event.league.nights.count() == 1

    board.press("Void that table and seat the next round")
    assert event.playing() == set(NAMES[:8])
    assert set(event.points()) == set(done.names)
    confirm(slow.match.game, 4, 3, 2, 1)
    waiting = event.page("organise/")
    assert "It would count again" in waiting
    waiting.press("Approve anyway")
    assert set(event.points()) == set(NAMES[:8])


def test_a_result_that_comes_in_while_the_organiser_reads_is_kept(event):
    [table] = event.start(4)
    board = event.board()
    confirm(table.match.game, 4, 3, 2, 1)
    board.press("Void that table and seat the next round")
    assert sorted(event.points().values()) == [1, 3, 5, 7]


def test_a_changeover_that_cannot_seat_changes_nothing(event):
    event.start(3)
    assert "at least 3 players" in event.all_in().press("Next round", leaving=event.id("Red"))
    assert (event.night.closed, dropped(event)) == (False, set())


def test_people_drop_out_and_come_back_between_rounds_and_within_them(event):
    event.start(8)
    board = event.all_in()
    event.edit("Gold", dropped=True)
    board.press("Next round", leaving=event.id("Red"), member=event.id("Mint"), name="Newt")
    assert event.playing() == {*NAMES[:8], "Mint", "Newt"} - {"Red", "Gold"}
    assert dropped(event) == {"Red", "Gold"}
    event.board().press("Take them out", leaver=event.id("Blue"))
    event.board().press("Find a seat", member=event.id("Red"))
    assert dropped(event) == {"Blue", "Gold"}
    field = event.playing()
    event.all_in().press("Next round")
    assert event.playing() == field
    assert {"Blue", "Gold"} <= event.points().keys()


def test_a_club_night_can_be_seated_swiss(club, monkeypatch):
    club.start(12)
    club.finish()
    asked, swiss = [], nights.seat_swiss
    monkeypatch.setattr(nights, "seat_swiss", lambda *given: asked.append(given[1]) or swiss(*given))
    club.page("nights/new/").press("Make the tables", member=[club.id(name) for name in NAMES], order="swiss")
    assert [[person.name for person in standing] for standing in asked] == [[row[1] for row in club.rows()]]
    assert club.rows()[0][1] in club.seating()[0]


def test_only_the_last_round_is_offered_as_a_leaders_final(event):
    event.start(12)
    board = event.all_in()
    assert "Play a final" not in board
    board.press("Next round")
    board = event.all_in()
    assert "Play a final" in board
    ranked = [row[1] for row in event.rows()]
    board.press("Next round", final="on")
    assert event.seating() == [sorted(ranked[first : first + 4]) for first in (0, 4, 8)]
    board = event.all_in()
    assert "Next round" not in board
    assert board.client.post(board.path, {"do": "next"}).status_code == 409


def test_seating_the_last_round_again_shows_the_choice_of_a_final(event):
    def choice_is_shown_on_cancelling():
        roll_call = event.board().press("Cancel these tables and seat again")
        unfolded = re.search(
            r"<details[^>]*\sopen[^>]*>\s*<summary>Date and seating", roll_call.response.text
        )
        roll_call.press("Make the tables")
        return bool(unfolded)

    event.start(8)
    event.all_in().press("Next round")
    assert not choice_is_shown_on_cancelling()
    event.all_in().press("Next round", final="on")
    assert choice_is_shown_on_cancelling()


def test_rounds_can_be_cut_short_added_and_seated_again(event):
    event.start(8)
    assert "Final standings" in event.all_in().press("Show the podium")
    event.page("details/").press("Save", rounds=2)
    assert "Final standings" not in event.page()
    event.page("nights/new/").press("Make the tables")
    assert "Round 2 has already been seated." in event.page("details/").press("Save", rounds=1)
    event.board().press("Cancel these tables and seat again").press("Make the tables")
    assert (event.night.number, event.playing()) == (2, set(NAMES[:8]))
    board = event.all_in()
    event.set(rounds=3)
    assert "A round has been added" in board.press("Show the podium")
    assert not event.night.closed


def test_enter_in_the_changeover_presses_nothing(event):
    event.start(8)
    form = event.board().response.text.partition('id="next-round"')[2]
    assert "disabled" in re.search("<button[^>]*>", form)[0]


def test_a_roll_call_left_open_starts_no_round_after_the_podium(event):
    roll_call = event.page("nights/new/")
    play_out(event)
    late = roll_call.press("Make the tables", member=[event.id(name) for name in NAMES])
    assert "The last round is over." in late
    assert "Final standings" in late
    with pytest.raises(Refusal, match="The last round is over"):
        event.start(8)


def test_next_round_can_be_taken_back_and_its_voided_table_still_counts(event):
    done, slow, *_others = event.start(9, prefer=SMALL_TABLE)
    event.on_paper(done)
    event.board().press("Void those tables and seat the next round")
    roll_call = event.board().press("Cancel these tables and seat again")
    event.result_page(slow).press("Save result", scores(3, 2, 1)).press("Save anyway")
    assert set(event.points()) == {*done.names, *slow.names}
    roll_call.press("Make the tables", member=[event.id(name) for name in NAMES])
    assert [len(table) for table in event.seating()] == [3] * 4


def test_cancelling_from_two_phones_cancels_once(event):
    event.start(8)
    mine, theirs, late = event.board(), event.board(), event.board()
    roll_call = mine.press("Cancel these tables and seat again")
    assert "That has changed" in theirs.press("Cancel these tables and seat again")
    roll_call.press("Make the tables")
    seated = event.night
    assert "That has changed" in late.press("Cancel these tables and seat again")
    assert event.night == seated


def test_the_podium_is_not_shown_over_a_forgotten_table_or_a_waiting_result_unawares(event):
    needed, waiting = "still needs your approval", "A result is waiting for the organiser"
    event.set(rounds=2)
    done, slow = event.start(8)
    confirm(done.match.game, 4, 3, 2, 1)
    event.board().press("Void that table and seat the next round")
    board = event.all_in()
    assert "Voided with no result: Round 1, table 2" in board
    assert needed not in board
    confirm(slow.match.game, 4, 3, 2, 1)
    assert needed in event.board()
    event.page("organise/").press("Approve anyway")
    assert "Voided with no result" not in event.board()
    confirm(done.match.game, 1, 2, 3, 4)
    assert needed in event.board()
    event.board().press("Show the podium")
    assert waiting in event.page("projector/")
    event.page("organise/").press("Approve")
    assert waiting not in event.page("projector/")


@pytest.mark.parametrize(("number", "days"), [(2, -1), (1, 1)])
def test_a_corrected_date_leaves_the_rounds_in_order(event, number, days):
    event.start(8)
    event.all_in().press("Next round")
    order, date = (
        list(event.league.nights.values_list("pk", "number")),
        event.night.date + datetime.timedelta(days),
    )
    event.page(f"nights/{number}/").press("Save the date", date=date)
    assert list(event.league.nights.values_list("pk", "number")) == order
    assert set(event.league.matches.values_list("date", flat=True)) == {date}

    event.board().press("Cancel these tables and seat again").press(
        "Make the tables", date=date - datetime.timedelta(1)
    )
    assert (event.night.number, event.night.closed) == (2, False)


def test_the_clock_is_every_tables_closing_time_and_not_theirs_to_change(event, client):
    event.set(round_minutes=150, time_zone="Asia/Kolkata")
    game = event.start(8)[0].match.game
    assert abs(event.night.closes_at - timezone.now() - datetime.timedelta(minutes=150)).total_seconds() < 60
    event.board().press("Find a seat", name="Late")
    assert (len(event.tables()), closing_times(event)) == (3, {event.night.closes_at})

    start_play(game)
    ends = (timezone.now() + datetime.timedelta(hours=1)).astimezone(ZoneInfo("Asia/Kolkata"))
    assert f"until {ends:%H:%M}" in event.board().press("Set", ends=f"{ends:%H:%M}")
    assert closing_times(event) == {ends.replace(second=0, microsecond=0)}
    assert snapshot_of(Game.objects.get(pk=game.pk)).undo.to_undo is None
    path = f"/g/{game.play_token}/"
    page = Page(client, path)
    assert "60 min to closing" in page or "59 min to closing" in page
    assert "We have to stop at" not in page
    for taken in (
        tap("closing", minutes=500),
        tap("round-clock", at=""),
        tap("round-over"),
        tap("moved", player=0, member=1),
    ):
        assert client.post(path, {"do": taken}).status_code == 409

    event.board().press("Remove the clock")
    assert closing_times(event) == {None}
    send(game, tap("closing", minutes=30))
    assert game.closes_at
    event.board().press("Start")
    send(game, tap("undo", item=snapshot_of(game).undo.to_undo))
    assert closing_times(event) == {event.night.closes_at}


def test_tables_made_the_day_before_start_no_clock(event):
    event.set(round_minutes=150, next_night=local_date(event.league) + datetime.timedelta(1))
    event.page("nights/new/").press("Make the tables", member=[event.id(name) for name in NAMES])
    assert closing_times(event) == {None}
    event.board().press("Start")
    assert None not in closing_times(event)


def test_the_projector_follows_the_day(event):
    revisions = []

    def slides():
        revisions.append(projector_revisions(["open"])["open"])
        text = Client().get(event.url + "projector/").text
        assert "<a " not in text
        return re.findall(r'class="slide (\w+)', text)

    assert slides() == ["welcome"]
    event.start(8)
    assert slides() == ["tables"]
    event.all_in()
    assert slides() == ["rows"]
    event.board().press("Next round")
    assert slides() == ["tables"]
    start_play(event.tables()[0].match.game)
    assert slides() == ["tables", "rows"]
    event.all_in().press("Show the podium")
    assert slides() == ["winners", "rows"]
    assert revisions == sorted(set(revisions))


def test_sixty_four_players_are_paged_with_nobody_left_out(db):
    names = [f"Player {number:02}" for number in range(64)]
    event = Event(names=names)
    event.start(names)
    for slides in (3, 4):
        page = Page(Client(), event.url + "projector/")
        assert page.response.text.count('class="slide ') == slides
        assert sorted(re.findall(r"Player \d\d", page.text)) == names
        event.all_in()


def test_long_names_get_room_on_the_projector_and_not_small_letters(db):
    names = [
        *NAMES,
        "Maximiliane von Hohenberg",
        "Juan Francisco de la Santísima Trinidad Fernández",
    ]
    event = Event(names=names)
    event.start(names)
    for _phase in ("tables", "standings"):
        text = Client().get(event.url + "projector/").text
        shown = {name: size for size, name in re.findall(r'<b class="grow clip ?(\w*)">([^<]+)', text)}
        assert shown.keys() == set(names)
        assert "longer" not in shown.values()
        event.all_in()


def test_seating_is_shared_as_text_and_as_a_picture(event, client):
    event.edit("Red", name="@all *")
    tables = event.start(["@all *", *NAMES[1:5]])
    [text] = client.get(event.night.get_absolute_url()).context["chat"]
    assert "Round 1 · " in text
    assert "@\u2060all *" in text
    assert [line.split(":")[0] for line in text.splitlines()[3:]] == ["Table 1", "Bye"]
    before = client.get(event.url + "nights/1/tables.png").content
    assert Image.open(BytesIO(before)).width == 1080
    nights.swap(event.night, tables[0].people[0].id, tables[1].people[0].id)
    assert client.get(event.url + "nights/1/tables.png").content != before


def test_awards_are_secret_until_the_end_and_then_go_wherever_the_standings_do(event, client):
    form = event.page("awards/")
    for title in ("Best painted", "best  painted"):
        form.press("Give the award", title=title, winner=event.id("Mint"))
    paths = ("", "about/", "print/", "projector/", "export/standings.md")
    assert not any("Best painted" in client.get(event.url + path).text for path in paths)
    with pytest.raises(Refusal):
        remove_member(event.league, event.id("Mint"))

    play_out(event)
    merge(event.league, event.id("Mint"), event.id("Red"), event.by)
    event.edit("Red", name="Scarlet")
    for path in paths:
        assert len(re.findall(r"Best painted\W+Scarlet", Page(client, event.url + path).text)) == 1, path

    close_league(event.league, event.by)
    figures, picture = (client.get(f"{event.url}export/standings.{kind}").content for kind in ("json", "png"))
    event.page("awards/").press("Remove Best painted")
    assert "Best painted" not in Page(client, event.url)
    assert client.get(event.url + "export/standings.json").content == figures
    assert len(client.get(event.url + "export/standings.png").content) < len(picture)


def test_a_players_own_pages_keep_an_award_secret_too_and_a_merge_leaves_one(event, client):
    for name in ("Red", "Mint"):
        prizes.give(event.league, "Best painted", event.id(name))
    merge(event.league, event.id("Mint"), event.id("Red"), event.by)
    paths = (f"/players/{event.id('Red')}/", f"{event.url}players/{event.id('Red')}/", event.url)
    assert [Page(client, path).text.count("Best painted") for path in paths] == [0, 0, 0]
    play_out(event)
    assert [Page(client, path).text.count("Best painted") for path in paths] == [1, 1, 1]
    assert "Best painted" not in event.page("awards/").press("Remove Best painted")


def test_awards_have_a_limit_and_stay_in_their_league(event, club):
    assert "valid choice" in event.page("awards/").press("Give the award", title="A", winner=club.id("Red"))
    for number in range(prizes.MAX_PRIZES):
        prizes.give(event.league, f"Award {number}", event.id("Red"))
    assert "at most 12" in event.page("awards/").press("Give the award", title="A", winner=event.id("Red"))
    prizes.take_back(club.league, Prize.objects.first().pk)
    assert Prize.objects.count() == prizes.MAX_PRIZES


def test_an_event_never_speaks_of_nights(event):
    done, _slow = event.start(8)
    event.all_in().press("Next round")
    event.page("nights/1/").press("Save the date", date=event.night.date - datetime.timedelta(1))
    event.enter(("Red", 3), ("Blue", 2), ("Gold", 1))
    first, second = event.tables()
    event.on_paper(first)
    nights.add_latecomers(event.night, event.arrivals("Mint", "Navy"), (), byes=True)
    twice = rows(*((name, 3) for name in (first.names[0], *second.names[1:])))
    sheet = "round,game,player,op\n" + "".join(
        f"1,{game},{name},3\n" for game in (1, 7) for name in done.names
    )
    asked = [
        event.result_page(second).press("Save result", twice),
        event.member_page("Mint").press("Merge", into=event.id("Navy")),
        event.page("import/").press("Preview", file=SimpleUploadedFile("sheet.csv", sheet.encode())),
    ]
    assert all("twice" in page for page in asked)
    paths = (
        "",
        "about/",
        "games/",
        "changes/",
        "organise/",
        "settings/",
        "details/",
        "nights/1/",
        "nights/2/",
    )
    for page in (*asked, *map(event.page, (*paths, "close/", f"players/{event.id('Red')}/"))):
        assert not re.findall(r"(?i).{0,40}\bnights?\b", page.text), page.path


def test_players_level_in_everything_share_a_step(event):
    podium = play_out(event).response.context["overview"].podium
    assert [(step.rank, len(step.entries)) for step in podium] == [(1, 2), (3, 2)]


def test_deleting_an_event_takes_its_sign_ups_and_awards(event):
    event.phone("Red", "Newt")
    prizes.give(event.league, "Best painted", event.id("Red"))
    delete_league(event.league)
    assert not (SignUp.objects.exists() or Prize.objects.exists())


def test_awards_and_the_title_are_held_back_everywhere_while_a_game_is_in_question(event):
    event.set(rounds=1)
    table = event.start(3)[0]
    confirm(table.match.game, 30, 20, 10)
    winner = event.id(table.names[0])
    prizes.give(event.league, "Best painted", winner)
    rounds.finish(event.night, event.by)

    def shown():
        paths = ("about/", "print/", "export/league.html", "export/standings.md", f"players/{winner}/")
        pages = [Client().get(event.url + path, follow=True).text for path in paths]
        return {"Winner of Open" in pages[-1], *("Best painted" in page for page in pages)}

    assert shown() == {True}
    send(table.match.game, tap("unconfirm"))
    assert shown() == {False}
