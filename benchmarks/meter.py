"""Counts this process's CPU time in units, each a constant-time multiplication of an arbitrary point.

A shared machine's speed can drift by a factor of two within seconds. So the unit is timed all through a
run, in short bursts that interrupt the work, on the same core. The bursts themselves are not counted.
"""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from btclib_secp256k1 import ecdh, keys

PERIOD = 0.01  # Seconds of work between two bursts.
BURST = 6

_POINT = keys.pubkey_from_prvkey(2, compressed=False)
_SCALAR = int.from_bytes(os.urandom(31)) + 1


def unit(count: int = 200) -> float:
    """In seconds. The first multiplication only warms the caches."""
    ecdh.shared_point(_POINT, _SCALAR, compressed=False)
    start = time.thread_time()
    for _ in range(count):
        ecdh.shared_point(_POINT, _SCALAR, compressed=False)
    # Windows counts CPU time in steps of 16 ms.
    return (time.thread_time() - start) / count or unit(8 * count)


class Meter:
    def __init__(self) -> None:
        self._unit, self._units, self._since = unit(), 0.0, time.process_time()
        self._busy = False

    def units(self) -> float:
        """So far."""
        self.burst()
        self._busy = True
        units = self._units + (time.process_time() - self._since) / self._unit
        self._busy = False
        return units

    def burst(self, *_: object) -> None:
        if not self._busy:
            self._busy = True
            if (spent := time.process_time() - self._since) >= PERIOD:
                self._units += spent / self._unit
                self._unit, self._since = unit(BURST), time.process_time()
            self._busy = False


_METER = Meter()
clock = _METER.units


@contextmanager
def metered() -> Iterator[None]:
    """Read `clock` inside this. Windows has no timer signal, so there a burst waits for the next reading."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    before = signal.signal(signal.SIGALRM, _METER.burst)
    signal.setitimer(signal.ITIMER_REAL, PERIOD, PERIOD)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def typical(measure: Callable[[], float], runs: int) -> float:
    """The median, after a first run that also hashes the cards and the generators to the curve."""
    measure()
    return median(measure() for _ in range(runs))
