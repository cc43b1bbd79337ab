"""Runs a peer under asyncio: it hands over frames and the time, and sends what the peer leaves."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache

from engine.terms import describe
from engine.text import Text
from p2p.address import Address, parse_address
from p2p.core.log.checks import SharedChecks
from p2p.core.peer import Contacts, Peer
from p2p.errors import Refused, TableError
from p2p.net.discovery.datagrams import Summary
from p2p.net.mesh import Mesh
from p2p.net.version import Mismatch, UpgradeNotices
from p2p.pacer import BREAK, Pacer
from p2p.snapshot import Changed, Event, Notice, Snapshot
from p2p.titles import private_title
from protocol.identity import Identity

REFRESH = 0.5
MAX_UNTOLD = 10_000

_parse_address = lru_cache(256)(parse_address)  # The same few come at every refresh.


class Driver:
    def __init__(
        self, identity: Identity, table: bytes | None, code: str | None, local: bool, port: int | None
    ) -> None:
        self.mesh = Mesh(identity, self, table=table, code=code, local=local, port=port)
        self.peers: dict[bytes, Sequence[Address]] = {}  # Whom to dial.
        self.refreshed: Callable[[], None] = lambda: None
        self.checks = SharedChecks()
        self._private = code is not None
        self._pacer: Pacer | None = None  # Only where there are bots.
        self._peer: Peer | None = None
        self._early: list[tuple[Callable[..., None], tuple[object, ...]]] = []  # Calls that await a peer.
        self._untold = deque[Event](maxlen=MAX_UNTOLD)
        self._news, self._stepped = asyncio.Event(), asyncio.Event()
        self._alarm: asyncio.Handle | None = None
        self._alarm_at = self._refresh_at = 0.0
        self._contacts: Contacts | None = None
        self._upgrades = UpgradeNotices()
        self._over = False

    def share_with(self, host: "Driver") -> None:
        """For a bot, before its peer is made."""
        host._pacer = host._pacer or Pacer()
        self.checks, self._pacer = host.checks, host._pacer

    def run(self, peer: Peer, known: Mapping[bytes, Sequence[Address]]) -> None:
        self._peer, self.peers = peer, dict(known)
        peer.addresses = tuple(map(str, self.mesh.addresses))
        for call, arguments in [(Peer.tick, ()), *self._early]:
            self.call(call, *arguments)
        self._early.clear()

    def linked(self, key: bytes) -> None:
        self.call(Peer.linked, key)

    def unlinked(self, key: bytes) -> None:
        self.call(Peer.unlinked, key)

    def received(self, key: bytes, frame: bytes) -> None:
        self.call(Peer.receive, key, frame)

    def other_version(self, key: bytes | None, mismatch: Mismatch) -> None:
        if self._peer and self._peer.snapshot and not self._over:
            names = {person.key: person.name for person in self._peer.snapshot.people}
            if text := self._upgrades.due(names.get(key) if key else None, mismatch):
                self._untold += [Notice(text), Changed()]
                self._news.set()

    def call(self, method: Callable[..., None], *arguments: object) -> None:
        """Calls a method of the peer, with the time, and deals with what comes of it. Raises `Refused`."""
        peer = self._peer
        if peer is None:
            self._early.append((method, arguments))
            return
        if self._over:
            return
        try:
            method(peer, *arguments, now=time.monotonic())
            self._send(peer)
        except Refused:
            raise
        except TableError as error:
            peer.stop(error)
        except Exception as error:  # Else the table would hang, and nobody would know why.
            fault = Text(
                "Dealerless met a fault of its own ({kind}). Try: dealerless resume",
                kind=type(error).__name__,
            )
            peer.stop(TableError(fault))
            asyncio.get_running_loop().call_exception_handler({"message": fault, "exception": error})
        self._tell(peer)
        self._wake_at(peer.deadline)

    async def until(self, done: Callable[[], bool], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while not done() and not self._over and time.monotonic() < deadline:
            self._stepped.clear()
            await self._stepped.wait()
        return done()

    async def events(self) -> AsyncIterator[Event]:
        while self._untold or not self._over:
            if self._untold:
                yield self._untold.popleft()
            else:
                self._news.clear()
                await self._news.wait()

    def stop(self) -> None:
        self._over = True
        self._news.set()
        self._stepped.set()
        if self._alarm:
            self._alarm.cancel()

    def _send(self, peer: Peer) -> None:
        for key in peer.junk():
            self.mesh.drop(key)
        for key, frame, urgent in peer.frames():
            self.mesh.send(key, frame, urgent=urgent)
        now = time.monotonic()
        if (
            peer.snapshot
            and not peer.failure
            and (peer.contacts != self._contacts or now >= self._refresh_at)
        ):
            self._contacts, self._refresh_at = peer.contacts, now + REFRESH
            self._refresh(peer, peer.snapshot)

    def _refresh(self, peer: Peer, table: Snapshot) -> None:
        """Tells the mesh whom to dial and what to announce, and the peer where it listens."""
        seated = peer.contacts.seated
        peer.addresses = tuple(map(str, self.mesh.addresses))
        self.peers = {key: addresses for key, addresses in self.peers.items() if key in seated}
        for key, told in peer.contacts.addresses.items():
            addresses = (*map(_parse_address, told), self.mesh.address_of(key))
            self.peers[key] = list(dict.fromkeys(filter(None, addresses)))
        self.mesh.know(self.peers, seated)
        if table.phase != "joining":
            self.mesh.announce(_summary(table, peer.opener, self._private))
        self.refreshed()

    def _tell(self, peer: Peer) -> None:
        for event in peer.events():
            if not (isinstance(event, Changed) and self._untold and self._untold[-1] == event):
                self._untold.append(event)
                self._news.set()
        self._stepped.set()
        if peer.failure:
            self.stop()

    def _wake_at(self, deadline: float) -> None:
        if self._over or (self._alarm and self._alarm_at <= deadline):
            return
        if self._alarm:
            self._alarm.cancel()
        loop, delay = asyncio.get_running_loop(), deadline - time.monotonic()
        self._alarm = loop.call_later(delay, self._ring) if delay > 0 else loop.call_soon(self._ring)
        self._alarm_at = deadline

    def _ring(self) -> None:
        self._alarm = None
        if self._pacer and self._pacer.on_break:
            self._alarm = asyncio.get_running_loop().call_later(BREAK, self._ring)
            return
        with self._pacer.working() if self._pacer else nullcontext():
            self.call(Peer.tick)


def _summary(table: Snapshot, opener: str, private: bool) -> Summary:
    players = tuple(person.name for person in table.people if person.chair)
    return Summary(
        title=private_title(table.title, opener) if private else table.title,
        game=table.terms.game,
        rules=table.terms.rules,
        about=describe(table.terms, options=not private),
        players=players,
        watchers=len(table.people) - len(players),
        hand=table.hand,
        playing=table.phase != "between",
        clock=table.clock,
    )
