import os
import shutil

import pytest

needs_unix = pytest.mark.skipif(os.name == "nt", reason="needs Unix's signals, pipes or processes")


def missing(how_to_get_it):
    """Skip for want of a program. CI installs them all, so there a skip would hide a fault."""
    if os.environ.get("CI"):
        pytest.fail(how_to_get_it, pytrace=False)
    pytest.skip(how_to_get_it)


def program(name):
    """The path of a program that Debian packages under the same name."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or missing(f"No {name}. Run `apt install {name}`.")
