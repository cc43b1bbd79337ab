"""The rules for signing. Together they keep an honest player from ever signing twice after one hash."""

from collections.abc import Callable

from p2p.storage.journal import Forgotten, Journal, JournalRecord, Signed, Taken
from protocol.identity import Entropy, Identity
from protocol.log.calls import TICKET_SIZE, Call, Leave, sign_leave
from protocol.log.entries import CALL, Entry, Position, Step, recall_entry, sign_entry
from protocol.log.read_calls import read_call
from protocol.wire import pack

MAX_OPEN = 16


class Signer:
    """The calls and entries that it returns are already on disk."""

    def __init__(self, identity: Identity, table: bytes, journal: Journal, entropy: Entropy) -> None:
        self.key = identity.key
        self.ticket = entropy(TICKET_SIZE)
        self.opens: dict[Position, Entry] = {}  # Calls signed since the last that closed, the oldest first.
        self.calls: set[bytes] = set()  # Every one that it has signed.
        self.forgotten: set[bytes] = set()
        self.last_entry: Entry | None = None
        self._identity = identity
        self._table = table
        self._journal = journal
        self._entropy = entropy
        self._live: Position | None = None  # The last call signed. It is never recalled from the journal.
        self._written = 0  # The number of the last step signed under it.

    def may_sign(self, call: Call, previous: Position, head: Position) -> bool:
        tickets = {place.key: place.ticket for place in call.players}
        return previous == head and tickets.get(self.key) == self.ticket

    def is_live(self, call: Position) -> bool:
        """Whether entries may be signed under `call`."""
        return call == self._live

    def has_written(self, previous: Position) -> bool:
        """Whether an entry has been signed after `previous`, or later, under the live call."""
        return previous.number < self._written

    def may_be_replaced(self, head: Position) -> bool:
        """Whether an open call could still take back steps up to `head`."""
        return any(entry.previous != head for entry in self.opens.values())

    def still_stands_by(self, call: Step, tip: Position) -> bool:
        """A forgotten call is as good as an open one while it would take nothing back."""
        return call.point in self.opens or (call.point.hash in self.forgotten and call.previous == tip)

    def sign_call(self, call: Call, previous: Position) -> Entry:
        if len(self.opens) == MAX_OPEN:
            oldest = next(iter(self.opens))
            self.forget(lambda point, _: point == oldest)
        entry = self._record(previous, CALL, pack(call))
        self._live, self._written = call.point(self._table, previous), 0
        self._open(self._live, entry)
        self.ticket = self._entropy(TICKET_SIZE)
        return entry

    def sign(self, previous: Position, kind: str, payload: bytes) -> Entry:
        self._written = previous.number + 1
        self.last_entry = self._record(previous, kind, payload)
        return self.last_entry

    def sign_leave(self, hand: bytes, most: int) -> Leave:
        """The caller writes it down."""
        return sign_leave(self._identity, hand, most)

    def change_lines(self) -> None:
        """What was signed on one line says nothing of another, so only a new call lets this peer write."""
        self.forget(lambda point, entry: True)
        self._live = None

    def closed(self, call: Position) -> None:
        """The line now runs through `call`, which replaces those signed before it."""
        while call in self.opens:
            del self.opens[next(iter(self.opens))]

    def forget(self, which: Callable[[Position, Entry], bool]) -> None:
        """Stops waiting for open calls, which can then take no step back."""
        for point in [point for point, entry in self.opens.items() if which(point, entry)]:
            self._journal.append(Forgotten(point.hash))
            self._journal.sync()
            self.recall(Forgotten(point.hash))

    def recall(self, kept: JournalRecord) -> None:
        if isinstance(kept, Taken):
            self.closed(kept.point)
        elif isinstance(kept, Forgotten):
            self.forgotten.add(kept.call)
            self.opens = {point: entry for point, entry in self.opens.items() if point.hash != kept.call}
        elif not isinstance(kept, Signed) or (entry := recall_entry(kept.entry)).author != self.key:
            pass  # The profile may have had a new identity since.
        elif entry.kind == CALL:
            self._open(read_call(entry.payload, entry.previous).point(self._table, entry.previous), entry)
        else:
            self.last_entry = entry

    def _open(self, call: Position, entry: Entry) -> None:
        self.opens[call] = entry
        self.calls.add(call.hash)

    def _record(self, previous: Position, kind: str, payload: bytes) -> Entry:
        entry = sign_entry(self._identity, self._table, previous, kind, payload)
        self._journal.append(Signed(entry.data))
        self._journal.sync()
        return entry
