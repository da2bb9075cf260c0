"""Stands in for the fixtures of pytest-benchmark and pytest-codspeed, whichever release is installed."""

from __future__ import annotations

import random
from importlib import import_module
from time import perf_counter
from typing import Any, Callable, Mapping, Sequence

from .launch import Launch
from .work import Arguments, Function, Timer, Work


def _timer_named(name: str) -> Timer | None:
    module, _, attribute = name.rpartition(".")
    return getattr(import_module("time" if module == "pep418" else module), attribute) if module else None


class BenchmarkFixture:
    enabled, disabled, skipped, has_error = True, False, False, False

    def __init__(self, launch: Launch, name: str, marked: Mapping[str, Any], params: Mapping[str, Any] | None) -> None:
        """`marked` holds the options of the test's mark."""
        self.name = name
        self.fullname = f"{launch.path}::{name}"
        self.param = name.partition("[")[2][:-1] or None
        self.params = params
        self.group = marked.get("group")
        self.extra_info: dict[str, object] = {}
        self.were_stats_read = False
        self._launch = launch
        self._is_codspeed = launch.settings.get("is_codspeed", False)
        self._disables_gc = launch.settings.get("disables_gc", False)
        timer = marked.get("timer") or _timer_named(launch.settings.get("timer", ""))
        self._timer = None if timer is perf_counter else timer
        self._is_used = False
        self._rollbacks: list[Callable[[], object]] = []
        launch.fixtures.append(self)

    def __call__(self, function_to_benchmark: Function, /, *args: object, **kwargs: object) -> Any:
        return self._run(function_to_benchmark, (args, kwargs))

    def pedantic(
        self,
        target: Function,
        args: Sequence[object] = (),
        kwargs: Mapping[str, object] | None = None,
        setup: Function | None = None,
        teardown: Function | None = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> Any:
        if iterations < 1 or rounds < 1:
            raise ValueError("`iterations` and `rounds` must be positive.")
        if iterations > 1 and setup:
            raise ValueError("With `setup`, a round can have only one iteration.")
        given: Arguments = (args, kwargs or {})
        make_arguments = None
        if setup:
            passed = given if self._is_codspeed else ((), {})

            def make_arguments() -> Arguments:
                return setup(*passed[0], **passed[1]) or given

        rounds += warmup_rounds
        return self._run(target, given, setup=make_arguments, teardown=teardown, iterations=iterations, rounds=rounds)

    def time_whole(self, test: Function) -> None:
        self._run(test, ((), {}), is_whole_test=True)

    def weave(self, target: object, **kwargs: object) -> None:
        import aspectlib  # type: ignore[import-not-found]

        def aspect(function: Function) -> Function:
            return lambda *args, **named: self(function, *args, **named)

        self._rollbacks.append(aspectlib.weave(target, aspect, **kwargs).rollback)

    patch = weave

    @property
    def stats(self) -> object:
        from .stats import Stats

        self.were_stats_read = True
        slicer = self._launch.slicer
        return Stats(slicer.times or [1.0]) if slicer else None

    def reset(self) -> None:
        self._is_used = False
        while self._rollbacks:
            self._rollbacks.pop()()

    def _run(self, target: Function, arguments: Arguments, **more: Any) -> object:
        if self._is_used:
            raise RuntimeError("A test can use its benchmark fixture only once.")
        self._is_used = True
        if self._is_codspeed:
            random.seed(0)
        return self._launch.run(Work(target, arguments, self._disables_gc, self._timer, **more))
