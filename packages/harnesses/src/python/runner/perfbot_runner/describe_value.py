"""Text that is equal for equal values, in any launch of either side."""

from __future__ import annotations

import hashlib
import os
import re
import sysconfig
from collections import deque
from collections.abc import Mapping, Set
from enum import Enum
from inspect import getmodule
from typing import Any

MAX_DEPTH, MAX_PARTS, MAX_SHOWN = 12, 300_000, 60
ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")
TEMPORARY = re.escape(os.environ.get("TMPDIR", "/tmp")) + r"(/pytest-of-[^/]+/pytest-\d+)?"
PLACES = re.compile(f"{re.escape(os.getcwd())}|{TEMPORARY}")


def describe_value(value: object) -> str:
    text = _Describer().describe(value, 0)
    if len(text) <= MAX_SHOWN:
        return text
    return f"{text[:MAX_SHOWN]}… #{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"


def _is_standard(kind: type) -> bool:
    file = getattr(getmodule(kind), "__file__", None) or ""
    is_in_library = file.startswith(sysconfig.get_path("stdlib")) and "-packages" not in file
    return is_in_library or kind.__module__ in ("builtins", "array")


def _fields_of(value: object) -> dict[str, object]:
    slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
    names = [name for name in [*getattr(value, "__dict__", ()), *slots] if not name.startswith("_")]
    return {name: getattr(value, name, None) for name in names}


class _Describer:
    def __init__(self) -> None:
        self._parts = 0
        self._open: set[int] = set()

    def describe(self, value: object, depth: int) -> str:
        self._parts += 1
        if depth > MAX_DEPTH or self._parts > MAX_PARTS or id(value) in self._open:
            return "…"
        self._open.add(id(value))
        try:
            return self._text_of(value, depth + 1)
        except Exception:
            return "?"
        finally:
            self._open.discard(id(value))

    def _unordered(self, entries: list[Any], depth: int) -> str:
        """Where the limit falls among them depends on their order, so then only their number counts."""
        texts = sorted(": ".join(self.describe(part, depth) for part in entry) for entry in entries)
        return f"{{{len(entries)} entries}}" if self._parts > MAX_PARTS else f"{{{', '.join(texts)}}}"

    def _text_of(self, value: Any, depth: int) -> str:
        if isinstance(value, Enum):
            return str(value.name)
        if isinstance(value, float):
            return f"{value + 0.0:.10g}"
        if isinstance(value, complex):
            return f"{value:.10g}"
        if isinstance(value, int):
            return hex(value) if value.bit_length() > 1000 else f"{value}"
        if isinstance(value, str):
            return ADDRESS.sub("", PLACES.sub("", str.__repr__(value)))
        if isinstance(value, (bytes, bytearray, memoryview)):
            return repr(bytes(value))
        if isinstance(value, Mapping):
            return self._unordered(list(value.items()), depth)
        if isinstance(value, Set):
            return self._unordered([[one] for one in value], depth)
        if isinstance(value, (list, tuple, deque)):
            return f"[{', '.join(self.describe(one, depth) for one, _ in zip(value, range(MAX_PARTS)))}]"
        if isinstance(value, type) or hasattr(value, "__code__"):
            return str(value.__name__)
        if hasattr(value, "tolist") and hasattr(value, "dtype"):
            return self._array(value, depth)
        fields = _fields_of(value)
        if fields:
            return self._unordered(list(fields.items()), depth)
        # A repository's own repr may change while the value stays.
        return ADDRESS.sub("", PLACES.sub("", repr(value))) if _is_standard(type(value)) else "{}"

    def _array(self, value: Any, depth: int) -> str:
        items = value.ravel()[:MAX_PARTS].tolist()
        if value.dtype.kind == "f" and value.dtype.itemsize < 8:
            items = [float(f"{one:.5g}") for one in items]
        return self.describe(items[0] if value.shape == () else [value.shape, items], depth)
