"""Frames over TLS 1.3. A listener is known by the key in its self-signed certificate, and by nothing else."""

import asyncio
import os
import socket
import ssl
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2p.common.address import Address, from_socket
from p2p.common.os_errors import explained, patiently
from protocol.identity import Identity, is_sound
from protocol.wire import Malformed

CONNECT_TIMEOUT = 3.5  # Long enough for two lost SYNs.
CHUNK = 1 << 16

_TCP_OPTIONS = [socket.TCP_NODELAY]  # asyncio sets it only on sockets that it made itself.
if sys.platform == "linux":
    # TCP_THIN_LINEAR_TIMEOUTS. Otherwise each loss doubles the wait, and a move can stall for seconds.
    _TCP_OPTIONS.append(16)


class Channel:
    """One TCP connection. Its methods raise OSError or Malformed.

    It drives `ssl` itself because asyncio's TLS holds 256 KiB for each connection, even an idle stranger's.
    """

    _tls: ssl.SSLObject

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._plain = bytearray()
        self.reads = 0
        names = [writer.get_extra_info(name) for name in ("sockname", "peername")]
        if None in names:
            self.abort()
            raise ConnectionResetError
        self.local, self.remote = map(from_socket, names)
        for option in _TCP_OPTIONS:
            with suppress(OSError):
                writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, option, 1)

    async def receive(self) -> None:
        """Waits for more bytes."""
        data = await self._reader.read(CHUNK)
        if not data:
            raise ConnectionResetError
        self._incoming.write(data)
        self.reads += 1

    async def secure(self, context: ssl.SSLContext) -> None:
        serving = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=serving)
        while True:
            try:
                self._tls.do_handshake()
                return
            except ssl.SSLWantReadError:
                pass
            finally:
                self._flush()
            await self.receive()

    def listener_key(self) -> bytes:
        try:
            key = x509.load_der_x509_certificate(self._tls.getpeercert(binary_form=True) or b"").public_key()
        except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion) as error:
            raise Malformed("an unreadable certificate") from error
        if not (isinstance(key, Ed25519PublicKey) and is_sound(key.public_bytes_raw())):
            raise Malformed("a certificate that holds no identity")
        return key.public_bytes_raw()

    async def next_size(self, limit: int) -> int:
        """The length of the frame that `read` will give."""
        await self._fill(4)
        if (size := int.from_bytes(self._plain[:4], "big")) > limit:
            raise Malformed(f"a frame of more than {limit} bytes")
        return size

    async def read(self, limit: int) -> bytes:
        end = 4 + await self.next_size(limit)
        await self._fill(end)
        frame = bytes(self._plain[4:end])
        del self._plain[:end]
        return frame

    def write(self, frames: Iterable[bytes]) -> None:
        """For the few bytes of a handshake."""
        self._tls.write(_framed(frames))
        self._flush()

    async def write_slowly(self, frames: Iterable[bytes]) -> None:
        """Writes no faster than the peer reads. TLS's buffers never shrink, so they get a chunk at a time."""
        data = memoryview(_framed(frames))
        for start in range(0, len(data), CHUNK):
            self._tls.write(data[start : start + CHUNK])
            self._flush()
            await self._writer.drain()

    def finish(self) -> None:
        """Says that nothing more will be written. Closing outright could discard what is on its way."""
        self._writer.write_eof()

    def abort(self) -> None:
        self._writer.transport.abort()

    def _flush(self) -> None:
        if self._outgoing.pending and not self._writer.is_closing():
            self._writer.write(self._outgoing.read())

    async def _fill(self, size: int) -> None:
        while len(self._plain) < size:
            try:
                data = self._tls.read(CHUNK) if self._incoming.pending or self._tls.pending() else None
            except ssl.SSLWantReadError:
                data = None
            if data is None:
                await self.receive()
            elif not data:
                raise ConnectionResetError
            else:
                self._plain += data


def _framed(frames: Iterable[bytes]) -> bytes:
    return b"".join(part for frame in frames for part in (len(frame).to_bytes(4, "big"), frame))


async def connect(address: Address) -> Channel:
    async with asyncio.timeout(CONNECT_TIMEOUT):
        return Channel(*await asyncio.open_connection(address.host, address.port))


@cache
def dialling_context() -> ssl.SSLContext:
    """It trusts no authority: TLS proves that the listener holds its key, and the caller judges the key."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def listening_context(identity: Identity) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    # `ssl` reads keys only from files. This one is encrypted, under a password that never leaves memory.
    password = os.urandom(32).hex().encode()
    key = identity.private.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(password),
    )
    with (
        explained("write", Path(tempfile.tempdir or "$TMPDIR")),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        path = Path(folder, "link.pem")
        path.write_bytes(key + _certificate(identity))
        patiently(lambda: context.load_cert_chain(path, password=password))
    return context


def _certificate(identity: Identity) -> bytes:
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "dealerless")])
    builder = x509.CertificateBuilder(
        name, name, identity.private.public_key(), 1, datetime(2000, 1, 1), datetime(9999, 12, 31)
    )
    return builder.sign(identity.private, None).public_bytes(serialization.Encoding.PEM)
