"""What the launch that lists a file finds out for those that measure it."""

from __future__ import annotations

import json
import os
from typing import TypedDict

from .channel import Message


class PlannedFixture(TypedDict):
    name: str
    #: The file of its function. None for `benchmark`, and for a parameter of the test.
    module: str | None
    attribute: str
    arguments: list[str]
    is_for_one_test: bool
    yields: bool
    #: Its value's place among the fixture's parameters, or among those of the mark that names it.
    index: int | None
    label: str


class DirectCall(TypedDict):
    """How to run a test without pytest's session."""

    #: In the order in which they are set up.
    fixtures: list[PlannedFixture]
    arguments: list[str]
    #: The test has only a mark, and is timed as a whole.
    is_whole: bool
    group: str | None


class Imports(TypedDict):
    search_path: list[str]
    #: The name and the file of each conftest.py, and last those of the benchmarks.
    modules: list[list[str]]


class PlannedTest(TypedDict):
    #: Its classes, and last its function.
    route: list[str]
    direct: DirectCall | None


class Plan(TypedDict):
    loaded: Message
    tests: dict[str, PlannedTest]
    #: The name and the module of each installed plug-in to load.
    plugins: dict[str, str]
    imports: Imports


def is_snippet(path: str) -> bool:
    return path.startswith(".perfbot/")


def read_plan(path: str) -> Plan | None:
    try:
        with open(path, "rb") as file:
            plan: Plan = json.load(file)
    except FileNotFoundError:
        return None
    return plan


def write_plan(path: str, plan: Plan) -> None:
    with open(f"{path}.{os.getpid()}", "w") as file:
        json.dump(plan, file)
    os.replace(file.name, path)
