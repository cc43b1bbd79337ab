"""The transcript's framing: a header, then tagged records."""

from collections.abc import Callable, Iterator

from engine.words.text import Text, Verbatim
from protocol.log.entries import MAX_ENTRY, MAX_SEATS
from protocol.wire import Malformed

MAGIC = b"dealerless transcript\n"
VERSIONS = (1, 2, 3)
HEADER = MAGIC + b"\0\1"
MAX_RECORD = MAX_SEATS * (MAX_ENTRY + 3) + 1

# No change to one byte turns a tag into another.
STEP = b"step"  # The next step of the line.
SIDE = b"side"  # A step off the line, on the way to the next piece of evidence.
EVIDENCE = b"evid"

Read = Callable[[int], bytes]
"""Gives that many more bytes, or fewer at the end."""


def header(version: int) -> bytes:
    """A file has the highest version among its calls and evidence."""
    return MAGIC + version.to_bytes(2, "big")


def record(tag: bytes, entries: bytes) -> bytes:
    return tag + len(entries).to_bytes(4, "big") + entries


def check_header(read: Read) -> int:
    """Gives the version, or raises `Malformed` with a whole sentence."""
    start = read(len(HEADER))
    if len(start) < len(HEADER) or not start.startswith(MAGIC):
        raise Malformed(Text("This file is not a Dealerless transcript."))
    version = int.from_bytes(start[len(MAGIC) :], "big")
    if version not in VERSIONS:
        raise Malformed(
            Text(
                "This transcript is of format version {version}, which this release does not know.",
                version=Verbatim(version),
            )
        )
    return version


def records(read: Read) -> Iterator[tuple[bytes, bytes]]:
    """Each tag and its data, after the header."""
    while start := read(8):
        tag, size = start[:4], int.from_bytes(start[4:], "big")
        if tag not in (STEP, SIDE, EVIDENCE):
            raise Malformed("bytes that are not a record")
        if size > MAX_RECORD:
            raise Malformed(f"a record of more than {MAX_RECORD} bytes")
        data = read(size)
        if len(start + data) < 8 + size:
            raise Malformed("a record that is cut short")
        yield tag, data
