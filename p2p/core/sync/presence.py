"""Who else is at the table: the newest status of each, and the links to them."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import NamedTuple

from p2p.core.log.pending import MAX_PEOPLE, short
from p2p.core.sync.frames import ChatFrame, Frame, ShowingFrame, StatusFrame
from p2p.core.sync.status import Status
from protocol.wire import pack

SILENT_AFTER = 5.0
FORGET_AFTER = 60.0
STRANGERS_PER_LINK = 4


@dataclass(slots=True)
class Heard:
    status: Status
    data: bytes
    at: float
    source: bytes  # The link that brought it.
    chatted: int = 0  # A chat line or a showing with no higher counter is old.


class Presence:
    def __init__(self, now: float) -> None:
        self.heard: dict[bytes, Heard] = {}
        self.silent: dict[bytes, float] = {}  # Since when.
        self._started = self._reviewed = now

    def status(self, key: bytes) -> Status | None:
        return heard.status if (heard := self.heard.get(key)) else None

    def is_present(self, key: bytes) -> bool:
        return key in self.heard and key not in self.silent

    def is_news(self, status: Status) -> bool:
        known = self.status(status.author)
        return known is None or status.counter > known.counter

    def has_room(self, author: bytes, source: bytes, players: Set[bytes]) -> bool:
        """Keys cost nothing, so a link that is no player's may speak for only a few of them."""
        if author in self.heard or author in players:
            return True
        brought = sum(heard.source == source for key, heard in self.heard.items() if key not in players)
        if author != source and brought >= (MAX_PEOPLE // 4 if source in players else STRANGERS_PER_LINK):
            return False
        if len(self.heard) >= MAX_PEOPLE:
            # Whoever is silent goes first, then whoever is only spoken for by another.
            others = [key for key in self.heard if key not in players]
            spare = [key for key in others if key in self.silent]
            spare += [key for key in others if author == source and self.heard[key].source != key]
            if not spare:
                return False
            del self.heard[spare[0]]
        return True

    def hear(self, heard: Heard) -> None:
        new, old = heard.status, self.heard.get(heard.status.author)
        heard.chatted = old.chatted if old else new.counter
        if old:
            heard.at = max(heard.at, old.at)
        self.heard[new.author] = heard

    def hear_again(self, author: bytes, data: bytes, now: float) -> None:
        """From its author's own link. Whoever relayed it first may have lied about its age."""
        if (heard := self.heard.get(author)) and heard.data == data:
            heard.at = now

    def addresses(self, seated: Set[bytes]) -> dict[bytes, tuple[str, ...]]:
        """Of all who are worth dialling."""
        statuses = (heard.status for heard in self.heard.values())
        return {
            each.author: each.addresses
            for each in statuses
            if each.author in seated or not each.wishes.exiting
        }

    def review(self, now: float, players: Set[bytes]) -> None:
        """`players` are never forgotten, and count as silent even if they have never been heard."""
        if (gap := now - self._reviewed) > SILENT_AFTER:
            self._excuse(gap, now)
        self._reviewed = now
        silent = {key: self._started for key in players if now - self._started > SILENT_AFTER}
        for key, heard in list(self.heard.items()):
            silent.pop(key, None)
            if key not in players and now - heard.at > FORGET_AFTER:
                del self.heard[key]
            elif now - heard.at > SILENT_AFTER or heard.status.wishes.exiting:
                silent[key] = heard.at
        self.silent = silent

    def _excuse(self, gap: float, now: float) -> None:
        """This laptop slept. That is not the others' silence."""
        self._started += gap
        for heard in self.heard.values():
            heard.at = min(now, heard.at + gap)


class Outgoing(NamedTuple):
    to: bytes
    frame: bytes
    urgent: bool


class Outbox:
    """The core's links, as it sees them, and what waits to be sent."""

    def __init__(self, presence: Presence) -> None:
        self.links: set[bytes] = set()
        self._waiting: list[Outgoing] = []
        self._presence = presence

    def send(self, frame: Frame, to: Iterable[bytes]) -> None:
        if keys := sorted(to):
            data, urgent = pack(frame), not isinstance(frame, StatusFrame | ChatFrame | ShowingFrame)
            self._waiting += [Outgoing(key, data, urgent) for key in keys]

    def drain(self) -> list[Outgoing]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def unlinked(self, key: bytes) -> None:
        self.links.discard(key)
        self._waiting = [each for each in self._waiting if each.to != key]

    def relay(self, frame: Frame, author: bytes, source: bytes) -> None:
        """Only to neighbours that say they have no link to the author. One that misses it will fetch it."""
        heard, wanted = self._presence.heard, short(author)
        others = (self.links & heard.keys()) - {source}
        self.send(frame, [key for key in others if wanted not in heard[key].status.links])
