import os

import pytest


def missing(how_to_get_it):
    """Skip for want of a program. CI installs them all, so there a skip would hide a fault."""
    if os.environ.get("CI"):
        pytest.fail(how_to_get_it, pytrace=False)
    pytest.skip(how_to_get_it)
