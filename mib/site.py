"""Opens the site for a command that needs its database."""

import argparse
import os
from pathlib import Path

import django


def add_data_dir_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="D",
        help="folder for the database, key and backups (default: MIB_DATA_DIR, or the user's data folder)",
    )


def set_up_django(data_dir: Path | str | None) -> None:
    """Make the folder and key and load Django, without touching the database."""
    # Through the environment, so that worker processes find the same site.
    if data_dir is not None:
        os.environ["MIB_DATA_DIR"] = str(Path(data_dir).expanduser().absolute())
    os.environ["DJANGO_SETTINGS_MODULE"] = "mib.settings"
    django.setup()


def open_site(data_dir: Path | str | None) -> None:
    """Load Django and bring the database up to date. Import models only after this."""
    set_up_django(data_dir)
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
