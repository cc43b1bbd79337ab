"""Meshes on loopback, and a peer that speaks the handshake by hand."""

import asyncio
import os
import socket
from collections import defaultdict
from contextlib import AsyncExitStack, suppress

from p2p.address import Address
from p2p.mesh import Mesh
from p2p.net.discovery.datagrams import Summary
from p2p.net.discovery.udp import GROUP_4, PORTS
from p2p.net.links.handshake import Credentials, Handshake
from p2p.net.links.table_code import Tries
from p2p.net.links.tls import Channel, connect, dialling_context, listening_context
from p2p.net.tasks import Tasks
from p2p.net.version import MAGIC, VERSION
from protocol.identity import Identity, digest
from protocol.wire import pack

SUMMARY = Summary("Friday", "catte", "house", "Catte, house rules", ("An", "Linh"), 0, 1, True, 60)


def identity(name):
    return Identity(digest("test", name.encode()))


def hello(message):
    return MAGIC + bytes([VERSION]) + pack(message)


async def until(condition, timeout=30, pause=0.01):
    async with asyncio.timeout(timeout):
        while not condition():
            await asyncio.sleep(pause)


class Loudhailer(socket.socket):
    """Multicasts any bytes, on loopback."""

    def __init__(self):
        super().__init__(type=socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", 0))
        self.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton("127.0.0.1"))
        self.setblocking(False)
        self._replies = []

    def broadcast(self, data):
        with suppress(BlockingIOError):
            self.sendto(data, (GROUP_4, PORTS[0]))

    def replies(self):
        with suppress(BlockingIOError):
            while True:
                self._replies.append(self.recv(2000))
        return self._replies


class Node:
    """A mesh, with a handler that notes everything."""

    def __init__(self, name, **options):
        self.identity = identity(name)
        self.key = self.identity.key
        self.links = set()
        self.log = []
        self.mismatches = []
        self.frames = defaultdict(list)
        self.mesh = Mesh(self.identity, self, **options)

    @property
    def address(self):
        return Address("127.0.0.1", self.mesh.port)

    def linked(self, key):
        assert key not in self.links
        self.links.add(key)
        self.log.append(("linked", key))

    def unlinked(self, key):
        self.links.remove(key)
        self.log.append(("unlinked", key))

    def received(self, key, frame):
        assert key in self.links
        self.frames[key].append(frame)

    def other_version(self, key, mismatch):
        self.mismatches.append((key, mismatch))

    async def reach(self, other):
        key = await self.mesh.reach([other.address])
        await until(lambda: self.key in other.links)
        return key


class Network(AsyncExitStack):
    """Closes all that it made, and fails the test if a background task raised."""

    def __init__(self):
        super().__init__()
        self.table = os.urandom(32)  # Tests that run at once hear each other's beacons.
        errors = []
        asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
        self.callback(self._check, errors)

    @staticmethod
    def _check(errors):
        assert errors == []

    async def node(self, name, **options):
        node = Node(name, **{"table": self.table, "code": None, "local": True, "port": 0, **options})
        await node.mesh.start()
        self.push_async_callback(node.mesh.close)
        return node

    def start(self, work):
        tasks = Tasks()
        tasks.start(work)
        self.push_async_callback(tasks.close)

    async def socket(self, node):
        """A bare TCP connection."""
        channel = await connect(node.address)
        self.callback(channel.abort)
        return channel

    async def channel(self, node):
        channel = await self.socket(node)
        await channel.secure(dialling_context())
        return channel

    async def guest(self, node, name, code=None):
        """A link that `node` has heard of."""
        channel = await self.link(node, name, code)
        await until(lambda: ("linked", identity(name).key) in node.log)
        return channel

    async def link(self, node, name, code=None):
        """A proved link that does only what the test makes it do."""
        channel = await self.channel(node)
        handshake = Handshake(
            channel, Credentials(identity(name), self.table, code, 1), Tries(), lambda _: True
        )
        await handshake.settle(await handshake.dial(channel.listener_key()), lambda: None)
        return channel

    async def impostor(self, who, script):
        """The address of a listener that runs `script` on each channel, after TLS."""

        context = listening_context(identity(who) if isinstance(who, str) else who)

        async def serve(reader, writer):
            channel = Channel(reader, writer)
            with suppress(OSError):
                await channel.secure(context)
                await script(channel)
            writer.close()

        tasks = Tasks()
        server = await asyncio.start_server(lambda *streams: tasks.start(serve(*streams)), "127.0.0.1", 0)
        self.push_async_callback(tasks.close)
        self.callback(server.close)
        return Address(*server.sockets[0].getsockname())


async def closed(channel):
    """Waits until the other side has hung up."""
    async with asyncio.timeout(30):
        try:
            while True:
                await channel.receive()
        except ConnectionError:
            return True


async def exchange(one, other):
    """Shows that frames pass both ways."""
    frame = os.urandom(8)
    one.mesh.links.send(other.key, frame, urgent=True)
    other.mesh.links.send(one.key, frame, urgent=True)
    await until(lambda: frame in one.frames[other.key] and frame in other.frames[one.key])
    return True
