"""The leaves of version 2, which were entries with a hand-over. Only stored logs need them."""

from engine.text import Text
from protocol.crypto.challenge import Binding
from protocol.deal.old_hand_over import HandOver, PackedHandOver, read_hand_over
from protocol.identity import Entropy
from protocol.log.entries import Entry, read_signed
from protocol.wire import Hash, Malformed, Message, unpack


class OldLeave(Message, frozen=True):
    hand: Hash  # Of the call that dealt it.
    hand_over: PackedHandOver | None


def read_old_leave(data: bytes) -> Entry:
    """Raises `Malformed` unless it is a leave that its author signed."""
    entry = read_signed(data)
    if not entry.is_leave:
        raise Malformed(Text("an entry in place of a request to leave"))
    return entry


def open_old_leave(entry: Entry, entropy: Entropy) -> tuple[bytes, HandOver | None]:
    """Its hand, and its hand-over. Raises `Malformed` or `FalseProof`, for which its author answers."""
    leave = unpack(entry.payload, OldLeave)
    binding = Binding(entry.table, leave.hand, entry.author)
    return leave.hand, read_hand_over(leave.hand_over, binding, entropy) if leave.hand_over else None
