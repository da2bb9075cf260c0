"""Works out from pytest's item how to call its test, where nothing but plain fixtures and parameters is involved."""

from __future__ import annotations

import inspect
import os
import re
import sys
from typing import Any

from ..benchmark_plugin import BenchmarkPlugin
from ..items import FIXTURES, has_fixture, options_marked_on
from ..plan import DirectCall, Imports, PlannedFixture
from ..run_item import is_parameter, is_plain
from ..settings import log_levels_of
from .parameters import label_of, values_of_fixture, values_of_test

#: They bear only on reports and options. Any other may change a test, even `pytest_collection_modifyitems`.
PASSIVE_HOOKS = re.compile(r"pytest_(benchmark_\w+|report_header|terminal_summary|addoption)")
CHANGES_CALLS = {"filterwarnings"}
#: pytest looks for these in a test's module, its class and its packages, and makes no fixture of them.
OWN_HOOKS = ("pytest_plugins", "pytest_generate_tests")
PACKAGE_HOOKS = ("setup_module", "setUpModule", "setup", "teardown_module", "tearDownModule", "teardown")


class NeedsSession(Exception):
    pass


def _conftests(config: Any) -> list[Any]:
    found = [one for one in config.pluginmanager._conftest_plugins if getattr(one, "__file__", None)]
    return sorted(found, key=lambda one: len(one.__file__))


def is_session_needed(config: Any, kept_options: list[str]) -> bool:
    names = [name for module in _conftests(config) for name in vars(module) if name.startswith("pytest_")]
    return (
        any(not PASSIVE_HOOKS.fullmatch(name) for name in names)
        or any(word == "-p" and not name.startswith("no:") for word, name in zip(kept_options, kept_options[1:]))
        or any(os.environ.get(name) for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"))
        or config.getoption("importmode") == "importlib"
        or bool(log_levels_of(config))
    )


def imports_of(config: Any, item: Any) -> Imports:
    modules = [*_conftests(config), item.module] if item else []
    return {"search_path": sys.path, "modules": [[one.__name__, one.__file__] for one in modules]}


def _has_hooks(item: Any) -> bool:
    parts = item.module.__name__.split(".")
    packages = [sys.modules.get(".".join(parts[:end])) for end in range(1, len(parts))]
    return any(hasattr(one, name) for one in (item.module, item.cls) for name in OWN_HOOKS) or any(
        callable(getattr(one, name, None)) for one in packages for name in PACKAGE_HOOKS
    )


def plan_call(item: Any, unused_plugins: set[str]) -> DirectCall | None:
    options = options_marked_on(item)
    marks = {mark.name for mark in item.iter_markers()}
    if not is_plain(item) or "timer" in options or marks & CHANGES_CALLS or _has_hooks(item):
        return None
    fixtures: dict[str, PlannedFixture] = {}

    def add(name: str) -> None:
        if name in fixtures:
            return
        definitions = item._fixtureinfo.name2fixturedefs.get(name, ())
        if len(definitions) != 1:
            raise NeedsSession
        [one] = definitions
        if one.func.__module__.partition(".")[0] in unused_plugins:
            return
        planned = _plan_fixture(item, one)
        for argument in planned["arguments"]:
            if argument != "request":
                add(argument)
        fixtures[name] = planned

    try:
        if "request" in item._fixtureinfo.argnames:
            raise NeedsSession
        for name in item.fixturenames:
            if name != "request":
                add(name)
    except (NeedsSession, OSError, LookupError, TypeError, AttributeError):
        return None
    return {
        "fixtures": list(fixtures.values()),
        "arguments": list(item._fixtureinfo.argnames),
        "is_whole": not has_fixture(item),
        "group": None if options.get("group") is None else str(options["group"]),
    }


def _plan_fixture(item: Any, definition: Any) -> PlannedFixture:
    name, function = definition.argname, definition.func
    planned: PlannedFixture = {
        "name": name,
        "module": None,
        "attribute": function.__name__,
        "arguments": [],
        "is_for_one_test": False,
        "yields": inspect.isgeneratorfunction(function),
        "index": None,
        "label": "",
    }
    if is_parameter(definition):
        return _with_parameter(planned, item, values_of_test(name, item.iter_markers()))
    if function.__module__ == BenchmarkPlugin.__module__ and name in FIXTURES:
        return planned
    file = function.__code__.co_filename
    uses_request = len(re.findall(r"\brequest\b(?!\.param\b)", inspect.getsource(function))) > 1
    if "-packages/" in file or function.__qualname__ != function.__name__ or uses_request:
        raise NeedsSession
    if "request" in definition.argnames:
        planned = _with_parameter(planned, item, values_of_fixture(definition.params or ()))
    is_for_one_test = definition.scope == "function"
    return {**planned, "module": file, "arguments": list(definition.argnames), "is_for_one_test": is_for_one_test}


def _with_parameter(planned: PlannedFixture, item: Any, values: list[object]) -> PlannedFixture:
    wanted = getattr(getattr(item, "callspec", None), "params", {})[planned["name"]]
    for index, value in enumerate(values):
        # A range makes its numbers anew.
        if value is wanted or (type(value) is int and type(wanted) is int and value == wanted):
            return {**planned, "index": index, "label": label_of(value)}
    raise NeedsSession
