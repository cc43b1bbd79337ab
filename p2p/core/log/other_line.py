"""A line that others are on, checked step by step and held in memory until this peer moves to it."""

from collections.abc import Iterable, Sequence

from p2p.core.log.cheats import CheatFinder
from p2p.core.log.evidence import EvidenceStore
from p2p.core.log.line import Line
from p2p.storage.journal import Draft, Journal
from protocol.log.calls import BadCall
from protocol.log.entries import Step
from protocol.log.evidence import Evidence
from protocol.log.read_calls import closed_call
from protocol.log.replica import Fault

Exhibited = tuple[Evidence, Sequence[Step]]
"""Evidence, and the steps off the line that lead to it."""


class OtherLine:
    def __init__(self, journal: Journal | Draft, line: Line, evidence: EvidenceStore) -> None:
        """It starts as a copy of `line`."""
        self.draft = Draft(journal)
        self.line = line.copied_to(self.draft)
        self._evidence = evidence.copied_to(self.draft, self.line)

    @property
    def evidence(self) -> tuple[bytes, ...]:
        return self._evidence.hashes

    def copy(self) -> "OtherLine":
        return OtherLine(self.draft, self.line, self._evidence)

    def take(self, step: Step, proofs: Iterable[Exhibited]) -> bool:
        """Whether `step` holds. Of `proofs`, only those that it names are judged."""
        try:
            named = closed_call(step, self.line.standing.table).evidence if step.is_call else ()
            for evidence, path in proofs if named else ():
                if evidence.hash in named and evidence.hash not in self.evidence:
                    CheatFinder(self.line, self._evidence).examine(evidence, path)
            self.line.take(step, self._evidence.culprits_by(step.previous) if named else {})
        except (BadCall, Fault):
            return False
        return True
