"""The calls of versions 1 and 2, with their forfeits, majority and leaves. Only stored logs need them."""

from collections.abc import Sequence, Set
from typing import Annotated, ClassVar

import msgspec

from engine import IllegalMove, Seat
from protocol.crypto.equations import Binding, FalseProof
from protocol.deal.deal import Deal
from protocol.deal.old_hand_over import HandOver, PackedHandOver, read_hand_over, retire
from protocol.identity import Entropy
from protocol.log.calls import AnyCall, BadCall, NewerCall, Then, Word
from protocol.log.entries import Entry, pack_entries, read_signed, recall_entry, split_entries
from protocol.wire import Hash, Malformed, Message, unpack


class OldLeave(Message, frozen=True):
    hand: Hash  # Of the call that dealt it.
    hand_over: PackedHandOver | None


def read_old_leave(data: bytes) -> Entry:
    """Raises `Malformed` unless it is a leave that its author signed."""
    entry = read_signed(data)
    if not entry.is_leave:
        raise Malformed("an entry in place of a request to leave")
    return entry


def open_old_leave(entry: Entry, entropy: Entropy) -> tuple[bytes, HandOver | None] | None:
    """Its hand, and its hand-over. None if it is false, for which its author answers."""
    try:
        leave = unpack(entry.payload, OldLeave)
        binding = Binding(entry.table, leave.hand, entry.author)
        return leave.hand, read_hand_over(leave.hand_over, binding, entropy) if leave.hand_over else None
    except (Malformed, FalseProof):
        return None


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
        raise NewerCall("a call with an extension that this release does not know")
    name, data = call.extensions[0]
    leaves = pack_entries(map(read_old_leave, split_entries(data))) if name == "play" else b""
    if call.extensions != ((name, leaves),):
        raise BadCall("a call with more than one outcome")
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
        raise BadCall("a call whose requests to leave are not those of its leavers, in order")
    if not (_is_majority(call, seats) or {*asked, *cheats}.issuperset(leaving)):
        raise BadCall("a call by half of the table or fewer that retires a player who did not ask")
    return asked


def play_on(
    call: Call2, deal: Deal, leaving: Sequence[Seat], table: bytes, hand: bytes, entropy: Entropy
) -> None:
    handed: dict[bytes, HandOver | None] = {}
    for leave in call.leaves:
        opened = open_old_leave(leave, entropy)
        if not opened or (leave.table, opened[0]) != (table, hand):
            raise BadCall("a call with a request to leave that does not hold")
        handed[leave.author] = opened[1]
    try:
        retire(deal, {seat: handed.get(deal.players[seat - 1]) for seat in leaving})
    except IllegalMove as error:
        raise BadCall("a call that plays on where the rules can't") from error


def _is_majority(call: AnyCall, seats: Sequence[bytes]) -> bool:
    return 2 * len(call.players) > len(seats)
