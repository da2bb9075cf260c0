"""Linux's counters at the start and the end of a slice, each added up over its timed stretches."""

from __future__ import annotations

import os
import sys
from _thread import get_native_id
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from time import process_time_ns, thread_time_ns

from .channel import Message

NAMES = ("cpuNs", "runNs", "waitNs", "sleeps", "othersWaitNs", "childFaults")
#: The process's clock is read outside the thread's, so this much more of it is no other thread's work.
READING_NS = 20_000


def _read(path: str) -> bytes:
    """Empty for a thread that has ended."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(256)
    except OSError:
        return b""


def _others_wait_ns() -> int:
    own = str(get_native_id())
    texts = [_read(f"/proc/self/task/{one}/schedstat") for one in os.listdir("/proc/self/task") if one != own]
    return sum(int(text.split()[1]) for text in texts if text)


class Readings:
    """Belongs to the thread that makes it."""

    def __init__(self) -> None:
        path = "/proc/thread-self/schedstat"
        self._schedstat = os.open(path, os.O_RDONLY) if sys.platform == "linux" and _read(path) else None
        self._cpu_ns = self._run_ns = 0
        self.begin(reads_all=False)

    def begin(self, reads_all: bool) -> None:
        self._reads_all = reads_all
        self._start, self._end = [0] * len(NAMES), [0] * len(NAMES)

    def open(self) -> None:
        if self._schedstat is None:
            return
        start = self._start
        if self._reads_all:
            start[4] += _others_wait_ns()
            start[5] += getrusage(RUSAGE_CHILDREN).ru_minflt
        start[3] += getrusage(RUSAGE_SELF).ru_nvcsw
        start[2] += int(os.pread(self._schedstat, 128, 0).split()[1])
        self._cpu_ns = process_time_ns()
        self._run_ns = thread_time_ns()

    def close(self, wall_ns: float) -> None:
        if self._schedstat is None:
            return
        run_ns, cpu_ns, end = thread_time_ns(), process_time_ns(), self._end
        # Reading these clocks can take longer than a short call, and would add up over many stretches.
        ran_ns = min(run_ns - self._run_ns, max(0, int(wall_ns)))
        others_ns = (cpu_ns - self._cpu_ns) - (run_ns - self._run_ns)
        self._start[0] += self._cpu_ns
        self._start[1] += self._run_ns
        end[0] += self._cpu_ns + ran_ns + (others_ns if others_ns > READING_NS else 0)
        end[1] += self._run_ns + ran_ns
        end[2] += int(os.pread(self._schedstat, 128, 0).split()[1])
        end[3] += getrusage(RUSAGE_SELF).ru_nvcsw
        if self._reads_all:
            end[5] += getrusage(RUSAGE_CHILDREN).ru_minflt
            end[4] += _others_wait_ns()

    def report(self, are_sums: bool) -> Message:
        if self._schedstat is None:
            return {}
        readings = {
            "start": dict(zip(NAMES, self._start)),
            "end": dict(zip(NAMES, self._end)),
            "areSums": are_sums,
            "hasRunningChild": self._reads_all and bool(_read("/proc/thread-self/children")),
        }
        return {"readings": readings}
