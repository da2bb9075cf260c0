"""Whole launches of the repository's pytest-benchmark, with all its plug-ins, for a file that loads in no other way."""

from __future__ import annotations

import os
from typing import Any

import pytest

from .channel import receive, send
from .items import by_name, is_switched_off
from .session import runtime


class Choice:
    """A plug-in."""

    def __init__(self, path: str, names: list[str] | None) -> None:
        self._path = path
        self._wanted = names
        self._names: dict[str, str] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        found = by_name([one for one in items if "benchmark" in getattr(one, "fixturenames", ())])
        chosen = {name: one for name, one in found.items() if self._wanted is None or name in self._wanted}
        self._names = {one.nodeid: name for name, one in chosen.items() if not is_switched_off(one)}
        items[:] = chosen.values()

    def pytest_benchmark_update_json(self, output_json: Any) -> None:
        for one in output_json["benchmarks"]:
            one["fullname"] = f"{self._path} > {self._names[one['fullname']]}"

    def pytest_benchmark_generate_machine_info(self) -> dict[str, str]:
        """The usual one takes a second."""
        return {"python_version": runtime()[0]}

    @property
    def names(self) -> list[str]:
        return list(self._names.values())


def _run(path: str, choice: Choice, *options: str) -> int:
    arguments = [os.path.abspath(path), "-q", "-o", "addopts=", "-o", "filterwarnings=", "--benchmark-only"]
    return int(pytest.main([*arguments, *options], plugins=[choice]))


def list_file(path: str) -> int:
    choice = Choice(path, None)
    status = _run(path, choice, "--collect-only")
    if status == 0:
        send({"type": "loaded", "benchmarks": [{"name": name} for name in choice.names], "runtime": runtime()})
        receive()
        send({"type": "finished", "warnings": []})
    return status


def run_file(path: str, output: str, names: list[str]) -> int:
    return _run(path, Choice(path, names or None), "--benchmark-max-time=0.2", f"--benchmark-json={output}")
