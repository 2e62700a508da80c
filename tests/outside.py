"""Public data that is kept beside the project, not in it."""

from pathlib import Path

import pytest

OUTSIDE = Path(__file__).resolve().parents[2] / "shared" / "outside"


def outside_text(name):
    path = OUTSIDE / name
    if not path.exists():
        pytest.skip(f"../shared/outside/{name} is absent")
    return path.read_text(encoding="utf-8")
