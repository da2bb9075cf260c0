"""Stands in for the fixtures of pytest-benchmark and pytest-codspeed, whichever release is installed."""

from __future__ import annotations

import random
from typing import Any, Callable, Mapping, NamedTuple, Sequence

from .launch import Launch
from .work import Arguments, Function, Timer, Work


class Options(NamedTuple):
    """From the test's mark and from `addopts`."""

    is_codspeed: bool
    disables_gc: bool
    timer: Timer | None = None
    group: str | None = None


class BenchmarkFixture:
    enabled, disabled, skipped, has_error = True, False, False, False

    def __init__(self, launch: Launch, name: str, options: Options, params: Mapping[str, Any] | None = None) -> None:
        self.name = name
        self.fullname = f"{launch.path}::{name}"
        self.param = name.partition("[")[2][:-1] or None
        self.params = params
        self.group = options.group
        self.extra_info: dict[str, object] = {}
        self.were_stats_read = False
        self._launch = launch
        self._options = options
        self._is_used = False
        self._rollbacks: list[Callable[[], object]] = []
        launch.fixtures.append(self)

    def __call__(self, function_to_benchmark: Function, /, *args: object, **kwargs: object) -> Any:
        return self._run(Work(function_to_benchmark, (args, kwargs)))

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
            passed = given if self._options.is_codspeed else ((), {})

            def make_arguments() -> Arguments:
                return setup(*passed[0], **passed[1]) or given

        work = Work(target, given, setup=make_arguments, teardown=teardown, iterations=iterations)
        return self._run(work._replace(rounds=rounds + warmup_rounds))

    def time_whole(self, test: Function) -> None:
        self._run(Work(test, ((), {}), is_whole_test=True))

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

    def _run(self, work: Work) -> object:
        if self._is_used:
            raise RuntimeError("A test can use its benchmark fixture only once.")
        self._is_used = True
        options = self._options
        if options.is_codspeed:
            random.seed(0)
        return self._launch.run(work._replace(disables_gc=options.disables_gc, timer=options.timer))
