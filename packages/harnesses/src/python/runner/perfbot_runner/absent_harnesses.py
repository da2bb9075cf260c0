"""A file may import its harness only for the fixture's type, so that works even where the harness is not installed."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from .fixture import BenchmarkFixture

MODULES = {"pytest_benchmark", "pytest_benchmark.fixture", "pytest_benchmark.plugin"}
MODULES |= {"pytest_codspeed", "pytest_codspeed.plugin"}


class AbsentHarnesses:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["BenchmarkFixture"] = BenchmarkFixture


def stand_in_for_absent_harnesses() -> None:
    sys.meta_path.append(AbsentHarnesses())
