"""Makes a virtual environment that sees this machine's packages: create_environment.py SETTINGS.

An installer in it adds only what is lacking, and alters nothing outside.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import venv
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlparse


def editable_folders(projects: list[str], folders: list[str]) -> list[Path]:
    """Where the user works on these projects. No side may import from there."""
    found = []
    for one in metadata.distributions(path=folders):
        if re.sub(r"[-_.]+", "-", one.metadata["Name"] or "").lower() not in projects:
            continue
        origin = json.loads(one.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            found.append(Path(unquote(urlparse(origin["url"]).path)))
        found.append(Path(str(one.locate_file(""))))
    return found


def main() -> None:
    settings = json.loads(Path(sys.argv[1]).read_text())
    home, folders = Path(settings["home"]), settings["packageFolders"]
    venv.create(home, symlinks=True)
    hidden = editable_folders(settings["projects"], folders)
    shown = [
        one
        for one in map(Path, folders)
        if one.name.endswith("-packages") or not any(other in (one, *one.parents) for other in hidden)
    ]
    # As plain lines, so that those folders' own .pth files don't run in every launch.
    [packages] = {one.resolve() for one in home.glob("lib/*/site-packages")}
    (packages / "perfbot_machine.pth").write_text("".join(f"{one}\n" for one in shown))

    installer = '"$VIRTUAL_ENV/bin/python" -m pip'
    if not find_spec("pip") and shutil.which("uv"):
        installer = "uv pip"
    elif not find_spec("pip") and settings["needsInstaller"]:
        subprocess.run([home / "bin/python", "-m", "ensurepip"], check=False)
    for name in ("pip", "pip3"):
        script = home / "bin" / name
        script.write_text(f'#!/bin/sh\nexport VIRTUAL_ENV="$(cd "${{0%/*}}/.." && pwd)"\nexec {installer} "$@"\n')
        script.chmod(0o755)


if __name__ == "__main__":
    main()
