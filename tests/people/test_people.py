"""People across leagues, and their ratings."""

import datetime
from itertools import permutations
from random import Random
from statistics import mean

import pytest
from django.test import Client
from openskill.models import PlackettLuce

from tests.leagues.club import DAY, NAMES, Club, typed
from tests.leagues.pages import Page
from tracker.events.services import prizes
from tracker.models import Match, Member
from tracker.nights.services import results
from tracker.people.selectors import ratings as club_ratings
from tracker.people.services import linking, merging
from tracker.rules.text import Refusal
from tracker.seasons.services import close_league, create_league, set_hidden
from tracker.standings.exports import EXPORTS
from tracker.web.confirmations import Question

pytestmark = pytest.mark.django_db


def play(club, *names, date=DAY):
    """They finish in this order."""
    lines = [(name, 9 - place, 0) for place, name in enumerate(names)]
    return results.enter(club.league, typed(*lines, date=date), club.by, accepted=None)


def next_season(club, name="Autumn"):
    season = Club.__new__(Club)
    season.by, season.league = club.by, create_league(club.by, after=club.league, name=name)
    season.url = season.league.get_absolute_url()
    return season


def listed():
    return [tuple(row.values()) for row in Client().get("/players/ratings.json").json()["players"]]


def games_by_name():
    return sorted((name, games) for name, _rating, games in listed())


def page_of(club, name, client=None):
    return Page(client or Client(), f"/players/{club.id(name)}/")


def exports_of(club):
    files = (name for name in EXPORTS if name.endswith(("csv", "json", "md")))
    return [Client().get(f"{club.url}export/{name}").content for name in files]


def test_ratings_are_openskills_in_order_of_date_whatever_the_order_of_entry(club):
    random, autumn, games = Random(3), next_season(club), []
    for day in random.sample(range(40), 25):
        names = random.sample([*NAMES[:7], "A guest"], random.choice((3, 4)))
        lines = [(name, random.randint(0, 3), random.randint(0, 1), random.random() < 0.1) for name in names]
        games.append((day, lines))
        results.enter(club.league, typed(*lines, date=DAY + datetime.timedelta(day)), club.by, accepted=None)
        if "A guest" not in names:
            games.append((day + 0.5, lines))
            results.enter(
                autumn.league, typed(*lines, date=DAY + datetime.timedelta(day)), club.by, accepted=None
            )

    model, skills, played = PlackettLuce(), {}, {}
    for _day, lines in sorted(games):
        strengths = [(not gave_up, points, 0 if gave_up else left) for _name, points, left, gave_up in lines]
        ranks = [1 + sum(other > own for other in strengths) for own in strengths]
        before = [[skills.get(line[0], model.rating())] for line in lines]
        afters = [
            model.rate(before, ranks=list(order))
            for order in permutations(range(len(lines)))
            if all(order[a] < order[b] for a, b in permutations(range(len(lines)), 2) if ranks[a] < ranks[b])
        ]
        for seat, (name, *_figures) in enumerate(lines):
            mu, sigma = (mean(getattr(each[seat][0], part) for each in afters) for part in ("mu", "sigma"))
            skills[name], played[name] = model.rating(mu, sigma), played.get(name, 0) + 1
    del skills["A guest"]
    expected = [(name, round(1000 + 40 * (skill.mu - 25)), played[name]) for name, skill in skills.items()]
    assert listed() == sorted(expected, key=lambda row: (-row[1], row[0]))


def test_undated_games_come_first_and_byes_and_voided_games_change_nothing(club):
    play(club, "Red", "Blue", "Gold")
    play(club, "Gold", "Blue", "Red")
    in_order = listed()
    Match.objects.filter(pk=Match.objects.last().pk).update(date=None)
    club.edit("Mint", dropped=True)
    swapped = {"Red": "Gold", "Gold": "Red", "Blue": "Blue"}
    assert listed() == [(swapped[name], *figures) for name, *figures in in_order] != in_order

    before = listed()
    table, _bye = club.start(5)
    club.on_paper(table)
    assert sum(games for *_rest, games in listed()) == 6 + 4
    results.void(club.league, table.match.pk, club.by, "Played wrongly")
    assert listed() == before


def test_ratings_are_worked_out_once_for_each_change(club, monkeypatch):
    play(club, "Red", "Blue", "Gold")
    runs, rate = [], club_ratings.rate
    monkeypatch.setattr(club_ratings, "rate", lambda games: runs.append(1) or rate(games))
    for count in (1, 2):
        for path in ("/players/", "/players/ratings.json", f"/players/{club.id('Red')}/"):
            assert Client().get(path).status_code == 200
        assert len(runs) == count
        play(club, "Blue", "Red", "Jade")


def test_the_champions_page_outlasts_the_season(club):
    play(club, "Red", "Blue", "Gold")
    play(club, "Blue", "Red", "Gold")
    play(club, "Red", "Gold", "Blue")
    prizes.give(club.league, "Best painted", club.id("Red"))
    assert "Winner of" not in page_of(club, "Red")
    close_league(club.league, club.by)
    autumn = next_season(club)
    assert "Winner of Spring" in Page(Client(), f"{autumn.url}players/{autumn.id('Red')}/")

    autumn.edit("Red", name="Scarlet")
    play(autumn, "Blue", "Jade", "Scarlet")
    page = page_of(autumn, "Scarlet")
    assert page.path == f"/players/{club.id('Red')}/"
    for said in (
        "Winner of Spring",
        "Best painted",
        "Provisional",
        "Games 4 Wins 2",
        "Rank 3 Points 1 Games 1",
        "Spring Rank 1",
    ):
        assert said in page
    assert "Rivalries, across all leagues Blue finished ahead of Scarlet in 2 of their 4 games." in page
    assert "Winner of" not in page_of(club, "Blue")


def test_equal_names_are_offered_and_never_linked_unasked(club):
    other = Club("Rivals", names=("red", "Blue", "Gold", "Anonymous 1"))
    club.edit("Mint", name="Anonymous 1")
    play(club, "Red", "Blue", "Gold")
    play(other, "red", "Blue", "Gold")
    close_league(club.league, club.by)
    exported = exports_of(club)
    assert [games for _name, games in games_by_name()] == [1] * 6

    other.league.organisers.add(club.by)
    page = club.page("links/")
    assert "someone else. Blue Rivals Gold Rivals Red Rivals Link them" in page
    page.press("Link them", pair=f"{club.id('Red')}-{other.id('red')}")
    assert games_by_name() == [("Blue", 1), ("Blue", 1), ("Gold", 1), ("Gold", 1), ("red", 2)]
    assert "changed since the page was loaded" in page.press("Link them")
    club.page("links/").press("Link them")
    assert games_by_name() == [("Blue", 2), ("Gold", 2), ("red", 2)]

    club.page("links/").press("Unlink Blue")
    assert games_by_name() == [("Blue", 1), ("Blue", 1), ("Gold", 2), ("red", 2)]
    assert exports_of(club) == exported


def test_nobody_is_linked_to_an_opponent_or_into_a_league_out_of_sight(club):
    autumn, secret = next_season(club), Club("Secret")
    set_hidden(secret.league, True)
    play(club, "Red", "Blue", "Gold")
    play(secret, "Red", "Blue", "Gold")
    Member.objects.filter(pk=autumn.id("Blue")).delete()
    with pytest.raises(Refusal, match="have played each other"):
        linking.link(autumn.league, [(autumn.id("Red"), club.id("Blue"))], club.by)
    with pytest.raises(Refusal, match="changed since"):
        linking.link(autumn.league, [(autumn.id("Red"), secret.id("Red"))], club.by)
    assert "Secret" not in autumn.page("links/")

    club.league.organisers.add(secret.by)
    linking.link(secret.league, [(secret.id("Red"), club.id("Red"))], secret.by)
    assert games_by_name() == [("Blue", 1), ("Gold", 1), ("Red", 1)]
    assert "Secret" not in page_of(club, "Red")
    assert page_of(secret, "Blue").status == 404


def test_a_merge_follows_into_open_leagues_and_leaves_closed_ones_as_they_were(club):
    play(club, "Red", "Blue", "Gold")
    play(club, "Rust", "Blue", "Gold")
    close_league(club.league, club.by)
    autumn, cup, exported = next_season(club), next_season(club, "Cup"), exports_of(club)
    play(cup, "Rust", "Jade", "Gold")
    rust, red = autumn.id("Rust"), autumn.id("Red")
    with pytest.raises(Refusal, match="have played each other"):
        merging.merge(autumn.league, rust, autumn.id("Blue"), club.by)
    with pytest.raises(Question, match="merged in Cup too"):
        merging.merge(autumn.league, rust, red, club.by)

    merging.merge(autumn.league, rust, red, club.by, accepted=None)
    assert ("Red", 3) in games_by_name()
    assert "Games 3 Wins 3" in page_of(club, "Rust")
    assert "Red" in cup.points()
    assert exports_of(club) == exported

    merging.unmerge(autumn.league, rust, club.by)
    assert {("Red", 1), ("Rust", 2)} <= set(games_by_name())
    assert "Rust" in cup.points()


def test_anonymising_follows_a_person_through_all_their_leagues(club):
    play(club, "Red", "Blue", "Gold")
    close_league(club.league, club.by)
    autumn, other, figures = next_season(club), Club("Rivals"), [row[2:] for row in club.rows()]
    autumn.edit("Red", name="Scarlet")
    play(other, "Red", "Jade", "Onyx")
    other.league.organisers.add(club.by)
    linking.link(autumn.league, [(autumn.id("Scarlet"), other.id("Red"))], club.by)

    page = Page(club.client(), f"/site/players/{autumn.id('Scarlet')}/")
    assert "Scarlet · Autumn Red · Spring Red · Rivals" in page
    page.press("Anonymise for good")
    assert not Member.objects.filter(name__in=("Red", "Scarlet")).exists()
    assert [row[2:] for row in club.rows()] == figures
    assert ("Anonymous 1", 2) in games_by_name()


def test_this_is_me_is_a_bookmark_on_one_phone(club):
    play(club, "Red", "Blue", "Gold")
    phone = Client()
    assert "This is not me" in page_of(club, "Red", phone).press("This is me")
    for path in ("/", club.url, "/players/"):
        assert 'href="/players/me/"' in phone.get(path).text
        assert 'href="/players/me/"' not in Client().get(path).text
    assert phone.get("/players/me/").url == f"/players/{club.id('Red')}/"

    set_hidden(club.league, True)
    assert phone.get("/players/me/").url == "/players/"
    assert 'href="/players/me/"' not in phone.get("/").text
    phone.cookies["mib_me"] = "9" * 40
    assert phone.get("/players/me/").url == "/players/"


def test_a_refusal_to_join_two_people_uses_no_name_from_a_hidden_league(club):
    play(club, "Red", "Blue", "Gold")
    autumn, secret = next_season(club), next_season(club, "Secret")
    secret.edit("Blue", name="Incognito")
    secret.league.organisers.clear()
    set_hidden(secret.league, True)
    with pytest.raises(Refusal, match="Red and Blue have played each other"):
        merging.merge(autumn.league, autumn.id("Red"), autumn.id("Blue"), club.by)
    autumn.league.members.filter(name="Blue").delete()
    with pytest.raises(Refusal, match="Red and Blue have played each other"):
        linking.link(autumn.league, [(autumn.id("Red"), club.id("Blue"))], club.by)
