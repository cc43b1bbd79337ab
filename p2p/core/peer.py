"""One peer at one table, with no I/O but its folder.

Frames, requests and the time go in. After each call, take its `frames`, `junk` and `events`, and call `tick`
by its `deadline`. Between two ticks, hand in a frame from each link that has one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from engine.terms import own_terms, what_to_install
from engine.text import Text
from engine.view import why_not
from p2p.common.errors import ProfileError, Refused, TableError, Unreachable
from p2p.common.snapshot import Changed, Event, Notice, Pending, Price, Said, Snapshot, Stopped
from p2p.core import view
from p2p.core.events import Reporter, tell_end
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
from p2p.core.sync.outbox import Outbox, Outgoing
from p2p.core.sync.presence import Presence
from p2p.core.sync.router import Router
from p2p.core.sync.sides import Side, Sides, why_not_rejoin
from p2p.core.sync.status import MAX_ADDRESSES, Status
from p2p.core.table import prices, requests
from p2p.core.table.inputs import Choices, facts_of
from p2p.core.table.own_wishes import BEFORE_A_RESTART, settled_seating
from p2p.core.table.proposer import Proposer
from p2p.core.table.seating import Seating
from p2p.core.table.stopping import Stopping
from p2p.storage.disk import Folder
from protocol.identity import Entropy, Identity
from protocol.log.calls import PackedTerms, Then
from protocol.log.entries import START, Position, Step
from protocol.wire import Malformed

TICK = 0.2
LONG_GONE = 20.0  # Nobody who exits waits for a player who has been silent for so long.
SPLIT_OFF = Text("The hands that you played while the table was split are now a night of their own.")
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
        self._seating: Seating | None = None
        self._is_stale = False  # The snapshot may be.
        self._statuses_wait = False  # They come in bursts, and one review at the next tick does for all.
        self._drained = True  # No frame has come since the last tick.
        self._events: list[Event] = []
        self._junk: list[bytes] = []
        self._missed: Position | None = None  # The hand that this player was in at a split.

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
        self._sides = Sides(self.key, choices.wishes.host, store, presence, self._forks)
        self._heartbeat = Heartbeat(identity, table, presence, outbox, checks, counter)
        self._chat = ChatExchange(identity, table, presence, outbox)
        self._fetcher = Fetcher(store, acceptor, catch_up, presence, self._forks, outbox)
        self._stopping = Stopping(self.key, store, presence, self._fetcher.lacks)
        self._router = Router(
            store, signer, acceptor, self._fetcher, self._heartbeat, self._chat, outbox, checks
        )
        self._proposer = Proposer(store, signer, acceptor, presence)
        self._hand = OwnHand(folder, store, signer, acceptor, entropy)
        self._reporter = Reporter()

        for entry in filter(None, (signer.last_entry, *signer.opens.values())):
            acceptor.offer(entry, self.key)
        if store.line.tip == START:
            self.choices = replace(choices, is_new=True)
        else:
            last = store.line.last_mark_of(self.key)
            choices = choices.wishing(accepted=last and PackedTerms.of(own_terms(last.standing.terms)))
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
        with self._stopping_on_error():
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
            self._settle(now)
            seating = self._seating
            self._tell(self._statuses_wait or bool(seating and (seating.plan or self._hand.has_work)), now)

    def tick(self, now: float) -> None:
        """Does what a frame has made due, so that the caller can pace it, or works ahead on a shuffle."""
        with self._stopping_on_error():
            drained, self._drained = self._drained, True
            self._fetcher.ask(drained, now)
            self._advance(now)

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
        """Moves to the other side's line, and agrees to whatever that charges this player."""
        with self._turn(now):
            side = self._sides.side
            if side is None:
                raise Refused(Text("Nobody has gone on without you, so there is nobody to rejoin."))
            if reason := why_not_rejoin(side):
                raise Refused(reason)
            self._move(side, now)

    def exit(self, leave: bool, now: float) -> None:
        """Nobody leaves a hand that they have not been shown. Then wait for `may_exit`, and `finish`."""
        with self._turn(now):
            seating, shown = self._current, self.snapshot
            if leave and shown and shown.in_hand and self._hand.is_playing and not seating.is_left_behind:
                self._hand.leave(self.price([shown.me.name], "play").changes.get(shown.me.name, 0))
            self.choices = requests.go(seating)

    def price(self, names: Iterable[str], then: Then) -> Price:
        """Of going on without these players now. It changes nothing. Raises `Refused` for a wrong name."""
        missing = {requests.key_of(self._current, name) for name in names}
        return prices.price(self._current, self._store, missing, then)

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
        if self.key in self._seating.leaving:
            return all(each.author in absent for each in others)  # Else they have yet to go on without it.
        behind = (each.author for each in others if store.line.holds(each.head) and each.head < store.head)
        return all(now - absent.get(key, now) > LONG_GONE for key in behind)

    def finish(self) -> Store:
        """Puts all on disk, and hands over the log. Raises `ProfileError`."""
        if self._store.line.tip != START:
            self._hand.save()
            if self.keeps_seat:
                self._hand.erase_earlier()
            else:
                self._hand.erase()
        return self._store

    @property
    def keeps_seat(self) -> bool:
        """Whether the others may be waiting for this player, in a hand or for a deal that it broke off."""
        if self._seating is None or (self._store.leave and not self._hand.has_later_secrets):
            return False
        if self.failure:
            return self.key in self._seating.seated
        if self._hand.is_playing:
            return self._hand.has_secrets or self.key not in self._seating.leaving
        return self._hand.has_later_secrets or (self._acceptor.frozen and self._hand.has_secrets)

    @property
    def pending(self) -> Pending | None:
        return prices.pending(self._store, self.key)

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
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except (ProfileError, Unreachable) as error:
            self.stop(error)

    @contextmanager
    def _turn(self, now: float) -> Iterator[None]:
        """A request, or a change of links, is made inside this, which then draws all the consequences."""
        self._review_at = now
        with self._stopping_on_error():
            yield
            self._advance(now)

    def _advance(self, now: float) -> None:
        """Takes in what has changed, does one piece of work, and tells of both."""
        if self.failure:
            return
        if self._statuses_wait:
            self._statuses_wait, self._review_at = False, now
        self._settle(now)
        if has_worked := self._work(now):
            self._take_stock(now)
        self._tell(has_worked, now)

    def _settle(self, now: float) -> None:
        while self._acceptor.advance():
            pass
        self._take_stock(now)

    def _take_stock(self, now: float) -> None:
        """A hand's own entries, which are most frames, change only the cards and need no review."""
        self._report()  # Before the review, which may end the catching up or erase a secret.
        seating = self._seating
        may_wait = seating and ((seating.standing.playing and not seating.plan) or self._statuses_wait)
        if not (seating and may_wait and now < self._review_at and seating.standing is self._store.standing):
            self._review(now)
            self._is_stale = True
        elif self.snapshot is None or self.snapshot.turn != self._reporter.turn or self._events:
            self._is_stale = True

    def _tell(self, has_more_work: bool, now: float) -> None:
        """Leaves the frames, the deadline and the snapshot for the caller."""
        if self._router.spread():
            self._review_at = now
        self.deadline = now if has_more_work or self._fetcher.is_due else self._review_at
        if self._is_stale and self._seating:
            before, self.snapshot, self._is_stale = self.snapshot, self._describe(self._seating), False
            if self.snapshot != before or self._events:
                self._events.append(Changed())

    def _report(self) -> None:
        moments = self._acceptor.drain_moments()
        if self._catch_up.joining or (self._hand.has_later_secrets and self.key in self._store.players):
            self._reporter.forget()
            return
        if not self._acceptor.frozen and self._store.line.tip != self._reporter.tip:
            moments.append(self._store.line.moment())
        if self._missed:
            if ended := self._store.line.end_of_hand(self._missed):
                self._events += tell_end(ended, *self._hand.sight(ended))
            self._missed = None
        for moment in moments:
            self._events += self._reporter.show(moment, *self._hand.sight(moment))

    def _review(self, now: float) -> None:
        self._review_at = now + TICK
        self._presence.review(now, self._store.players - {self.key})
        self._catch_up.review(now)
        if self._store.line.tip != START:
            if self._sides.side and self._sides.is_time_to_move(now):
                self._move(self._sides.side, now)
            seating = self._seat_everyone(now)
            if self._catch_up.joining:  # The guide that it has just chosen may have nothing more for it.
                self._catch_up.review(now)
                seating = self._seat_everyone(now)
            if seating.lacks_their_package:
                raise Unreachable(what_to_install(seating.standing.terms))
            self._proposer.review(seating, now)
            self._stopping.count(seating, self._proposer.holding_up(seating) if seating.votes else (), now)
            self._report()
            self._events += self._reporter.accuse(self._store.evidence.charges)
            self._events += self._reporter.tell_if_dropped(seating)
            self._hand.tidy()
            for warning in filter(
                None, (COPIED if self._heartbeat.has_a_copy else None, *seating.unplayable)
            ):
                self._events += self._reporter.warn_once(warning)
            self._events += self._reporter.tell_if_lost(seating)
        self._router.review(self._status(), now)

    def _move(self, side: Side, now: float) -> None:
        shared, before = side.split.shared, self._store.standing
        self._sides.move(side, self._folder)
        self._acceptor.change_lines()
        self._catch_up.follow(side.guide)
        self._fetcher.start_again(now)
        if not before.began == shared.began == self._store.standing.began:
            self._reporter.forget()
            self._missed = shared.began if shared.playing and self.key in shared.seats else None
        if side.split.split_off:
            self._events.append(Notice(SPLIT_OFF))

    def _seat_everyone(self, now: float) -> Seating:
        store, wishes = self._store, self.choices.wishes
        goes = wishes.exiting and not store.standing.playing
        if self.key in store.standing.roster and (goes or wishes.wish != "play"):
            store.stand()
        self._forks.review(now)
        self._sides.review(self.choices.muted, now)
        facts = facts_of(
            self.key,
            store,
            self._presence,
            self._forks,
            self._catch_up,
            self._hand,
            stopped=self._stopping.review(now),
            side=self._sides.side,
            has_open_call=self._proposer.has_open_call,
        )
        seating = self._seating = settled_seating(facts, self.choices, self._catch_up.guide, self._seating)
        self.choices = seating.choices
        self._catch_up.follow(seating.guide)
        self.contacts = Contacts(seating.seated, self._presence.addresses(seating.seated))
        return seating

    def _work(self, now: float) -> bool:
        """Does one thing. Returns whether there may be more."""
        seating = self._seating
        if seating is None or self._catch_up.joining or self.choices.wishes.exiting:
            return False
        if self._proposer.act(seating, now) if seating.plan else self._hand.write():
            # What is signed goes out before any more work, but a step of one entry is already checked.
            if len(self._store.line.replica.awaited) == 1:
                self._acceptor.advance()
            return True
        return self._hand.work_ahead()

    def _status(self) -> Status:
        store, started = self._store, self._store.line.tip != START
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
            links=tuple(map(short, sorted(self._outbox.links)[:MAX_PEOPLE])),
            addresses=self.addresses[:MAX_ADDRESSES],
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
            countdowns=self._stopping.countdowns,
        )
