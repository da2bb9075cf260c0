"""Takes the place of pytest-benchmark and pytest-codspeed in a session: their options, marks and fixtures."""

from __future__ import annotations

import os
from typing import Any

import pytest

from .fixture import BenchmarkFixture
from .items import options_marked_on
from .launch import Launch

#: The harnesses that the repository's manifests name.
DECLARED = os.environ.get("PERFBOT_PYTEST_PLUGINS", "").split()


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

    def fixture_for(self, item: Any) -> BenchmarkFixture:
        params = item.callspec.params if hasattr(item, "callspec") else None
        return BenchmarkFixture(self._launch, item.name, options_marked_on(item), params)

    @pytest.fixture
    def benchmark(self, request: Any) -> BenchmarkFixture:
        return self.fixture_for(request.node)

    @pytest.fixture
    def codspeed_benchmark(self, request: Any) -> BenchmarkFixture:
        return self.fixture_for(request.node)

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
