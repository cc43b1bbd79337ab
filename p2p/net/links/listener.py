"""The TCP port, and the callers who have not yet proved anything."""

import asyncio
import errno
import socket
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress

from engine.words.text import Text
from p2p.common.address import Address
from p2p.common.errors import Unreachable
from p2p.common.rate_limit import greediest
from p2p.net.interfaces import LOOPBACK
from p2p.net.links.handshake import HANDSHAKE_TIMEOUT
from p2p.net.links.tls import Channel
from p2p.net.tasks import Tasks

USUAL_PORTS = range(47811, 47821)
MAX_SILENT = 64  # Callers who have sent nothing.
MAX_HANDSHAKES = 32
ACCEPT_BATCH = 8
BACKLOG = 512


class Listener:
    """A new caller always gets in, and pushes out the oldest of the host that has the most."""

    def __init__(self, context: ssl.SSLContext, answer: Callable[[Channel], Awaitable[bool]]) -> None:
        """`answer` runs the rest of the handshake, and says whether it has kept the channel."""
        self._context, self._answer = context, answer
        self._servers: list[asyncio.Server] = []
        self._silent: dict[Channel, Address] = {}
        self._in_handshake: dict[Channel, Address] = {}
        self._tasks = Tasks()

    async def open(self, port: int | None, *, loopback: bool) -> int:
        sockets = bind(port, loopback=loopback)
        for each in sockets:
            # asyncio accepts a whole backlog in one turn. In a flood that would push a caller out before its
            # first bytes were read, and pass the 256 files that macOS allows.
            self._servers.append(await asyncio.start_server(self._accepted, sock=each, backlog=ACCEPT_BATCH))
            each.listen(BACKLOG)
        return int(sockets[0].getsockname()[1])

    async def close(self) -> None:
        servers, self._servers = self._servers, []
        # The selector loop takes a turn to set up a call that it has accepted, and fails if closed meanwhile.
        with suppress(NotImplementedError):
            for server in servers:
                asyncio.get_running_loop().remove_reader(server.sockets[0].fileno())
        try:
            await asyncio.sleep(0)
        finally:
            for server in servers:
                server.close()
        for channel in (*self._silent, *self._in_handshake):
            channel.abort()
        await self._tasks.close()

    def _accepted(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            channel = Channel(reader, writer)
            if self._servers:
                _enter(self._silent, channel, MAX_SILENT)
                self._tasks.start(self._handshake(channel))
            else:
                channel.abort()

    async def _handshake(self, channel: Channel) -> None:
        kept = False
        try:
            async with asyncio.timeout(HANDSHAKE_TIMEOUT):
                await channel.receive()
                self._silent.pop(channel, None)
                _enter(self._in_handshake, channel, MAX_HANDSHAKES)
                await channel.secure(self._context)
                kept = await self._answer(channel)
        except OSError:
            pass
        finally:
            self._silent.pop(channel, None)
            self._in_handshake.pop(channel, None)
            if not kept:
                channel.abort()


def _enter(callers: dict[Channel, Address], channel: Channel, limit: int) -> None:
    callers[channel] = channel.remote
    if len(callers) > limit:
        oldest = greediest(callers)
        del callers[oldest]
        oldest.abort()


def bind(port: int | None, *, loopback: bool) -> list[socket.socket]:
    """Listening sockets on `port`, or else on a usual one, or else on any."""
    for candidate in (*([] if port is None else [port]), *USUAL_PORTS, 0):
        try:
            return _bind_both(candidate, loopback)
        except (OSError, OverflowError) as error:
            cause = error
    raise Unreachable(
        Text(
            "This laptop won't let Dealerless listen on any port. "
            "Allow it in your security software, or run `dealerless doctor`."
        )
    ) from cause


def _bind_both(port: int, loopback: bool) -> list[socket.socket]:
    first = socket.create_server((LOOPBACK.host if loopback else "", port))
    if loopback or not socket.has_ipv6:
        return [first]
    try:
        return [first, socket.create_server(("", first.getsockname()[1]), family=socket.AF_INET6)]
    except OSError as error:
        if port and error.errno == errno.EADDRINUSE:  # Friends who come by IPv6 would meet another program.
            first.close()
            raise
        return [first]
