"""Ways to share something scarce with strangers."""

import time
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from p2p.common.address import Address

T = TypeVar("T")
V = TypeVar("V")

MAX_SENDERS = 1024


class Rate(NamedTuple):
    at_once: int
    each_second: float


class Rates:
    """A token bucket for each sender and rate. Without a `now`, the time is the system's."""

    def __init__(self) -> None:
        self._left: dict[tuple[Hashable, Rate], tuple[float, float]] = {}  # And when that was counted.

    def allows(self, sender: Hashable, rate: Rate, now: float | None = None) -> bool:
        """Takes a token, if there is one."""
        return self.allows_all([(sender, rate)], now)

    def allows_all(self, shares: Sequence[tuple[Hashable, Rate]], now: float | None = None) -> bool:
        """Takes a token from each of these, or from none."""
        if allowed := all(self.add(0, *share, now) >= 1 for share in shares):
            for share in shares:
                self.add(-1, *share, now)
        return allowed

    def borrow(self, sender: Hashable, rate: Rate) -> float:
        """Takes one, even on credit. Returns the seconds until it is paid for."""
        return max(0, -self.add(-1, sender, rate) / rate.each_second)

    def add(self, tokens: int, sender: Hashable, rate: Rate, now: float | None = None) -> float:
        """Returns how many there are then."""
        now = time.monotonic() if now is None else now
        left, then = self._left.get((sender, rate), (rate.at_once, now))
        left = min(rate.at_once, left + (now - then) * rate.each_second) + tokens
        remember(self._left, (sender, rate), (left, now), MAX_SENDERS)
        return left


def remember(known: dict[T, V], key: T, value: V, limit: int) -> None:
    """As the newest. Past the `limit`, the oldest is forgotten."""
    known.pop(key, None)
    known[key] = value
    if len(known) > limit:
        del known[next(iter(known))]


def greediest(sources: Mapping[T, Address]) -> T:
    """What to give up when full: the oldest item of the host, and then the socket, that has the most."""
    hosts = Counter(source.host for source in sources.values())
    sockets = Counter(sources.values())
    return max(sources, key=lambda item: (hosts[sources[item].host], sockets[sources[item]]))
