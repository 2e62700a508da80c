from tracker.models import SigningKey


def shared_key(suggestion: str) -> str:
    """The site's signing key. The first server to ask provides it."""
    return SigningKey.objects.get_or_create(pk=1, defaults={"value": suggestion})[0].value
