"""Organisers' accounts."""

from django.utils.crypto import salted_hmac

from tracker.models import Organiser


def first_account_token() -> str | None:
    """Derived from the secret key, so that every server process agrees on it. None once it has been used."""
    if Organiser.objects.exists():
        return None
    return salted_hmac("first-account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    """The one-time link that makes the site's owner, while no account exists."""
    token = first_account_token()
    return f"/welcome/{token}/" if token else None
