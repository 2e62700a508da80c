from functools import lru_cache
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext

from tracker.web.access import Visit, link_to
from tracker.web.links import qr_svg, shareable_url

# Drawing a QR code takes longer than the rest of a page.
_qr = lru_cache(maxsize=256)(qr_svg)


def join_link(request: HttpRequest, visit: Visit) -> dict[str, Any]:
    url = shareable_url(request, reverse("join", args=[visit.token]))
    return {"join_url": url, "join_qr": _qr(url, gettext("QR code to join this game"))}


def share_links(request: HttpRequest, visit: Visit) -> dict[str, Any]:
    url = shareable_url(request, link_to(visit.game, can_play=False))
    return join_link(request, visit) | {
        "watch_url": url,
        "watch_qr": _qr(url, gettext("QR code to watch this game")),
    }
