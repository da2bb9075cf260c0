"""What `import pytest` gives: the decorators, which only keep their arguments. All else comes from pytest itself."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Mark:
    def __init__(self, name: str, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None) -> None:
        self.name, self.args, self.kwargs = name, args, kwargs or {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 1 or kwargs or not callable(args[0]) or getattr(args[0], "__name__", "<lambda>") == "<lambda>":
            return Mark(self.name, self.args + args, {**self.kwargs, **kwargs})
        args[0].pytestmark = [*marks_of(args[0]), self]
        return args[0]


def marks_of(owner: object) -> list[Any]:
    marks = getattr(owner, "__dict__", {}).get("pytestmark", [])
    return list(marks) if isinstance(marks, (list, tuple)) else [marks]


class MarkGenerator:
    def __getattr__(self, name: str) -> Mark:
        return Mark(name)


class ParameterSet:
    def __init__(self, *values: object, marks: object = (), id: object = None) -> None:
        self.values, self.marks, self.id = values, marks, id


def fixture(function: Any = None, *, params: Any = None, **_: object) -> Any:
    if function is None:
        return lambda later: fixture(later, params=params)
    function.fixture_params = list(params or ())
    return function


def install() -> ModuleType:
    stand_in = ModuleType("pytest")

    def from_pytest(name: str) -> object:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        del sys.modules["pytest"]
        try:
            real = import_module("pytest")
        finally:
            sys.modules["pytest"] = stand_in
        for key, value in vars(real).items():
            vars(stand_in).setdefault(key, value)
        del vars(stand_in)["__getattr__"]
        return getattr(real, name)

    vars(stand_in).update(mark=MarkGenerator(), param=ParameterSet, fixture=fixture, __getattr__=from_pytest)
    stand_in.__spec__ = ModuleSpec("pytest", None)
    sys.modules["pytest"] = stand_in
    return stand_in
