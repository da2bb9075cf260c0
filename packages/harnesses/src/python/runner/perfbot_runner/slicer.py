"""Serves slices from inside a test's call of its `benchmark` fixture."""

from __future__ import annotations

import gc
from time import perf_counter_ns
from typing import TYPE_CHECKING

from .channel import Message, receive, send
from .readings import Readings
from .work import Arguments, Work, time_call, time_calls

if TYPE_CHECKING:
    from .profile_meter import ProfileMeter


class Slicer:
    """A slice may span several runs of the test, so its state is kept here."""

    def __init__(self) -> None:
        #: The request that has ended the slices.
        self.finish: Message | None = None
        #: Each slice's seconds for a call.
        self.times: list[float] = []
        self._readings = Readings()
        self._meter: ProfileMeter | None = None
        self._rounds_left = 0
        self._operations = 0
        self._elapsed = 0.0

    def serve(self, work: Work) -> object:
        """Returns at `finish`, or with the last result where the test must run again first."""
        result, rounds = None, 0
        while self._rounds_left or self._begin_slice(work):
            if not work.has_rounds:
                self._time(work, work.arguments, self._rounds_left)
                self._rounds_left = 0
                continue
            try:
                arguments = work.setup() if work.setup else work.arguments
            except (LookupError, StopIteration):
                # The test has prepared inputs for as many rounds as it asked for.
                if rounds < (work.rounds or 1):
                    raise
                return result
            result = self._time(work, arguments, work.iterations)
            if work.teardown:
                work.teardown(*arguments[0], **arguments[1])
            self._rounds_left -= 1
            rounds += 1
            if work.is_single_call and not work.setup:
                return result
        return None

    def _time(self, work: Work, arguments: Arguments, count: int) -> object:
        clock, result, meter = work.timer or perf_counter_ns, None, self._meter
        pauses_gc = work.disables_gc and gc.isenabled()
        if pauses_gc:
            gc.disable()
        if meter:
            meter.open()
        self._readings.open()
        try:
            if count == 1 and work.has_rounds:
                elapsed, result = time_call(work.target, arguments, clock)
            else:
                elapsed = time_calls(work.target, arguments, count, clock)
            self._readings.close(int(elapsed))
        finally:
            if meter:
                meter.close()
            if pauses_gc:
                gc.enable()
        self._elapsed += elapsed
        self._operations += count
        return result

    def _answer(self, work: Work) -> None:
        wall_ns = max(0.0, self._elapsed * (1e9 if work.timer else 1))
        # The kernel's counters say nothing of another clock.
        readings = {} if work.timer else self._readings.report()
        # No thread compiles for the interpreter, so the warm-up need not wait for others to rest.
        send({"type": "timed", "operations": self._operations, "wallNs": wall_ns, "compiling": False, **readings})
        self._operations, self._elapsed = 0, 0.0

    def _begin_slice(self, work: Work) -> bool:
        """Answers only now, so that the rest of the test doesn't run in the other side's turn."""
        if self._operations:
            self.times.append(self._elapsed / self._operations / (1 if work.timer else 1e9))
            self._answer(work)
        while True:
            request = receive()
            if request["type"] == "finish":
                self.finish = request
                return False
            if request["type"] != "slice":
                send(self._switch_profile(request, work))
                continue
            self._readings.begin(request["readsAll"], work.has_rounds)
            if not request["empty"]:
                self._rounds_left = request["count"]
                return True
            # Both harnesses count their loop and the call, so there is nothing to take out.
            self._readings.open()
            self._readings.close(0)
            self._operations = request["count"] * (work.iterations if work.has_rounds else 1)
            self._answer(work)

    def _switch_profile(self, request: Message, work: Work) -> Message:
        from .profile_meter import ProfileMeter

        if self._meter:
            meter, self._meter = self._meter, None
            return meter.stop()
        self._meter = ProfileMeter(request["purpose"], request["switchesPerf"], work.target)
        return {"type": "profiling"}
