import sys
from pathlib import Path

import pytest


class StandInBrowser:
    """Writes down each address that Python is asked to open."""

    def __init__(self, folder):
        self._log = folder / "opened"
        self._log.touch()
        script = folder / "browser.py"
        script.write_text(f"import sys\nprint(sys.argv[1], file=open({str(self._log)!a}, 'a'))\n")
        self.env = {"BROWSER": f'"{Path(sys.executable).as_posix()}" "{script.as_posix()}" %s'}

    def opened(self):
        return self._log.read_text().split()


@pytest.fixture
def stand_in_browser(tmp_path):
    return StandInBrowser(tmp_path)
