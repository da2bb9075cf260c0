"""Runs pytest on one file, to list its benchmarks or to serve one."""

from __future__ import annotations

import builtins
import os
import platform
import sys
from importlib import import_module
from typing import Any, Iterator

import pytest

from .benchmark_plugin import DECLARED, BenchmarkPlugin
from .channel import Message, receive, send
from .conftests import pass_over_broken_conftests
from .failures import failure_of
from .items import benchmarks_among
from .launch import Launch
from .plan import Plan, is_snippet, write_plan
from .plugins import installed_plugins, is_disturbing_import
from .run_item import ItemRunner
from .settings import Settings

UNUSED = ["faulthandler", "unraisableexception", "threadexception", "pastebin", "stepwise"]


def runtime() -> list[str]:
    return [f"{platform.python_implementation()} {platform.python_version()}", f"pytest {pytest.__version__}"]


def arguments_for(path: str, scratch: str) -> list[str]:
    arguments = [os.path.abspath(path), "-qq", "--tb=no", "--assert=plain", "-o", f"cache_dir={scratch}/pytest-cache"]
    if is_snippet(path):
        vars(builtins)["pytest"] = pytest
        arguments += ["--noconftest", "-o", "python_functions=test bench", "-o", "python_classes=Test"]
    return [*arguments, *(f"-pno:{name}" for name in UNUSED)]


class Session:
    """A plug-in. Without a plan it makes one, and answers `loaded`."""

    def __init__(self, launch: Launch, plan: Plan | None, plan_path: str) -> None:
        self.launch = launch
        self.plugins = plan["plugins"] if plan else installed_plugins()
        self.settings = Settings()
        self.harness = BenchmarkPlugin(launch)
        self._runner = ItemRunner(self.harness, launch)
        self.warnings: list[str] = []
        self._route = plan["tests"][launch.request["name"]]["route"] if plan else None
        self._plan_path = plan_path
        self._error: BaseException | None = None

    def run(self, scratch: str) -> Message:
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        path = self.launch.path
        status = 1
        try:
            status = pytest.main(arguments_for(path, scratch), plugins=[self.settings, self, self._runner])
        except Exception as error:
            # As from a hook that reports on the real harness's results, when the benchmark is over.
            self._error = self._error or error
        if self.launch.answer:
            return self.launch.answer
        if self._error:
            return failure_of("Loading the file", self._error, path)
        # It has said why.
        sys.exit(int(status) or 1)

    def pytest_addoption(self, pluginmanager: Any) -> None:
        pluginmanager.register(self.harness, "benchmark")
        for name, module in self.plugins.items():
            try:
                pluginmanager.register(import_module(module), name)
            except Exception as error:
                self.warnings.append(f"pytest's plug-in {name} was left out, since it doesn't load: {error}")
        pass_over_broken_conftests(pluginmanager, self.warnings)
        # As by `pytest_plugins`, which names a module.
        load = pluginmanager.import_plugin

        def import_plugin(name: str, *args: object, **kwargs: object) -> None:
            if name not in self.plugins.values() and not is_disturbing_import(name):
                load(name, *args, **kwargs)

        pluginmanager.import_plugin = import_plugin

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Iterator[None]:
        os.environ.pop("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
        self.launch.begin_loading()
        outcome: Any = yield
        if outcome.excinfo:
            self._error = outcome.excinfo[1]

    def pytest_internalerror(self, excinfo: Any) -> None:
        self._error = self._error or excinfo.value

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.warnings.append(f"{self.launch.path} skips itself. {report.longrepr[-1]}")

    def pytest_exception_interact(self, call: Any) -> None:
        self._error = self._error or call.excinfo.value

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[object] | None:
        return [] if self._route and name not in self._route else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        if self._error:
            return True
        benchmarks = benchmarks_among(session.items, "pytest-codspeed" in DECLARED)
        if not self._route:
            from .listing import make_plan

            plan = make_plan(self, session.config, benchmarks)
            plan["loaded"]["runtime"] = runtime()
            write_plan(self._plan_path, plan)
            send(plan["loaded"])
            self.launch.request = receive()
        request = self.launch.request
        if request["type"] == "finish":
            self.launch.answer = {"type": "finished", "warnings": self.warnings}
        elif request["name"] in benchmarks:
            item = benchmarks[request["name"]]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        else:
            message = "The test has another name in each launch. Give its parameters fixed ids."
            self.launch.answer = {"type": "failed", "message": message, "excerpt": ""}
        return True


def list_and_serve(path: str, plan_path: str) -> Message:
    return Session(Launch({}, path), None, plan_path).run(os.path.dirname(plan_path))


def serve(launch: Launch, plan: Plan, scratch: str) -> Message:
    return Session(launch, plan, "").run(scratch)
