"""Evidence: one entry that breaks the protocol, or two by one author for the same step."""

from collections.abc import Sequence
from dataclasses import dataclass

from protocol.entries import CALL, Entry, Point, read_entry, split_entries
from protocol.identity import digest
from protocol.records import Charge
from protocol.replica import Fault, Replica
from protocol.standing import Standing
from protocol.wire import Malformed

TWO_ENTRIES = "two different entries for one step"


@dataclass(frozen=True, slots=True)
class Evidence:
    entries: tuple[Entry, ...]

    @classmethod
    def of(cls, *entries: Entry) -> "Evidence":
        return cls(tuple(sorted(entries, key=lambda entry: entry.body)))

    @property
    def hash(self) -> bytes:
        return digest("evidence", *(entry.body for entry in self.entries))

    @property
    def culprit(self) -> bytes:
        return self.entries[0].author

    @property
    def anchor(self) -> Point:
        """The step after which the culprit cheated."""
        return self.entries[0].previous

    def charge(self, reason: str, standing: Standing) -> Charge:
        """`standing` is the one at the anchor."""
        hand = max(1, standing.hands + standing.playing)
        return Charge(standing.names[self.culprit], self.culprit, reason, self.anchor.number + 1, hand)


def read_evidence(data: bytes) -> Evidence:
    entries = [read_entry(item) for item in split_entries(data)]
    if len(entries) != 1 and not _is_pair(entries):
        raise Malformed("evidence that is neither one entry nor two for the same step")
    return Evidence(tuple(entries))


def judge(evidence: Evidence, replica: Replica) -> Charge:
    """What `evidence` proves to a replica at its anchor. Raises `Malformed` if it proves nothing."""
    entry, standing = evidence.entries[0], replica.standing
    if len(evidence.entries) == 1:
        try:
            replica.check(entry)
        except Fault as fault:
            return evidence.charge(fault.reason, standing)
        raise Malformed("evidence of an entry that breaks no rule")
    if (entry.table, entry.previous) != (standing.table, replica.head) or entry.author not in standing.roster:
        raise Malformed("evidence from another line")
    return evidence.charge(TWO_ENTRIES, standing)


def _is_pair(entries: Sequence[Entry]) -> bool:
    if len(entries) != 2:
        return False
    one, other = entries
    same_step = (one.table, one.previous, one.author) == (other.table, other.previous, other.author)
    return same_step and CALL not in (one.kind, other.kind) and one.body < other.body
