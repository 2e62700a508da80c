from django.urls import include, path

from tracker.leagues.views import (
    accounts,
    games,
    importing,
    manage,
    new_night,
    night,
    results,
    roster,
    standings,
)

_league = [
    path("", standings.standings, name="league"),
    path("print/", standings.printable, name="league-print"),
    path("export/<str:name>", standings.export, name="league-export"),
    path("players/<int:member_id>/", standings.player, name="league-player"),
    path("players/<int:member_id>/games/", standings.games_of_row, name="league-row"),
    path("games/", games.games, name="league-games"),
    path("games/new/", results.new_result, name="league-new-result"),
    path("games/<int:match_id>/", games.game, name="league-game"),
    path("games/<int:match_id>/result/", results.table_result, name="league-result"),
    path("changes/", games.changes, name="league-changes"),
    path("nights/new/", new_night.new_night, name="league-new-night"),
    path("nights/<int:number>/", night.night, name="league-night"),
    path("nights/<int:number>/print/", night.table_slips, name="league-night-print"),
    path("plan/", new_night.plan, name="league-plan"),
    path("organise/", manage.manage, name="league-manage"),
    path("roster/", roster.roster, name="league-roster"),
    path("roster/<int:member_id>/", roster.member, name="league-member"),
    path("import/", importing.import_sheet, name="league-import"),
    path("import/<int:import_id>/undo/", importing.undo_import, name="league-import-undo"),
    path("members-link/", manage.members_link, name="league-members-link"),
    path("organisers/", accounts.organisers, name="league-organisers"),
    path("settings/", manage.settings, name="league-settings"),
    path("close/", manage.close, name="league-close"),
]

urlpatterns = [
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("welcome/<str:token>/", accounts.welcome, name="welcome"),
    path("invitation/<str:token>/", accounts.invitation, name="invitation"),
    path("members/<str:token>/", results.submit, name="league-submit"),
    path("leagues/", standings.leagues, name="leagues"),
    path("leagues/new/", manage.new_league, name="league-new"),
    path("leagues/<slug:slug>/", include(_league)),
]
