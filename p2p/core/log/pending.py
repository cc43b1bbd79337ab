"""Entries that are signed but in no step yet. Every pool is bounded for whoever fills it."""

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from p2p.core.log.signer import Signer
from protocol.log.calls import AnyCall
from protocol.log.entries import MAX_SEATS, Entry, Position, Step

MAX_PEOPLE = 64  # At one table, besides its players.
PROPOSALS_PER_AUTHOR = 8
MAX_PROPOSALS = (MAX_PEOPLE + 2 * MAX_SEATS) * PROPOSALS_PER_AUTHOR
EARLY_PER_LINK = 128
EARLY_BYTES_PER_LINK = 256 * 1024
MAX_SEEN = 1024


def short(data: bytes) -> bytes:
    """Of a key, a hash or a signature. Only ever a hint about what to send."""
    return data[-8:]


@dataclass(slots=True)
class Proposal:
    """A call, with the signatures that have arrived."""

    call: AnyCall
    previous: Position
    point: Position
    author: bytes  # Whose signature came first.
    signatures: dict[bytes, Entry] = field(default_factory=dict)

    @property
    def is_closed(self) -> bool:
        return len(self.signatures) == len(self.call.players)

    @property
    def step(self) -> Step:
        return Step(tuple(self.signatures[key] for key in self.call.roster), self.point)


class Pool:
    def __init__(self, signer: Signer) -> None:
        self.pending: dict[bytes, Entry] = {}  # For the step after the tip, by author.
        self.proposals: dict[Position, Proposal] = {}
        self._signer = signer
        self._early: dict[bytes, deque[Entry]] = {}
        self._seen: dict[bytes, None] = {}

    def _is_own(self, call: Position) -> bool:
        return call in self._signer.opens

    def note_seen(self, entry: Entry) -> None:
        self._seen[short(entry.data)] = None
        if len(self._seen) > MAX_SEEN:
            del self._seen[next(iter(self._seen))]

    def has_seen(self, signature: bytes) -> bool:
        return short(signature) in self._seen

    def loose(self) -> Iterator[Entry]:
        """What a neighbour most likely needs comes first."""
        yield from self.pending.values()
        for proposal in sorted(self.proposals.values(), key=lambda each: self._is_own(each.point))[::-1]:
            yield from proposal.signatures.values()

    def propose(self, proposal: Proposal) -> Proposal:
        """Returns the one that is kept for this call."""
        if proposal.point not in self.proposals:
            rivals = [at for at, kept in self.proposals.items() if kept.author == proposal.author]
            for point in [at for at in rivals if not self._is_own(at)][: 1 - PROPOSALS_PER_AUTHOR]:
                del self.proposals[point]
        return self.proposals.setdefault(proposal.point, proposal)

    def keep_proposals(self, authors: Container[bytes] = ()) -> None:
        """Only this peer's own, and those of `authors`."""
        self.proposals = {
            point: kept
            for point, kept in self.proposals.items()
            if kept.author in authors or self._is_own(point)
        }

    def hold_early(self, entry: Entry, source: bytes) -> None:
        early = self._early.setdefault(source, deque(maxlen=EARLY_PER_LINK))
        early.append(entry)
        while sum(len(held.data) for held in early) > EARLY_BYTES_PER_LINK:
            early.popleft()

    def has_early(self, source: bytes) -> bool:
        return bool(self._early.get(source))

    def release_early(self, tip: Position) -> list[tuple[Entry, bytes]]:
        """Those that are early no longer, with their links."""
        due = []
        for source, early in self._early.items():
            if any(entry.previous.number <= tip.number for entry in early):
                due += [(entry, source) for entry in early if entry.previous.number <= tip.number]
                later = [entry for entry in early if entry.previous.number > tip.number]
                early.clear()
                early.extend(later)
        return due

    def unlinked(self, source: bytes) -> None:
        self._early.pop(source, None)
