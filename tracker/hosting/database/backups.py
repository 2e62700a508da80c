"""Taking backups: on request, daily, and before anything that rewrites the database."""

import contextlib
import logging
import os
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import IO, Literal

from django import db
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.utils import timezone

from tracker.hosting.database import archive, copying
from tracker.hosting.database.schema import Schema
from tracker.rules.text import Refusal, _
from tracker.web.errors import is_disk_full

Occasion = Literal["daily", "before-upgrade", "before-restore", "before-delete"]

DAY = timedelta(days=1).total_seconds()
CHECK_SECONDS = 600
KEEP_LATEST = 14
KEEP_MONTHS = 12
UNFINISHED = ".unfinished-"

logger = logging.getLogger(__name__)


def live_schema() -> Schema:
    return Schema(connections[DEFAULT_DB_ALIAS])


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def _made_folder() -> Path:
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder()


def stamp() -> str:
    return timezone.now().strftime("%Y-%m-%dT%H%M%SZ")


@contextlib.contextmanager
def scratch_file(beside: Path | None = None) -> Iterator[Path]:
    """Among the backups, which are tidied daily. The system's temporary folder may be small."""
    inside, name = (beside.parent, beside.name) if beside else (_made_folder(), "")
    with tempfile.TemporaryDirectory(prefix=name + UNFINISHED, dir=inside) as scratch:
        yield Path(scratch) / archive.DATABASE


def write_backup(output: IO[bytes], scratch_beside: Path | None = None) -> None:
    with scratch_file(scratch_beside) as database:
        copying.snapshot(live_schema(), database)
        archive.pack(database, output)


def save_backup(path: Path) -> None:
    """The file appears whole or not at all, readable by its owner only. It replaces nothing but a backup."""
    if path.exists() and not (path.is_file() and (archive.is_backup(path) or not path.stat().st_size)):
        raise Refusal(
            "not-a-backup", _("%(path)s exists and is not a backup. Choose another name.", path=path)
        )
    # A file with no name, so that a kill leaves no copy of the site where nobody will look for one.
    with tempfile.TemporaryFile(dir=path.parent) as packed:
        try:
            write_backup(packed)
        except (OSError, db.Error, sqlite3.Error) as error:
            if not is_disk_full(error):
                raise
            # A site whose own disk is full can still be saved to another.
            packed.seek(0)
            packed.truncate()
            write_backup(packed, path)
        packed.seek(0)
        _put_in_place(packed, path)


def _put_in_place(content: IO[bytes], path: Path) -> None:
    descriptor, draft = tempfile.mkstemp(prefix=path.name + UNFINISHED, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            shutil.copyfileobj(content, output)
            output.flush()
            os.fsync(output.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def automatic_backups(occasion: Occasion) -> list[Path]:
    """Oldest first."""
    return sorted(folder().glob(f"{occasion}-????-??-??T*Z.zip"))


def take_automatic_backup(occasion: Occasion) -> Path:
    while (path := _made_folder() / f"{occasion}-{stamp()}.zip").exists():
        time.sleep(0.1)
    save_backup(path)
    _prune(occasion, path)
    return path


def _prune(occasion: Occasion, newest: Path) -> None:
    """Keep the latest few, and the first of each recent month for a mistake that is noticed late."""
    paths = automatic_backups(occasion)
    first_of_month = {path.name[: len(f"{occasion}-YYYY-MM")]: path for path in reversed(paths)}
    keep = {newest, *paths[-KEEP_LATEST:], *sorted(first_of_month.values())[-KEEP_MONTHS:]}
    for path in set(paths) - keep:
        path.unlink(missing_ok=True)
    for leftover in folder().glob(f"*{UNFINISHED}*"):
        if time.time() - leftover.stat().st_mtime > DAY:
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()


def back_up_if_due() -> Path | None:
    if any(0 <= time.time() - path.stat().st_mtime < DAY for path in automatic_backups("daily")):
        return None
    # Copies of an empty site must not push out those of the site that was lost.
    return take_automatic_backup("daily") if live_schema().holds_data() else None


def back_up_daily(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            back_up_if_due()
        except Exception:
            logger.exception("The daily backup failed, and will be tried again in ten minutes.")
        finally:
            connections.close_all()
        stop.wait(CHECK_SECONDS)
