"""Which of pytest's items are benchmarks, and their names."""

from __future__ import annotations

import os
import re
from types import CodeType
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

FIXTURES = ("benchmark", "codspeed_benchmark")
#: What would give one test other names in other launches.
UNSTABLE = re.compile(rf" at 0x[0-9a-fA-F]+|{re.escape(os.getcwd() + os.sep)}")
SKIPS = {"skip", "importorskip", "xfail", "SkipTest", "skipTest"}


def has_fixture(item: Any) -> bool:
    return any(name in getattr(item, "fixturenames", ()) for name in FIXTURES)


def mark_of(item: Any) -> Any:
    return item.get_closest_marker("codspeed_benchmark") or item.get_closest_marker("benchmark")


def benchmarks_among(items: list[Any], declares_codspeed: bool) -> dict[str, Any]:
    """By name. Beside pytest-benchmark's fixture, a mark only holds options."""
    takes_marks = declares_codspeed or not any("benchmark" in getattr(item, "fixturenames", ()) for item in items)
    found: dict[str, Any] = {}
    for item in items:
        if has_fixture(item) or item.get_closest_marker("codspeed_benchmark") or (takes_marks and mark_of(item)):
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


def may_skip_itself(item: Any) -> bool:
    """Only running it can tell whether it does."""
    hooks = [one.function for one in item.ihook.pytest_runtest_setup.get_hookimpls()]
    functions = [item.obj, *hooks, *(one.func for one in definitions_of(item))]
    own = [one for one in functions if not getattr(one, "__module__", "").startswith("_pytest")]
    return any(_names_skip(one, depth=1) for one in own)


def _names_skip(function: Any, depth: int) -> bool:
    function = getattr(function, "__wrapped__", function)
    code = getattr(function, "__code__", None)
    if not isinstance(code, CodeType):
        return False
    helpers = [function.__globals__.get(name) for name in code.co_names] if depth else []
    return not SKIPS.isdisjoint(code.co_names) or any(_names_skip(one, depth - 1) for one in helpers if callable(one))
