"""What two peers prove to each other after TLS, before any frame of the table's. See docs/spec/links.md."""

import hmac
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, NoReturn, TypeVar

import msgspec

from p2p.common.address import Address
from p2p.net.links.table_code import Exchange, Tries
from p2p.net.links.tls import Channel
from p2p.net.version import MAGIC, VERSION, Mismatch, Port, mismatch_of
from protocol.identity import SIGNATURE_SIZE, Identity, is_signed
from protocol.wire import Hash, Key, Malformed, Message, pack, unpack

HANDSHAKE_TIMEOUT = 10.0
MAX_FRAME = 512

SentReason = Literal["wrong code", "tries", "full", "paused", "duplicate", "unexpected"]
Reason = SentReason | Mismatch | Literal["no table", "other table", "needs code", "needs no code"]

T = TypeVar("T")


class Refusal(Exception):
    """A sound peer, but no link."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class OtherVersion(Refusal):
    reason: Mismatch


class Greeting(Message, frozen=True):
    nonce: Hash
    table: Hash | None
    private: bool


class LinkClaim(Message, frozen=True):
    key: Key
    table: Hash | None
    private: bool
    port: Port


class SignedClaim(Message, frozen=True):
    claim: LinkClaim
    signature: Annotated[bytes, msgspec.Meta(min_length=SIGNATURE_SIZE, max_length=SIGNATURE_SIZE)]


class HandshakeMessage(Message, frozen=True):
    """Every message after the first two."""

    refusal: SentReason | None
    data: bytes


@dataclass(frozen=True, slots=True)
class RemotePeer:
    key: bytes
    table: bytes
    address: Address  # Where it listens.


@dataclass(frozen=True, slots=True)
class Credentials:
    """This peer's side of every handshake."""

    identity: Identity
    table: bytes | None
    code: str | None
    port: int = 0


class Handshake:
    """Its methods raise Refusal, Malformed or OSError."""

    def __init__(
        self, channel: Channel, own: Credentials, tries: Tries, trusted: Callable[[bytes], bool]
    ) -> None:
        self._channel, self._own, self._tries, self._trusted = channel, own, tries, trusted

    async def dial(self, listener: bytes) -> RemotePeer:
        own = self._own
        try:
            greeting = await read_hello(self._channel, Greeting)
        except OtherVersion:
            self._write_hello(None)  # So that they too can tell their player about the versions.
            raise
        claim = LinkClaim(own.identity.key, own.table, own.code is not None, own.port)
        signature = own.identity.sign("link/dial", listener + greeting.nonce + pack(claim))
        self._write_hello(SignedClaim(claim, signature))
        peer = RemotePeer(listener, self._agree(greeting), self._channel.remote)
        await self._prove_code(peer, dialling=True)
        return peer

    async def answer(self) -> RemotePeer:
        own, nonce = self._own, os.urandom(32)
        self._write_hello(Greeting(nonce, own.table, own.code is not None))
        proof = await read_hello(self._channel, SignedClaim)
        claim = proof.claim
        # Our own key is under the signature, so a proof that was made for another listener fails here.
        signed = own.identity.key + nonce + pack(claim)
        if claim.key == own.identity.key or not is_signed(claim.key, "link/dial", signed, proof.signature):
            raise Malformed("a false proof of identity")
        peer = RemotePeer(claim.key, self._agree(claim), Address(self._channel.remote.host, claim.port))
        await self._prove_code(peer, dialling=False)
        return peer

    async def settle(self, peer: RemotePeer, objection: Callable[[], SentReason | None]) -> None:
        """Each side takes the link or refuses it. The lower key speaks last, and so chooses between twins."""
        last = self._own.identity.key < peer.key
        if last:
            await self._hear()
        if reason := objection():
            self._refuse(reason)
        self._say(b"")
        if not last:
            await self._hear()

    def _agree(self, theirs: Greeting | LinkClaim) -> bytes:
        table = self._own.table or theirs.table
        if table is None:
            raise Refusal("no table")
        if theirs.table not in (None, table):
            raise Refusal("other table")
        # Someone with a code never links without it, or any stranger could pose as their table.
        if theirs.private != (self._own.code is not None):
            raise Refusal("needs code" if theirs.private else "needs no code")
        return table

    async def _prove_code(self, peer: RemotePeer, *, dialling: bool) -> None:
        own = self._own
        if own.code is None:
            return
        theirs = b"" if dialling else await self._hear()
        # Dialling gives the other side a guess too, and a forged beacon can make us dial.
        counted = not self._trusted(peer.key)
        if counted and not self._tries.take(peer.address.host):
            self._refuse("tries")
        keys = (own.identity.key, peer.key) if dialling else (peer.key, own.identity.key)
        exchange = Exchange(own.code, peer.table, *keys, dialling=dialling)
        self._say(exchange.offer)
        confirmation, expected = exchange.finish(await self._hear() if dialling else theirs)
        if dialling:
            self._say(confirmation)
        if not hmac.compare_digest(await self._hear(), expected):
            self._refuse("wrong code")
        if not dialling:
            self._say(confirmation)
        if counted:
            self._tries.refund(peer.address.host)

    def _write_hello(self, hello: Greeting | SignedClaim | None) -> None:
        self._channel.write([MAGIC + bytes([VERSION]) + pack(hello)])

    def _say(self, data: bytes) -> None:
        self._channel.write([pack(HandshakeMessage(None, data))])

    def _refuse(self, reason: SentReason) -> NoReturn:
        self._channel.write([pack(HandshakeMessage(reason, b""))])
        raise Refusal(reason)

    async def _hear(self) -> bytes:
        message = unpack(await self._channel.read(MAX_FRAME), HandshakeMessage)
        if message.refusal:
            raise Refusal(message.refusal)
        return message.data


async def read_hello(channel: Channel, shape: type[T]) -> T:
    """Each side's first frame begins with the magic and a version, whatever the version."""
    frame = await channel.read(MAX_FRAME)
    if len(frame) <= len(MAGIC) or not frame.startswith(MAGIC):
        raise Malformed("not Dealerless")
    if mismatch := mismatch_of(frame[len(MAGIC)]):
        raise OtherVersion(mismatch)
    return unpack(frame[len(MAGIC) + 1 :], shape)
