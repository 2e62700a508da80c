from django.urls import path

from tracker.hosting import health, host_page, views

urlpatterns = [
    path("healthz", health.health, name="health"),
    path("host/", host_page.host, name="host"),
    path("host/<str:token>/", host_page.follow_link, name="host-link"),
    path("site/", views.site, name="site"),
    path("site/backup/", views.backup, name="site-backup"),
    path("site/games/<str:token>/", views.game, name="site-game"),
    path("site/leagues/<slug:slug>/", views.league, name="site-league"),
    path("site/players/<int:member_id>/", views.member, name="site-member"),
]
