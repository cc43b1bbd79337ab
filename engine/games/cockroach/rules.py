"""Cockroach Poker Royal, as house.md and classic.md tell it."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from engine import Card, Choice, Face, Game, Interrupted, Result, Seat, Sight, Text
from engine.games.cockroach.cards import (
    CLASSIC_CLAIMS,
    CLASSIC_DECK,
    HOUSE_DECK,
    INSECTS,
    KING,
    ROYALS,
    SPECIALS,
    is_true,
    kind_of,
)
from engine.games.cockroach.table import Claim, CockroachTable, Column, Spread

BELIEVE, DOUBT, LOOK, CONCEDE = Choice("believe"), Choice("doubt"), Choice("look"), Choice("concede")

HAND_SIZES = {2: 24, 3: 19, 4: 14, 5: 11, 6: 9}  # In classic. The starter has one more.

_CLAIM_NAMES = {
    "bat": Text("bat"),
    "cockroach": Text("cockroach"),
    "fly": Text("fly"),
    "rat": Text("rat"),
    "scorpion": Text("scorpion"),
    "stinkbug": Text("stink bug"),
    "toad": Text("toad"),
    "royal": Text("royal"),
}


@dataclass(repr=False, eq=False)
class Cockroach(Game):
    """What the two rule sets share: a card goes from seat to seat until somebody turns it over."""

    claims: ClassVar[Sequence[str]]

    hands: dict[Seat, list[Card]] = field(default_factory=dict)
    pile: list[Card] = field(default_factory=list)
    before: dict[Seat, list[Face]] = field(default_factory=dict)  # Face up, in the order taken.
    spreads: dict[Seat, Spread] = field(default_factory=dict)  # The same cards, laid out.
    card: Card | None = None
    chain: list[Claim] = field(default_factory=list)
    owed: str | None = None
    leader: Seat = 0

    @property
    @abstractmethod
    def goal(self) -> int:
        """The length of column that ends the hand."""

    @abstractmethod
    def within_reach(self, seat: Seat) -> list[Seat]:
        """Where `seat` may send a card."""

    @abstractmethod
    def lay_out(self, faces: Sequence[Face]) -> Spread:
        """Sorts a seat's face-up cards into columns."""

    @abstractmethod
    async def round(self) -> Result | None:
        """One card, from the leader's offer until somebody has taken it. That may end the hand."""

    async def rounds(self) -> Result:
        self.leader = self.first
        while True:
            try:
                if result := await self.round():
                    return result
            except Interrupted:
                self.give_up_round()

    def give_up_round(self) -> None:
        """The card on its way is set aside, and the lead passes on from the seat that has retired."""
        if self.chain:
            last = self.chain[-1]
            self.leader = last.giver if last.giver in self.retired else last.receiver
            self.history.note("aside")
        self.card, self.chain, self.owed = None, [], None
        self.leader = self.around(self.leader)[0]

    def needs(self, leaving: Collection[Seat]) -> Iterable[Card]:
        return ()

    def on_retire(self) -> None:
        if self.chain and (self.chain[-1].giver in self.retired or self.chain[-1].receiver in self.retired):
            raise Interrupted

    async def offer(self, leader: Seat) -> Card:
        hand = self.hands[leader]
        move = await self.choose_from(
            leader, lambda: [Choice("offer", self.within_reach(leader), self.claims, cards=hand)]
        )
        self.card = card = move.cards[0]
        self.chain = [Claim(leader, *move.args)]
        hand.remove(card)
        return card

    async def pass_on(self, card: Card) -> bool:
        """Lets the card travel until a receiver says its word. True for `believe`."""
        while True:
            seat = self.chain[-1].receiver
            move = await self.choose_from(seat, lambda: [BELIEVE, DOUBT, *([LOOK] if self.onward() else [])])
            if move.verb != "look":
                return move.verb == "believe"
            await self.show({seat: [card]})
            self.history.note("saw", seat, [card])
            move = await self.choose_from(seat, lambda: [Choice("pass", self.onward(), self.claims)])
            self.chain.append(Claim(seat, *move.args))

    def onward(self) -> list[Seat]:
        """Where the receiver may pass the card."""
        givers = [claim.giver for claim in self.chain]
        return [seat for seat in self.within_reach(self.chain[-1].receiver) if seat not in givers]

    async def turn_over(self, card: Card) -> tuple[Claim, bool]:
        """The last claim, and whether it was true."""
        [face] = await self.reveal(card)
        last = self.chain[-1]
        true = is_true(face, last.claim)
        self.card, self.chain = None, []
        self.history.note("truth" if true else "lie", last.receiver, [card], last.giver)
        return last, true

    def lay(self, seat: Seat, card: Card) -> None:
        self.before.setdefault(seat, []).append(self.face(card))
        self.spreads[seat] = self.lay_out(self.before[seat])

    def reached_goal(self, seat: Seat) -> bool:
        return seat in self.spreads and self.spreads[seat].best >= self.goal

    def table(self, seat: Seat | None, sight: Sight) -> CockroachTable:
        return CockroachTable(
            hand=tuple(sorted(filter(None, map(sight, self.hands.get(seat or 0, ()))))),
            held=tuple([len(self.hands.get(each, ())) for each in self.seats]),
            spreads=tuple([self.spreads.get(each, _NOTHING) for each in self.seats]),
            goal=self.goal,
            chain=tuple(self.chain),
            card=None if self.card is None else sight(self.card),
            owed=self.owed,
            pile=len(self.pile),
            penalty=self.history.public.get(self.pile[0]) if self.pile else None,
        )


class HouseCockroach(Cockroach):
    claims = INSECTS
    goal = 8

    async def play(self) -> Result:
        self.pile = await self.shuffle(HOUSE_DECK)
        self.hands = {seat: self.deal(self.pile, 9) for seat in self.seats}
        await self.show(self.hands)
        return await self.rounds()

    async def round(self) -> Result | None:
        card = await self.offer(self.leader)
        if not self.hands[self.leader]:
            return self.result("last card", [self.leader], {self.leader: 1})

        await self.pass_on(card)  # Either word has the same effect.
        last, true = await self.turn_over(card)
        taker = last.receiver if true or self.face(card) == KING else last.giver
        self.history.note("took", taker, [card])
        self.lay(taker, card)
        self.leader = last.receiver
        return self.result("column", [taker], {taker: 1}) if self.reached_goal(taker) else None

    def within_reach(self, seat: Seat) -> list[Seat]:
        return [self.next(seat)]

    def lay_out(self, faces: Sequence[Face]) -> Spread:
        counts = Counter(faces)
        kings = counts.pop(KING, 0)
        # No column is ever emptied, so the first three insects to arrive keep them.
        heaps = tuple([Column(insect, count, royal=False) for insect, count in counts.items()])
        columns, beside = heaps[:3], heaps[3:]
        return Spread(columns, beside, kings, best=kings + max((each.count for each in columns), default=0))


class ClassicCockroach(Cockroach):
    claims = CLASSIC_CLAIMS

    @property
    def goal(self) -> int:
        return 5 if len(self.seats) == 2 else 4

    async def play(self) -> Result:
        self.pile = await self.shuffle(CLASSIC_DECK)
        size = HAND_SIZES[len(self.seats)]
        self.hands = {seat: self.deal(self.pile, size + (seat == self.first)) for seat in self.seats}
        await self.show(self.hands)
        return await self.rounds()

    async def round(self) -> Result | None:
        await self.reveal(*self.pile[:1])
        if not self.hands[self.leader]:
            return self.loses("empty hand", self.leader)

        card = await self.offer(self.leader)
        believed = await self.pass_on(card)
        last, true = await self.turn_over(card)
        taker = self.leader = last.giver if believed == true else last.receiver
        self.history.note("took", taker, [card])

        if self.face(card) not in SPECIALS:
            await self.lay_with_penalties(taker, [card])
        else:
            await self.take_in_hand(taker, card)
            if not await self.pay(taker, last.claim):
                return self.loses("conceded", taker)
        return self.loses("full set", taker) if self.reached_goal(taker) else None

    def on_retire(self) -> None:
        self.pile = [card for card in self.pile if card not in self.dead]
        super().on_retire()

    async def lay_with_penalties(self, seat: Seat, cards: Sequence[Card]) -> None:
        """Each royal brings the top penalty card, until the seat has lost or the pile is empty."""
        for card in cards:
            self.lay(seat, card)
        royals = sum(self.face(card) in ROYALS for card in cards)
        while royals and self.pile and not self.reached_goal(seat):
            card = self.pile.pop(0)
            self.history.note("penalty", seat, [card])
            if self.face(card) in SPECIALS:
                await self.take_in_hand(seat, card)
            else:
                self.lay(seat, card)
            if self.face(card) not in ROYALS:
                royals -= 1
            await self.reveal(*self.pile[:1])

    async def take_in_hand(self, seat: Seat, special: Card) -> None:
        self.hands[seat].append(special)
        self.hands[seat] = await self.mix(seat, self.hands[seat])
        if len(self.hands[seat]) > 1:
            self.history.note("mixed", seat)

    async def pay(self, seat: Seat, claim: str) -> bool:
        """False if the seat concedes instead."""
        hand, self.owed = self.hands[seat], claim
        reason = Text(
            "Pay one card that is true for '{claim}', or any two. A joker or a blank can't be paid.",
            claim=_CLAIM_NAMES[claim],
        )
        one = Choice(
            "pay",
            cards=hand,
            face_up=True,
            when=lambda face: face not in SPECIALS and is_true(face, claim),
            otherwise=reason,
        )
        two = Choice(
            "pay",
            cards=hand,
            count=2,
            face_up=True,
            when=lambda first, second: first not in SPECIALS and second not in SPECIALS,
            otherwise=reason,
        )
        move = await self.choose(seat, one, two, CONCEDE)
        self.owed = None
        self.hands[seat] = [card for card in hand if card not in move.cards]
        await self.lay_with_penalties(seat, sorted(move.cards, key=self.face))
        return move.verb == "pay"

    def loses(self, ending: str, loser: Seat) -> Result:
        winners = self.others(loser)
        return self.result(ending, winners, dict.fromkeys(winners, 1), losers=(loser,))

    def within_reach(self, seat: Seat) -> list[Seat]:
        return self.others(seat)

    def lay_out(self, faces: Sequence[Face]) -> Spread:
        counts = Counter(map(kind_of, faces))
        columns = tuple([Column(kind, count, f"royal-{kind}" in faces) for kind, count in counts.items()])
        return Spread(columns, beside=(), kings=0, best=max(counts.values()))


_NOTHING = Spread(columns=(), beside=(), kings=0, best=0)
