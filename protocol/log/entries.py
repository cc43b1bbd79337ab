"""Signed entries, and the steps that they make up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec

from protocol.identity import SIGNATURE_SIZE, Identity, digest, is_signed
from protocol.wire import Count, Hash, Key, Malformed, Message, pack, unpack

MAX_ENTRY = 32 * 1024
MAX_SEATS = 6
CALL = "call"
LEAVE = "leave"  # The only kind that has version 2. Only stored logs have it.
NOTHING = bytes(32)


class Position(NamedTuple):
    """A step, by its number and its hash."""

    number: Count
    hash: Hash


START = Position(0, NOTHING)
"""What the first step follows."""


class _Body(Message, frozen=True):
    version: Count
    table: Hash
    step: Annotated[int, msgspec.Meta(ge=1, le=2**62)]
    previous: Hash
    author: Key
    kind: Annotated[str, msgspec.Meta(max_length=16)]
    payload: bytes


@dataclass(frozen=True, slots=True)
class Entry:
    data: bytes  # The body and its signature, as they were sent.
    table: bytes
    previous: Position
    author: bytes
    kind: str
    payload: bytes
    version: int = 1

    @property
    def is_leave(self) -> bool:
        return self.version == 2

    @property
    def body(self) -> bytes:
        return self.data[:-SIGNATURE_SIZE]


@dataclass(frozen=True, slots=True)
class Step:
    entries: tuple[Entry, ...]  # In seat order.
    point: Position

    @property
    def previous(self) -> Position:
        return self.entries[0].previous

    @property
    def is_call(self) -> bool:
        return self.entries[0].kind == CALL


def sign_entry(identity: Identity, table: bytes, previous: Position, kind: str, payload: bytes) -> Entry:
    body = entry_body(table, previous, identity.key, kind, payload)
    return Entry(body + identity.sign("entry", body), table, previous, identity.key, kind, payload)


def entry_body(table: bytes, previous: Position, author: bytes, kind: str, payload: bytes) -> bytes:
    return pack(_Body(1, table, previous.number + 1, previous.hash, author, kind, payload))


def read_entry(data: bytes) -> Entry:
    """An entry for a step, from a peer or a transcript. Raises `Malformed` unless its author signed it."""
    entry = read_signed(data)
    if entry.is_leave:
        raise Malformed("a request to leave in place of an entry")
    return entry


def read_signed(data: bytes) -> Entry:
    """As `read_entry`, but it may be a request to leave."""
    entry = recall_entry(data)
    if not is_signed(entry.author, "entry", entry.body, data[-SIGNATURE_SIZE:]):
        raise Malformed("an entry whose signature is false")
    return entry


def recall_entry(data: bytes) -> Entry:
    """An entry that `read_entry` has passed before, such as one from this peer's journal."""
    if len(data) > MAX_ENTRY:
        raise Malformed(f"an entry of more than {MAX_ENTRY} bytes")
    body = unpack(data[:-SIGNATURE_SIZE], _Body)
    if body.version != 1 and (body.version, body.kind) != (2, LEAVE):
        raise Malformed(f"an entry of format version {body.version}, which this release does not know")
    return Entry(
        data,
        body.table,
        Position(body.step - 1, body.previous),
        body.author,
        body.kind,
        body.payload,
        body.version,
    )


def make_step(entries: Sequence[Entry]) -> Step:
    if not entries:
        raise Malformed("a step with no entries")
    first = entries[0]
    if any((entry.table, entry.previous) != (first.table, first.previous) for entry in entries):
        raise Malformed("a step whose entries belong to different steps")
    if len({entry.kind == CALL for entry in entries}) > 1:
        raise Malformed("a call among other entries")
    return Step(tuple(entries), step_point(first.previous, [entry.body for entry in entries]))


def step_point(previous: Position, bodies: Iterable[bytes]) -> Position:
    return Position(previous.number + 1, digest("step", *bodies))


def pack_entries(entries: Iterable[Entry]) -> bytes:
    return pack([entry.data for entry in entries])


def split_entries(data: bytes) -> tuple[bytes, ...]:
    items: tuple[bytes, ...] = unpack(data, tuple[bytes, ...])
    if len(items) > MAX_SEATS:  # Before any signature is paid for.
        raise Malformed(f"more than {MAX_SEATS} entries together")
    return items


def recall_step(data: bytes) -> Step:
    """As `recall_entry`: no signature is checked."""
    return make_step([recall_entry(item) for item in split_entries(data)])


def read_step(data: bytes) -> Step:
    return make_step([read_entry(item) for item in split_entries(data)])
