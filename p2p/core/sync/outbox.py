"""The core's links, as it sees them: who is there, and what waits to be sent."""

from collections.abc import Iterable
from typing import NamedTuple

from p2p.core.log.pending import short
from p2p.core.sync.frames import ChatFrame, Frame, StatusFrame
from p2p.core.sync.presence import Presence
from protocol.wire import pack


class Outgoing(NamedTuple):
    to: bytes
    frame: bytes
    urgent: bool


class Outbox:
    def __init__(self, presence: Presence) -> None:
        self.links: set[bytes] = set()
        self._waiting: list[Outgoing] = []
        self._presence = presence

    def send(self, frame: Frame, to: Iterable[bytes]) -> None:
        if keys := sorted(to):
            data, urgent = pack(frame), not isinstance(frame, StatusFrame | ChatFrame)
            self._waiting += [Outgoing(key, data, urgent) for key in keys]

    def drain(self) -> list[Outgoing]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def unlinked(self, key: bytes) -> None:
        self.links.discard(key)
        self._waiting = [each for each in self._waiting if each.to != key]

    def relay(self, frame: Frame, author: bytes, source: bytes) -> None:
        """Only to neighbours that say they have no link to the author. One that misses it will fetch it."""
        statuses = filter(None, map(self._presence.status, self.links - {source}))
        self.send(frame, [status.author for status in statuses if short(author) not in status.links])
