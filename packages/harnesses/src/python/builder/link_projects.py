"""Makes the environment that runs it import the checkout's own code: link_projects.py PROJECTS."""

from __future__ import annotations

import json
import os
import py_compile
import re
import shutil
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGES = Path(sysconfig.get_path("purelib"))


def copies_of(name: str | None) -> list[metadata.Distribution]:
    every = metadata.distributions() if name else ()
    return [one for one in every if re.sub(r"[-_.]+", "-", one.metadata["Name"] or "").lower() == name]


def is_from_checkout(copy: metadata.Distribution) -> bool:
    """A repository's own build has installed it."""
    return Path(str(copy.locate_file(""))) == PACKAGES and "file:" in (copy.read_text("direct_url.json") or "")


def modules_of(copy: metadata.Distribution) -> set[str]:
    """A namespace is left out, since other projects may share it."""
    files = [one.parts for one in copy.files or () if one.suffix in (".py", ".so")]
    named = {parts[0].partition(".")[0] for parts in files if len(parts) == 1 or parts[1] == "__init__.py"}
    listed = (copy.read_text("top_level.txt") or "").split()
    return named | {one for one in listed if Path(str(copy.locate_file(f"{one}/__init__.py"))).is_file()}


def place_built_files(built: Path, roots: list[Path]) -> None:
    """Beside the sources, which pytest puts first on the path."""
    for top in built.iterdir():
        home = next((one for one in roots if (one / top.name).exists()), None)
        is_package = home and (top.is_file() or any((home / top.name).rglob("*.py")))
        target = home if home and is_package and not top.name.endswith("-info") else PACKAGES
        for file in [top, *top.rglob("*")]:
            place = target / file.relative_to(built)
            if file.is_file() and "__pycache__" not in file.parts and (file.suffix == ".so" or not place.exists()):
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, place)


def describe(project: Any) -> None:
    """What an install would leave, for code that asks for its own version or entry points."""
    version = project["version"]
    for path in map(Path, project["versionFiles"]):
        if path.parent.is_dir() and not path.exists():
            parts = tuple(int(one) for one in re.findall(r"\d+", version))
            path.write_text(f"__version__ = version = {version!r}\n__version_tuple__ = version_tuple = {parts}\n")
    if project["name"]:
        info = PACKAGES / f"{project['name'].replace('-', '_')}-0+checkout.dist-info"
        for other in PACKAGES.glob(f"{project['name'].replace('-', '_')}-*.dist-info"):
            shutil.rmtree(other)
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {version}\n")
        (info / "entry_points.txt").write_text(project["entryPoints"])


def main() -> None:
    first: list[Path] = []
    later: list[Path] = []
    own: set[str] = set()
    for project in json.loads(Path(sys.argv[1]).read_text()):
        roots, copies = [Path(one) for one in project["roots"]], copies_of(project["name"])
        is_installed = any(is_from_checkout(one) for one in copies)
        own.update(*(modules_of(one) for one in copies))
        (later if is_installed else first).extend(roots)
        if project["built"]:
            place_built_files(Path(project["built"]), roots)
        elif not is_installed:
            describe(project)

    def relative(folders: list[Path]) -> list[str]:
        return [os.path.relpath(one, PACKAGES) for one in folders]

    checkout = os.path.relpath(".", PACKAGES)
    shutil.copy(Path(__file__).with_name("perfbot_paths.py"), PACKAGES)
    py_compile.compile(str(PACKAGES / "perfbot_paths.py"))
    arguments = ", ".join(map(ascii, [checkout, relative(first), relative(later), sorted(own)]))
    (PACKAGES / "perfbot_paths.pth").write_text(f"import perfbot_paths; perfbot_paths.install({arguments})\n")


if __name__ == "__main__":
    main()
