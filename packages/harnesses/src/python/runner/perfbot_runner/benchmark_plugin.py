"""Takes the place of pytest-benchmark and pytest-codspeed in a session: their options, marks and fixtures."""

from __future__ import annotations

import os
import time
from importlib import import_module
from typing import Any

import pytest

from .fixture import BenchmarkFixture, Options
from .items import mark_of
from .launch import Launch
from .work import Timer

#: The harnesses that the repository's manifests name.
DECLARED = os.environ.get("PERFBOT_PYTEST_PLUGINS", "").split()


def options_of(item: Any, is_codspeed: bool) -> Options:
    mark, option = mark_of(item), item.config.option
    given = mark.kwargs if mark else {}
    is_codspeed = is_codspeed or DECLARED == ["pytest-codspeed"]
    disables_gc = is_codspeed or bool(given.get("disable_gc", option.benchmark_disable_gc))
    timer = given.get("timer") or _timer_named(option.benchmark_timer)
    return Options(is_codspeed, disables_gc, None if timer is time.perf_counter else timer, given.get("group"))


def _timer_named(name: str | None) -> Timer | None:
    module, _, attribute = (name or "").rpartition(".")
    return getattr(import_module("time" if module == "pep418" else module), attribute) if module else None


class BenchmarkPlugin:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch

    def pytest_addoption(self, parser: Any) -> None:
        group = parser.getgroup("benchmark")
        # A conftest.py may skip the benchmarks unless one of these is given.
        for flag in ("--benchmark-only", "--benchmark-enable", "--codspeed"):
            group.addoption(flag, action="store_true", default=True)
        for flag in ("--benchmark-skip", "--benchmark-disable", "--benchmark-disable-gc"):
            group.addoption(flag, action="store_true", default=False)
        group.addoption("--benchmark-timer")

    def pytest_configure(self, config: Any) -> None:
        for name in ("benchmark", "codspeed_benchmark"):
            config.addinivalue_line("markers", f"{name}: a benchmark")

    def fixture_for(self, item: Any, is_codspeed: bool) -> BenchmarkFixture:
        params = item.callspec.params if hasattr(item, "callspec") else None
        return BenchmarkFixture(self._launch, item.name, options_of(item, is_codspeed), params)

    @pytest.fixture
    def benchmark(self, request: Any) -> BenchmarkFixture:
        return self.fixture_for(request.node, is_codspeed=False)

    @pytest.fixture
    def codspeed_benchmark(self, request: Any) -> BenchmarkFixture:
        return self.fixture_for(request.node, is_codspeed=True)

    @pytest.fixture
    def benchmark_weave(self, benchmark: BenchmarkFixture) -> object:
        return benchmark.weave

    # Those of pytest-xdist and pytest-cov, as they are where neither is at work.
    @pytest.fixture(scope="session")
    def worker_id(self) -> str:
        return "master"

    @pytest.fixture
    def no_cover(self) -> None:
        return None
