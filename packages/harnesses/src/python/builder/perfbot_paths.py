"""Runs as Python starts, so that a side's child processes too import its own code, and never an installed copy."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

PACKAGES = os.path.dirname(__file__)


class OwnCode:
    """An installed copy of the project may have modules that this commit lacks."""

    def __init__(self, checkout: str, names: list[str]) -> None:
        self._checkout, self._names = checkout + os.sep, frozenset(names)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._names:
            return None
        inside = [one for one in sys.path if (os.path.abspath(one) + os.sep).startswith(self._checkout)]
        later = sys.meta_path[sys.meta_path.index(PathFinder) + 1 :]
        spec = PathFinder.find_spec(name, inside)
        for finder in later:
            spec = spec or finder.find_spec(name, None)
        if not spec:
            raise ModuleNotFoundError(f"No module named {name!r} in this commit", name=name)
        return spec


def install(checkout: str, first: list[str], later: list[str], own_modules: list[str]) -> None:
    """The paths are relative to this folder, since a build may be restored in another place."""

    def absolute(path: str) -> str:
        return os.path.normpath(os.path.join(PACKAGES, path))

    if any(isinstance(one, OwnCode) for one in sys.meta_path) or PACKAGES not in sys.path:
        return
    place = sys.path.index(PACKAGES)
    sys.path[place : place + 1] = [*map(absolute, first), PACKAGES, *map(absolute, later)]
    sys.meta_path.insert(0, OwnCode(absolute(checkout), own_modules))
