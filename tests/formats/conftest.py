import json
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tracker.formats.sheets import workbook, workbook_cells


@pytest.fixture(autouse=True)
def unconfined(monkeypatch):
    """These tests read hundreds of workbooks, and a process for each would take minutes."""

    @contextmanager
    def in_this_process(_module, content):
        answers = workbook_cells.answering(content)
        yield SimpleNamespace(
            ask=lambda question: (json.loads(json.dumps(answer)) for answer in answers(question)),
            allow=lambda _seconds: None,
        )

    monkeypatch.setattr(workbook, "Confined", in_this_process)
