"""Measures release 1.1.0, taken from this repository's history."""

import compileall
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

COMMIT = "ab1918a"
ROOT = Path(__file__).resolve().parent.parent


def install(home: Path) -> Path | None:
    """None without git, or without the history. The release needs no library that today's lacks."""
    try:
        archive = subprocess.check_output(["git", "archive", "--format=zip", COMMIT], cwd=ROOT)
    except (OSError, subprocess.CalledProcessError):
        return None
    folder = home / "1.1.0"
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    for package in ("cli", "engine", "p2p", "protocol"):
        compileall.compile_dir(folder / package, quiet=1)
    return folder


def play_evening(folder: Path, *arguments: object) -> dict[str, list]:
    """In another process, with that release's own benchmark and meter."""
    command = [sys.executable, folder / "benchmarks/evening.py", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(folder)}))
