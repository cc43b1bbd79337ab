"""A peer's part in discovery: it beacons, answers queries, knocks, and hears the others."""

import asyncio
import time
from collections.abc import Callable, Sequence

from p2p.common.address import Address, bare
from p2p.common.rate_limit import Rate, Rates
from p2p.net.discovery.datagrams import Beacon, Datagram, Knock, Query, Summary
from p2p.net.discovery.udp import PORTS, Sockets
from p2p.net.interfaces import Interface, is_near, is_own
from p2p.net.links.handshake import Credentials
from p2p.net.tasks import Tasks, wait_at_most

BEACON_EVERY = 1.5
BEACON_GAP = 0.25  # The least, however often the table changes.
REPLIES = Rate(100, 50.0)


class TableAnnouncer:
    def __init__(self, own: Credentials, found: Callable[[bytes, Address, Address], None]) -> None:
        """`found` is given a key that claims to be at this table, where it listens, and who said so."""
        self._own, self._found = own, found
        self._udp = Sockets(self._heard)
        self._interfaces: Sequence[Interface] = []
        self._summary: Summary | None = None
        self._knocking_until = 0.0
        self._rates = Rates()
        self._wake = asyncio.Event()
        self._tasks = Tasks()

    def start(self) -> None:
        self._tasks.start(self._run())

    def use(self, own: Credentials, interfaces: Sequence[Interface]) -> None:
        self._own = own
        if interfaces != self._interfaces:
            self._interfaces = interfaces
            self._wake.set()

    def announce(self, summary: Summary) -> None:
        if summary != self._summary:
            self._summary = summary
            self._wake.set()

    def knock(self, targets: Sequence[Address]) -> None:
        """Asks to be dialled back. A firewall that stops connections often lets a datagram in."""
        self._knocking_until = time.monotonic() + BEACON_EVERY
        if self._own.table:
            self._udp.broadcast(self._knock(None))
        for target in targets[:4]:
            knock = self._knock(Address(bare(target.host), target.port))
            if not self._own.table:
                self._udp.broadcast(knock)
            for port in PORTS:
                self._udp.send(knock, Address(target.host, port))

    async def close(self) -> None:
        await self._tasks.close()
        if self._summary and (farewell := self._beacon(None)):
            self._udp.broadcast(farewell)
        self._summary = None
        await self._udp.close()

    async def _run(self) -> None:
        in_use = None
        while True:
            self._wake.clear()
            interfaces = self._interfaces
            await self._udp.use(interfaces)
            if interfaces != in_use:
                in_use = interfaces
                self._udp.broadcast(Query())
            if self._summary and (beacon := self._beacon(self._summary)):
                self._udp.broadcast(beacon)
            gap = BEACON_GAP if interfaces else 0
            await asyncio.sleep(gap)
            await wait_at_most(BEACON_EVERY - gap, self._wake)

    def _heard(self, message: Datagram, source: Address) -> None:
        match message:
            case Query() if self._summary:
                self._reply(self._beacon(self._summary), source)
            case Beacon(table, summary=Summary()) if table == self._own.table:
                self._follow(message, source)
                if time.monotonic() < self._knocking_until:
                    # Windows lets in an answer to a broadcast, even when it lets in nothing else.
                    self._reply(self._knock(None), source)
            # Two newcomers must not take each other for the table.
            case Knock() if self._summary and self._is_for_us(message, source):
                self._follow(message, source)

    def _is_for_us(self, knock: Knock, source: Address) -> bool:
        if knock.table or not knock.wanted:
            return knock.table == self._own.table
        # The knocker knows us only by that address, so the call must come from its family.
        host, port = knock.wanted
        return (
            port == self._own.port
            and is_own(host, self._interfaces)
            and (":" in host) == (":" in source.host)
        )

    def _follow(self, message: Beacon | Knock, source: Address) -> None:
        if message.key != self._own.identity.key and is_near(source.host, self._interfaces):
            self._found(message.key, Address(source.host, message.port), source)

    def _reply(self, message: Beacon | Knock | None, target: Address) -> None:
        if message and self._rates.allows(None, REPLIES):
            self._udp.send(message, target)

    def _beacon(self, summary: Summary | None) -> Beacon | None:
        own = self._own
        return (
            Beacon(own.table, own.port, own.identity.key, own.code is not None, summary)
            if own.table
            else None
        )

    def _knock(self, wanted: Address | None) -> Knock:
        return Knock(self._own.table, self._own.port, self._own.identity.key, wanted)
