"""Runs one of pytest's items for a launch, as often as that needs."""

from __future__ import annotations

import os
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, Iterator

import pytest
from _pytest.runner import runtestprotocol

from .benchmark_plugin import BenchmarkPlugin
from .items import definitions_of, has_fixture
from .launch import Launch, Stop

CHECKOUT = os.getcwd() + os.sep


def is_parameter(definition: Any) -> bool:
    return bool(definition.func.__name__ == "get_direct_param_fixture_func")


def _has_own_hook(item: Any, *names: str) -> bool:
    """In a conftest.py, or in a plug-in that is part of the repository."""
    hooks = [one for name in names for one in getattr(item.ihook, name).get_hookimpls()]
    files = [getattr(one.plugin, "__file__", None) or "" for one in hooks]
    return any(one.startswith(CHECKOUT) and "-packages/" not in one[len(CHECKOUT) :] for one in files)


def is_plain(item: Any) -> bool:
    """Calling its function is all that there is to running it."""
    has_hook = _has_own_hook(item, "pytest_pyfunc_call")
    return type(item) is pytest.Function and not iscoroutinefunction(item.obj) and not has_hook


class ItemRunner:
    """A plug-in."""

    def __init__(self, harness: BenchmarkPlugin, launch: Launch) -> None:
        self._harness = harness
        self._errors: list[BaseException] = []
        self._launch = launch

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> bool:
        launch, run_once = self._launch, item.runtest
        # With no fixture to renew, the function alone can be called again, which is far quicker.
        is_renewed = any(
            one.scope == "function" and not is_parameter(one) and one.func.__module__ != BenchmarkPlugin.__module__
            for one in definitions_of(item)
        ) or _has_own_hook(item, "pytest_runtest_setup", "pytest_runtest_call", "pytest_runtest_teardown")
        is_light = is_plain(item) and not is_renewed

        def runtest() -> None:
            arguments = {name: item.funcargs[name] for name in item._fixtureinfo.argnames if name in item.funcargs}
            call = partial(item.obj, **arguments) if is_plain(item) else run_once
            try:
                if not has_fixture(item):
                    self._harness.fixture_for(item).time_whole(call)
                    return
                run_once()
                while is_light and launch.answer is None and launch.end_test(None):
                    call()
            except Stop:
                pass

        item.runtest = runtest
        while True:
            self._errors.clear()
            launch.fixtures.clear()
            # Fixtures of a wider scope stay until the session ends.
            runtestprotocol(item, log=False, nextitem=item.parent)
            if not launch.end_test(self._errors[0] if self._errors else None):
                return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
        yield
        if call.excinfo:
            self._errors.append(call.excinfo.value)
