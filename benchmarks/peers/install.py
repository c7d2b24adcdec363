"""Installing the peers from their registries, into the user's cache folder."""

import shutil
import subprocess
import venv
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.peers.libraries import REQUIREMENTS, WITHOUT_DEPENDENCIES

CACHE = user_cache_path("xatro") / "peers"


@cache
def node_folder() -> Path:
    folder = CACHE / "node"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("package.json", "node.cjs"):
        shutil.copy(Path(__file__).with_name(name), folder)
    install = ["npm", "install", "--silent", "--no-package-lock", "--ignore-scripts"]
    subprocess.run(install, cwd=folder, check=True)
    return folder


@cache
def peer_python() -> Path:
    python = CACHE / "python" / "bin" / "python"
    if not python.exists():
        venv.create(CACHE / "python", with_pip=True)
    for packages in (REQUIREMENTS, ["--no-deps", *WITHOUT_DEPENDENCIES]):
        subprocess.run([python, "-m", "pip", "install", *packages], check=True, capture_output=True)
    return python
