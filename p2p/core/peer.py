"""One peer at one table, with no I/O but its folder.

Frames, requests and the time go in. After each call, take its `frames`, `junk` and `events`, and call `tick`
by its `deadline`. Between two ticks, hand in a frame from each link that has one.

The `store` holds the line, the `signer` signs, and `gossip` talks to the other peers. Each review works out
the `seating`. From that the `proposer` signs calls and `stopping` counts down, while the `hand` writes this
seat's entries. The `reporter` tells the player.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from engine.rules.terms import own_terms
from engine.rules.view import why_not
from engine.words.text import Text
from p2p.common.errors import ProfileError, Refused, TableError, Unreachable
from p2p.common.snapshot import Changed, Event, Notice, Price, Said, Snapshot, Stopped
from p2p.core import view
from p2p.core.events import Reporter
from p2p.core.log.own_hand import OwnHand
from p2p.core.log.signer import Signer
from p2p.core.log.store import Store
from p2p.core.showings import Showings
from p2p.core.sync.forks import Side
from p2p.core.sync.frames import Push, StatusFrame, read_frame
from p2p.core.sync.gossip import Gossip, SharedChecks
from p2p.core.sync.presence import Outgoing
from p2p.core.sync.status import Showing, Status
from p2p.core.table import requests
from p2p.core.table.inputs import Choices, Facts
from p2p.core.table.own_wishes import BEFORE_A_RESTART, settled_seating
from p2p.core.table.proposer import Proposer
from p2p.core.table.seating import Seating
from p2p.core.table.stopping import Stopping
from p2p.storage.disk import Folder
from protocol.identity import Entropy, Identity
from protocol.log.calls import PackedTerms, Then
from protocol.log.entries import START, Step
from protocol.wire import Malformed

TICK = 0.2
LONG_GONE = 20.0  # Nobody who exits waits for a player who has been silent for so long.
DAMAGED = Text(
    "Part of this table's journal is damaged. Your cards are safe, and the others will send the rest."
)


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
        self.seating: Seating | None = None
        self._is_stale = False  # The snapshot may be.
        self._described: object = None  # What it was built from.
        self._statuses_wait = False  # They come in bursts, and one review at the next tick does for all.
        self._junk: list[bytes] = []

        checks, host = checks or SharedChecks(), choices.wishes.host
        store = self.store = Store(folder, entropy, checks.passed)
        signer = self.signer = Signer(identity, table, store.journal, entropy)
        store.load(signer)
        store.journal.repair(salvage=True)
        store.journal.sync()
        gossip = self.gossip = Gossip(
            identity, table, store, signer, checks, host=host, guide=guide, counter=counter, now=now
        )
        self.hand = OwnHand(folder, store, signer, gossip.acceptor, entropy)
        self.proposer = Proposer(store, signer, gossip)
        self.stopping = Stopping(self.key, store, gossip)
        self.reporter = Reporter(store, self.hand, Showings(entropy))

        for entry in filter(None, (signer.last_entry, *signer.opens.values())):
            gossip.acceptor.offer(entry, self.key)
        last = store.line.last_mark_of(self.key)
        choices = choices.wishing(accepted=last and PackedTerms.of(own_terms(last.standing.terms)))
        self.choices = replace(choices, is_new=store.head == START)
        if store.head != START or self.hand.has_later_secrets:  # It may have been promised that clock.
            clock = choices.wishes.clock.seconds
            self.choices = replace(self.choices, clock=clock, clock_fixed=BEFORE_A_RESTART)
        if self.hand.has_later_secrets:
            self.reporter.events.append(Notice(DAMAGED))
        if first:
            gossip.acceptor.offer_step(first, self.key, trusted=True)
        elif gossip.catch_up.following or self.hand.has_later_secrets:
            gossip.catch_up.join(now)

    def linked(self, key: bytes, now: float) -> None:
        with self._turn(now):
            self.gossip.linked(key, now)

    def unlinked(self, key: bytes, now: float) -> None:
        with self._turn(now):
            self.gossip.unlinked(key)

    def receive(self, key: bytes, data: bytes, now: float) -> None:
        if self.failure or key not in self.gossip.outbox.links:
            return
        self.gossip.fetcher.is_drained = False
        with self._stopping_on_error():
            try:
                frame = read_frame(data)
                if isinstance(frame, StatusFrame):
                    self._statuses_wait = True
                elif not isinstance(frame, Push):
                    self._review_at = now
                note = self.gossip.receive(frame, key, now)
            except Malformed:
                self._junk.append(key)
                self.gossip.unlinked(key)
                self._review_at = now
            else:
                names = self.seating.names if note and self.seating else {}
                if isinstance(note, Showing):
                    self.reporter.take_showing(note)
                elif note and note.author in names and note.author not in self.choices.muted:
                    self.reporter.events.append(Said(names[note.author], note.text))
            self._settle(now)
            seating = self.seating
            self._tell(self._statuses_wait or bool(seating and (seating.plan or self.hand.has_work)), now)

    def tick(self, now: float) -> None:
        """Does what a frame has made due, so that the caller can pace it, or works ahead on a shuffle."""
        with self._stopping_on_error():
            self.gossip.fetcher.ask(now)
            self._advance(now)

    def request(self, change: Callable[..., Choices], *arguments: object, now: float) -> None:
        """`change` is a function of table/requests.py. This and the next four may raise `Refused`."""
        with self._turn(now):
            self.choices = change(self._current, *arguments)

    def move(self, text: str, now: float) -> None:
        shown = self.snapshot.view if self.snapshot else None
        if shown is None:
            raise Refused(Text("No cards have been dealt yet, so there is no move to make."))
        if self.hand.has_chosen(self.reporter.turn):
            raise Refused(Text("Your move is made. It goes out as soon as everyone is back at the table."))
        if reason := why_not(shown, text):
            raise Refused(reason)
        with self._turn(now):
            self.hand.choose(self.reporter.turn, text)

    def say(self, text: str, now: float) -> None:
        with self._turn(now):
            line = self.gossip.statements.say(text, now)
            self.reporter.events.append(Said(self._current.names[self.key], line))

    def show(self, faces: Sequence[str] | None, now: float) -> None:
        """Those of the cards that this player was left with, or all of them."""
        head, shown = self.store.head, self.reporter
        # While a call may yet take the last steps back, the cards may yet be in play.
        if self.store.standing.playing or self.gossip.acceptor.frozen or shown.tip != head:
            raise Refused(Text("Cards can be shown only after a hand, until the next is dealt."))
        cards = requests.cards_to_show(shown.left_with, faces)
        with self._turn(now):
            shown.take_showing(self.gossip.statements.show(head.hash, cards, self.hand.show(cards), now))

    def rejoin(self, now: float) -> None:
        """Moves to the other side's line, and agrees to whatever that charges this player."""
        with self._turn(now):
            side = self.gossip.sides.side
            if side is None:
                raise Refused(Text("Nobody has gone on without you, so there is nobody to rejoin."))
            if side.split.why_not:
                raise Refused(side.split.why_not)
            self._move(side, now)

    def exit(self, leave: bool, now: float) -> None:
        """Nobody leaves a hand that they have not been shown. Then wait for `may_exit`, and `finish`."""
        with self._turn(now):
            seating, shown = self._current, self.snapshot
            if leave and shown and shown.in_hand and self.hand.is_playing and not seating.is_left_behind:
                self.hand.leave(self.price([shown.me.name], "play").changes.get(shown.me.name, 0))
            self.choices = requests.go(seating)

    def price(self, names: Iterable[str], then: Then) -> Price:
        """Of going on without these players now. It changes nothing. Raises `Refused` for a wrong name."""
        return requests.price(self._current, self.store, names, then)

    def status(self) -> Status:
        return self.gossip.status(self.choices.wishes, self.addresses)

    def frames(self) -> list[Outgoing]:
        return self.gossip.outbox.drain()

    def junk(self) -> list[bytes]:
        """The links to drop."""
        junk, self._junk = self._junk, []
        return junk

    def events(self) -> list[Event]:
        events, self.reporter.events = self.reporter.events, []
        return events

    def may_exit(self, now: float) -> bool:
        """Whether the other players have all that they need of this peer."""
        store = self.store
        if self.failure or self.seating is None:
            return True
        if not store.standing.playing and self.proposer.has_open_call:  # It may soon close, or be replaced.
            return not any(map(self.gossip.presence.is_present, self.seating.players))
        if self.key not in store.players:
            return True
        absent, statuses = (
            self.seating.facts.absent,
            filter(None, map(self.gossip.presence.status, store.players)),
        )
        others = [each for each in statuses if not each.wishes.exiting]
        if self.key in self.seating.leaving:
            return all(each.author in absent for each in others)  # Else they have yet to go on without it.
        behind = (each.author for each in others if store.line.holds(each.head) and each.head < store.head)
        return all(now - absent.get(key, now) > LONG_GONE for key in behind)

    def finish(self) -> None:
        """Puts all on disk. Raises `ProfileError`."""
        if self.store.head != START:
            self.hand.save()
            if self.keeps_seat:
                self.hand.erase_earlier()
            else:
                self.hand.erase()

    @property
    def keeps_seat(self) -> bool:
        """Whether the others may be waiting for this player, in a hand or for a deal that it broke off."""
        if self.seating is None or (self.store.leave and not self.hand.has_later_secrets):
            return False
        if self.failure:
            return self.key in self.seating.seated
        if self.hand.is_playing:
            return self.hand.has_secrets or self.key not in self.seating.leaving
        return self.hand.has_later_secrets or (self.gossip.acceptor.frozen and self.hand.has_secrets)

    def stop(self, failure: TableError) -> None:
        """Nothing more is sent."""
        self.failure = failure
        self.gossip.outbox.drain()
        self.reporter.events.append(Stopped(str(failure)))

    @property
    def opener(self) -> str:
        return next(iter(self.store.standing.names.values()))

    @property
    def _current(self) -> Seating:
        assert self.seating
        return self.seating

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
        while self.gossip.acceptor.advance():
            pass
        self._take_stock(now)

    def _take_stock(self, now: float) -> None:
        """A hand's own entries, which are most frames, change only the cards and need no review."""
        self._report()  # Before the review, which may end the catching up or erase a secret.
        seating = self.seating
        may_wait = seating and ((seating.standing.playing and not seating.plan) or self._statuses_wait)
        if not (seating and may_wait and now < self._review_at and seating.standing is self.store.standing):
            self._review(now)
            self._is_stale = True
        elif self.snapshot is None or self.snapshot.turn != self.reporter.turn or self.reporter.events:
            self._is_stale = True

    def _tell(self, has_more_work: bool, now: float) -> None:
        """Leaves the frames, the deadline and the snapshot for the caller."""
        if self.gossip.spread():
            self._review_at = now
        self.deadline = now if has_more_work or self.gossip.fetcher.is_due else self._review_at
        if self._is_stale and self.seating:
            self._is_stale = False
            if self._describe(self.seating) or self.reporter.events:
                self.reporter.events.append(Changed())

    def _describe(self, seating: Seating) -> bool:
        """Builds the snapshot, if anything that it is made from has changed. Returns whether it differs."""
        store, shown, before = self.store, self.reporter, self.snapshot
        progress, may_move = self.gossip.catch_up.progress, self.hand.may_choose(shown.turn)
        given = (
            progress,
            self.proposer.awaited(seating),
            self.proposer.starts_at,
            may_move,
            self.stopping.countdowns,
        )
        inputs = store.head, seating, given, shown.tip, shown.view, shown.left_with, store.evidence.charges
        if inputs == self._described:
            return False
        self._described, self.snapshot = inputs, view.snapshot(seating, shown, store, *given)
        return self.snapshot != before

    def _report(self) -> None:
        moments = self.gossip.acceptor.drain_moments()
        # A damaged journal may end in a hand that is long over, until a new call shows that it is not.
        is_live = self.store.head == START or self.signer.is_live(self.store.standing.call)
        is_in_doubt = not is_live and self.key in self.store.players and self.hand.has_later_secrets
        if self.gossip.catch_up.joining or is_in_doubt:
            self.reporter.forget()
        else:
            self.reporter.follow(moments, to_the_tip=not self.gossip.acceptor.frozen)

    def _review(self, now: float) -> None:
        gossip, self._review_at = self.gossip, now + TICK
        gossip.presence.review(now, self.store.players - {self.key})
        gossip.catch_up.review(now)
        if self.store.head != START:
            if gossip.sides.side and gossip.sides.is_time_to_move(now):
                self._move(gossip.sides.side, now)
            seating = self._seat_everyone(now)
            if gossip.catch_up.joining:  # The guide that it has just chosen may have nothing more for it.
                gossip.catch_up.review(now)
                seating = self._seat_everyone(now)
            self.proposer.review(seating, now)
            self.stopping.count(seating, self.proposer.holding_up(seating) if seating.votes else (), now)
            self._report()
            self.reporter.review(seating, gossip.statements.has_a_copy)
            self.hand.tidy()
        gossip.review(self.status(), now)

    def _move(self, side: Side, now: float) -> None:
        before = self.store.standing
        self.gossip.move(side, self._folder, now)
        self.reporter.moved(self.key, before, side.split)

    def _seat_everyone(self, now: float) -> Seating:
        store, gossip, wishes = self.store, self.gossip, self.choices.wishes
        goes = wishes.exiting and not store.standing.playing
        lacks = wishes.lacks and not store.standing.match.is_still_in(self.key)
        if self.key in store.standing.roster and (goes or wishes.wish != "play" or lacks):
            store.stand()
        gossip.forks.review(now)
        gossip.sides.review(self.choices.muted, gossip.catch_up.joining, now)
        if gossip.sides.side and gossip.catch_up.guide in gossip.sides.side.players:
            gossip.catch_up.expect_no_more(now)
        stopped = self.stopping.review(now)
        facts = Facts(self.key, store, gossip, self.hand, stopped, self.proposer.has_open_call)
        seating = self.seating = settled_seating(facts, self.choices, gossip.catch_up.guide, self.seating)
        self.choices, gossip.catch_up.guide = seating.choices, seating.guide
        self.contacts = Contacts(seating.seated, gossip.presence.addresses(seating.seated))
        return seating

    def _work(self, now: float) -> bool:
        """Does one thing. Returns whether there may be more."""
        seating = self.seating
        if seating is None or self.gossip.catch_up.joining or self.choices.wishes.exiting:
            return False
        if self.proposer.act(seating, now) if seating.plan else self.hand.write():
            # What is signed goes out before any more work, but a step of one entry is already checked.
            if len(self.store.line.replica.awaited) == 1:
                self.gossip.acceptor.advance()
            return True
        return self.hand.work_ahead()
