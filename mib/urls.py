from django.urls import include, path

urlpatterns = [
    path("", include("tracker.web.urls.games")),
    path("", include("tracker.web.urls.leagues")),
    path("", include("tracker.web.urls.reading")),
    path("", include("tracker.web.urls.site")),
]

handler400 = "tracker.web.views.errors.bad_request"
handler403 = "tracker.web.views.errors.forbidden"
handler404 = "tracker.web.views.errors.not_found"
handler500 = "tracker.web.views.errors.server_error"
