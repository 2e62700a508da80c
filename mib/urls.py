from django.urls import include, path

urlpatterns = [
    path("", include("tracker.web.urls.games")),
    path("", include("tracker.web.urls.leagues")),
    path("", include("tracker.web.urls.reading")),
    path("", include("tracker.web.urls.site")),
]
