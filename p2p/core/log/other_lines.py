"""The lines besides a peer's own: those that others are on, and those that it has left."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from p2p.core.log.evidence import EvidenceStore
from p2p.core.log.line import Line, Mark
from p2p.storage.journal import Draft, Journal
from protocol.log.calls import BadCall
from protocol.log.entries import Position, Step
from protocol.log.evidence import Evidence
from protocol.log.read_calls import closed_call
from protocol.log.replica import Fault
from protocol.log.standing import Standing
from protocol.records import Record, counts

Exhibited = tuple[Evidence, Sequence[Step]]
"""Evidence, and the steps off the line that lead to it."""


class OtherLine:
    """It starts as a copy of `line`, is checked step by step, and stays in memory until this peer moves."""

    def __init__(self, journal: Journal | Draft, line: Line, evidence: EvidenceStore) -> None:
        self.draft = Draft(journal)
        self.line = line.copied_to(self.draft)
        self.evidence = evidence.copied_to(self.draft, self.line)

    def copy(self) -> "OtherLine":
        return OtherLine(self.draft, self.line, self.evidence)

    def take(self, step: Step, proofs: Iterable[Exhibited]) -> bool:
        """Whether `step` holds. Of `proofs`, only those that it names are judged."""
        try:
            named = closed_call(step, self.line.standing.table).evidence if step.is_call else ()
            for evidence, path in proofs if named else ():
                if evidence.hash in named and evidence.hash not in self.evidence.hashes:
                    self.evidence.examine(evidence, path)
            self.line.take(step, self.evidence.culprits_by(step.previous) if named else {})
        except (BadCall, Fault):
            return False
        return True


class SplitOff(NamedTuple):
    """The hands of a left line that count nowhere else."""

    id: bytes  # The hash of the call that dealt the first of them, so it is the same on every laptop.
    records: tuple[Record, ...]
    standing: Standing  # After the last of them.
    transcript: str  # The file that holds the whole of that line.


class _Left(NamedTuple):
    first: Position  # The first step that the other line lacked.
    head: Position
    shared_hand: bytes  # The last that both lines dealt.
    results: Sequence[Mark]


def transcript_name(head: Position) -> str:
    return f"split-{head.hash[:4].hex()}.transcript"


class LeftLines:
    """Their hands stay in this peer's books, as nights of their own."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._left: list[_Left] = []

    def add(self, root: int) -> None:
        """Just before the steps after `root` are replaced."""
        line = self._line
        if 0 < root < line.tip.number:
            results = [mark for mark in line.marks if mark.number > root and mark.record]
            self._left.append(
                _Left(line.point(root + 1), line.tip, line.standing_at(root).began.hash, results)
            )

    def began_with(self, step: Position) -> bool:
        return any(left.first == step for left in self._left)

    def nights(self) -> Iterator[SplitOff]:
        """The newest first. A hand counts once: on the line, or else on the last that was left with it."""
        marks = self._line.marks if self._left else []
        ended = {mark.hand for mark in marks if mark.record}
        counted = {mark.hand for mark in marks if mark.record and counts(mark.record)}
        for left in reversed(self._left):
            replaced = counted | (ended & {left.shared_hand})
            kept = [mark for mark in left.results if mark.hand not in replaced]
            records = tuple(mark.record for mark in kept if mark.record)
            ended |= {mark.hand for mark in kept}
            counted |= {mark.hand for mark in kept if mark.record and counts(mark.record)}
            if any(map(counts, records)):
                yield SplitOff(kept[0].hand, records, kept[-1].standing, transcript_name(left.head))
