"""Says what the Python that runs it has, and lacks: survey.py WANTED. It imports nothing of the repository's."""

from __future__ import annotations

import json
import os
import platform
import re
import sys
from importlib import import_module, metadata
from importlib.util import find_spec
from typing import Any


def is_found(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return module in sys.modules


def is_installed(requirement: str) -> bool:
    try:
        return bool(metadata.version(re.split(r"[^\w.-]", requirement)[0]))
    except (ValueError, metadata.PackageNotFoundError):
        return False


def unmet_of(requirements: list[str]) -> list[str]:
    if not requirements:
        return []
    # pytest depends on the first.
    home = next((name for name in ("packaging", "pip") if is_found(name)), None)
    if not home:
        return requirements
    parse = import_module(f"{'pip._vendor.' if home == 'pip' else ''}packaging.requirements").Requirement

    def is_met(text: str) -> bool:
        try:
            wanted: Any = parse(text)
            if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
                return True
            return bool(wanted.specifier.contains(metadata.version(wanted.name), prereleases=True))
        except (ValueError, TypeError, metadata.PackageNotFoundError):
            return False

    return [one for one in requirements if not is_met(one)]


def main() -> None:
    with open(sys.argv[1]) as file:
        wanted = json.load(file)
    del sys.path[0]
    standard = os.path.dirname(os.__file__)
    unmet = unmet_of(wanted["requirements"])
    answer = {
        "executable": sys.executable,
        "version": platform.python_version(),
        "acceptedVersions": os.environ.get("PERFBOT_PYTHON_VERSIONS", "*"),
        "packageFolders": [
            one for one in sys.path if os.path.isdir(one) and one != standard and os.path.basename(one) != "lib-dynload"
        ],
        "missing": [one for one in wanted["modules"] if not is_found(one)],
        "unmet": unmet,
        "absent": [one for one in unmet if not is_installed(one)],
    }
    with open(4, "w") as channel:
        json.dump(answer, channel)


if __name__ == "__main__":
    main()
