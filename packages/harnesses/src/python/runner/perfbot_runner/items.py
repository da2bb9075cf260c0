"""Which of pytest's items are benchmarks, and their names."""

from __future__ import annotations

import os
import re
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

FIXTURES = ("benchmark", "codspeed_benchmark")
#: What would give one test other names in other launches.
UNSTABLE = re.compile(rf" at 0x[0-9a-fA-F]+|{re.escape(os.getcwd() + os.sep)}")


def has_fixture(item: Any) -> bool:
    """A repository's own fixture of that name counts only where it wraps the harness's."""
    known = item._fixtureinfo.name2fixturedefs if hasattr(item, "_fixtureinfo") else {}
    return any(_reaches_harness(name, known.get(name, ())) for name in FIXTURES if name in known)


def _reaches_harness(name: str, definitions: Any) -> bool:
    first, *overrides = definitions
    return first.func.__module__.startswith(__package__) and all(name in one.argnames for one in overrides)


def options_marked_on(item: Any) -> dict[str, Any]:
    mark = item.get_closest_marker("codspeed_benchmark") or item.get_closest_marker("benchmark")
    return dict(mark.kwargs) if mark else {}


def benchmarks_among(items: list[Any], declares_codspeed: bool) -> dict[str, Any]:
    """Beside pytest-benchmark's fixture, a mark only holds options."""
    takes_marks = declares_codspeed or not any(has_fixture(item) for item in items)
    marks = ["codspeed_benchmark", *(["benchmark"] if takes_marks else [])]
    return by_name([one for one in items if has_fixture(one) or any(map(one.get_closest_marker, marks))])


def by_name(items: list[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for item in items:
        name = stem = UNSTABLE.sub("", item.nodeid.partition("::")[2])
        count = 1
        while name in found:
            count += 1
            name = f"{stem} #{count}"
        found[name] = item
    return found


def route_of(item: Any) -> list[str]:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return [*classes, item.name.partition("[")[0]]


def definitions_of(item: Any) -> list[Any]:
    """Of the fixtures that it uses, with those that they override."""
    known = item._fixtureinfo.name2fixturedefs
    return [one for name in item.fixturenames for one in known.get(name, ())]


def is_switched_off(item: Any) -> bool:
    return bool(evaluate_skip_marks(item) or evaluate_xfail_marks(item) or _has_unittest_skip(item))


def _has_unittest_skip(item: Any) -> bool:
    return any(getattr(one, "__unittest_skip__", False) for one in (item.obj, item.cls))
