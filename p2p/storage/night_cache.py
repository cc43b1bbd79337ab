"""A table's hands, kept so that a list of many nights need not replay every journal. It may be deleted."""

import gzip
import zlib

import msgspec

from p2p.snapshot import Pending
from p2p.storage.disk import Folder
from p2p.storage.metadata import json_bytes
from protocol.records import Finished, Record, Void

# The version is in the name, so that releases which share a profile leave each other's alone.
NIGHT_CACHE = "night-2.json.gz"


class Hands(msgspec.Struct):
    """Those of one night."""

    keys: dict[str, bytes]  # By name.
    tally: dict[str, int]
    finished: list[Finished]
    voids: list[Void]
    unagreed: tuple[str, ...]  # Who has signed nothing since their last hand of these.

    @property
    def records(self) -> tuple[Record, ...]:
        """A void hand comes before the finished one that took its number."""
        records: list[Record] = [*self.voids, *self.finished]
        return tuple(sorted(records, key=lambda record: record.number))


class SplitOffHands(msgspec.Struct):
    id: str
    transcript: str  # The name of its file in the table's folder.
    hands: Hands


class NightCache(msgspec.Struct):
    """What the journal held when it had `size` bytes."""

    size: int
    title: str
    hands: Hands
    pending: dict[bytes, Pending]  # By key, if the journal ends inside a hand.
    split_off: list[SplitOffHands]


def read_cache(folder: Folder) -> NightCache | None:
    """None if it is missing or damaged. A changed figure fails gzip's checksum."""
    try:
        return msgspec.json.decode(gzip.decompress(folder.read(NIGHT_CACHE)), type=NightCache)
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.MsgspecError, UnicodeError):
        return None


def write_cache(folder: Folder, cache: NightCache) -> None:
    folder.replace(NIGHT_CACHE, gzip.compress(json_bytes(cache), mtime=0))
