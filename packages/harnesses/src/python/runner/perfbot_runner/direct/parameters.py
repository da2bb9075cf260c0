"""Finds a parameter's values, in pytest's marks and in the stand-in's alike."""

from __future__ import annotations

from typing import Any, Iterable


def _is_parameter_set(row: object) -> bool:
    """What `pytest.param` gives."""
    return type(row).__name__ == "ParameterSet"


def values_of_fixture(params: Iterable[Any]) -> list[object]:
    return [row.values[0] if _is_parameter_set(row) else row for row in params]


def values_of_test(name: str, marks: Iterable[Any]) -> list[object]:
    for mark in marks:
        if mark.name != "parametrize":
            continue
        given = {**dict(zip(("argnames", "argvalues"), mark.args)), **mark.kwargs}
        written = given["argnames"]
        names = [one.strip() for one in written.split(",")] if isinstance(written, str) else list(written)
        if name in names:
            is_bare = isinstance(written, str) and "," not in written
            rows = [row.values if _is_parameter_set(row) else [row] if is_bare else row for row in given["argvalues"]]
            return [row[names.index(name)] for row in rows]
    raise LookupError(name)


def label_of(value: object) -> str:
    """Shows whether a place holds the same value in another launch, as it may not where the values come from a set."""
    if isinstance(value, (str, bytes)):
        return f"{value[:100]!r} {len(value)}"
    if isinstance(value, (int, float)):
        return str(hash(value))
    if isinstance(value, tuple):
        return str([label_of(one) for one in value[:10]])
    names = [getattr(value, name, None) for name in ("__name__", "name")]
    return next((one for one in names if isinstance(one, str)), type(value).__name__)
