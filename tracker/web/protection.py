"""Refuses oversized requests before they are parsed, and adds the security headers to every response."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from tracker.rules.text import _
from tracker.web import errors, network

MAX_HEADER_LENGTH = 8 * 1024
# The address and the headers together.
MAX_HEAD_LENGTH = 64 * 1024
MAX_FORM_BYTES = 256 * 1024
# The names of the URLs that may be sent more, and that check the size of their file themselves.
TAKING_FILES = ("import-game", "league-import", "import-mission", "league-new-result", "league-submit")

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def refusing_long_headers(application: WSGIApplication) -> WSGIApplication:
    """Wrap a WSGI application so that a request with overlong headers gets a 431.

    This is outside Django, which parses some headers before any middleware, in quadratic time.
    """

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        headers = [
            len(name + value) for name, value in environ.items() if name.startswith(("HTTP_", "CONTENT_"))
        ]
        address = len(environ.get("PATH_INFO", "") + environ.get("QUERY_STRING", ""))
        if max(headers, default=0) <= MAX_HEADER_LENGTH and sum(headers) + address <= MAX_HEAD_LENGTH:
            return application(environ, start_response)
        start_response("431 Request Header Fields Too Large", [("Content-Type", "text/plain; charset=utf-8")])
        advice = str(
            _("The address or the cookies are too long. Check the link, or clear this site's cookies.")
        )
        return [advice.encode()]

    return guarded


class ProtectionMiddleware:
    """Notes whether a request came by HTTPS, limits its body, and sets the headers of every response."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if settings.SECURE_SSL_REDIRECT:
            # MIB_URL says that TLS ends at a proxy, so a proxy that does not say so causes no redirect loop.
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        elif network.is_through_tunnel(
            request.META.get("REMOTE_ADDR", ""), lambda name: request.headers.get(name, "")
        ):
            request.META["wsgi.url_scheme"] = "https"
        if _body_length(request) > settings.MIB_MAX_REQUEST_BYTES:
            response: HttpResponseBase = errors.too_large(request)
        else:
            response = self.get_response(request)
        # Django's own debug pages use inline styles.
        if not (settings.DEBUG and response.status_code >= 400):
            response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("X-Robots-Tag", "noindex, nofollow")
        response.setdefault("Cache-Control", "private, no-cache")
        # For each request, as the same site may also answer over plain HTTP on its Wi-Fi.
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponseBase | None:
        """Refuse a body that is too long for an ordinary form, before anything has parsed it."""
        takes_a_file = request.resolver_match and request.resolver_match.url_name in TAKING_FILES
        too_long = not takes_a_file and _body_length(request) > MAX_FORM_BYTES
        return errors.form_too_large(request) if too_long else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        return errors.vanished(request, error)


def _body_length(request: HttpRequest) -> int:
    """Return the request's declared length in bytes, or 0 if it declares none."""
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length[:20]) if length.isdecimal() else 0
