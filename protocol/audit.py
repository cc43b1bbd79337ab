"""`verify`: runs a replica over a transcript, one record at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from protocol import transcript
from protocol.calls import BadCall
from protocol.entries import START, Point, Step, read_step
from protocol.evidence import Evidence, judge, read_evidence
from protocol.identity import Entropy
from protocol.records import Charge, Finished, Record
from protocol.replica import Fault, Replica
from protocol.standing import Standing
from protocol.wire import Malformed

Verdict = Literal["fair", "cheated", "damaged", "unfinished"]
Watcher = Callable[[Replica, Record | None], None]
"""Is shown the replica after each step, and the hand that the step ended, if any."""


@dataclass(frozen=True, slots=True)
class Report:
    """If the verdict is `damaged`, the rest speaks for the part before the damage, and names no cheat."""

    verdict: Verdict
    reason: str | None = None  # A sentence, for `damaged` and `unfinished`.
    table: bytes | None = None
    title: str = ""
    records: tuple[Record, ...] = ()
    charges: tuple[Charge, ...] = ()
    hands: int = 0
    head: bytes | None = None  # Of the last finished hand.
    end: Point = START  # The last step that holds.
    tally: Mapping[str, int] = field(default_factory=dict)
    players: Mapping[str, bytes] = field(default_factory=dict)


def audit(read: transcript.Read, entropy: Entropy, watcher: Watcher | None = None) -> Report:
    try:
        transcript.check_header(read)
    except Malformed as error:
        return Report("damaged", str(error))
    auditor = _Auditor(entropy, watcher)
    try:
        for tag, data in transcript.records(read):
            auditor.take(tag, data)
        return auditor.conclude()
    except (Malformed, BadCall) as error:
        where = f"After step {auditor.replica.head.number}" if auditor.replica else "At its start"
        return auditor.report("damaged", f"{where} the file is not as it was signed ({error}).")


class _Auditor:
    def __init__(self, entropy: Entropy, watcher: Watcher | None) -> None:
        self.replica: Replica | None = None
        self._entropy = entropy
        self._watcher = watcher
        self._side: Replica | None = None
        self._records: list[Record] = []
        self._charges: dict[bytes, Charge] = {}
        self._culprits: dict[bytes, bytes] = {}
        self._broken = False

    def take(self, tag: bytes, data: bytes) -> None:
        if tag == transcript.EVIDENCE:
            self._take_evidence(read_evidence(data))
            return
        step = read_step(data)
        if self._broken:
            return  # Nothing after a false step can be judged, but it must still be signed.
        if tag == transcript.SIDE:
            self._take_side(step)
        elif self._side:
            raise Malformed("steps off the line that lead to no evidence")
        else:
            self._take_step(step)

    def conclude(self) -> Report:
        if self.replica is None or self._side:
            raise Malformed("it ends too soon")
        if self._charges:
            return self.report("cheated", None)
        if self.replica.standing.playing:
            return self.report("unfinished", f"The file stops inside hand {self.replica.standing.hands + 1}.")
        return self.report("fair", None)

    def report(self, verdict: Verdict, reason: str | None) -> Report:
        if self.replica is None:
            return Report(verdict, reason)
        standing = self.replica.standing
        heads = (record.head for record in reversed(self._records) if isinstance(record, Finished))
        return Report(
            verdict,
            reason,
            table=standing.table,
            title=standing.title,
            records=tuple(self._records),
            charges=tuple(self._charges.values()) if verdict == "cheated" else (),
            hands=standing.hands,
            head=next(heads, None),
            end=self.replica.head,
            tally=standing.tally,
            players={name: key for key, name in standing.names.items()},
        )

    def _take_step(self, step: Step) -> None:
        record = None
        if self.replica is None:
            self.replica = Replica(Standing.opened_by(step), self._entropy)
        else:
            try:
                record = self.replica.advance(step, self._culprits)
            except Fault as fault:
                self._accuse(Evidence.of(fault.entry).charge(fault.reason, self.replica.standing))
                self._broken = True
                return
        if record:
            self._records.append(record)
        if self._watcher:
            self._watcher(self.replica, record)

    def _take_side(self, step: Step) -> None:
        # Under a call off the line, anyone could cheat in a friend's name.
        if self.replica is None or step.is_call:
            raise Malformed("a call off the line")
        self._side = self._side or self.replica.fork()
        try:
            self._side.advance(step, {})
        except Fault as fault:
            raise Malformed("a false step on the way to evidence") from fault

    def _take_evidence(self, evidence: Evidence) -> None:
        if self._broken:
            return
        replica, self._side = self._side or self.replica, None
        if replica is None or evidence.hash in self._culprits:
            raise Malformed("evidence out of its place")
        self._accuse(judge(evidence, replica))
        self._culprits[evidence.hash] = evidence.culprit

    def _accuse(self, charge: Charge) -> None:
        self._charges.setdefault(charge.key, charge)
