"""Measures earlier releases, taken from this repository's history.

Each runs in another process, in which it hides the working tree. 1.0.0 had no meter, so it is lent today's.
"""

import compileall
import io
import json
import os
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from meter import clock, metered, typical
from setting import Setting

COMMITS = {"1.0.0": "6cf6bb8", "1.1.0": "ab1918a"}
ROOT = Path(__file__).resolve().parent.parent


def install(home: Path, version: str) -> Path | None:
    """None without git, or without the history. The release needs no library that today's lacks."""
    try:
        archive = subprocess.check_output(["git", "archive", "--format=zip", COMMITS[version]], cwd=ROOT)
    except (OSError, subprocess.CalledProcessError):
        return None
    folder = home / version
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    for package in ("cli", "engine", "p2p", "protocol"):
        compileall.compile_dir(folder / package, quiet=1)
    return folder


def deal_wait(folder: Path, setting: Setting, runs: int) -> float:
    """The median, in seconds."""
    return _run(folder, "deal", setting.unit, setting.hop, setting.sync, runs)


def play_evening(folder: Path, *arguments: object) -> dict[str, list]:
    return _run(folder, "evening", *arguments)


def play_own_evening(folder: Path, *arguments: object) -> dict[str, list]:
    """For a release whose benchmark has the meter."""
    command = [sys.executable, folder / "benchmarks/evening.py", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(folder)}))


def _run(*arguments: object) -> Any:
    return json.loads(subprocess.check_output([sys.executable, __file__, *map(str, arguments)]))


def _deal(setting: Setting, runs: int) -> float:
    import waits

    class Table(waits.Table):
        def _post(self, at: float, key: bytes, work: Callable[[float], None] | None) -> None:
            is_frame = getattr(work, "func", None) == self.peers[key].receive
            super()._post(at + setting.hop * is_frame, key, work)

    waits.Table, waits.time = Table, SimpleNamespace(process_time=setting.process_time, perf_counter=float)
    with setting.in_force():
        return typical(lambda: waits.deal_wait(with_disk=False), runs)


def _evening(folder: str, arguments: list[str]) -> None:
    import evening

    evening.time, evening.unit = SimpleNamespace(process_time=clock), lambda: 1
    evening.play_evening = lambda *guests: play_evening(Path(folder), *guests)
    sys.argv[1:] = arguments
    evening.main()


def main() -> None:
    folder, what, *arguments = sys.argv[1:]
    sys.path[:0] = [folder, str(Path(folder, "benchmarks"))]
    with metered():
        if what == "deal":
            *seconds, runs = map(float, arguments)
            print(_deal(Setting(*seconds), int(runs)))
        else:
            _evening(folder, arguments)


if __name__ == "__main__":
    main()
