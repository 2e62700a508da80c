from django.urls import path

from tracker.offline.views import syncing, worker

urlpatterns = [
    path("offline/", worker.fallback, name="offline"),
    path("offline/rules/", worker.rules, name="offline-rules"),
    path("offline/templates/", worker.templates, name="offline-templates"),
    path("offline/new/", syncing.new_game, name="offline-game"),
    path("worker.js", worker.worker, name="worker"),
    path("app.webmanifest", worker.manifest, name="manifest"),
    path("g/<str:token>/merge/", syncing.merge, name="merge"),
    path("g/<str:token>/missions.json", syncing.missions, name="game-missions"),
]
