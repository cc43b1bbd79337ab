"""Who is on another line than this peer's, and that line as far as it has been fetched."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from p2p.core.log.other_line import Exhibited, OtherLine
from p2p.core.log.store import Store
from p2p.core.sync.frames import Reply
from p2p.core.sync.presence import Presence
from protocol.log.entries import START, Position, Step, read_step, recall_step
from protocol.log.evidence import read_evidence

GRACE = 3.0  # A watcher may be off the line for a moment, until its guide has spoken of a call.
UNEXPLAINED = 10.0  # For a call that no neighbour can send.
MAX_BYTES = 64 << 20  # Of all other lines together: about 600 hands.
MAX_BYTES_FOR_STRANGERS = 8 << 20


class Reached(NamedTuple):
    other: OtherLine
    step: Position  # The last that is known to be theirs. Somebody else may have sent later ones.
    is_checked: bool  # Their head has been reached, or no more could be.


class Forks:
    def __init__(self, me: bytes, store: Store, presence: Presence) -> None:
        self.apart: dict[bytes, float] = {}  # Since when.
        self.reached: dict[bytes, Reached] = {}
        self._me, self._store, self._presence = me, store, presence
        self._stuck: dict[bytes, float] = {}  # Who has sent a step that this line can't take.
        self._doubted: dict[bytes, float] = {}  # Whose last call is not on this line.

    @property
    def heeds_strangers(self) -> bool:
        """Anyone can sign a line of their own, so strangers can't interrupt a hand with it."""
        standing = self._store.standing
        return not standing.playing or not any(map(self.is_with_us, standing.roster))

    def is_with_us(self, key: bytes) -> bool:
        return self._presence.is_present(key) and key not in self.apart

    def clear(self) -> None:
        self.apart, self.reached, self._stuck, self._doubted = {}, {}, {}, {}

    def review(self, now: float) -> None:
        line = self._store.line
        statuses = (heard.status for heard in self._presence.heard.values())
        off = {each.author: each for each in statuses if not self._holds_any((each.head, *each.opens))}
        self._stuck = {key: since for key, since in self._stuck.items() if key in off}
        self._doubted = {key: self._doubted.get(key, now) for key in off if not line.holds(off[key].call)}
        self.reached = {key: reached for key, reached in self.reached.items() if key in off}
        for key, status in off.items() if self.reached else ():
            known = self.reached.get(key)
            if known and known.other.line.holds(status.head) and status.head <= known.step:
                self.reached[key] = known._replace(is_checked=True)
            elif other := self._holder(status.head):
                self.reached[key] = Reached(other, status.head, True)
                self._stuck.setdefault(key, now)
        calls = {off[key].call for key in self._stuck}
        self.apart = {key: since for key, since in self._stuck.items() if now - since > GRACE} | {
            key: self._stuck.get(key, since)
            for key, since in self._doubted.items()
            if off[key].call in calls or now - since > UNEXPLAINED
        }

    def take(self, reply: Reply, source: bytes, following: bool, now: float) -> bool:
        """Checks the steps that this peer's line can't take. Returns whether more of them are known now."""
        if self._holds_any(reply.opens):
            return False  # They have signed a call of this line, and will come once they hear that it closed.
        since, standing = self._stuck.setdefault(source, now), self._store.standing
        may_pass = (following or self._store.line.holds(reply.call)) and not self._store.evidence.cheats
        is_known = source in standing.names and source not in self._store.evidence.cheats
        if (may_pass and now - since <= GRACE) or not (is_known or self.heeds_strangers):
            return False
        before = self.reached.get(source)
        for step in self._new_steps(reply.steps, before):
            others = {each.other for each in self.reached.values()}
            is_full = sum(each.draft.size for each in others) > (
                MAX_BYTES if is_known else MAX_BYTES_FOR_STRANGERS
            )
            other = self._holder(step.point) or (None if is_full else self._extend(step, reply))
            if other is None:
                break
            goes_on = before is not None and before.is_checked and other.line.holds(before.step)
            self.reached[source] = Reached(other, step.point, goes_on or step.point == reply.head)
        if before and self.reached[source] is before:
            self.reached[source] = before._replace(is_checked=True)
            return False
        return source in self.reached

    def _new_steps(self, packed: Sequence[bytes], known: Reached | None) -> Iterator[Step]:
        """With any that lead to them, which this peer has set aside and so was not sent."""
        line = self._store.line
        last = recall_step(packed[0]).previous if packed else START
        yield from () if self._holder(last) else line.path_to(last) or ()
        for data in packed:
            step = recall_step(data)
            if step.previous != last:
                return
            last = step.point
            is_old = known and last <= known.step and known.other.line.holds(last)
            if not (is_old or line.holds(last) or step.previous == START):
                yield read_step(data)

    def _extend(self, step: Step, reply: Reply) -> OtherLine | None:
        store, other = self._store, self._holder(step.previous)
        if store.line.holds(step.previous):
            other = OtherLine(store.journal, store.line, store.evidence)
        elif other and other.line.tip != step.previous:
            other = other.copy()
        return other if other and other.take(step, _proofs(reply)) else None

    def _holder(self, step: Position) -> OtherLine | None:
        return next((each.other for each in self.reached.values() if each.other.line.holds(step)), None)

    def _holds_any(self, steps: Iterable[Position]) -> bool:
        return any(map(self._store.line.holds, steps))


def _proofs(reply: Reply) -> Iterator[Exhibited]:
    for proof in reply.proofs:
        yield read_evidence(proof.evidence), [read_step(data) for data in proof.path]
