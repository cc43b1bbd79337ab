"""How long a profile with many past nights takes to open its lobby, and to list and add up those nights.

One night is really played, and its folder is copied under other ids. Each figure is for a new process.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from p2p.profile import Profile
from p2p.table_folder import NIGHT_CACHE

COMMAND = [sys.executable, "-m", "cli"]


def copy_night(profile: Profile, nights: int) -> None:
    (table,) = profile.tables()
    for number in range(1, nights):
        copy = shutil.copytree(profile.table(table).path, profile.table(number.to_bytes(32, "big")).path)
        (copy / "notes.json").unlink()  # They mark it as practice, which the standings leave out.


def measure(name: str, work: Callable[..., None], *arguments: str) -> None:
    start, before = time.perf_counter(), os.times()
    work(*arguments)
    seconds, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{name:30}{seconds:6.2f} s, of which CPU {cpu:5.2f} s")


def command(*arguments: str) -> None:
    subprocess.run([*COMMAND, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)


def open_lobby() -> None:
    """Until the full screen offers the way back to a table."""
    if sys.platform == "win32":
        raise SystemExit("This needs a pseudo-terminal, which Windows lacks.")
    import pty

    ours, theirs = pty.openpty()
    screen, drawn = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}, b""
    with subprocess.Popen(COMMAND, stdin=theirs, stdout=theirs, stderr=theirs, env=screen) as lobby:
        os.close(theirs)
        try:
            while b"Return to" not in drawn:
                drawn += os.read(ours, 1 << 16)
        finally:
            lobby.kill()
            os.close(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=200)
    parser.add_argument("--hands", type=int, default=20, help="in each night")
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        os.environ |= {"DEALERLESS_HOME": scratch, "DEALERLESS_NETWORK": "loopback", "DEALERLESS_LANG": "en"}
        command("play", "catte", "--bots", "3", "--auto", "--hands", str(asked.hands), "--ui", "json")
        Profile(home).set_setting("name", "One")
        open_lobby()  # So that its bytecode is cached.
        measure("lobby, with one night", open_lobby)
        copy_night(Profile(home), asked.nights)
        for cache in home.glob(f"tables/*/{NIGHT_CACHE}"):
            cache.unlink()
        measure("lobby, with no cache", open_lobby)
        measure("scores --all, with no cache", command, "scores", "--all")
        measure("lobby", open_lobby)
        measure("scores --all", command, "scores", "--all")
        measure("history", command, "history")


if __name__ == "__main__":
    main()
