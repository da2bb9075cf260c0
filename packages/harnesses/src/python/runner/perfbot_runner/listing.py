"""Makes a file's plan from what pytest has collected."""

from __future__ import annotations

from inspect import isasyncgenfunction, iscoroutinefunction
from typing import TYPE_CHECKING, Any

from .benchmark_plugin import DECLARED
from .direct.plan_call import imports_of, is_session_needed, plan_call
from .items import definitions_of, has_fixture, is_switched_off, options_marked_on, route_of
from .plan import Plan
from .plugins import needed_plugins
from .settings import log_levels_of
from .shared_settings import SharedSettings

if TYPE_CHECKING:
    from .session import Session


def _is_async(item: Any) -> bool:
    functions = [item.obj, *(one.func for one in definitions_of(item))]
    is_marked = any(item.get_closest_marker(name) for name in ("asyncio", "anyio", "trio"))
    # A plug-in may have wrapped it by now.
    functions += [getattr(one, "__wrapped__", None) for one in functions]
    return is_marked or any(iscoroutinefunction(one) or isasyncgenfunction(one) for one in functions)


def _settings_of(item: Any, options: list[list[str]], needs_session: bool) -> dict[str, object]:
    given = item.config.option
    is_codspeed = "codspeed_benchmark" in item.fixturenames or not has_fixture(item) or DECLARED == ["pytest-codspeed"]
    settings: SharedSettings = {
        "is_codspeed": is_codspeed,
        "disables_gc": is_codspeed or bool(options_marked_on(item).get("disable_gc", given.benchmark_disable_gc)),
        "timer": given.benchmark_timer,
        "options": options,
        "log_levels": log_levels_of(item.config),
        "needs_session": needs_session,
    }
    return {name: value for name, value in settings.items() if value}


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
    tests = {name: item for name, item in benchmarks.items() if not is_switched_off(item)}
    calls = {name: plan_call(item, unused) if may_be_direct else None for name, item in tests.items()}
    return {
        "loaded": {
            "type": "loaded",
            "benchmarks": [
                {"name": name, "settings": _settings_of(item, session.settings.of_conftests, not calls[name])}
                for name, item in tests.items()
            ],
            "skipped": [name for name in benchmarks if name not in tests],
        },
        "tests": {name: {"route": route_of(item), "direct": calls[name]} for name, item in tests.items()},
        "plugins": plugins,
        "imports": imports_of(config, next(iter(tests.values()), None)),
    }
