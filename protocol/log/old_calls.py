"""The calls of versions 1 and 2, with their forfeits and their majority. Only stored logs need them."""

from collections.abc import Sequence, Set
from typing import Annotated, ClassVar

import msgspec

from engine.text import Text
from protocol.log.calls import AnyCall, BadCall, NewerCall, Then, Word
from protocol.log.entries import Entry, pack_entries, recall_entry, split_entries
from protocol.log.old_leaves import read_old_leave
from protocol.wire import unpack


class Call1(AnyCall, frozen=True):
    version: ClassVar[int] = 1


class Call2(AnyCall, frozen=True):
    version: ClassVar[int] = 2
    extensions: Annotated[tuple[tuple[Word, bytes], ...], msgspec.Meta(min_length=1, max_length=16)] = ()

    @property
    def then(self) -> Then:
        return "play" if self.extensions[0][0] == "play" else "redeal"

    @property
    def leaves(self) -> tuple[Entry, ...]:
        return tuple(map(recall_entry, split_entries(self.extensions[0][1]))) if self.then == "play" else ()


def read_call_2(payload: bytes) -> Call2:
    call = unpack(payload, Call2)
    if any(name not in ("play", "redeal") for name, _ in call.extensions):
        raise NewerCall(Text("a call with an extension that this release does not know"))
    name, data = call.extensions[0]
    leaves = pack_entries(map(read_old_leave, split_entries(data))) if name == "play" else b""
    if call.extensions != ((name, leaves),):
        raise BadCall(Text("a call with more than one outcome"))
    return call


def forfeits(
    call: AnyCall, seats: Sequence[bytes], roster: Sequence[bytes], cheats: Set[bytes]
) -> list[bytes]:
    """Who is fined for the hand that `call` makes void. `roster` lacks the seats that had retired."""
    gone = [] if call.then == "redeal" else [key for key in seats if key not in call.roster]
    return [key for key in gone if _is_majority(call, seats) or key in cheats or key not in roster]


def who_asked(
    call: Call2, seats: Sequence[bytes], leaving: Sequence[bytes], cheats: Set[bytes]
) -> list[bytes]:
    """Of those whom `call` retires. Raises `BadCall` if it may not retire the rest."""
    asked = [leave.author for leave in call.leaves]
    if asked != [key for key in leaving if key in asked]:
        raise BadCall(Text("a call whose requests to leave are not those of its leavers, in order"))
    if not (_is_majority(call, seats) or {*asked, *cheats}.issuperset(leaving)):
        raise BadCall(Text("a call by half of the table or fewer that retires a player who did not ask"))
    return asked


def _is_majority(call: AnyCall, seats: Sequence[bytes]) -> bool:
    return 2 * len(call.players) > len(seats)
