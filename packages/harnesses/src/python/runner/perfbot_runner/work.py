"""What a test hands to its `benchmark` fixture, and the loop that times it."""

from __future__ import annotations

from time import perf_counter_ns
from typing import Any, Callable, Mapping, NamedTuple, Sequence, Tuple

Arguments = Tuple[Sequence[Any], Mapping[str, Any]]
Function = Callable[..., Any]
Timer = Callable[[], float]


class Work(NamedTuple):
    target: Function
    arguments: Arguments
    disables_gc: bool = False
    #: The user's own clock, in seconds.
    timer: Timer | None = None
    #: Comes before each round, and gives its arguments.
    setup: Callable[[], Arguments] | None = None
    teardown: Function | None = None
    #: The calls in a round.
    iterations: int = 1
    #: How many rounds the test has asked for, where it says.
    rounds: int | None = None
    is_whole_test: bool = False

    @property
    def is_single_call(self) -> bool:
        """The call may use up what the test has prepared, so the test must run again for the next."""
        return self.rounds == 1 and self.iterations == 1

    @property
    def has_rounds(self) -> bool:
        return self.is_single_call or self.setup is not None or self.teardown is not None


def time_calls(target: Function, arguments: Arguments, count: int, clock: Timer = perf_counter_ns) -> float:
    """The same loop as pytest-benchmark's."""
    args, kwargs = arguments
    loops = range(count)
    start = clock()
    for _ in loops:
        target(*args, **kwargs)
    return clock() - start


def time_call(target: Function, arguments: Arguments, clock: Timer = perf_counter_ns) -> tuple[float, object]:
    args, kwargs = arguments
    start = clock()
    result = target(*args, **kwargs)
    return clock() - start, result
