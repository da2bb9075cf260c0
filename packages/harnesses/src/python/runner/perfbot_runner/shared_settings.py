"""A commit's manifests and pytest settings bear on a time, and a change in them is no change in the code."""

from __future__ import annotations

import json
import os
from typing import TypedDict


class SharedSettings(TypedDict, total=False):
    """Those of one benchmark. What is false or empty is left out."""

    is_codspeed: bool
    disables_gc: bool
    #: As `--benchmark-timer` names it.
    timer: str
    #: The options of conftest.py that `addopts` gives, each with its words.
    options: list[list[str]]
    log_levels: dict[str, str]
    needs_session: bool


def agreed_settings() -> SharedSettings | None:
    """The head's, in a session if any side needs one. None in a launch that lists."""
    sides: list[SharedSettings] = json.loads(os.environ.get("PERFBOT_SETTINGS", "[]"))
    return {**sides[-1], "needs_session": any(one.get("needs_session") for one in sides)} if sides else None
