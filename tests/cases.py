"""Worked games with their right results (model-labelled)."""

import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parent / "data" / "games.json").read_text("utf-8"))

every_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
