"""Which of the installed plug-ins a launch loads."""

from __future__ import annotations

import re

#: They measure, trace, reorder, repeat, distribute, limit or only report.
DISTURBING = re.compile(
    r"(pytest[-_])?(benchmark|codspeed|speed|xdist|forked|parallel|run[-_]parallel|cov|timeouts?|randomly|random[-_]order"
    r"|reverse|repeat|rerunfailures|retry|flaky|testmon|memray|monitor|profiling|pyinstrument|typeguard|beartype|leaks"
    r"|sugar|pretty|html|metadata|json[-_]?report|instafail|clarity|icdiff|sphinx|doctestplus|xdoctest|mypy"
    r"|flake8|ruff|black|pylint|isort|checkdocs|enabler|split|github[-_]actions[-_]annotate[-_]failures)(\..*)?"
)
#: Slow to load, and of no effect but on asynchronous tests and through their fixtures.
ON_DEMAND = re.compile(r"_?(pytest_)?(anyio|asyncio|trio|aiohttp|tornasync|hypothesis\w*|faker|mock|subtests)(\..*)?")


def is_disturbing(name: str) -> bool:
    return DISTURBING.fullmatch(name) is not None


def is_disturbing_import(name: str) -> bool:
    """For `-p` and `pytest_plugins`, where a dotted name such as `benchmark.fixtures` is the repository's own."""
    return is_disturbing(name) and (name.startswith(("pytest_", "xdist")) or "." not in name)


def installed_plugins() -> dict[str, str]:
    """The module of each, by its name."""
    from importlib.metadata import distributions

    points = [point for one in distributions() for point in one.entry_points if point.group == "pytest11"]
    modules = {point.name: point.value.partition(":")[0].strip() for point in reversed(points)}
    return {name: module for name, module in modules.items() if not is_disturbing(name) and not is_disturbing(module)}


def needed_plugins(plugins: dict[str, str], fixture_modules: set[str], is_async: bool) -> dict[str, str]:
    packages = {module.partition(".")[0] for module in fixture_modules}
    return {
        name: module
        for name, module in plugins.items()
        if not ON_DEMAND.fullmatch(module) or is_async or module.partition(".")[0] in packages
    }
