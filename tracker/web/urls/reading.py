"""Pages that only tell: the rules, the odds and the story of a game."""

from django.urls import path

from tracker.web.views import odds, reference, story

urlpatterns = [
    path("odds/", odds.odds_page, name="odds"),
    path("odds/panel/", odds.odds_panel, name="odds-panel"),
    path("rules/", reference.rules, name="rules"),
    path("rules/<slug:slug>/sheet/", reference.score_sheet, name="rules-sheet"),
    path("w/<str:token>/story/", story.story, name="story"),
    path("w/<str:token>/card.png", story.card, name="card"),
]
