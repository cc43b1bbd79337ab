"""Runs a peer under asyncio: it hands over frames and the time, and sends what the peer leaves."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from functools import lru_cache

from engine.rules.terms import describe
from engine.words.text import Text
from p2p.address import Address, parse_address
from p2p.core.peer import Contacts, Peer
from p2p.core.sync.gossip import SharedChecks
from p2p.errors import Refused, TableError
from p2p.mesh import Mesh
from p2p.names import private_title
from p2p.net.discovery.datagrams import KEPT, Summary
from p2p.net.links.pool import PAUSE
from p2p.net.version import Mismatch, UpgradeNotices
from p2p.snapshot import Changed, Event, Notice, Snapshot
from p2p.storage.metadata import Notes
from protocol.identity import Identity

REFRESH = 0.5
MAX_UNTOLD = 10_000
SLICE = 0.008
BREAK = 0.001  # A key takes many turns of the loop to reach the screen, so one turn would not do.

_parse_address = lru_cache(256)(parse_address)  # The same few come at every refresh.


class EventQueue:
    """Events that wait for their one listener, whose `async for` stops after the `end`."""

    def __init__(self) -> None:
        self.is_over = False
        self._untold = deque[Event](maxlen=MAX_UNTOLD)
        self._news = asyncio.Event()

    def put(self, event: Event) -> None:
        if not (isinstance(event, Changed) and self._untold and self._untold[-1] == event):
            self._untold.append(event)
            self._news.set()

    def end(self) -> None:
        self.is_over = True
        self._news.set()

    async def __aiter__(self) -> AsyncIterator[Event]:
        while self._untold or not self.is_over:
            if self._untold:
                yield self._untold.popleft()
            else:
                self._news.clear()
                await self._news.wait()


class HostAndBots:
    """They share a process, and so their checks. Frames pass between them with no socket.

    In a deal they all have work at the same moment. They do it in slices, so that a screen gets the breaks.
    """

    def __init__(self) -> None:
        self.drivers: dict[bytes, Driver] = {}
        self.checks = SharedChecks()
        self._worked = 0.0

    @property
    def on_break(self) -> bool:
        return self._worked >= SLICE

    def count_work(self, seconds: float) -> None:
        self._worked += seconds if len(self.drivers) > 1 else 0
        if self.on_break:
            asyncio.get_running_loop().call_later(BREAK, self._end_break)

    def link(self, one: bytes, other: bytes) -> None:
        if one in self.drivers and other in self.drivers:
            asyncio.get_running_loop().call_soon(self.drivers[one].linked, other)
            asyncio.get_running_loop().call_soon(self.drivers[other].linked, one)

    def _end_break(self) -> None:
        self._worked = 0.0


class Driver:
    """The mesh's `Handler`. A bot has a `host`, which owns the mesh and relays for it."""

    _peer: Peer  # From `_run` on.

    def __init__(self, identity: Identity, table: bytes | None, notes: Notes, host: "Driver | None") -> None:
        self._notes, self._host = notes, host
        self._group: HostAndBots = host._group if host else HostAndBots()
        self._mesh: Mesh = (
            host._mesh
            if host
            else Mesh(identity, self, table=table, code=notes.code, local=notes.local, port=notes.port)
        )
        self._loop = asyncio.get_running_loop()
        self._to_dial: dict[bytes, Sequence[Address]] = {}
        # The calls that wait for a peer, until there is one.
        self._early: list[tuple[Callable[..., None], tuple[object, ...]]] | None = []
        self._events, self._stepped = EventQueue(), asyncio.Event()
        self._alarm: asyncio.Handle | None = None
        self._alarm_at = self._refresh_at = 0.0
        self._contacts: Contacts | None = None
        self._upgrades = UpgradeNotices()

    def linked(self, key: bytes) -> None:
        self._call(Peer.linked, key)

    def unlinked(self, key: bytes) -> None:
        self._call(Peer.unlinked, key)

    def received(self, key: bytes, frame: bytes) -> None:
        self._call(Peer.receive, key, frame)

    def other_version(self, key: bytes | None, mismatch: Mismatch) -> None:
        if self._early is None and self._peer.snapshot and not self._events.is_over:
            name = next((person.name for person in self._peer.snapshot.people if person.key == key), None)
            if text := self._upgrades.due(name, mismatch):
                self._notify(text)

    def _notify(self, text: str) -> None:
        self._events.put(Notice(text))
        self._events.put(Changed())

    def _run(self, peer: Peer) -> None:
        self._peer, early, self._early = peer, self._early or [], None
        peer.addresses = () if self._host else tuple(map(str, self._mesh.addresses))
        self._group.drivers[peer.key] = self
        for key in self._group.drivers.keys() - {peer.key}:
            self._group.link(peer.key, key)
        for method, arguments in [(Peer.tick, ()), *early]:
            self._call(method, *arguments)

    def _call(self, method: Callable[..., None], *arguments: object) -> None:
        """Calls a method of the peer, with the time, and deals with what comes of it. Raises `Refused`."""
        if self._early is not None:
            self._early.append((method, arguments))
            return
        if self._events.is_over:
            return
        peer = self._peer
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
            self._loop.call_exception_handler({"message": fault, "exception": error})
        for event in peer.events():
            self._events.put(event)
        self._stepped.set()
        if peer.failure:
            self._stop()
        else:
            self._wake_at(peer.deadline)

    async def _until(self, done: Callable[[], bool], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while not done() and not self._events.is_over and time.monotonic() < deadline:
            self._stepped.clear()
            await self._stepped.wait()
        return done()

    def _stop(self) -> None:
        if self in self._group.drivers.values():
            del self._group.drivers[self._peer.key]
            for other in self._group.drivers.values():
                self._loop.call_soon(other.unlinked, self._peer.key)
        self._events.end()
        self._stepped.set()
        if self._alarm:
            self._alarm.cancel()

    def _send(self, peer: Peer) -> None:
        for key in peer.junk():
            self._mesh.links.drop(key)
            self._loop.call_later(PAUSE, self._group.link, peer.key, key)  # As the mesh redials any other.
        for key, frame, urgent in peer.frames():
            if other := self._group.drivers.get(key):
                self._loop.call_soon(other.received, peer.key, frame)
            else:
                self._mesh.links.send(key, frame, urgent=urgent)
        if peer.snapshot and not peer.failure and not self._host:
            now = time.monotonic()
            if peer.contacts != self._contacts or now >= self._refresh_at:
                self._contacts, self._refresh_at = peer.contacts, now + REFRESH
                self._refresh(peer, peer.snapshot)

    def _refresh(self, peer: Peer, table: Snapshot) -> None:
        """Tells the mesh whom to dial and what to announce, and the peer where it listens."""
        mesh, seated = self._mesh, peer.contacts.seated
        peer.addresses = tuple(map(str, mesh.addresses))
        self._to_dial = {key: addresses for key, addresses in self._to_dial.items() if key in seated}
        for key, told in peer.contacts.addresses.items():
            link = mesh.links.by_key.get(key)
            addresses = (*map(_parse_address, told), link.peer.address if link else None)
            self._to_dial[key] = list(dict.fromkeys(filter(None, addresses)))
        mesh.know(self._to_dial, seated)
        if table.phase != "joining":
            mesh.announce(_summary(table, peer.opener, self._notes.code is not None))

    def _wake_at(self, deadline: float) -> None:
        if self._alarm and self._alarm_at <= deadline:
            return
        if self._alarm:
            self._alarm.cancel()
        loop, delay = self._loop, deadline - time.monotonic()
        self._alarm = loop.call_later(delay, self._ring) if delay > 0 else loop.call_soon(self._ring)
        self._alarm_at = deadline

    def _ring(self) -> None:
        if self._group.on_break:
            self._alarm = self._loop.call_later(BREAK, self._ring)
            return
        self._alarm, start = None, time.perf_counter()
        self._call(Peer.tick)
        self._group.count_work(time.perf_counter() - start)


def _summary(table: Snapshot, opener: str, private: bool) -> Summary:
    kept, people = table.kept.values(), sorted(table.people, key=lambda each: each.spare)
    seated = [each.name for each in people if each.chair and each.name not in kept]
    chairs = (*seated, *(KEPT + name for name in kept))
    return Summary(
        title=private_title(table.title, opener) if private else table.title,
        game=table.terms.game,
        rules=table.terms.rules,
        about=describe(table.terms, options=not private, typed=True),
        chairs=chairs,
        watchers=len(table.people) - len(chairs),
        hand=table.hand,
        playing=table.phase != "between",
        clock=table.clock,
    )
