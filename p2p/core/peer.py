"""One peer at one table, with no I/O but its folder.

Frames, requests and the time go in. After each call, take its `frames`, `junk` and `events`, and call `tick`
by its `deadline`. Between two ticks, hand in a frame from each link that has one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from engine.text import Text
from engine.view import why_not
from p2p.core import view
from p2p.core.events import Reporter
from p2p.core.hand import OwnHand
from p2p.core.log.acceptor import Acceptor
from p2p.core.log.checks import SharedChecks
from p2p.core.log.pending import MAX_PEOPLE, short
from p2p.core.log.signer import Signer
from p2p.core.log.store import Store
from p2p.core.sync.catch_up import CatchUp
from p2p.core.sync.chat import ChatExchange
from p2p.core.sync.fetch import Fetcher
from p2p.core.sync.forks import Forks
from p2p.core.sync.frames import Push, StatusFrame, read_frame
from p2p.core.sync.heartbeat import Heartbeat
from p2p.core.sync.leaves import Leaves
from p2p.core.sync.outbox import Outbox, Outgoing
from p2p.core.sync.presence import Presence
from p2p.core.sync.router import Router
from p2p.core.sync.status import MAX_ADDRESSES, Status
from p2p.core.table import offers, requests
from p2p.core.table.derive import BEFORE_A_RESTART, derive, facts_of
from p2p.core.table.inputs import Choices
from p2p.core.table.proposer import Proposer
from p2p.core.table.seating import Seating
from p2p.errors import ProfileError, Refused, TableError, Unreachable
from p2p.snapshot import Changed, Ended, Event, Notice, Price, Retired, Said, Snapshot, Stopped
from p2p.storage.disk import Folder
from protocol.identity import Entropy, Identity
from protocol.log.calls import Then
from protocol.log.entries import START, Position, Step
from protocol.records import Finished
from protocol.wire import Malformed

TICK = 0.2
LONG_GONE = 20.0  # Nobody who exits waits for a player who has been silent for so long.
LOST = Text("This profile lacks a secret of this hand, so you play from a later one.")
DAMAGED = Text(
    "Part of this table's journal is damaged. Your cards are safe, and the others will send the rest."
)
COPIED = Text("A copy of this profile is at the table too. Close one of the two.")


class Contacts(NamedTuple):
    """Whom to keep links to."""

    seated: frozenset[bytes]
    addresses: Mapping[bytes, tuple[str, ...]]  # As each gives them.


class Peer:
    def __init__(
        self,
        identity: Identity,
        table: bytes,
        folder: Folder,
        choices: Choices,
        *,
        entropy: Entropy,
        counter: int,
        now: float,
        first: Step | None = None,
        guide: bytes | None = None,
        checks: SharedChecks | None = None,
    ) -> None:
        """`counter` is the wall clock, in milliseconds. Raises `ProfileError`.

        `first` opens a new table. `guide` is the peer through which a newcomer reached it.
        `checks` are for a host and its bots.
        """
        self.key, self.table, self.choices, self.deadline = identity.key, table, choices, now
        self.addresses: tuple[str, ...] = ()  # Where this peer listens. Its driver sets them.
        self.contacts = Contacts(frozenset(), {})
        self.snapshot: Snapshot | None = None  # Once the table's first step is held.
        self.failure: TableError | None = None
        self._folder, self._review_at = folder, now
        self._host = guide if choices.wishes.bot else None
        self._seating: Seating | None = None
        self._statuses_wait = False  # They come in bursts, and one review at the next tick does for all.
        self._drained = True  # No frame has come since the last tick.
        self._events: list[Event] = []
        self._junk: list[bytes] = []
        self._missed: Position | None = None  # The hand that this player was in on rejoining.

        checks = checks or SharedChecks()
        store = self._store = Store(folder, entropy, checks.passed)
        signer = self._signer = Signer(identity, table, store.journal, entropy)
        store.load(signer)
        store.journal.repair(salvage=True)
        store.journal.sync()
        presence = self._presence = Presence(now)
        outbox = self._outbox = Outbox(presence)
        catch_up = self._catch_up = CatchUp(self.key, store, presence, outbox.links, guide)
        acceptor = self._acceptor = Acceptor(table, store, signer, catch_up, presence.heard)
        self._forks = Forks(self.key, store, presence)
        self._heartbeat = Heartbeat(identity, table, presence, outbox, checks, counter)
        self._chat = ChatExchange(identity, table, presence, outbox)
        self._fetcher = Fetcher(store, acceptor, catch_up, presence, self._forks, outbox)
        leaves = self._leaves = Leaves(store, acceptor.finder, outbox)
        self._router = Router(
            store, signer, acceptor, self._fetcher, self._heartbeat, self._chat, leaves, outbox, checks
        )
        self._proposer = Proposer(store, signer, acceptor, presence, leaves)
        self._hand = OwnHand(folder, store, signer, acceptor, entropy)
        self._reporter = Reporter()

        for entry in filter(None, (signer.last_entry, *signer.opens.values())):
            acceptor.offer(entry, self.key)
        if store.line.tip != START:
            self.choices = replace(choices, clock=choices.wishes.clock.seconds, clock_fixed=BEFORE_A_RESTART)
        if self._hand.has_later_secrets:
            self._events.append(Notice(DAMAGED))
        if first:
            acceptor.offer_step(first, self.key, trusted=True)
        elif catch_up.following or self._hand.has_later_secrets:
            catch_up.join(now)

    def linked(self, key: bytes, now: float) -> None:
        with self._turn(now):
            self._outbox.links.add(key)
            self._fetcher.linked(key, now)
            self._heartbeat.greet(key, now)

    def unlinked(self, key: bytes, now: float) -> None:
        with self._turn(now):
            self._router.unlinked(key)

    def receive(self, key: bytes, data: bytes, now: float) -> None:
        if self.failure or key not in self._outbox.links:
            return
        self._drained = False
        with self._turn(now, review=False, work=False):
            try:
                frame = read_frame(data)
                if isinstance(frame, StatusFrame):
                    self._statuses_wait = True
                elif not isinstance(frame, Push):
                    self._review_at = now
                chat = self._router.receive(frame, key, now)
            except Malformed:
                self._junk.append(key)
                self._router.unlinked(key)
                self._review_at = now
            else:
                names = self._seating.names if chat and self._seating else {}
                if chat and chat.author in names and chat.author not in self.choices.muted:
                    self._events.append(Said(names[chat.author], chat.text))

    def tick(self, now: float) -> None:
        """Does what a frame has made due, so that the caller can pace it, or works ahead on a shuffle."""
        with self._turn(now, review=False, idle=True):
            drained, self._drained = self._drained, True
            self._fetcher.ask(drained, now)

    def request(self, change: Callable[..., Choices], *arguments: object, now: float) -> None:
        """`change` is a function of table/requests.py. This and the next three may raise `Refused`."""
        with self._turn(now):
            self.choices = change(self._current, *arguments)

    def move(self, text: str, now: float) -> None:
        shown = self.snapshot.view if self.snapshot else None
        if shown is None:
            raise Refused(Text("No cards have been dealt yet, so there is no move to make."))
        if self._hand.has_chosen(self._reporter.turn):
            raise Refused(Text("Your move is made. It goes out as soon as everyone is back at the table."))
        if reason := why_not(shown, text):
            raise Refused(reason)
        with self._turn(now):
            self._hand.choose(self._reporter.turn, text)

    def say(self, text: str, now: float) -> None:
        with self._turn(now):
            line = self._chat.say(text, self._heartbeat.next_counter(), now)
            self._events.append(Said(self._current.names[self.key], line))

    def rejoin(self, now: float) -> None:
        """Takes the line of those who went on. This peer's own is saved first."""
        side, head = self._current.facts.side, self._store.head
        if side is None:
            raise Refused(Text("Nobody has gone on without you, so there is nobody to rejoin."))
        with self._turn(now):
            self._folder.replace(f"split-{head.hash[:4].hex()}.transcript", self._store.transcript(head))
            self._catch_up.rejoin(min(side.guides, key=lambda key: key not in self._outbox.links), now)
            self._missed = self._store.standing.began if self._hand.is_playing else None
            self._forks.clear()
            self._fetcher.start_again(now)

    def exit(self, leave: bool, then: Then, now: float) -> None:
        """Nobody gives up a hand that they have not been shown. Then wait for `may_exit`, and `finish`."""
        self.request(
            requests.go, leave and self.snapshot is not None and self.snapshot.in_hand, then, now=now
        )

    def price(self, names: Iterable[str], then: Then) -> Price:
        """Of going on without these players now. It changes nothing. Raises `Refused` for a wrong name."""
        seating, leaves = self._current, [*self._leaves.held.values()]
        missing = {requests.key_of(seating, name) for name in names}
        if then == "play" and self.key in missing and self._hand.is_playing:
            leaves.append(self._hand.make_leave())
        return offers.price(seating, self._store, missing, then, leaves)

    def frames(self) -> list[Outgoing]:
        return self._outbox.drain()

    def junk(self) -> list[bytes]:
        """The links to drop."""
        junk, self._junk = self._junk, []
        return junk

    def events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def may_exit(self, now: float) -> bool:
        """Whether the other players have all that they need of this peer."""
        store = self._store
        if self.failure or self._seating is None:
            return True
        if not store.standing.playing and self._proposer.has_open_call:  # It may soon close, or be replaced.
            return not any(map(self._presence.is_present, self._seating.players))
        if self.key not in store.players:
            return True
        absent, statuses = self._seating.facts.absent, filter(None, map(self._presence.status, store.players))
        others = [each for each in statuses if not each.wishes.exiting]
        if self.choices.wishes.leave and store.standing.playing:
            return all(each.author in absent for each in others)  # Else they have yet to void the hand.
        behind = (each.author for each in others if store.line.holds(each.head) and each.head < store.head)
        return all(now - absent.get(key, now) > LONG_GONE for key in behind)

    def finish(self) -> Store:
        """Puts all on disk, and hands over the log. Raises `ProfileError`."""
        if self._store.line.tip != START:
            self._hand.save()
            if self.choices.wishes.wish == "gone":
                self._hand.erase()
            else:
                self._hand.erase_earlier()
        return self._store

    def stop(self, failure: TableError) -> None:
        """Nothing more is sent."""
        self.failure = failure
        self._outbox.drain()
        self._events.append(Stopped(str(failure)))

    @property
    def opener(self) -> str:
        return next(iter(self._store.standing.names.values()))

    @property
    def _current(self) -> Seating:
        assert self._seating
        return self._seating

    @contextmanager
    def _turn(self, now: float, review: bool = True, work: bool = True, idle: bool = False) -> Iterator[None]:
        """Every public method makes its change inside this, which then draws all the consequences."""
        if review:
            self._review_at = now
        try:
            yield
            if not self.failure:
                self._advance(now, work, idle)
        except (ProfileError, Unreachable) as error:
            self.stop(error)

    def _advance(self, now: float, work: bool, idle: bool) -> None:
        if work and self._statuses_wait:
            self._statuses_wait, self._review_at = False, now
        while self._acceptor.advance():
            pass
        changed = self._take_stock(now)
        if not work:
            seating = self._seating
            more = self._statuses_wait or bool(seating and (seating.plan or self._hand.has_work))
        elif more := self._work(now, idle):
            changed |= self._take_stock(now)
        if self._router.spread():
            self._review_at = now
        self.deadline = now if more or self._fetcher.is_due else self._review_at
        if changed and self._seating:
            before, self.snapshot = self.snapshot, self._describe(self._seating)
            if self.snapshot != before or self._events:
                self._events.append(Changed())

    def _take_stock(self, now: float) -> bool:
        """Whether the snapshot may differ. A hand's own entries change only the cards, and need no review."""
        self._report()  # Before the review, which may end the catching up or erase a secret.
        seating = self._seating
        may_wait = seating and ((seating.standing.playing and not seating.plan) or self._statuses_wait)
        if not (seating and may_wait and now < self._review_at and seating.standing is self._store.standing):
            self._review(now)
            return True
        return self.snapshot is None or self.snapshot.turn != self._reporter.turn or bool(self._events)

    def _report(self) -> None:
        moments = self._acceptor.drain_moments()
        if self._catch_up.joining or (self._hand.has_later_secrets and self.key in self._store.players):
            self._reporter.forget()
            return
        if not self._acceptor.frozen and self._store.line.tip != self._reporter.tip:
            moments.append(self._store.line.moment())
        if self._missed:
            self._events += self._tell_missed(self._missed)
            self._missed = None
        for moment in moments:
            self._events += self._reporter.show(moment, *self._hand.sight(moment))

    def _tell_missed(self, began: Position) -> Iterator[Event]:
        """Old hands are not news, except to one who was retired from theirs."""
        moment = self._store.line.end_of_hand(began)
        record = moment and moment.records[-1]
        if moment and moment.deal and isinstance(record, Finished) and self.key not in moment.standing.roster:
            final = moment.deal.view(*self._hand.sight(moment))
            yield from map(Retired, record.retirements)
            yield from [Ended(record, final)] if final else ()

    def _review(self, now: float) -> None:
        self._review_at = now + TICK
        self._presence.review(now, self._store.players - {self.key})
        self._catch_up.review(now)
        if self._store.line.tip != START:
            seating = self._seat_everyone(now)
            if self._catch_up.joining:  # The guide that it has just chosen may have nothing more for it.
                self._catch_up.review(now)
                seating = self._seat_everyone(now)
            self._proposer.review(seating, now)
            self._report()
            self._events += self._reporter.accuse(self._store.evidence.charges)
            self._events += self._reporter.tell_if_dropped(seating)
            self._hand.tidy(handing_over=self._is_handing_over)
            for warning in filter(
                None, (COPIED if self._heartbeat.has_a_copy else None, *seating.unplayable)
            ):
                self._events += self._reporter.warn_once(warning)
        self._router.review(self._status(), now)

    def _seat_everyone(self, now: float) -> Seating:
        store, choices, playing = self._store, self.choices, self._store.standing.playing
        goes = choices.gives_up or (choices.wishes.exiting and not playing)
        if self.key in store.standing.roster and (goes or choices.wishes.wish != "play"):
            store.stand(in_hand=choices.gives_up and playing)
        if self._hand.is_brought_back != choices.lost:
            self.choices = replace(choices, lost=not choices.lost)
        if self._is_handing_over:
            self._hand_over()
        self._forks.review(now)
        facts = facts_of(
            self.key,
            store,
            self._presence,
            self._forks,
            self._catch_up,
            self._leaves.held,
            self.choices,
            now,
            needs_call=self._hand.needs_call,
            may_be_dealt_in=self._proposer.has_open_call or self._hand.has_later_secrets,
        )
        seating = self._seating = derive(facts, self.choices, self._catch_up.guide, self._seating)
        self.choices = seating.choices
        self._catch_up.follow(seating.guide)
        self.contacts = Contacts(seating.seated, self._presence.addresses(seating.seated))
        return seating

    @property
    def _is_handing_over(self) -> bool:
        standing = self._store.standing
        return (
            self.choices.gives_up
            and bool(self.choices.then)
            and standing.playing
            and self.key in standing.roster
        )

    def _hand_over(self) -> None:
        """Again whenever the hand has moved on from the last. Where it can't go on, this peer just leaves."""
        store, sent = self._store, self._leaves.held.get(self.key)
        leave = sent if sent and store.replica.covers(sent) else self._hand.make_leave()
        if offers.price(
            self._current, store, {self.key}, "play", [*self._leaves.held.values(), leave]
        ).why_not:
            self.choices = replace(self.choices, then=None)
        elif leave is not sent:
            store.journal.sync()  # A restart must find that this seat has left.
            self._leaves.add(leave)

    def _work(self, now: float, idle: bool) -> bool:
        """Does one thing. Returns whether there may be more."""
        seating = self._seating
        if seating is None or self._catch_up.joining or self.choices.wishes.exiting:
            return False
        if self._proposer.act(seating, now) if seating.plan else self._hand.write():
            # What is signed goes out before any more work, but a step of one entry is already checked.
            if len(self._store.line.replica.awaited) == 1:
                self._acceptor.advance()
            return True
        if self._hand.is_lost:
            self._store.stand(in_hand=True)
            self._events.append(Notice(LOST))
            self._review_at = now
            return True
        return self._hand.work_ahead(idle)

    def _status(self) -> Status:
        store, started = self._store, self._store.line.tip != START
        links = sorted(self._outbox.links, key=lambda key: (key != self._host, key))
        return Status(
            table=self.table,
            author=self.key,
            counter=0,
            wishes=self.choices.wishes,
            call=store.line.standing.call if started else START,
            head=store.head if started else START,
            ticket=self._signer.ticket,
            opens=tuple(self._signer.opens),
            holds=self._router.holds(),
            links=tuple(map(short, links[:MAX_PEOPLE])),
            addresses=(*self.addresses[: MAX_ADDRESSES - 1], str(self.choices.extras)),
        )

    def _describe(self, seating: Seating) -> Snapshot:
        return view.snapshot(
            seating,
            self._reporter,
            self._store,
            progress=self._catch_up.progress,
            awaited=self._proposer.awaited(seating),
            starts_at=self._proposer.starts_at,
            may_move=self._hand.may_choose(self._reporter.turn),
        )
