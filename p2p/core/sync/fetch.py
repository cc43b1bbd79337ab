"""Notices what a neighbour has that this peer lacks, asks for it, and takes it in."""

from dataclasses import dataclass

from p2p.common.rate_limit import Rate, Rates
from p2p.core.log.acceptor import Acceptor
from p2p.core.log.line import Line
from p2p.core.log.pending import short
from p2p.core.log.store import Store
from p2p.core.sync.catch_up import CatchUp
from p2p.core.sync.forks import Forks
from p2p.core.sync.frames import MAX_LOCATOR, EvidenceFrame, Reply, Want
from p2p.core.sync.presence import Outbox, Presence
from p2p.core.sync.status import MAX_HOLDS, Status
from protocol.log.entries import START, Position, Step, read_entry, read_step, recall_step
from protocol.log.evidence import read_evidence

GRACE = 0.25  # What seems to be missing is most often on its way.
TIMEOUT = 2.0  # Until another neighbour is asked.
LONGEST_TIMEOUT = 16.0  # Until the same one is asked again. It doubles, since a slow reply still comes.
MAX_PUT_OFF = 64  # Ticks, so that a flood can't keep a peer from asking.
FIRST_REST, LONGEST_REST = 0.5, 4.0  # After a reply that did not help. It doubles.
GUESTS_EVIDENCE = Rate(4, 1.0)  # One piece may cost as much as checking a hand.


@dataclass(slots=True)
class _Neighbour:
    due: float | None  # When to ask. None while nothing is lacking.
    not_before: float = 0.0
    rest: float = FIRST_REST
    timeout: float = TIMEOUT
    asked: bool = False
    cursor: Position = START  # How far the neighbour's line is known.

    def ask(self, now: float) -> None:
        self.timeout = min(2 * self.timeout, LONGEST_TIMEOUT) if self.asked else TIMEOUT
        self.asked, self.not_before = True, now + self.timeout

    def is_answering(self, now: float) -> bool:
        """Only a first Want makes the others wait, so one who never replies can't hold this peer up."""
        return self.asked and self.timeout == TIMEOUT and now < self.not_before

    def answered(self, helped: bool, now: float) -> None:
        self.asked = False
        self.not_before = now if helped else now + self.rest
        self.rest = FIRST_REST if helped else min(2 * self.rest, LONGEST_REST)


class Fetcher:
    def __init__(
        self,
        store: Store,
        acceptor: Acceptor,
        catch_up: CatchUp,
        presence: Presence,
        forks: Forks,
        outbox: Outbox,
    ) -> None:
        self._store, self._line, self._acceptor, self._catch_up = store, store.line, acceptor, catch_up
        self._presence, self._forks, self._outbox = presence, forks, outbox
        self._neighbours: dict[bytes, _Neighbour] = {}
        self._met: set[bytes] = set()  # Whose head this peer has reached at some time since it started.
        self._rates = Rates()
        self.is_due, self._put_off = False, 0
        self.is_drained = True  # No frame has come since the last tick.

    def start_again(self, now: float) -> None:
        """On another line."""
        self._neighbours = {
            key: _Neighbour(now, asked=neighbour.asked) for key, neighbour in self._neighbours.items()
        }

    def linked(self, key: bytes, now: float) -> None:
        self._neighbours[key] = _Neighbour(now)

    def unlinked(self, key: bytes) -> None:
        self._neighbours.pop(key, None)

    def review(self, now: float) -> None:
        self._met.intersection_update(self._presence.heard)
        for key, neighbour in self._neighbours.items():
            if (status := self._presence.status(key)) is None:
                continue
            if self._line.holds(status.head):
                self._met.add(key)
            if not self.lacks(status):
                neighbour.due, neighbour.rest = None, FIRST_REST
            elif neighbour.due is None:
                neighbour.due = now + GRACE
        self.is_due = any(self._may_ask(key, now) for key in self._neighbours)

    def ask(self, now: float) -> None:
        """At each tick. Until the links are drained, what seems to be missing may only wait to be read."""
        drained, self.is_drained = self.is_drained, True
        self._put_off = self._put_off + 1 if self.is_due and not drained else 0
        if not self.is_due or 0 < self._put_off <= MAX_PUT_OFF:
            return
        self.review(now)
        self.is_due, self._put_off = False, 0
        for key, neighbour in sorted(self._neighbours.items(), key=lambda each: each[1].not_before):
            if self._may_ask(key, now):
                neighbour.ask(now)
                self._outbox.send(self._want(key, neighbour), [key])

    def take(self, reply: Reply, source: bytes, now: float) -> None:
        neighbour, line = self._neighbours[source], self._line
        previous = recall_step(reply.steps[0]).previous if reply.steps else START
        if not neighbour.asked or (line.tip == START and previous != START):
            return  # Nobody asked, or it answers a Want from before this journal was lost.
        is_further_on = source in self._forks.reached and not (
            line.holds(previous) or line.has_set_aside(previous)
        )
        if is_further_on or not self._take_own_line(reply, source, neighbour, now):
            helped = self._forks.take(reply, source, self._catch_up.following, now)
            neighbour.answered(helped, now)
            if self._catch_up.joining and source == self._catch_up.guide and helped:
                self._catch_up.join(now, reply.head.number)  # It may well move there.

    def _take_own_line(self, reply: Reply, source: bytes, neighbour: _Neighbour, now: float) -> bool:
        """Whether this line could take all the steps. Then it says, too, whether this peer is joining."""
        line, catch_up = self._line, self._catch_up
        tip, records, cursor, trusted = line.tip, line.records, neighbour.cursor, catch_up.trusts(source)
        has_more = (trusted or source in self._store.players) and _stops_short(reply)
        was_away = catch_up.following and source not in self._met and not catch_up.joining
        is_stuck = self._take_steps(reply, source, neighbour, now)
        for data in reply.loose if line.tip != START else ():
            self._acceptor.offer(read_entry(data), source)
        for proof in reply.proofs:
            self.take_evidence(proof, source, now)
        grew = not is_stuck and line.tip != tip
        helped = grew or (not is_stuck and neighbour.cursor.number > cursor.number)
        if has_more and (helped if trusted else grew):
            catch_up.join(now, reply.head.number)
        elif was_away and line.records != records:  # For a moment, so that those hands are not told as news.
            catch_up.join(now)
            catch_up.expect_no_more(now)
        elif trusted or not catch_up.following:
            catch_up.expect_no_more(now)
        if not is_stuck:
            neighbour.answered(helped, now)
        return not is_stuck

    def take_evidence(self, frame: EvidenceFrame, source: bytes, now: float) -> None:
        evidence, held = read_evidence(frame.evidence), self._store.evidence
        if self._line.tip == START or not held.is_news(evidence, self._acceptor.is_named(evidence.hash)):
            return
        if source in self._store.players or self._rates.allows(None, GUESTS_EVIDENCE, now):
            held.examine(evidence, [read_step(data) for data in frame.path])

    def _want(self, key: bytes, neighbour: _Neighbour) -> Want:
        """For the rest of the neighbour's own line, if that is another and is not all here."""
        line, cursor, evidence = self._line, neighbour.cursor, self._store.evidence.hashes
        reached, status = self._forks.reached.get(key), self._presence.status(key)
        if reached and status and not reached.other.line.holds(status.head):
            line, cursor, evidence = reached.other.line, reached.step, reached.other.evidence.hashes
        return Want(_locator(line, cursor), tuple(map(short, evidence[-MAX_HOLDS:])))

    def _may_ask(self, key: bytes, now: float) -> bool:
        """One at a time: all would send the same steps, and a peer that is short of CPU would fall further
        behind for reading them. Keys cost nothing, so a stranger never makes a player or the guide wait.
        """
        neighbours, catch_up = self._neighbours, self._catch_up
        due = neighbours[key].due
        if due is None or now < max(due, neighbours[key].not_before) or key not in self._presence.heard:
            return False
        if catch_up.keeps_guide and catch_up.following and catch_up.guide in neighbours:
            return key == catch_up.guide
        known = {*self._store.players, catch_up.guide}
        rivals = (
            neighbours.keys() & known if key in known else neighbours.keys()
        ) - self._presence.silent.keys()
        return not any(neighbours[each].is_answering(now) for each in rivals)

    def _take_steps(self, reply: Reply, source: bytes, neighbour: _Neighbour, now: float) -> bool:
        """Returns whether there is a step that this line can't take."""
        line = self._line
        for data in reply.steps:
            step = recall_step(data)
            if not line.holds(step.point) and not self._take_step(read_step(data), reply, source, now):
                return True
            neighbour.cursor = step.point
        if not line.holds(neighbour.cursor) and neighbour.cursor.number >= reply.head.number:
            neighbour.cursor = START  # All of it was set aside. It may be wanted again under another guide.
            return bool(reply.steps)
        return False

    def _take_step(self, step: Step, reply: Reply, source: bytes, now: float) -> bool:
        """Whether the steps after it are worth reading."""
        # A guide whose last call is on this line is only behind, and must not move it back.
        trusted = self._catch_up.trusts(source) and not self._line.holds(reply.call)
        if self._acceptor.offer_step(step, source, trusted):
            return True
        if step.is_call:
            # It may name evidence that could not be judged until now.
            for proof in reply.proofs:
                self.take_evidence(proof, source, now)
            if self._acceptor.offer_step(step, source, trusted):
                return True
        return self._line.has_set_aside(step.point)

    def lacks(self, status: Status) -> bool:
        """Whether it shows anything that this peer does not hold."""
        pool = self._acceptor.pool
        if not self._line.holds(status.head) or pool.has_early(status.author):
            return True
        evidence = set(map(short, self._store.evidence.hashes))
        return not all(pool.has_seen(held) or held in evidence for held in status.holds)


def _locator(line: Line, cursor: Position) -> tuple[Position, ...]:
    """Ever further apart, so that a few of them find where two lines part."""
    tip = line.tip.number
    numbers = [tip + 1 - (1 << power) for power in range(min(tip.bit_length(), MAX_LOCATOR - 1))]
    return (cursor, *map(line.point, numbers))


def _stops_short(reply: Reply) -> bool:
    return bool(reply.steps) and recall_step(reply.steps[-1]).point.number < reply.head.number
