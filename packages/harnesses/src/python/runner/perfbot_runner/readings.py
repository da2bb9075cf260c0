"""Linux's counters at the start and the end of a slice, each added up over its timed stretches."""

from __future__ import annotations

import os
import sys
from _thread import get_native_id
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from time import perf_counter_ns, process_time_ns, thread_time_ns

from .channel import Message

NAMES = ("cpuNs", "runNs", "waitNs", "sleeps", "othersWaitNs", "childFaults")
#: The process's clock is read outside the thread's, so this much more of it is no other thread's work.
READING_NS = 20_000
#: A round this short has lost nothing to another program, and calls to the kernel around it would slow it.
SHORT_NS = 30_000
#: A long round may start from readings this old, which leaves short ones undisturbed for as long.
FRESH_NS = 300_000


def _read(path: str) -> bytes:
    """Empty for a thread that has ended."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(256)
    except OSError:
        return b""


def _wait_ns(schedstat: int) -> int:
    return int(os.pread(schedstat, 128, 0).split()[1])


def _others_wait_ns() -> int:
    own = str(get_native_id())
    texts = [_read(f"/proc/self/task/{one}/schedstat") for one in os.listdir("/proc/self/task") if one != own]
    return sum(int(text.split()[1]) for text in texts if text)


class Readings:
    """Belongs to the thread that makes it."""

    def __init__(self) -> None:
        path = "/proc/thread-self/schedstat"
        self._schedstat = os.open(path, os.O_RDONLY) if sys.platform == "linux" and _read(path) else None
        self._opened: list[int] = []
        self._opened_at = self._age_ns = 0
        self.begin(reads_all=False, are_sums=False)

    def begin(self, reads_all: bool, are_sums: bool) -> None:
        self._reads_all, self._are_sums = reads_all, are_sums
        self._rises = [0] * len(NAMES)
        self._is_open = False

    def open(self) -> None:
        self._age_ns = perf_counter_ns() - self._opened_at
        if self._schedstat is None or (self._is_open and self._age_ns < FRESH_NS):
            return
        costly = self._costly()
        sleeps, wait_ns = getrusage(RUSAGE_SELF).ru_nvcsw, _wait_ns(self._schedstat)
        self._is_open, self._age_ns, self._opened_at = True, 0, perf_counter_ns()
        self._opened = [process_time_ns(), thread_time_ns(), wait_ns, sleeps, *costly]

    def close(self, wall_ns: int) -> None:
        if self._schedstat is None:
            return
        if self._are_sums and wall_ns < SHORT_NS:
            self._rises[0] += wall_ns
            self._rises[1] += wall_ns
            return
        run_ns, cpu_ns = thread_time_ns(), process_time_ns()
        now = [cpu_ns, run_ns, _wait_ns(self._schedstat), getrusage(RUSAGE_SELF).ru_nvcsw, *self._costly()]
        rises = [end - start for start, end in zip(self._opened, now)]
        others_ns = rises[0] - rises[1]
        # Reading these clocks would add up over many stretches.
        rises[1] = max(0, min(rises[1] - self._age_ns, wall_ns))
        rises[0] = rises[1] + (others_ns if others_ns > READING_NS else 0)
        self._rises = [total + rise for total, rise in zip(self._rises, rises)]
        self._is_open = False

    def _costly(self) -> tuple[int, int]:
        return (_others_wait_ns(), getrusage(RUSAGE_CHILDREN).ru_minflt) if self._reads_all else (0, 0)

    def report(self) -> Message:
        if self._schedstat is None:
            return {}
        readings = {
            "start": dict(zip(NAMES, self._opened)),
            "end": {name: max(0, start + rise) for name, start, rise in zip(NAMES, self._opened, self._rises)},
            "areSums": self._are_sums,
            "hasRunningChild": self._reads_all and bool(_read("/proc/thread-self/children")),
        }
        return {"readings": readings}
