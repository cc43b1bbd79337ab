"""The evidence that a peer holds, and what it means for that peer's line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from p2p.core.log.line import Line
from p2p.storage.journal import Draft, EvidenceHeld, Journal
from protocol.log.calls import MAX_NAMED
from protocol.log.entries import Position, Step, pack_entries, recall_entry, split_entries
from protocol.log.evidence import Evidence
from protocol.records import Charge

PIECES_PER_CHEAT = 4


class Exhibit(NamedTuple):
    evidence: Evidence
    root: int  # The step of the line where `path` starts.
    path: Sequence[Step]


class EvidenceStore:
    """Evidence takes no step back. The next call names it, and leaves the cheat out."""

    def __init__(self, journal: Journal | Draft, line: Line) -> None:
        self.culprits: dict[bytes, bytes] = {}  # By hash: the evidence that holds on the line as it is now.
        self.charges: tuple[Charge, ...] = ()  # One for each cheat.
        self._journal = journal
        self._line = line
        self._held: dict[bytes, tuple[Evidence, Charge]] = {}

    @property
    def hashes(self) -> tuple[bytes, ...]:
        return tuple(self._held)

    @property
    def cheats(self) -> frozenset[bytes]:
        return frozenset(self.culprits.values())

    def copied_to(self, draft: Draft, line: Line) -> "EvidenceStore":
        twin = EvidenceStore(draft, line)
        twin._held = dict(self._held)
        return twin

    def unanswered(self) -> dict[bytes, bytes]:
        """For each cheat whom no call has named yet, the evidence for the next call to name."""
        named = self._line.standing.cheats
        pieces = {
            culprit: piece for piece, culprit in reversed(self.culprits.items()) if culprit not in named
        }
        return dict(sorted(pieces.items())[:MAX_NAMED])

    def wants(self, evidence: Evidence) -> bool:
        """A cheat can make any amount, so only the first few are kept."""
        known = sum(culprit == evidence.culprit for culprit in self.culprits.values())
        return evidence.hash not in self._held and known < PIECES_PER_CHEAT

    def add(self, evidence: Evidence, charge: Charge) -> None:
        self._journal.append(
            EvidenceHeld(pack_entries(evidence.entries), charge.culprit, charge.reason, charge.hand)
        )
        self._hold(evidence, charge)
        self.review()

    def recall(self, kept: EvidenceHeld) -> None:
        evidence = Evidence.of(*map(recall_entry, split_entries(kept.entries)))
        step = evidence.anchor.number + 1
        self._hold(evidence, Charge(kept.culprit, evidence.culprit, kept.reason, step, kept.hand))

    def review(self) -> None:
        """After the line has changed its course."""
        self.culprits = self.culprits_by(self._line.tip)
        charges: dict[bytes, Charge] = {}
        for piece in self.culprits:
            charges.setdefault(self.culprits[piece], self._held[piece][1])
        self.charges = tuple(charges.values())

    def culprits_by(self, end: Position) -> dict[bytes, bytes]:
        """What a call that follows `end` may name."""
        return {exhibit.evidence.hash: exhibit.evidence.culprit for exhibit in self.exhibits(end)}

    def exhibits(self, end: Position) -> Iterator[Exhibit]:
        """The evidence that lies under a call of the line up to `end`, the earliest first."""
        for evidence, _ in sorted(self._held.values(), key=lambda held: (held[0].anchor, held[0].hash)):
            path = self._line.path_to(evidence.anchor, end)
            if path is not None and not any(step.is_call for step in path):
                yield Exhibit(evidence, evidence.anchor.number - len(path), path)

    def one_for_each_cheat(self, end: Position) -> list[Exhibit]:
        """The piece that a call named, or else the earliest."""
        named = self._line.standing_at(end.number).evidence
        chosen: dict[bytes, Exhibit] = {}
        for exhibit in self.exhibits(end):
            if exhibit.evidence.culprit not in chosen or exhibit.evidence.hash in named:
                chosen[exhibit.evidence.culprit] = exhibit
        return list(chosen.values())

    def _hold(self, evidence: Evidence, charge: Charge) -> None:
        self._held[evidence.hash] = evidence, charge
        self._line.note_culprit(evidence.hash, evidence.culprit)
