"""Scripts, styles and the icon: served from where the package has them, minified, and cached for good."""

import gzip
import hashlib
import mimetypes
from collections.abc import Callable
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from mib.config import ASSET_DIR
from mib.shrinking import shrink_script, shrink_style

YEAR = 365 * 24 * 3600
_SHRINKERS = {".css": shrink_style, ".js": shrink_script}
# Not the machine's own table: Windows may call a script plain text, which no browser runs as a module.
_TYPES = mimetypes.MimeTypes()


@cache
def _files() -> dict[str, Path]:
    return {
        Path(name).as_posix(): Path(storage.path(name))
        for finder in finders.get_finders()
        for name, storage in finder.list(None)
    }


@cache
def version() -> str:
    """One hash for all files. It is a folder in their URLs, so a module's imports are of its own release."""
    digest = hashlib.sha256()
    for name, path in sorted(_files().items()):
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:8]


class VersionedStorage(StaticFilesStorage):
    def __init__(self) -> None:
        folder = "" if settings.DEBUG else f"{version()}/"
        super().__init__(Path(settings.STATIC_ROOT, folder), f"{settings.STATIC_URL}{folder}")


@cache
def _minified(path: Path) -> bytes:
    shrink = _SHRINKERS.get(path.suffix)
    if shrink and path.is_relative_to(ASSET_DIR / "static"):
        return shrink(path.read_text("utf-8")).encode()
    return path.read_bytes()


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(_minified(path), mtime=0)


class PackagedFilesMiddleware:
    """Comes first, because the headers that guard a page would outweigh a small module."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        storage = VersionedStorage()
        self.paths = {storage.url(name): path for name, path in _files().items()}

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        path = self.paths.get(request.path)
        if path is None or request.method not in {"GET", "HEAD"}:
            return self.get_response(request)
        response = HttpResponse(content_type=_TYPES.guess_type(path.name)[0])
        response["Cache-Control"] = "no-cache" if settings.DEBUG else f"max-age={YEAR}, immutable"
        response["Vary"] = "Accept-Encoding"
        if settings.DEBUG:
            response.content = path.read_bytes()
        elif "gzip" in request.headers.get("Accept-Encoding", ""):
            response.content = _compressed(path)
            response["Content-Encoding"] = "gzip"
        else:
            response.content = _minified(path)
        response["Content-Length"] = len(response.content)
        return response
