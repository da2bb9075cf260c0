"""Makes a file's plan from what pytest has collected."""

from __future__ import annotations

from inspect import isasyncgenfunction, iscoroutinefunction
from typing import TYPE_CHECKING, Any

from .direct.plan_call import imports_of, is_session_needed, plan_call
from .items import definitions_of, is_switched_off, may_skip_itself, route_of
from .launch import Launch, Stop
from .plan import Plan
from .plugins import needed_plugins
from .work import Work

if TYPE_CHECKING:
    from .session import Session


class Rehearsal(Launch):
    """Runs a test as far as its benchmark."""

    is_skipped = False

    def run(self, work: Work) -> object:
        self.answer = {"type": "finished"}
        raise Stop

    def end_test(self, error: BaseException | None) -> bool:
        self.is_skipped = type(error).__name__ in ("Skipped", "SkipTest", "XFailed") or not (error or self.answer)
        self.answer = {"type": "finished"}
        return False


def _is_skipped(session: Session, item: Any) -> bool:
    if is_switched_off(item):
        return True
    if not may_skip_itself(item):
        return False
    launch, rehearsal = session.launch, Rehearsal({}, session.launch.path)
    session.launch = rehearsal
    session.runner.run(item, rehearsal)
    session.launch = launch
    return rehearsal.is_skipped


def _is_async(item: Any) -> bool:
    functions = [item.obj, *(one.func for one in definitions_of(item))]
    is_marked = any(item.get_closest_marker(name) for name in ("asyncio", "anyio", "trio"))
    # A plug-in may have wrapped it by now.
    functions += [getattr(one, "__wrapped__", None) for one in functions]
    return is_marked or any(iscoroutinefunction(one) or isasyncgenfunction(one) for one in functions)


def make_plan(session: Session, config: Any, benchmarks: dict[str, Any]) -> Plan:
    used = {
        one.func.__module__
        for item in benchmarks.values()
        for one in definitions_of(item)
        # What a plug-in gives every test is not asked for.
        if not one.argname.startswith("_") and one.argname != "event_loop_policy"
    }
    # `addopts` may name their options.
    used |= {module for name, module in session.plugins.items() if any(name in one for one in session.settings.kept)}
    plugins = needed_plugins(session.plugins, used, any(_is_async(item) for item in benchmarks.values()))
    unused = {module.partition(".")[0] for name, module in session.plugins.items() if name not in plugins}
    may_be_direct = not plugins and not is_session_needed(config, session.settings.kept)
    tests = {name: item for name, item in benchmarks.items() if not _is_skipped(session, item)}
    return {
        "loaded": {
            "type": "loaded",
            "benchmarks": [{"name": name} for name in tests],
            "skipped": [name for name in benchmarks if name not in tests],
        },
        "tests": {
            name: {"route": route_of(item), "direct": plan_call(item, unused) if may_be_direct else None}
            for name, item in tests.items()
        },
        "plugins": plugins,
        "imports": imports_of(config, next(iter(tests.values()), None)),
    }
