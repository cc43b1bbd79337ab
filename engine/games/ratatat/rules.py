"""Rat-a-Tat Cat, as house.md and classic.md tell it."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from engine import WALKOVER, Card, Choice, Face, Game, Interrupted, Move, Result, Seat, Sight, Text
from engine.games.ratatat.cards import (
    CLASSIC_DECK,
    HOUSE_DECK,
    POWERS,
    SLOTS,
    TURNS_EACH,
    VALUES,
    WORST_TOTAL,
)
from engine.games.ratatat.table import Held, RatatatTable, Slot

DRAW, TAKE, END, CALL = Choice("draw"), Choice("take"), Choice("end"), Choice("call")

_NEEDS = {
    "rat": Text("That needs a rat card, just drawn."),
    "peek": Text("That needs a peek card, just drawn."),
    "swap": Text("That needs a swap card, just drawn."),
    "drawtwo": Text("That needs a Draw Two card, just drawn."),
}


@dataclass(repr=False, eq=False)
class Ratatat(Game):
    """What the two rule sets share: the squares, the piles, and turns until a call."""

    slots: dict[Seat, dict[int, Card]] = field(default_factory=dict)
    up: Sequence[int] = ()  # The slots that lie face up, and the rest.
    down: Sequence[int] = SLOTS
    pile: list[Card] = field(default_factory=list)
    discards: list[Card] = field(default_factory=list)
    aside: list[Card] = field(default_factory=list)
    held: tuple[Seat, Card] | None = None
    taken: bool = False
    second_chance: bool = False
    caller: Seat | None = None
    turns: int = 0
    turned_over: bool = False
    mover: Seat | None = None

    @abstractmethod
    async def turn(self, seat: Seat) -> None:
        """One turn, to its `end` or `call`."""

    async def deal_squares(self, deck: Sequence[Face], known: Sequence[int], face_up: bool) -> None:
        """The `known` slots lie face up, or else are shown once to their owner."""
        self.pile = await self.shuffle(deck)
        self.slots = {seat: dict(zip(SLOTS, self.deal(self.pile, 4), strict=True)) for seat in self.seats}
        cards = {seat: [self.slots[seat][slot] for slot in known] for seat in self.seats}
        if face_up:
            self.up, self.down = known, [slot for slot in SLOTS if slot not in known]
            await self.reveal(*(card for seat in self.seats for card in cards[seat]))
            return
        await self.show(cards)
        for seat in self.active:
            for slot in known:
                self.history.note("saw", seat, [self.slots[seat][slot]], seat, slot)

    async def start_discards(self) -> None:
        while (await self.reveal(self.pile[0]))[0] in POWERS:
            self.history.note("buried", cards=self.pile[:1])
            self.pile.append(self.pile.pop(0))
        self.discards.append(self.pile.pop(0))
        self.history.note("started", cards=self.discards)

    async def turns_until_call(self) -> Seat:
        seat = self.first
        while self.caller is None:
            await self.unless_retired(seat, self.turn)
            seat = self.next(seat)
        return self.caller

    async def unless_retired(self, seat: Seat, part: Callable[[Seat], Awaitable[None]]) -> None:
        """A seat's part of the hand, which stops short if it retires."""
        if seat not in self.retired:
            self.mover = seat
            with suppress(Interrupted):
                await part(seat)
            self.mover = None

    def needs(self, leaving: Collection[Seat]) -> Iterable[Card]:
        staying = [seat for seat in self.active if seat not in leaving]
        held = [self.held[1]] if self.held and self.held[0] in staying else []
        return [*self.pile, *held, *(card for seat in staying for card in self.slots[seat].values())]

    def on_retire(self) -> None:
        for seat in self.retired:
            self.dead.update(self.slots.pop(seat, {}).values())  # A spy could open one.
        if self.mover in self.retired:
            if self.held and self.held[1] in self.history.public:
                self.throw(self.held[1])
            self.held, self.second_chance = None, False
            raise Interrupted

    async def begin(self, seat: Seat, may_take: bool) -> Card:
        """Draws or takes a card."""
        self.turns += 1
        move = await (self.choose(seat, DRAW, TAKE) if may_take else self.choose(seat, DRAW))
        if move.verb == "draw":
            return await self.draw(seat)
        card = self.discards.pop()
        self.held, self.taken = (seat, card), True
        self.history.note("took", seat, [card])
        return card

    async def draw(self, seat: Seat) -> Card:
        await self.refill()
        card = self.pile.pop(0)
        self.held, self.taken = (seat, card), False
        await self.show({seat: [card]})
        self.history.note("drew", seat, [card])
        return card

    async def refill(self) -> None:
        if not self.pile:
            self.pile = await self.shuffle(map(self.face, self.discards[:-1]))
            del self.discards[:-1]
            self.history.note("reshuffled", number=len(self.pile))

    def placing(self, card: Card) -> tuple[Choice, Choice]:
        return Choice("place", self.down), Choice("place", self.up, shows=[card])

    async def place(self, seat: Seat, card: Card, slot: int) -> None:
        old = self.slots[seat][slot]
        await self.reveal(old)
        self.slots[seat][slot] = card
        self.throw(old)
        self.history.note("discarded", seat, [old], number=slot)

    def throw(self, card: Card) -> None:
        self.held = None
        self.discards.append(card)

    async def look(self, seat: Seat, owner: Seat, slot: int) -> None:
        card = self.slots[owner][slot]
        await self.show({seat: [card]})
        if owner not in self.retired:
            self.history.note("saw", seat, [card], owner, slot)

    def finishing(self) -> tuple[Choice, ...]:
        return (END, CALL) if self.caller is None else (END,)

    def finish(self, seat: Seat, move: Move) -> None:
        if move.verb == "call":
            self.caller = seat
        elif self.caller is None and self.turns >= TURNS_EACH * len(self.seats):
            self.caller = seat
            self.history.note("called", seat)

    async def turn_over(self) -> None:
        await self.reveal(*(card for seat in self.active for card in self.slots[seat].values()))
        self.turned_over = True
        for seat in self.active:
            self.history.note("turned", seat, list(self.slots[seat].values()))

    def totals(self) -> dict[Seat, int]:
        return {
            seat: sum(VALUES[self.face(card)] for card in self.slots[seat].values()) for seat in self.active
        }

    def by_seat(self, totals: Mapping[Seat, int]) -> tuple[int, ...]:
        return tuple([totals.get(seat, WORST_TOTAL) for seat in self.seats])

    def table(self, seat: Seat | None, sight: Sight) -> RatatatTable:
        public = self.history.public
        up = SLOTS if self.turned_over else self.up
        squares = [self.slots.get(each, {}).items() for each in self.seats]
        return RatatatTable(
            slots=tuple(
                tuple([Slot(sight(card), slot in up, card in public) for slot, card in square])
                for square in squares
            ),
            pile=len(self.pile),
            discards=tuple(map(self.face, self.discards)),
            held=self.held and Held(self.held[0], sight(self.held[1]), self.taken, self.second_chance),
            caller=self.caller,
            turns=self.turns,
            aside=tuple(map(self.face, self.aside)),
        )


class HouseRatatat(Ratatat):
    async def play(self) -> Result:
        await self.deal_squares(HOUSE_DECK, known=(2, 3), face_up=bool(self.options["open"]))
        await self.start_discards()
        caller = await self.turns_until_call()
        for seat in self.around(self.next(caller)):
            await self.unless_retired(seat, self.turn)
        await self.turn_over()
        return self.award_cats(self.totals())

    async def turn(self, seat: Seat) -> None:
        card = await self.begin(seat, may_take=True)

        move = await self.choose_from(seat, lambda: [*self.placing(card), *self.spying(seat, card)])
        if move.verb == "spy":
            await self.look(seat, *move.args)
            move = await self.choose(seat, *self.placing(card))
        await self.place(seat, card, *move.args)

        move = await self.choose(seat, *self.finishing(), Choice("look", self.down))
        if move.verb == "look":
            await self.look(seat, seat, *move.args)
            move = await self.choose(seat, *self.finishing())
        self.finish(seat, move)

    def spying(self, seat: Seat, card: Card) -> list[Choice]:
        return [] if self.taken else [_using("spy", "rat", card, self.others(seat), self.down)]

    def price(self, seat: Seat) -> int:
        return -1 if self.tally[seat - 1] > 0 else 0

    def award_cats(self, totals: Mapping[Seat, int]) -> Result:
        zeros = tuple(seat for seat in totals if totals[seat] == 0)
        best = _seats_on(max if zeros else min, totals)
        winners = best if len(best) == 1 else []
        gains = {seat: -1 for seat in zeros if self.tally[seat - 1] > 0} | dict.fromkeys(winners, 1)
        ending = "zero" if zeros else "lowest" if winners else "tie"
        return self.result(ending, winners, gains | self.retired, totals=self.by_seat(totals), losers=zeros)


class ClassicRatatat(Ratatat):
    async def play(self) -> Result:
        await self.deal_squares(CLASSIC_DECK, known=(1, 4), face_up=bool(self.options["young"]))
        await self.start_discards()
        caller = await self.turns_until_call()
        for seat in self.around(caller):
            if seat != caller:
                await self.unless_retired(seat, self.turn)
        await self.turn_over()
        for seat in self.around(caller):
            await self.unless_retired(seat, self.replace_powers)
        totals = self.totals()
        return self.result(
            "lowest", _seats_on(min, totals), totals | self.retired, totals=self.by_seat(totals)
        )

    def price(self, seat: Seat) -> int:
        return WORST_TOTAL

    def walkover(self, winner: Seat) -> Result:
        return self.result(WALKOVER, [winner], self.retired)

    async def turn(self, seat: Seat) -> None:
        card = await self.begin(seat, may_take=self.face(self.discards[-1]) not in POWERS)
        if self.taken:
            move = await self.choose(seat, *self.placing(card))
            await self.place(seat, card, *move.args)
        else:
            while await self.use(seat, card):
                card = await self.draw(seat)
        self.finish(seat, await self.choose(seat, *self.finishing()))

    async def use(self, seat: Seat, card: Card) -> bool:
        """Places, discards or uses a drawn card. True if the seat then draws another."""
        move = await self.choose_from(
            seat,
            lambda: [
                *self.placing(card),
                Choice("discard", shows=[card]),
                _using("peek", "peek", card, self.down),
                _using("swap", "swap", card, self.down, self.others(seat), self.down),
                _using("drawtwo", "drawtwo", card),
            ],
        )
        again = move.verb == "drawtwo" or (move.verb == "discard" and self.second_chance)
        self.second_chance = move.verb == "drawtwo"
        if move.verb == "place":
            await self.place(seat, card, *move.args)
            return False

        self.throw(card)
        if move.verb == "peek":
            await self.look(seat, seat, *move.args)
        elif move.verb == "swap":
            slot, other, other_slot = move.args
            mine, theirs = self.slots[seat], self.slots[other]
            mine[slot], theirs[other_slot] = theirs[other_slot], mine[slot]
        return again

    async def replace_powers(self, seat: Seat) -> None:
        square = self.slots[seat]
        for slot in SLOTS:
            while self.face(power := square[slot]) in POWERS:
                await self.refill()
                await self.reveal(self.pile[0])
                square[slot] = self.pile.pop(0)
                self.aside.append(power)
                self.history.note("replaced", seat, [power, square[slot]], number=slot)


def _using(verb: str, needed: Face, drawn: Card, *args: Sequence[int]) -> Choice:
    """A move that shows the drawn card, which must be the one `needed`."""
    return Choice(verb, *args, shows=[drawn], when=needed.__eq__, otherwise=_NEEDS[needed])


def _seats_on(extreme: Callable[[Iterable[int]], int], totals: Mapping[Seat, int]) -> list[Seat]:
    total = extreme(totals.values())
    return [seat for seat in totals if totals[seat] == total]
