"""Keeps the seating up to date with what a peer knows, and draws the snapshot from it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine import View
from p2p.portrait import ask_of, people_of
from p2p.seating import Seating
from p2p.snapshot import Apart, Person, Phase, Snapshot
from p2p.splits import Side
from protocol.entries import MAX_SEATS, START
from protocol.standing import MAX_NAMES

if TYPE_CHECKING:
    from p2p.peer import Peer

ROUNDS = 4  # A new wish can move this peer's chair, which is a wish too.


class Lookout:
    def __init__(self, peer: "Peer") -> None:
        self.absent: dict[bytes, float] = {}  # Silent, or on another line; since when.
        self.side: Side | None = None
        self._peer = peer
        self._people: dict[bytes, Person] = {}
        self._reviewed: tuple[object, ...] = ()

    def review(self, now: float) -> None:
        peer, apart = self._peer, self._peer.splits.apart
        self.absent = {key: split.since for key, split in apart.items()} | peer.company.silent
        is_split = apart and not peer.fetcher.joining
        self.side = peer.splits.other_side(now, peer.guide.following, peer.will.muted) if is_split else None
        for _ in range(ROUNDS):
            if (inputs := self._inputs()) == self._reviewed:
                return
            self._reviewed, seating = inputs, self._seating()
            peer.guide.choose(seating, apart)
            peer.will.review(seating, self.absent.keys(), peer.guide.key, self._is_settled())
            self._people = {}

    def snapshot(self) -> Snapshot | None:
        peer = self._peer
        if peer.books.line.tip == START:
            return None
        seating, shown, clock = peer.will.seating, peer.presenter, peer.will.wishes.clock
        standing, names = shown.standing or seating.standing, seating.names
        self._people = self._people or people_of(seating, self.absent, peer.will.muted)
        awaited = self._awaited(seating)
        return Snapshot(
            table=peer.table.hex(),
            title=standing.title,
            terms=standing.terms,
            phase=self._phase(standing.playing),
            me=self._people[peer.key],
            people=tuple(self._people.values()),
            roster=tuple(standing.names[key] for key in standing.roster),
            hand=standing.hands + standing.playing,
            view=self._view(),
            turn=shown.turn,
            shuffled=shown.shuffled,
            words=shown.words,
            awaited=tuple(names[key] for key in awaited),
            waiting=tuple(names[key] for key in self._waiting(seating, awaited)),
            ask=None if standing.playing else ask_of(seating, peer.caller.starts_at),
            apart=self.side
            and Apart(tuple(sorted(names[key] for key in self.side.players)), self.side.majority),
            tally=standing.tally,
            records=shown.records if shown.standing else peer.books.line.records,
            charges=peer.books.docket.charges,
            clock=clock.seconds,
            paused_by=clock.paused_by or None,
            progress=self._progress(),
        )

    def _inputs(self) -> tuple[object, ...]:
        peer = self._peer
        return (
            peer.company.version,
            peer.books.standing,
            peer.books.docket.culprits,
            peer.books.stood,
            peer.will.wishes,
            peer.will.muted,
            peer.fetcher.joining,
            tuple(peer.signer.opens),
            set(peer.post.links),
            self.absent,
            self.side,
            self._leaving(),
        )

    def _leaving(self) -> set[bytes]:
        """One who is further on may have seen the hand end, and must not forfeit it."""
        peer, books = self._peer, self._peer.books
        statuses = filter(None, map(peer.company.status, books.standing.roster))
        others = {each.author for each in statuses if each.wishes.leave and books.line.holds(each.head)}
        return others | {peer.key} if peer.will.wishes.leave else others

    def _seating(self) -> Seating:
        peer = self._peer
        books, company, standing = peer.books, peer.company, peer.books.standing
        statuses = {
            key: heard.status
            for key, heard in company.heard.items()
            if key in standing.roster or key not in company.silent
        }
        statuses[peer.key] = peer.status()
        has_room = len(standing.names) + MAX_SEATS <= MAX_NAMES
        following = {
            key
            for key, status in statuses.items()
            if status.call != START and books.line.holds(status.call) and (has_room or key in standing.names)
        }
        cheats = books.docket.cheats | standing.cheats
        unanswered = bool(books.docket.unanswered())
        return Seating(peer.key, standing, statuses, following, self._leaving(), cheats, unanswered)

    def _is_settled(self) -> bool:
        peer, side = self._peer, self.side
        if peer.guide.following:
            astray = peer.guide.key in peer.splits.apart or bool(side and side.majority)
        else:
            astray = bool(peer.splits.apart)
        return not peer.fetcher.joining and not astray

    def _phase(self, playing: bool) -> Phase:
        if self._peer.fetcher.joining:
            return "joining"
        return "between" if not playing else "playing" if self._peer.presenter.view else "dealing"

    def _view(self) -> View | None:
        peer, view = self._peer, self._peer.presenter.view
        chosen = peer.seat.chosen and peer.seat.chosen[0] == peer.presenter.turn
        if view and view.legal and (chosen or peer.books.has_left):
            return replace(view, legal=())
        return view

    def _awaited(self, seating: Seating) -> tuple[bytes, ...]:
        peer = self._peer
        if peer.fetcher.joining:
            return ()
        if seating.plan or peer.scribe.frozen:
            unsigned = tuple(key for key in peer.caller.unsigned() if key in seating.names)
            return (
                seating.plan.roster
                if seating.plan and not (unsigned and set(unsigned) <= set(seating.plan.roster))
                else unsigned
            )
        if not seating.standing.playing:
            return ()
        return tuple(key for key in peer.books.line.replica.awaited if key not in peer.keeper.inbox.pending)

    def _waiting(self, seating: Seating, awaited: tuple[bytes, ...]) -> tuple[bytes, ...]:
        """Once anyone holds the table up, all the silent are named: no call could close without each."""
        needed = dict.fromkeys((*awaited, *(seating.plan.roster if seating.plan else ())))
        if not any(key in self.absent for key in needed):
            return ()
        if seating.standing.playing and not seating.plan:
            needed |= dict.fromkeys(seating.standing.roster)
        return tuple(key for key in needed if key in self.absent)

    def _progress(self) -> tuple[int, int] | None:
        fetcher, done = self._peer.fetcher, self._peer.books.line.tip.number
        return (done, max(done, fetcher.target)) if fetcher.joining else None
