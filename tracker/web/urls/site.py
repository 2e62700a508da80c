from django.urls import path

from tracker.web.views import health

urlpatterns = [
    path("healthz", health.health, name="health"),
]
