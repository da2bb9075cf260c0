"""Takes from a repository's pytest settings what its tests need, and leaves what would skip, slow or fail them."""

from __future__ import annotations

import re
import sys
from importlib.util import find_spec
from typing import Any, Iterator

import pytest
from _pytest.config import Config

from .plugins import is_disturbing_import
from .shared_settings import agreed_settings

OVERRIDDEN: dict[str, object] = {
    "required_plugins": [],
    "faulthandler_timeout": 0,
    **dict.fromkeys(["strict", "strict_config", "strict_markers", "log_cli"], False),
}
#: pytest reads these before it knows any plug-in's options.
EARLY = ("-p", "-o", "--override-ini", "--import-mode", "--confcutdir")
SWITCHES_OFF = re.compile(r"--(.*(skip|no|disable|without)[-_].*(bench|perf|slow).*|(bench|perf).*[-_](skip|disable))")
SWITCHES_ON = re.compile(r"--((run|with|enable|include)[-_]?)?(bench(marks?)?|perf(ormance)?|slow)([-_]tests)?")
KEPT_OF_BENCHMARK = ("--benchmark-disable-gc", "--benchmark-timer")
LOG_LEVELS = ("log_level", "log_cli_level", "log_file_level")
#: Those of the plug-ins that are left out, which a conftest.py may look at.
ABSENT_OPTIONS: dict[str, object] = {
    "numprocesses": None,
    "dist": "no",
    "cov_source": [],
    "no_cov": True,
    "timeout": None,
}


def log_levels_of(config: Any) -> dict[str, str]:
    levels = {name: config.getini(name) for name in LOG_LEVELS if config.pluginmanager.has_plugin("logging")}
    return {name: level for name, level in levels.items() if level}


def _groups(words: list[str]) -> Iterator[list[str]]:
    """Each option, with the words up to the next."""
    group: list[str] = []
    for word in words:
        if word.startswith("-") and group:
            yield group
            group = []
        group += [word[:2], word[2:]] if re.match(r"-[po].", word) else [word]
    if group:
        yield group


def _flag_of(group: list[str]) -> str:
    return group[0].partition("=")[0]


def _options_of(parser: Any) -> dict[str, bool]:
    """Whether each flag takes a value."""
    options = [option for group in [*parser._groups, parser._anonymous] for option in group.options]
    return {
        name: one.attrs().get("nargs") != 0 and one.attrs().get("action") in (None, "store", "append", "extend")
        for one in options
        for name in one.names()
    }


class Settings:
    """A plug-in. pytest reads `addopts` before it calls any hook that could change them."""

    def __init__(self) -> None:
        self._later: list[list[str]] = []
        self._built_in: set[str] = set()
        #: The options that were taken from `addopts`, or added.
        self.kept: list[str] = []
        #: Those of them that a conftest.py defines.
        self.of_conftests: list[list[str]] = []
        self._agreed = agreed_settings()
        read = Config.getini

        def getini(config: Any, name: str) -> Any:
            value = read(config, name)
            if name == "addopts":
                return self._early(value)
            if name == "filterwarnings":
                return [one for one in value if one.strip().startswith("ignore") and _is_importable(one)]
            if name in LOG_LEVELS and self._agreed:
                return self._agreed.get("log_levels", {}).get(name)
            return OVERRIDDEN.get(name, value)

        Config.getini = getini  # type: ignore[method-assign, assignment]
        # `minversion` is for all of the repository's tests.
        Config._checkversion = lambda _: None  # type: ignore[method-assign, assignment]

    def _early(self, addopts: list[str]) -> list[str]:
        groups = list(_groups(addopts))
        self._later = [group for group in groups if _flag_of(group) not in EARLY]
        early = [group[: 1 if "=" in group[0] else 2] for group in groups if _flag_of(group) in EARLY]
        self.kept = [word for group in early if group[0] != "-p" or _is_wanted_plugin(group[-1]) for word in group]
        return list(self.kept)

    def pytest_addoption(self, parser: Any) -> None:
        self._built_in = set(_options_of(parser))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any, parser: Any, args: list[str]) -> Iterator[None]:
        # Hooks for the plug-ins that are left out.
        early_config.pluginmanager.check_pending = lambda: None
        before = self._take(parser, args)
        # Such as pytest-django's, which it reads in this hook.
        if before:
            early_config.known_args_namespace = parser.parse_known_args(args, early_config.known_args_namespace)
        known = set(_options_of(parser))
        yield
        if self._agreed:
            self._later = self._agreed.get("options", [])
        self.of_conftests = self._take(parser, args)
        added = {flag: has_value for flag, has_value in _options_of(parser).items() if flag not in known}
        switches = [flag for flag, has_value in added.items() if not has_value and SWITCHES_ON.fullmatch(flag)]
        args += switches
        self.kept += switches

    def _take(self, parser: Any, args: list[str]) -> list[list[str]]:
        """Passes on the options of the repository and of the plug-ins that are loaded."""
        options, taken, later = _options_of(parser), [], []
        for group in self._later:
            flag = _flag_of(group)
            is_harness = flag.startswith(("--benchmark-", "--codspeed")) and flag not in KEPT_OF_BENCHMARK
            if flag not in options:
                later.append(group)
            elif flag not in self._built_in and not is_harness and not SWITCHES_OFF.fullmatch(flag):
                words = ["=".join(group[:2])] if options[flag] and "=" not in group[0] else group[:1]
                args += words
                self.kept += words
                taken.append(words)
        self._later = later
        return taken

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        for name, value in ABSENT_OPTIONS.items():
            if not hasattr(config.option, name):
                setattr(config.option, name, value)


def _is_wanted_plugin(word: str) -> bool:
    name = word[3:] if word.startswith("no:") else word
    if word != name:
        return name not in ("benchmark", "terminal")
    # Another may be the repository's own, and found only through `pythonpath`, which is not yet in force.
    is_missing = name.startswith("pytest_") and not find_spec(name.partition(".")[0])
    return not is_missing and not is_disturbing_import(name)


def _is_importable(warning_filter: str) -> bool:
    """pytest imports a filter's category, which may be of a package that the benchmarks don't need."""
    category = [*warning_filter.split(":"), "", ""][2].strip()
    return "." not in category or category.rpartition(".")[0] in sys.modules
