"""Tells this process's live streams that a revision has moved. Other processes find out by looking."""

from collections.abc import Callable

from django.db import transaction

listeners: list[Callable[[], object]] = []


def announce() -> None:
    """Call inside the transaction that raises a revision."""
    for listener in listeners:
        transaction.on_commit(listener, robust=True)
