from django.apps import AppConfig
from django.utils.translation import gettext

from tracker.rules.text import use_translator


class TrackerConfig(AppConfig):
    name = "tracker"

    def ready(self) -> None:
        use_translator(gettext)
