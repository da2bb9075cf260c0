from __future__ import annotations

import os

from .channel import Message

HARNESS = (os.path.dirname(os.path.dirname(__file__)), "<frozen ")
PYTEST = ("/_pytest/", "/pluggy/", "/importlib/", "/perfbot_paths.py")
MAX_EXCERPT = 8000
REMEDY = " If that is a dependency, declare it in pyproject.toml, or set build in .github/perfbot.yml to install it."


def cause_of(error: BaseException) -> BaseException:
    """pytest wraps the errors of imports."""
    is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    inner = error.__cause__ or error.__context__
    return cause_of(inner) if is_wrapper and inner else error


def skipped_because(reason: str) -> Message:
    return {"type": "failed", "message": reason, "excerpt": "", "isSkipped": True}


def _unparsed_import(error: BaseException, path: str) -> str | None:
    """A syntax error in another file is no fault of the benchmark that imports it."""
    if not isinstance(error, SyntaxError) or not error.filename or not os.path.isfile(error.filename):
        return None
    if os.path.abspath(error.filename) == os.path.abspath(path):
        return None
    return f"There is a syntax error at {os.path.relpath(error.filename)}:{error.lineno}."


def failure_of(subject: str, error: BaseException, path: str) -> Message:
    """`path` is the benchmark's file."""
    import traceback

    error = cause_of(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(HARNESS) and not any(part in frame.filename for part in PYTEST)
    ]
    kind = type(error).__name__
    if kind in ("Skipped", "SkipTest", "XFailed"):
        return skipped_because(str(error))
    if kind == "FixtureLookupError":
        said = [f"There is no fixture {getattr(error, 'argname', '')!r}.\n"]
    else:
        said = traceback.format_exception_only(type(error), error)
    text = "".join([*said, *traceback.format_list(frames[::-1])]).replace(os.getcwd() + os.sep, "")
    is_in_own_file = bool(frames) and frames[-1].filename == os.path.abspath(path)
    is_lack = isinstance(error, (ImportError, AttributeError, FileNotFoundError))
    is_new_argument = isinstance(error, TypeError) and "unexpected keyword argument" in text
    message = f"{subject} raised {kind}.{REMEDY if isinstance(error, ModuleNotFoundError) else ''}"
    return {
        "type": "failed",
        "message": _unparsed_import(error, path) or message,
        "excerpt": text[:MAX_EXCERPT],
        "isMissingApi": (is_in_own_file and is_lack) or (is_new_argument and (is_in_own_file or not frames)),
    }
