"""Links that other phones can open, and their QR codes."""

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe


def shareable_url(request: HttpRequest, path: str) -> str:
    return f"{settings.MIB_URL}{path}" if settings.MIB_URL else request.build_absolute_uri(path)


def qr_svg(url: str, title: str) -> SafeString:
    """Always dark on white, whatever the theme, because many cameras cannot read the reverse."""
    code = segno.make(url, error="m", micro=False)
    svg = code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr", lineclass=None, title=title)
    return mark_safe(svg.replace("<svg ", '<svg role="img" ', 1))
