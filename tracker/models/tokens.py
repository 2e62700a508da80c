import secrets

from django.utils.crypto import salted_hmac

TOKEN_PATTERN = "[0-9a-f]{32}"


def new_token() -> str:
    """128 random bits. Hex, because chat apps cut a link at a trailing dash or underscore."""
    return secrets.token_hex(16)


def derived_token(token: str, purpose: str) -> str:
    """A token that only this site can work out from another."""
    return salted_hmac("tracker.link", f"{token}:{purpose}", algorithm="sha256").hexdigest()[:32]
