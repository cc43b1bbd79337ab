"""The laptops and the network of a modelled table."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from meter import clock


@dataclass
class Setting:
    unit: float  # Seconds, like the rest.
    hop: float = 0.0
    sync: float | None = 0.0  # None for as long as this machine's disk takes.
    _synced: float = 0.0

    def process_time(self) -> float:
        """A clock of work and of syncs."""
        return clock() * self.unit + self._synced

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Every sync of a file or a folder goes through `os.fsync` or else `fcntl`."""
        fsync = os.fsync

        def sync(descriptor: int) -> None:
            if self.sync is None:
                wall, cpu = time.perf_counter(), time.process_time()
                fsync(descriptor)
                self._synced += max(0.0, time.perf_counter() - wall - (time.process_time() - cpu))
            else:
                self._synced += self.sync

        # macOS has a sync of its own, which falls back on the usual one.
        with patch("os.fsync", sync), patch("sys.platform", "linux" if os.name == "posix" else "win32"):
            yield
