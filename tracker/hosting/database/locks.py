"""Locks between processes, which a crash releases. SQLite's file locks give that on every system."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection

from tracker.rules.text import Refusal, _

UPGRADE_WAIT_SECONDS = 3600
POSTGRES_UPGRADE_LOCK = int.from_bytes(b"mib")


def _lock_file(name: str, wait: float) -> contextlib.closing[sqlite3.Connection]:
    lock = sqlite3.connect(Path(settings.DATA_DIR) / f".{name}.lock", timeout=wait, isolation_level=None)
    return contextlib.closing(lock)


@contextlib.contextmanager
def _in_turn(name: str) -> Iterator[None]:
    with _lock_file(name, UPGRADE_WAIT_SECONDS) as lock:
        lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        yield


@contextlib.contextmanager
def upgrading() -> Iterator[None]:
    """Servers that start together migrate one after the other."""
    if connection.vendor == "sqlite":
        with _in_turn("upgrade"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [POSTGRES_UPGRADE_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [POSTGRES_UPGRADE_LOCK])


@contextlib.contextmanager
def serving() -> Iterator[None]:
    """Any number of servers may hold this, but not during a restore."""
    with _lock_file("serving", UPGRADE_WAIT_SECONDS) as lock:
        lock.execute("BEGIN")
        lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield


def starting() -> contextlib.AbstractContextManager[None]:
    """Of two servers that start together, the second sees the first as running."""
    return _in_turn("starting")


def is_serving() -> bool:
    with contextlib.suppress(Refusal), no_server():
        return False
    return True


@contextlib.contextmanager
def no_server() -> Iterator[None]:
    with _lock_file("serving", 0) as lock:
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            message = _("The site is running. Stop `mib serve`, restore, then start it again.")
            raise Refusal("site-running", message) from error
        yield
