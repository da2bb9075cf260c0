"""The launch protocol's descriptors."""

from __future__ import annotations

import json
import os
from typing import Any, Dict

Message = Dict[str, Any]

REQUESTS, ANSWERS = 3, 4


def hide_from_children() -> None:
    def close() -> None:
        with open(os.devnull, "r+b") as nothing:
            for descriptor in (REQUESTS, ANSWERS):
                os.dup2(nothing.fileno(), descriptor, inheritable=False)

    for descriptor in (REQUESTS, ANSWERS):
        os.set_inheritable(descriptor, False)
    os.register_at_fork(after_in_child=close)


def receive() -> Message:
    line = b""
    while not line.endswith(b"\n"):
        part = os.read(REQUESTS, 4096)
        if not part:
            os._exit(1)
        line += part
    request: Message = json.loads(line)
    return request


def send(answer: Message) -> None:
    line = json.dumps(answer).encode() + b"\n"
    while line:
        line = line[os.write(ANSWERS, line) :]
