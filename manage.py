#!/usr/bin/env python
import os
import subprocess
import sys

from django.core.management import execute_from_command_line

from tracker.rules.text import Refusal

if __name__ == "__main__":
    if sys.argv[1:2] == ["test"]:
        # Django's own runner would find none of the tests.
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[2:]]))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mib.settings")
    try:
        execute_from_command_line(sys.argv)
    except Refusal as refusal:
        sys.exit(str(refusal))
