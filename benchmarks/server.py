"""The `mib` command with one more route, the baseline view. The product itself has no such route."""

import mib.settings
from mib.cli import main

# At import, so that worker processes get it too.
mib.settings.ROOT_URLCONF = "benchmarks.baseline"

if __name__ == "__main__":
    raise SystemExit(main())
