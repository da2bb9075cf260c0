"""A conftest.py serves all tests, and may import what only the others need."""

from __future__ import annotations

import os
import re
from types import ModuleType
from typing import Any

from .failures import cause_of

#: With these it could change a benchmark that names nothing of it.
ACTS_UNASKED = re.compile(rb"autouse|pytest_(configure|sessionstart|generate_tests|runtest|plugins)|environ|sys\.path")


def pass_over_broken_conftests(manager: Any, warnings: list[str]) -> None:
    load = manager._importconftest

    def load_or_leave(path: Any, *args: object, **kwargs: object) -> object:
        try:
            return load(path, *args, **kwargs)
        except Exception as error:
            cause = cause_of(error)
            name = (cause.name or "") if isinstance(cause, ModuleNotFoundError) else ""
            with open(path, "rb") as file:
                text = file.read()
            # One that fails inside the repository's code is news.
            is_own_import = re.search(rb"^(from|import) %b\b" % re.escape(name.encode()), text, re.MULTILINE)
            if not name or "." in name or not is_own_import or ACTS_UNASKED.search(text):
                raise
            warning = f"{os.path.relpath(path)} was left out, since it imports {name}, which is not installed."
            if warning not in warnings:
                warnings.append(warning)
            return ModuleType("conftest")

    manager._importconftest = load_or_leave
