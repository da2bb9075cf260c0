"""What a benchmark's first calls return, and do to their input. A timed launch never loads this."""

from __future__ import annotations

import gc
from collections import deque
from contextlib import suppress
from time import monotonic
from typing import Any

from .channel import Message
from .describe_value import describe_value
from .work import Work

MOST_CALLS, MOST_SECONDS = 200, 0.3


def make_first_calls(work: Work, spent: list[tuple[object, Message]]) -> Message | None:
    """None where the test must run again, to show whether it renews the inputs that are then in `spent`."""

    def call() -> str | None:
        args, kwargs = work.setup() if work.setup else work.arguments
        result = work.target(*args, **kwargs)
        # One that returns nothing may have left its result in its fresh arguments.
        if result is None and work.setup and (args or kwargs):
            result = [args, kwargs]
        output = None if result is None else describe_value(result)
        if work.teardown:
            work.teardown(*args, **kwargs)
        return output

    if work.disables_gc:
        gc.disable()
    if work.setup or work.teardown:
        return {"type": "called", "outputs": [call()], "usedUp": None}

    inputs = _inputs_of(work)
    if spent:
        kept = (name for name, value in inputs.items() if any(value is one for one, _ in spent))
        return {**spent[0][1], "usedUp": next(kept, None)}
    before = {name: list(value) for name, value in inputs.items()}
    deadline = monotonic() + MOST_SECONDS
    outputs = [call()]
    changed = {name: list(value) for name, value in inputs.items() if _is_spent(before[name], list(value))}
    if work.is_single_call:
        answer = {"type": "called", "outputs": outputs, "usedUp": None}
        spent += [(inputs[name], answer) for name in changed]
        return None if spent else answer
    # A shuffle changes its input at every call, and so does the same work each time.
    if changed or monotonic() < deadline:
        outputs.append(call())
    used_up = next((name for name, after in changed.items() if _ids(after) == _ids(list(inputs[name]))), None)
    while not used_up and outputs[0] != outputs[-1] == outputs[1] and len(outputs) < MOST_CALLS:
        if monotonic() > deadline:
            break
        outputs.append(call())
    return {"type": "called", "outputs": outputs, "usedUp": used_up}


def _ids(items: list[object]) -> list[int]:
    return [id(item) for item in items]


def _is_spent(before: list[object], after: list[object]) -> bool:
    """Drained, or put in another order."""
    return _ids(before) != _ids(after) and (not after or sorted(_ids(before)) == sorted(_ids(after)))


def _inputs_of(work: Work) -> dict[str, Any]:
    args, kwargs = work.arguments
    found = {f"argument {index + 1}": value for index, value in enumerate(args)}
    found.update(kwargs, self=getattr(work.target, "__self__", None))
    names = getattr(getattr(work.target, "__code__", None), "co_freevars", ())
    for name, cell in zip(names, getattr(work.target, "__closure__", None) or ()):
        with suppress(ValueError):
            found[name] = cell.cell_contents
    return {name: value for name, value in found.items() if type(value) in (list, deque, set, dict)}
