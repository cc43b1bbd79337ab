"""Finds evidence, and judges what others say is evidence."""

from collections.abc import Sequence

from engine.terms import is_same_code
from p2p.core.log.evidence import EvidenceStore
from p2p.core.log.line import Line
from protocol.log.calls import CannotJudge
from protocol.log.entries import START, Entry, Step
from protocol.log.evidence import Evidence, judge
from protocol.log.replica import Fault
from protocol.records import OUT_OF_TURN, TWO_ENTRIES, Charge
from protocol.wire import Malformed


class CheatFinder:
    def __init__(self, line: Line, evidence: EvidenceStore) -> None:
        self._found: set[bytes] = set()
        self._line, self._evidence = line, evidence

    def drain(self) -> set[bytes]:
        """The hashes of the evidence that has yet to be passed on."""
        found, self._found = self._found, set()
        return found

    def fault(self, fault: Fault) -> None:
        self._note(Evidence.of(fault.entry), fault.reason)

    def twins(self, one: Entry, other: Entry) -> None:
        """Both are by one player, after the same step of the line."""
        if one.body != other.body:
            self._note(Evidence.of(one, other), TWO_ENTRIES)

    def compare(self, entry: Entry) -> None:
        """Holds a late entry against the step that the line has in its place."""
        number = entry.previous.number
        if entry.author not in self._line.standing_at(number).roster:
            return
        step = self._line.step(number + 1)
        if step.is_call:
            return  # A call may replace an honest entry.
        if twin := next((each for each in step.entries if each.author == entry.author), None):
            self.twins(entry, twin)
        else:
            self._note(Evidence.of(entry), OUT_OF_TURN)

    def is_news(self, evidence: Evidence, named: bool) -> bool:
        """`named` is for evidence that a call names, which can't be checked without it."""
        return evidence.hash not in self._evidence.hashes if named else self._evidence.wants(evidence)

    def examine(self, evidence: Evidence, path: Sequence[Step]) -> None:
        """Ignores what lies under no call of this line. Raises `Malformed` for what proves nothing."""
        line = self._line
        known = line.path_to(path[0].previous if path else evidence.anchor)
        if known is None:
            return
        aside = [step for step in (*known, *path) if not line.holds(step.point)]
        root = aside[0].previous if aside else evidence.anchor
        if root == START or not line.holds(root) or any(step.is_call for step in aside):
            return
        if evidence.culprit not in line.standing_at(root.number).roster:
            raise Malformed("evidence against someone who was not playing")
        replica = line.replica if root == line.tip and not aside else line.replica_at(root.number)
        try:
            for step in aside:
                replica.advance(step, {})
            charge = judge(evidence, replica)
        except Fault as fault:
            raise Malformed("a false step on the way to evidence") from fault
        except CannotJudge:
            return
        for step in aside:
            line.set_aside(step)
        self._add(evidence, charge)

    def _note(self, evidence: Evidence, reason: str) -> None:
        """Under other code than the players', an honest entry may look false. Two entries never do."""
        standing = self._line.standing_at(evidence.anchor.number)
        if self._evidence.wants(evidence) and (reason == TWO_ENTRIES or is_same_code(standing.terms)):
            self._add(evidence, evidence.charge(reason, standing))

    def _add(self, evidence: Evidence, charge: Charge) -> None:
        self._evidence.add(evidence, charge)
        self._found.add(evidence.hash)
