"""A peer's line. The steps stay in the journal; memory holds an index and the running hand."""

from array import array
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from engine.rules.terms import is_same_code, what_to_install
from p2p.common.errors import ProfileError
from p2p.storage.journal import Aside, Draft, Ending, Journal, Provisional, Taken
from protocol.deal.deal import Deal, Passed
from protocol.identity import Entropy
from protocol.log.calls import BadCall, CannotJudge
from protocol.log.entries import START, Position, Step, pack_entries, recall_step
from protocol.log.read_calls import closed_call
from protocol.log.replay import answers_of, retell
from protocol.log.replica import Fault, Replica
from protocol.log.standing import Standing, judged_under
from protocol.records import Record
from protocol.wire import Malformed


class Mark(NamedTuple):
    """A call, or the last step of a hand."""

    number: int
    standing: Standing
    record: Record | None
    hand: bytes  # The hash of the call that dealt the hand before this step, and so that of `record`.

    @property
    def is_call(self) -> bool:
        return self.standing.call.number == self.number


class Moment(NamedTuple):
    """The line as it stands at one step."""

    tip: Position
    standing: Standing
    records: tuple[Record, ...]
    deal: Deal | None
    turn: int  # Differs for each step of each hand, and is not changed by a call that lets the hand go on.


class Line:
    def __init__(self, journal: Journal | Draft, entropy: Entropy, shared: Passed | None) -> None:
        self.tip = START
        self.marks: list[Mark] = []
        self.records: tuple[Record, ...] = ()
        self._culprits: dict[bytes, bytes] = {}  # The author of all evidence in the journal, by its hash.
        self._unjudged: dict[bytes, bytes] = {}  # The same, for that which nothing here could judge.
        self.owner: bytes | None = None  # No hand in which this key has a seat goes unchecked.
        self._journal = journal
        self._entropy, self._shared = entropy, shared
        self._hashes = bytearray()
        self._offsets = array("Q")
        self._aside: dict[bytes, int] = {}
        self._hands: set[bytes] = set()
        self._replica: Replica | None = None

    @property
    def standing(self) -> Standing:
        return self.marks[-1].standing

    @property
    def replica(self) -> Replica:
        """At the tip."""
        if self._replica is None:
            self._replica = self.replica_at(self.tip.number)
        return self._replica

    def copied_to(self, draft: Draft) -> "Line":
        twin = copy(self)
        twin._journal, twin._replica = draft, None
        twin.marks, twin._hashes, twin._offsets = self.marks[:], self._hashes[:], self._offsets[:]
        twin._culprits, twin._aside, twin._hands = dict(self._culprits), dict(self._aside), set(self._hands)
        twin._unjudged = dict(self._unjudged)
        return twin

    def moment(self) -> Moment:
        replica, standing = self.replica, self.standing
        return Moment(
            self.tip, standing, self.records, replica.deal, standing.began.number << 16 | len(replica.played)
        )

    def end_of_hand(self, began: Position) -> Moment | None:
        """The hand is checked again for it. None if it was not played to its end."""
        mark = next(
            (each for each in self.marks if each.standing.began == began and not each.standing.playing), None
        )
        if mark is None or mark.record is None:
            return None
        return Moment(
            self.point(mark.number), mark.standing, (mark.record,), self.replica_at(mark.number).deal, 0
        )

    def note_culprit(self, evidence: bytes, author: bytes, is_judged: bool) -> None:
        """So that a call which names that evidence can be read again."""
        (self._culprits if is_judged else self._unjudged)[evidence] = author

    def point(self, number: int) -> Position:
        return Position(number, bytes(self._hashes[32 * number - 32 : 32 * number])) if number else START

    def holds(self, point: Position) -> bool:
        return point == self.tip or (point.number < self.tip.number and self.point(point.number) == point)

    def has_set_aside(self, point: Position) -> bool:
        return point.hash in self._aside

    def knows_hand(self, began: bytes) -> bool:
        """Whether the call with that hash is on the line, or has been."""
        return began in self._hands or began in self._aside

    def last_shared(self, other: "Line", end: int) -> int:
        """The number of the last step, up to `end`, that both lines have."""
        numbers = range(1, min(end, self.tip.number) + 1)
        return bisect_right(numbers, False, key=lambda number: self.point(number) != other.point(number))

    def kept(self, number: int) -> Taken | Aside:
        return self._kept_at(self._offsets[number - 1])

    def packed(self, number: int) -> bytes:
        return self.kept(number).entries

    def step(self, number: int) -> Step:
        return recall_step(self.packed(number))

    def standing_at(self, number: int) -> Standing:
        return self.marks[bisect_right(self.marks, number, key=lambda mark: mark.number) - 1].standing

    def last_mark_of(self, key: bytes) -> Mark | None:
        return next((mark for mark in reversed(self.marks) if key in mark.standing.roster), None)

    @property
    def last_result(self) -> int:
        """The number of the last step that ended a hand, or else of the first."""
        return next((mark.number for mark in reversed(self.marks) if mark.record), 1)

    def replica_at(self, number: int) -> Replica:
        """A new one, which checks that step's hand again from its call."""
        standing = self.standing_at(number)
        began = number if standing.terms.unchecked else standing.began.number
        replica = Replica(self.standing_at(began), self._entropy, self._shared)
        replica.head = self.point(began)
        try:
            for later in range(began + 1, number + 1):
                replica.advance(self.step(later), self._culprits)
        except CannotJudge as error:
            raise ProfileError(str(error)) from None
        except (Malformed, BadCall, Fault) as error:
            raise self._journal.damaged() from error
        return replica

    def path_to(self, point: Position, end: Position | None = None) -> list[Step] | None:
        """The known steps that lead to `point` from the line, or from its part up to `end`."""
        path: list[Step] = []
        while not (self.holds(point) and point.number <= (end or self.tip).number):
            if self.holds(point):
                step = self.step(point.number)
            elif point.hash in self._aside:
                step = recall_step(self._kept_at(self._aside[point.hash]).entries)
            else:
                return None
            if step.point != point:
                return None
            path.append(step)
            point = step.previous
        return path[::-1]

    def take(self, step: Step, culprits: Mapping[bytes, bytes], may_skip: bool = True) -> None:
        """Ends the line with `step`, which follows one that it holds. Raises as `Replica.advance` does.

        If it `may_skip`, a step that only another package could judge is taken on its signatures.
        """
        record, ending, is_sure = None, None, True
        if step.previous == START:
            replica = Replica(Standing.opened_by(step), self._entropy, self._shared)
        else:
            replica = self._replica_before(step, culprits)
            was_sure = is_same_code(replica.standing.terms)
            try:
                record = replica.advance(step, culprits)
            except CannotJudge:
                if not may_skip:
                    raise
                replica, is_sure = self._skip(replica, step, culprits), False
            # The call that ends provisional steps may prove false with them, so it is provisional too.
            is_sure &= is_same_code(replica.standing.terms) and (
                was_sure or not isinstance(self.kept(step.previous.number), Provisional)
            )
        if record and replica.standing.began != step.point:  # A call can end a hand by retiring seats, too.
            deal = replica.deal
            assert deal is not None
            ending = Ending(deal.first or 0, deal.words or "", deal.shuffles, answers_of(deal))
        kept = (Taken if is_sure else Provisional)(
            step.point, pack_entries(step.entries), step.is_call, ending
        )
        self._end_with(step, self._journal.append(kept), replica, record)

    def set_aside(self, step: Step) -> None:
        if not self.has_set_aside(step.point):
            self._aside[step.point.hash] = self._journal.append(Aside(step.point, pack_entries(step.entries)))

    def recall(self, offset: int, kept: Taken | Aside) -> None:
        """Indexes a step that was checked before it was written."""
        if isinstance(kept, Aside):
            self._aside[kept.point.hash] = offset
            return
        if not (0 < kept.point.number <= self.tip.number + 1 or isinstance(kept, Provisional)):
            raise Malformed("a gap in the line")
        if isinstance(kept, Provisional):
            self._check_again(offset, recall_step(kept.entries))
            return
        self._index(kept.point, offset)
        if kept.point.number == 1:
            self._mark(Standing.opened_by(recall_step(kept.entries)), None)
            return
        if not (kept.is_call or kept.ending):
            return
        with judged_under(self.standing.terms):
            if kept.is_call:
                call = closed_call(recall_step(kept.entries), self.standing.table)
                standing, record = self.standing.after_call(call, kept.point, self._culprits)
                self._mark(*_after_ending(standing, kept) if kept.ending else (standing, record))
            else:
                self._mark(*_after_ending(self.standing, kept))

    def _replica_before(self, step: Step, culprits: Mapping[bytes, bytes]) -> Replica:
        if step.previous == self.tip:
            return self.replica
        standing = self.standing_at(step.previous.number)
        if step.is_call and is_same_code(standing.terms):
            with suppress(CannotJudge):  # A bad one is refused before a whole hand is checked again for it.
                standing.after_call(closed_call(step, standing.table), step.point, culprits)
        return self.replica_at(step.previous.number)

    def _check_again(self, offset: int, step: Step) -> None:
        """By whatever is installed now. What does not hold stays unchecked, so that later hands are kept."""
        try:
            if not self.holds(step.previous):
                raise CannotJudge(what_to_install(self.standing.terms))
            replica, record = self._replica_before(step, self._culprits), None
            try:
                record = replica.advance(step, self._culprits)
            except (BadCall, Fault, Malformed):
                replica = self._skip(replica, step, self._culprits, distrust=True)
        except CannotJudge:
            if step.is_call:
                raise
            self._aside[step.point.hash] = offset  # It is of the owner's own hand, and is fetched again.
        else:
            self._end_with(step, offset, replica, record)

    def _skip(
        self, replica: Replica, step: Step, culprits: Mapping[bytes, bytes], distrust: bool = False
    ) -> Replica:
        skipped = replica.skip(step, {**self._unjudged, **culprits}, distrust)
        before, after = replica.standing, skipped.standing
        if after.unchecked != before.unchecked and self.owner in before.seats:
            raise CannotJudge(what_to_install(before.terms))
        if after.terms.unchecked and self.owner in after.roster:
            raise CannotJudge(what_to_install(after.terms))
        return skipped

    def _end_with(self, step: Step, offset: int, replica: Replica, record: Record | None) -> None:
        self._index(step.point, offset)
        if step.is_call or record or (replica.standing.terms.unchecked and replica.standing != self.standing):
            self._mark(replica.standing, record)
        self._replica = replica

    def _index(self, point: Position, offset: int) -> None:
        if point.number <= self.tip.number:
            self.cut(point.number - 1)
        self._aside.pop(point.hash, None)
        self._hashes += point.hash
        self._offsets.append(offset)
        self.tip, self._replica = point, None

    def cut(self, keep: int) -> None:
        """Sets the later steps aside."""
        for number in range(keep + 1, self.tip.number + 1):
            self._aside[self.point(number).hash] = self._offsets[number - 1]
        del self._hashes[32 * keep :], self._offsets[keep:]
        self.marks = [mark for mark in self.marks if mark.number <= keep]
        self.records = self._records()
        self.tip, self._replica = self.point(keep), None

    def _mark(self, standing: Standing, record: Record | None) -> None:
        before = self.standing if self.marks else standing
        self.marks.append(Mark(self.tip.number, standing, record, before.began.hash))
        self._hands.add(standing.began.hash)
        if record:
            self.records += (record,)
        elif standing.unchecked != before.unchecked:
            self.records = self._records()

    def _records(self) -> tuple[Record, ...]:
        return self.standing.checked(mark.record for mark in self.marks if mark.record) if self.marks else ()

    def _kept_at(self, offset: int) -> Taken | Aside:
        kept = self._journal.read(offset)
        if not isinstance(kept, Taken | Aside):
            raise self._journal.damaged()
        return kept


def _after_ending(standing: Standing, kept: Taken) -> tuple[Standing, Record]:
    ending = kept.ending
    if not (ending and standing.playing and 1 <= ending.first <= len(standing.seats)):
        raise Malformed("the end of no hand")
    *_, hand = retell(standing, ending.first, ending.answers)
    if hand.result is None:
        raise Malformed("a hand that does not end")
    return standing.after_hand(hand, ending.words, ending.shuffles, kept.point.hash)
