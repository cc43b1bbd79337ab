"""The UDP sockets of discovery: the shared port, to receive on, and one on each interface, to send from."""

import asyncio
import socket
import struct
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import asyncio_dgram

from p2p.common.address import Address, bare, from_socket, is_loopback
from p2p.common.rate_limit import Rate, Rates
from p2p.net.discovery.datagrams import Beacon, Datagram, Knock, Query, decode, encode
from p2p.net.interfaces import LOOPBACK, Interface, confined
from p2p.net.tasks import Tasks

PORTS = (47810, 31810)  # The second is for a laptop on which the first is taken or forbidden.
GROUP_4 = "239.255.78.10"
GROUP_6 = "ff12::dea1:1e55"

MAX_OUTBOX = 32
# What each socket hears: from all, from one host, and from one socket.
FROM_ALL, FROM_HOST, FROM_SOCKET = Rate(2000, 2000.0), Rate(500, 500.0), Rate(50, 50.0)


class _Socket:
    def __init__(self, raw: socket.socket, stream: Any, hear: Callable[[bytes, Address], None]) -> None:
        self.raw = raw
        self.port: int = raw.getsockname()[1]
        self.worked = False  # Whether any send has.
        self._stream = stream
        self._outbox = asyncio.Queue[tuple[bytes, Address]](MAX_OUTBOX)
        self._tasks = Tasks()
        self._tasks.start(self._read(hear))
        self._tasks.start(self._write())

    def send(self, data: bytes, target: Address) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait((data, target))

    async def close(self) -> None:
        self._stream.close()
        await self._tasks.close()

    async def _read(self, hear: Callable[[bytes, Address], None]) -> None:
        rates = Rates()
        # The library's queue has no bound, so nothing here may wait for anything else.
        with suppress(asyncio_dgram.TransportClosed):
            while True:
                with suppress(OSError):
                    data, name = await self._stream.recv()
                    source = from_socket(name)
                    if rates.allows_all([(None, FROM_ALL), (source.host, FROM_HOST), (source, FROM_SOCKET)]):
                        hear(data, source)

    async def _write(self) -> None:
        with suppress(asyncio_dgram.TransportClosed):
            while True:
                data, (host, port) = await self._outbox.get()
                zone = int(host.partition("%")[2] or 0)
                self._clear_errors()  # Windows reports here that an earlier datagram met a closed port.
                await self._stream.send(data, (bare(host), port, 0, zone) if ":" in host else (host, port))
                self.worked |= not self._clear_errors()

    def _clear_errors(self) -> bool:
        """Whether there were any. The library would raise each in place of sending a datagram."""
        failed = False
        while True:
            with suppress(OSError):
                _ = self._stream.exception
                return failed
            failed = True


class Sockets:
    """Sends never wait or fail: every datagram is repeated, and any interface may be dead."""

    def __init__(self, heard: Callable[[Datagram, Address], None]) -> None:
        self._heard = heard
        self._shared: dict[bool, _Socket] = {}  # By whether it is IPv6.
        self._own: dict[Interface, _Socket] = {}

    @property
    def port(self) -> int | None:
        """The shared port that could be opened."""
        return next((shared.port for shared in self._shared.values()), None)

    def sends(self, interface: Interface) -> bool:
        return interface in self._own and self._own[interface].worked

    async def use(self, interfaces: Sequence[Interface]) -> None:
        """Follows a change of interfaces, and tries again whatever could not be opened before."""
        for gone in self._own.keys() - set(interfaces):
            await self._own.pop(gone).close()
        for ipv6 in sorted({each.ipv6 for each in interfaces} - self._shared.keys()):
            with suppress(OSError):
                self._shared[ipv6] = await self._open(_shared_socket(ipv6))
                self._join(self._shared[ipv6], [each for each in self._own if each.ipv6 == ipv6])
        for interface in interfaces:
            if interface not in self._own:
                with suppress(OSError):
                    self._own[interface] = await self._open(_own_socket(interface))
                    # Linux lets one socket join 20 groups, but hands it what any socket has joined.
                    self._join(self._own[interface], [interface])
                    if interface.ipv6 in self._shared:
                        self._join(self._shared[interface.ipv6], [interface])

    def broadcast(self, message: Query | Beacon | Knock) -> None:
        """By multicast and broadcast, on every interface."""
        data = encode(message)
        # Beacons are most of the traffic. Whoever listens on the spare port gets them by asking.
        ports = {PORTS[0], self.port or PORTS[0]} if isinstance(message, Beacon) else PORTS
        for interface, own in self._own.items():
            group = f"{GROUP_6}%{interface.index}" if interface.ipv6 else GROUP_4
            for host in filter(None, (group, interface.broadcast)):
                for port in ports:
                    own.send(data, Address(host, port))

    def send(self, message: Beacon | Knock, target: Address) -> None:
        """Only a knock may leave this laptop's own networks: a query's source is easily forged."""
        sender = next((own for interface, own in self._own.items() if interface.reaches(target.host)), None)
        if not sender and isinstance(message, Knock) and "%" not in target.host and not confined():
            sender = self._shared.get(":" in target.host)
        if sender:
            sender.send(encode(message), target)

    async def close(self) -> None:
        await asyncio.sleep(0)  # Lets the last datagrams out.
        sockets = [*self._own.values(), *self._shared.values()]
        self._own, self._shared = {}, {}
        await asyncio.gather(*(each.close() for each in sockets))

    async def _open(self, raw: socket.socket) -> _Socket:
        return _Socket(raw, await asyncio_dgram.from_socket(raw), self._hear)

    @staticmethod
    def _join(member: _Socket, interfaces: Iterable[Interface]) -> None:
        for interface in interfaces:
            with suppress(OSError):  # Broadcast may still work.
                if interface.ipv6:
                    request = socket.inet_pton(socket.AF_INET6, GROUP_6) + struct.pack("@I", interface.index)
                    member.raw.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, request)
                else:
                    request = socket.inet_aton(GROUP_4) + socket.inet_aton(interface.host)
                    member.raw.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, request)

    def _hear(self, data: bytes, source: Address) -> None:
        if source.port and (is_loopback(source.host) or not confined()) and (message := decode(data)):
            self._heard(message, source)


def _shared_socket(ipv6: bool) -> socket.socket:
    options = [(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)]
    if sys.platform != "win32":
        options.append((socket.SOL_SOCKET, socket.SO_REUSEPORT, 1))
    if ipv6:
        options.append((socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1))
    # To hear loopback alone, bind to the group. Windows refuses that, and wants the interface instead.
    hosts = (GROUP_4, LOOPBACK.host) if confined() else ("",)
    *others, last = (Address(host, port) for host in hosts for port in PORTS)
    for address in others:
        with suppress(OSError):
            return _bound(ipv6, address, options)
    return _bound(ipv6, last, options)


def _own_socket(interface: Interface) -> socket.socket:
    """It has a port of its own, since only one of the sockets on a shared port would get the replies."""
    if interface.ipv6:
        # Unbound, because a new address can't be bound until the network has agreed that it is unique.
        return _bound(
            True, Address("", 0), [(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, interface.index)]
        )
    options: list[tuple[int, int, int | bytes]] = [
        (socket.SOL_SOCKET, socket.SO_BROADCAST, 1),
        (socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(interface.host)),
    ]
    return _bound(False, Address(interface.host, 0), options)


def _bound(ipv6: bool, address: Address, options: Iterable[tuple[int, int, int | bytes]]) -> socket.socket:
    raw = socket.socket(socket.AF_INET6 if ipv6 else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        for option in options:
            raw.setsockopt(*option)
        raw.bind(address)
    except OSError:
        raw.close()
        raise
    return raw
