from django.urls import path

from tracker.web.views import health, site

urlpatterns = [
    path("healthz", health.health, name="health"),
    path("site/", site.site, name="site"),
    path("site/backup/", site.backup, name="site-backup"),
    path("site/games/<str:token>/", site.game, name="site-game"),
    path("site/players/<int:member_id>/", site.member, name="site-member"),
]
