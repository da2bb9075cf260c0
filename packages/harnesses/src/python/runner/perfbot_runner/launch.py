"""One launch's part in the protocol, from `select` or `call` to its last answer."""

from __future__ import annotations

import gc
import os
import random
from time import process_time_ns
from typing import TYPE_CHECKING

from .channel import Message, send
from .failures import failure_of, skipped_because
from .shared_settings import agreed_settings
from .slicer import Slicer
from .work import Work

if TYPE_CHECKING:
    from .fixture import BenchmarkFixture


class Stop(BaseException):
    """Leaves the test early. Its fixtures are still torn down."""


class Launch:
    def __init__(self, request: Message, path: str) -> None:
        self.request = request
        self.path = path
        self.settings = agreed_settings() or {}
        #: What it says last. Until it has one, a test that has called its fixture is run again.
        self.answer: Message | None = None
        self.slicer: Slicer | None = None
        self.fixtures: list[BenchmarkFixture] = []
        self._spent_inputs: list[tuple[object, Message]] = []
        self._was_called = False
        self._may_fail_test = True
        self._started_ns = 0

    def begin_loading(self) -> None:
        """Before the repository's code. The collector need not look through the harness's objects again and again."""
        # Inputs made at random are then the same on both sides of a pair.
        random.seed(os.environ.get("PERFBOT_SEED"))
        gc.freeze()
        gc.enable()
        self._started_ns = process_time_ns()

    def run(self, work: Work) -> object:
        """What the fixture does."""
        self._was_called = True
        try:
            return self._serve(work)
        except Exception as error:
            # The test might catch it, and pass.
            self.answer = None
            self.fail("The benchmark", error)
            raise Stop from None

    def _serve(self, work: Work) -> object:
        if self.request["type"] == "call":
            from .first_calls import make_first_calls

            self.answer = make_first_calls(work, self._spent_inputs)
            raise Stop
        if not self.slicer:
            load_ns = process_time_ns() - self._started_ns
            # Otherwise what was loaded would decide when the first full collection comes, the same way in every launch.
            gc.collect()
            self.slicer = Slicer()
            send({"type": "selected", "loadNs": load_ns})
        result = self.slicer.serve(work)
        if not self.slicer.finish:
            # What follows a `pedantic` may count on its number of rounds.
            self._may_fail_test = work.is_single_call and not work.setup
            return result
        self.answer = {"type": "finished", "warnings": []}
        # Once for each benchmark, the rest of the test gets a result to check.
        if not self.slicer.finish["inspect"] or work.rounds is not None or work.is_whole_test:
            raise Stop
        return work.target(*work.arguments[0], **work.arguments[1])

    def end_test(self, error: BaseException | None) -> bool:
        """Takes the outcome of one run of the test. True where it must run again."""
        was_called, self._was_called = self._was_called, False
        # A bound on the time is for the harness's own rounds to meet.
        is_excused = not self._may_fail_test or any(one.were_stats_read for one in self.fixtures)
        for fixture in self.fixtures:
            fixture.reset()
        if error and not isinstance(error, Stop) and not (was_called and is_excused):
            self.fail("The rest of the test" if was_called else "The set-up", error)
        elif not was_called and not self.answer:
            self.answer = skipped_because("The test never calls its benchmark fixture.")
        return self.answer is None

    def fail(self, subject: str, error: BaseException) -> None:
        if not self.answer or self.answer["type"] != "failed":
            self.answer = failure_of(subject, error, self.path)
