"""Runs `dealerless` with its arguments, and notes how long its event loop goes without looking for a key.

For each deal it adds a line to the file that STALLS names: the longest turn of the loop, in seconds. That
counts work and the disk, but not the time in which Linux had given the core to another program.
"""

import os
import selectors
import sys
import time
from pathlib import Path

from cli.main import main
from cli.session import auto_voter, autoplay
from p2p.driver import Driver


class Probe:
    def __init__(self, report: Path) -> None:
        self._report = report
        self._schedule = os.open("/proc/thread-self/schedstat", os.O_RDONLY)
        self._dealing: set[Driver] = set()
        self._dealt = False  # In this turn.
        self._began, self._longest = self._now(), 0.0

    def install(self) -> None:
        select, call = selectors.DefaultSelector.select, Driver._call

        def timed_select(*arguments: object) -> object:
            self._end_turn()
            ready = select(*arguments)
            self._began = self._now()
            return ready

        def watched_call(driver: Driver, *arguments: object) -> None:
            call(driver, *arguments)
            table = driver._early is None and driver._peer.snapshot
            is_dealing = table and (table.phase == "dealing" or table.ask)
            (self._dealing.add if is_dealing else self._dealing.discard)(driver)
            self._dealt |= bool(self._dealing)

        selectors.DefaultSelector.select, Driver._call = timed_select, watched_call

    def _end_turn(self) -> None:
        if self._dealt:
            self._longest = max(self._longest, self._now() - self._began)
        elif self._longest:
            with self._report.open("a") as file:
                print(self._longest, file=file)
            self._longest = 0.0
        self._dealt = bool(self._dealing)

    def _now(self) -> float:
        return time.perf_counter() - int(os.pread(self._schedule, 100, 0).split()[1]) / 1e9


if __name__ == "__main__":
    autoplay.BOT_PAUSE, auto_voter.RESULT_PAUSE = 0.02, 0.5  # Only to reach the next deal sooner.
    Probe(Path(os.environ["STALLS"])).install()
    sys.exit(main())
