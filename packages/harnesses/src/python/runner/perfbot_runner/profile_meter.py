"""Counts what the timed stretches use, and samples their stacks."""

from __future__ import annotations

import gc
import os
import signal
import threading
from resource import RUSAGE_SELF, getrusage
from time import monotonic_ns, process_time_ns, thread_time_ns
from types import CodeType, FrameType

from .channel import Message
from .work import Function, time_call, time_calls

TO_PERF, FROM_PERF = 5, 6
INTERVAL_NS = 250_000
MAX_DEPTH = 256
LOOPS = (time_call.__code__, time_calls.__code__)


class ProfileMeter:
    def __init__(self, purpose: str, switches_perf: bool, target: Function) -> None:
        self._switches_perf = switches_perf
        self._usage = dict.fromkeys(["userNs", "pageFaults", "contextSwitches", "collections", "collectingNs"], 0)
        self._is_open = False
        self._started_ns = monotonic_ns()
        # Only the main thread runs the handlers of signals.
        can_sample = threading.current_thread() is threading.main_thread()
        self._sampler = Sampler(target) if purpose == "stacks" and can_sample else None
        gc.callbacks.append(self._on_collection)

    def open(self) -> None:
        self._tell(b"enable\n")
        self._read(-1)
        self._is_open = True
        if self._sampler:
            self._sampler.resume()

    def close(self) -> None:
        if self._sampler:
            self._sampler.pause()
        self._is_open = False
        self._read(1)
        self._tell(b"disable\n")

    def stop(self) -> Message:
        gc.callbacks.remove(self._on_collection)
        stacks = self._sampler.stop() if self._sampler else []
        # The sampler has already left out what lies between the stretches.
        windows = [[self._started_ns, monotonic_ns()]]
        return {"type": "profiled", "windows": windows, "usage": self._usage, "cpuProfile": stacks, "notes": []}

    def _read(self, sign: int) -> None:
        usage = getrusage(RUSAGE_SELF)
        self._usage["pageFaults"] += sign * (usage.ru_minflt + usage.ru_majflt)
        self._usage["contextSwitches"] += sign * (usage.ru_nvcsw + usage.ru_nivcsw)
        self._usage["userNs"] += sign * process_time_ns()

    def _on_collection(self, phase: str, _: object) -> None:
        if self._is_open:
            self._usage["collections"] += phase == "start"
            self._usage["collectingNs"] += thread_time_ns() * (-1 if phase == "start" else 1)

    def _tell(self, command: bytes) -> None:
        if self._switches_perf:
            os.write(TO_PERF, command)
            os.read(FROM_PERF, 16)


class Sampler:
    """A timer's signal, whose handler is given the running frame. It needs neither perf nor a right."""

    def __init__(self, target: Function) -> None:
        self._target = str(getattr(target, "__qualname__", type(target).__name__))
        self._counts: dict[tuple[CodeType, ...], int] = {}
        self._last_ns = 0
        self._due = INTERVAL_NS / 1e9
        self._former = signal.signal(signal.SIGALRM, self._sample)

    def resume(self) -> None:
        self._last_ns = thread_time_ns()
        signal.setitimer(signal.ITIMER_REAL, self._due, INTERVAL_NS / 1e9)

    def pause(self) -> None:
        self._due = signal.setitimer(signal.ITIMER_REAL, 0)[0] or INTERVAL_NS / 1e9

    def _sample(self, _: int, frame: FrameType | None) -> None:
        # Signals wait for native code to return, and those that came meanwhile arrive as one.
        now = thread_time_ns()
        count, self._last_ns = max(1, round((now - self._last_ns) / INTERVAL_NS)), now
        # They are also handled as a function is entered, when the time has been its caller's.
        if frame and frame.f_lineno == frame.f_code.co_firstlineno and frame.f_lasti <= 4:
            frame = frame.f_back if frame.f_back and frame.f_back.f_code not in LOOPS else frame
        codes = []
        while frame and frame.f_code not in LOOPS:
            if frame.f_code.co_filename != __file__:
                codes.append(frame.f_code)
            frame = frame.f_back
        if frame:
            stack = tuple(codes[:MAX_DEPTH])
            self._counts[stack] = self._counts.get(stack, 0) + count

    def stop(self) -> list[Message]:
        signal.signal(signal.SIGALRM, self._former)
        # With no frame of its own, the time is the target's only if that is native.
        native = [] if any(self._counts) else [[self._target, ""]]
        stacks = [([_frame_of(code) for code in stack[::-1]] or native, n) for stack, n in self._counts.items()]
        return [{"frames": frames, "count": count} for frames, count in stacks if frames]


def _frame_of(code: CodeType) -> list[str]:
    file = code.co_filename.replace(os.getcwd() + os.sep, "").rpartition("-packages/")[2]
    return [getattr(code, "co_qualname", code.co_name), file]
