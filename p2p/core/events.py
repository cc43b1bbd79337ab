"""What the player has been shown of the line, and the events that tell them of each change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from engine import Terms, View
from engine.cards import Card, Face, Seat
from engine.terms import is_same_code
from engine.text import Text
from p2p.common.snapshot import Caught, Dealt, Dropped, Ended, Event, Happened, Notice, Retired, Voided
from p2p.core.log.line import Moment
from p2p.core.table.seating import Seating
from protocol.log.entries import START, Position
from protocol.log.standing import Standing
from protocol.records import Charge, Record, Void

LOST = Text("This profile lacks a secret of this hand, so you can't play it on. You play from a later one.")


class Reporter:
    def __init__(self) -> None:
        self.tip = START
        self.standing: Standing | None = None  # None until something is shown.
        self.records: tuple[Record, ...] = ()
        self.shuffled: tuple[str, ...] = ()
        self.words: str | None = None
        self.view: View | None = None
        self.turn = 0
        self._accused: set[bytes] = set()
        self._warned: set[str] = set()
        self._dropped_under: Position | None = None  # The last `began` under which the player was out.
        self._is_out = False
        self._lost_under: Position | None = None

    def forget(self) -> None:
        """Hands that pass while this peer catches up are not news."""
        self.standing, self.tip, self.view, self.words = None, START, None, None

    def show(self, moment: Moment, seat: Seat | None, faces: Mapping[Card, Face]) -> Iterator[Event]:
        standing, before = moment.standing, self.standing
        self.tip, self.standing, self.turn = moment.tip, standing, moment.turn
        if before is None:
            self.records = moment.records
        elif before.began != standing.began:
            ended_already = moment.deal is not None and not standing.playing
            yield from self._new_records(moment.records[:-1] if ended_already else moment.records)
            self.shuffled, self.words, self.view = (), None, None
        if deal := moment.deal:
            roster = tuple(standing.names[key] for key in standing.seats)
            is_news, told = before is not None or standing.playing, self.view.history if self.view else ()
            if deal.words and deal.words != self.words and is_news:
                yield Dealt(standing.hands + standing.playing, standing.terms, roster, deal.words)
            self.shuffled = tuple(roster[each - 1] for each in deal.shuffled)
            self.words, self.view = deal.words, deal.view(seat, faces)
            known = len(before.retirements) if before and before.began == standing.began else 0
            yield from map(Retired, standing.retirements[known:] if is_news else ())
            if self.view and is_news and (new := self.view.history[_shared(told, self.view.history) :]):
                yield Happened(new, roster, self.view)
        yield from self._new_records(moment.records)

    def accuse(self, charges: Iterable[Charge]) -> Iterator[Event]:
        for charge in charges:
            if charge.key not in self._accused:
                self._accused.add(charge.key)
                yield Caught(charge)

    def tell_if_dropped(self, seating: Seating) -> Iterator[Event]:
        """Once each time that the others leave this player out, on this line or on one of their own."""
        side, standing = seating.facts.side, seating.standing
        by = tuple(seating.names[key] for key in seating.left_out.get(seating.me, ()))
        changes, then = {}, None
        if side and seating.is_left_behind:
            by, then = side.split.by, side.split.then
            changes = {seating.names[seating.me]: side.split.price} if side.split.price else {}
        if by and not self._is_out and self._dropped_under != standing.began:
            yield Dropped(tuple(sorted(by)), changes, then)
        self._is_out, self._dropped_under = bool(by), standing.began if by else self._dropped_under

    def tell_if_lost(self, seating: Seating) -> Iterator[Event]:
        """Only once the hand is known to be running still: a damaged journal can end in one long over."""
        facts, standing = seating.facts, seating.standing
        is_running = all(key in seating.current or key in facts.silent for key in standing.roster)
        if facts.is_lost and is_running and not facts.joining and self._lost_under != standing.began:
            self._lost_under = standing.began
            yield Notice(LOST if is_same_code(standing.terms) else _other_package(standing.terms))

    def warn_once(self, text: str) -> Iterator[Event]:
        if text not in self._warned:
            self._warned.add(text)
            yield Notice(text)

    def _new_records(self, records: tuple[Record, ...]) -> Iterator[Event]:
        if records is not self.records:
            for record in records[_shared(self.records, records) :]:
                if isinstance(record, Void):
                    yield Voided(record)
                elif self.view:
                    yield Ended(record, self.view)
            self.records = records


def _other_package(terms: Terms) -> Text:
    return Text(
        "This hand was dealt under another package of its game (checksum {checksum}), so you can't play it "
        "on with the one installed here.",
        checksum=terms.checksum,
    )


def tell_end(moment: Moment, seat: Seat | None, faces: Mapping[Card, Face]) -> Iterator[Event]:
    """Of a hand that this player was in at a split, and that ended on the other line."""
    record, view = moment.records[-1], moment.deal and moment.deal.view(seat, faces)
    if view and not isinstance(record, Void):
        yield from map(Retired, record.retirements)
        yield Ended(record, view)


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    """How long their common start is. It is nearly always the whole of `old`."""
    length = min(len(old), len(new))
    while old[:length] != new[:length]:
        length -= 1
    return length
