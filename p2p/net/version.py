"""The version of all that peers send each other, and who must upgrade when two differ."""

import math
import time
from typing import Annotated, Literal

from msgspec import Meta

from engine.words.text import Text

MAGIC = b"dealerless"  # It begins every datagram and every link, and the version follows.
VERSION = 2
REMIND_EVERY = 300.0

Port = Annotated[int, Meta(ge=1, le=65535)]
Mismatch = Literal["older", "newer"]  # The other side's version, beside ours.

CANNOT_JOIN: dict[Mismatch, Text] = {
    "older": Text(
        "This table runs an older version of Dealerless. Its players must upgrade before you can join."
    ),
    "newer": Text("This table runs a newer version of Dealerless. Upgrade yours to join it."),
}


def mismatch_of(version: int) -> Mismatch | None:
    return None if version == VERSION else "older" if version < VERSION else "newer"


class UpgradeNotices:
    """For a player at a table. All strangers count as one, and none of their words is shown."""

    def __init__(self) -> None:
        self._told: dict[tuple[str | None, Mismatch], float] = {}

    def due(self, name: str | None, mismatch: Mismatch) -> Text | None:
        """`name` is that of a player whom the table knows."""
        now = time.monotonic()
        if now < self._told.get((name, mismatch), -math.inf) + REMIND_EVERY:
            return None
        # One who calls has proved no key, so a player who is named is likely to be the stranger too.
        self._told[name, mismatch] = self._told[None, mismatch] = now
        if name and mismatch == "older":
            return Text("{name} has an older Dealerless, and must upgrade to return to the table.", name=name)
        if name:
            return Text("{name} has a newer Dealerless. Upgrade yours to play with them.", name=name)
        if mismatch == "older":
            return Text("Someone with an older Dealerless can't join this table. They must upgrade.")
        return Text("Someone with a newer Dealerless can't join this table. Upgrade yours to play with them.")
