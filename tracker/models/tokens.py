import secrets


def new_token() -> str:
    """128 random bits. Hex, because chat apps cut a link at a trailing dash or underscore."""
    return secrets.token_hex(16)
