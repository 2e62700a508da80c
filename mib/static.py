import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from whitenoise.middleware import WhiteNoiseMiddleware  # type: ignore[import-untyped]


@cache
def _version(name: str) -> str:
    path = finders.find(name)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:8] if path else ""


class VersionedStorage(StaticFilesStorage):
    """Adds a hash of the file to its URL, so that phones cache it for good and no build step is needed."""

    def url(self, name: str | None) -> str:
        url = super().url(name)
        version = _version(name) if name else ""
        return f"{url}?v={version}" if version else url


class PackagedFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """Serves the files where the package has them. STATIC_ROOT is only for hosts who run `collectstatic`."""

    def add_files(self, root: str, prefix: str | None = None) -> None:
        """Ignore STATIC_ROOT, which may be missing or left from an older release."""
