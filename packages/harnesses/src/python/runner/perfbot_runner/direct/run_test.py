from __future__ import annotations

import builtins
import io
import logging
import os
import sys
import warnings
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from types import GeneratorType, ModuleType, SimpleNamespace
from typing import Any

from ..channel import Message
from ..fixture import BenchmarkFixture
from ..launch import Launch, Stop
from ..plan import DirectCall, Imports, PlannedFixture, is_snippet
from . import stand_in
from .parameters import label_of, values_of_fixture, values_of_test


def run_test(launch: Launch, route: list[str], call: DirectCall, imports: Imports) -> Message:
    pytest = stand_in.install()
    if is_snippet(launch.path):
        vars(builtins)["pytest"] = pytest
    sys.path[:] = imports["search_path"]
    os.environ["PYTEST_CURRENT_TEST"] = f"{launch.path}::{launch.request['name']} (call)"
    _capture_output()
    launch.begin_loading()
    try:
        # pytest undoes the filters that a module sets as it loads.
        with warnings.catch_warnings():
            modules = [_load(name, file) for name, file in imports["modules"]]
        with ExitStack() as teardowns:
            test = Test(launch, route, call, modules, teardowns)
            while launch.end_test(test.run()):
                pass
    except BaseException as error:
        launch.fail("The test", error)
    assert launch.answer
    return launch.answer


def _capture_output() -> None:
    """As pytest does, since printing to a pipe has another cost."""
    path = os.path.join(os.environ.get("TMPDIR", "/tmp"), f"output-{os.getpid()}")
    file = io.FileIO(path, "w")
    os.unlink(path)
    for descriptor in (1, 2):
        os.dup2(file.fileno(), descriptor)
    sys.stdout = sys.stderr = io.TextIOWrapper(file, "utf-8", "replace", newline="", write_through=True)
    # With a handler there, a module's `basicConfig` does nothing, and so switches on no debug logging.
    logging.root.addHandler(logging.StreamHandler())


def _load(name: str, file: str) -> ModuleType:
    """Several files may be called conftest.py."""
    if name == "conftest":
        sys.modules.pop(name, None)
        sys.path.insert(0, os.path.dirname(file))
    module = import_module(name)
    if name == "conftest":
        sys.path.remove(os.path.dirname(file))
    if module.__file__ != file:
        raise ImportError(name)
    return module


class Test:
    def __init__(
        self, launch: Launch, route: list[str], call: DirectCall, modules: list[ModuleType], teardowns: ExitStack
    ) -> None:
        self._launch, self._call, self._teardowns = launch, call, teardowns
        self._modules = {getattr(one, "__file__", None): one for one in [*list(sys.modules.values()), *modules]}
        self._owners: list[Any] = [modules[-1]]
        for name in route:
            self._owners.append(getattr(self._owners[-1], name))
        self._name = route[-1]
        self._values: dict[str, Any] = {}
        self._params: dict[str, object] = {}

    def run(self) -> BaseException | None:
        try:
            with ExitStack() as teardowns:
                for fixture in self._call["fixtures"]:
                    if fixture["is_for_one_test"] or fixture["name"] not in self._values:
                        stack = teardowns if fixture["is_for_one_test"] else self._teardowns
                        self._values[fixture["name"]] = self._set_up(fixture, stack)
                self._call_function()
        except Stop:
            pass
        except BaseException as error:
            return error
        return None

    def _call_function(self) -> None:
        owner = self._owners[-2]
        function = getattr(owner() if isinstance(owner, type) else owner, self._name)
        call = partial(function, **{name: self._values[name] for name in self._call["arguments"]})
        if self._call["is_whole"]:
            self._benchmark().time_whole(call)
        else:
            call()

    def _benchmark(self) -> BenchmarkFixture:
        name = self._launch.request["name"].rpartition("::")[2]
        self._launch.fixtures.clear()
        return BenchmarkFixture(self._launch, name, {"group": self._call["group"]}, self._params)

    def _parameter(self, fixture: PlannedFixture, values: list[object]) -> object:
        value = self._params[fixture["name"]] = values[fixture["index"] or 0]
        if label_of(value) != fixture["label"]:
            raise LookupError(fixture["name"])
        return value

    def _set_up(self, fixture: PlannedFixture, teardowns: ExitStack) -> object:
        if fixture["module"] is None and fixture["index"] is None:
            return self._benchmark()
        if fixture["module"] is None:
            owners = [one for owner in self._owners[::-1] for one in getattr(owner, "__mro__", [owner])]
            marks = [mark for one in owners for mark in stand_in.marks_of(one)]
            return self._parameter(fixture, values_of_test(fixture["name"], marks))
        function = getattr(self._modules[fixture["module"]], fixture["attribute"])
        values = self._values
        if fixture["index"] is not None:
            param = self._parameter(fixture, values_of_fixture(function.fixture_params))
            values = {**values, "request": SimpleNamespace(param=param)}
        value = function(**{name: values[name] for name in fixture["arguments"]})
        if not (fixture["yields"] and isinstance(value, GeneratorType)):
            return value
        teardowns.callback(next, value, None)
        return next(value)
