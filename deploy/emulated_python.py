"""A build hook that gives PostgreSQL's driver to Python for x64 on an ARM laptop.

It has a wheel there, but from 3.12 on no marker in pyproject.toml can tell that Python from the one for ARM.
"""

import platform
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EmulatedPython(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sysconfig.get_platform() == "win-amd64" and platform.machine() == "ARM64":
            build_data["dependencies"].append("psycopg[binary]>=3.2")
