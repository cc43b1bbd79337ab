"""Catte, as house.md and classic.md tell it."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache

from engine import (
    WALKOVER,
    Card,
    Choice,
    Face,
    Game,
    Interrupted,
    Payment,
    Result,
    Seat,
    Sight,
    Text,
    card_name,
    rank,
    rank_name,
    suit,
)
from engine.games.catte.cards import ACE, CLAIMS, DECK, beats, claim_strength
from engine.games.catte.table import CatteTable, Play, Trick

_PLACES = {face: place for place, face in enumerate(DECK)}
_payment = lru_cache(maxsize=1024)(Payment)  # A peer keeps every result, and the same payments recur.
_play = cache(Play)  # Each view has every card played so far.
_NO_CLAIM = Text("A claim needs four of a kind, six of one suit, or six cards from 2 to 5.")


@dataclass(repr=False, eq=False)
class Laid:
    """One trick's cards, in the order played."""

    leader: Seat
    cards: dict[Seat, Card] = field(default_factory=dict)
    best: Seat | None = None
    winner: Seat | None = None


@dataclass(repr=False, eq=False)
class Catte(Game):
    """What the two rule sets share: six tricks, and the pot."""

    hands: dict[Seat, list[Card]] = field(default_factory=dict)
    tricks: list[Laid] = field(default_factory=list)
    won: Counter[Seat] = field(default_factory=Counter)
    out: list[Seat] = field(default_factory=list)
    aces: list[tuple[Seat, Face]] = field(default_factory=list)
    payments: list[Payment] = field(default_factory=list)

    async def deal_hands(self) -> None:
        deck = await self.shuffle(DECK)
        self.hands = {seat: self.deal(deck, 6) for seat in self.seats}
        await self.show(self.hands)

    async def first_four_tricks(self) -> Seat:
        """Plays up to the cut, and returns the winner of trick 4."""
        leader = self.first
        for _ in range(4):
            leader = await self.open_trick(leader)
            if leader not in self.retired:
                self.won[leader] += 1
        self.out = [seat for seat in self.active if not self.won[seat]]
        self.keep_somebody_in()
        for seat in self.out:
            self.history.note("cut", seat)
        return leader

    async def open_trick(self, leader: Seat) -> Seat:
        self.tricks.append(trick := Laid(leader))
        for seat in self.around(leader):
            with suppress(Interrupted):
                await self.play_or_discard(trick, seat)
        return self.award(trick)

    async def play_or_discard(self, trick: Laid, seat: Seat) -> None:
        hand = self.hands[seat]
        if trick.best is None:
            trick.leader = seat
            move = await self.choose(seat, Choice("play", cards=hand, face_up=True))
        else:
            best = self.face(trick.cards[trick.best])
            move = await self.choose(seat, _overtake(hand, best), Choice("discard", cards=hand))
        self.lay(trick, seat, move.cards[0])
        if move.verb == "play":
            trick.best = seat
            if rank(face := self.face(move.cards[0])) == ACE:
                self.aces.append((seat, face))

    async def last_two_tricks(self, leader: Seat) -> Seat:
        self.tricks.append(fifth := Laid(leader))
        while waiting := [seat for seat in self.still_in(leader) if seat not in fifth.cards]:
            with suppress(Interrupted):
                await self.show_card(fifth, waiting[0])
            seats = self.still_in(leader)
            if all(seat in fifth.cards for seat in seats):
                # Nothing is left to decide, so both tricks are turned over at once.
                await self.reveal(*map(fifth.cards.__getitem__, seats), *(self.hands[s][0] for s in seats))
        followers = [seat for seat in self.still_in(leader) if seat != fifth.leader]
        leader = self.still_in(self.turn_over(fifth, followers))[0]

        self.tricks.append(sixth := Laid(leader, best=leader))
        for seat in self.still_in(leader):
            self.lay(sixth, seat, self.hands[seat][0])
        return self.turn_over(sixth, sixth.cards)

    async def show_card(self, fifth: Laid, seat: Seat) -> None:
        if not fifth.cards:
            fifth.leader = seat
        move = await self.choose(seat, Choice("show", cards=self.hands[seat], face_up=seat == fifth.leader))
        self.lay(fifth, seat, move.cards[0])
        fifth.best = fifth.leader

    def turn_over(self, trick: Laid, seats: Iterable[Seat]) -> Seat:
        best = self.face(trick.cards[trick.leader])
        for seat in seats:
            self.history.note("turned", seat, [trick.cards[seat]], number=len(self.tricks))
            face = self.face(trick.cards[seat])
            if beats(face, best) or (trick.best in self.retired and suit(face) == suit(best)):
                trick.best, best = seat, face
        return self.award(trick)

    def still_in(self, leader: Seat) -> list[Seat]:
        return [seat for seat in self.around(leader) if seat not in self.out]

    def lay(self, trick: Laid, seat: Seat, card: Card) -> None:
        self.hands[seat].remove(card)
        trick.cards[seat] = card

    def award(self, trick: Laid) -> Seat:
        trick.winner = winner = trick.best or trick.leader
        kind = "unclaimed" if winner in self.retired else "trick"
        self.history.note(kind, winner, [trick.cards[winner]], number=len(self.tricks))
        return winner

    def swept(self, seat: Seat) -> bool:
        return self.won[seat] == 4 and seat not in self.retired

    def keep_somebody_in(self) -> None:
        if set(self.active) <= set(self.out):
            self.out = []
            self.history.note("all in")

    def needs(self, leaving: Collection[Seat]) -> Iterable[Card]:
        return ()

    def on_retire(self) -> None:
        self.keep_somebody_in()

    def walkover(self, winner: Seat) -> Result:
        return self.settle(WALKOVER, winner)

    def pay(
        self, reason: str, payers: Iterable[Seat], payee: Seat, amount: int, face: Face | None = None
    ) -> None:
        if amount and payee not in self.retired:
            self.payments += [
                _payment(reason, payer, payee, amount, face) for payer in payers if payer != payee
            ]

    def settle(self, ending: str, winner: Seat) -> Result:
        """The winner takes the pot, ahead of whatever else is owed."""
        extras, self.payments = self.payments, []
        self.pay("pot", self.seats, winner, self.options["stake"])
        self.payments += extras
        for seat, price in self.retired.items():
            paid = sum(payment.amount for payment in self.payments if payment.payer == seat)
            self.pay("retiring", [seat], winner, -price - paid)
        gains = dict.fromkeys(self.seats, 0)
        for payment in self.payments:
            gains[payment.payer] -= payment.amount
            gains[payment.payee] += payment.amount
        return self.result(ending, [winner], gains, payments=tuple(self.payments))

    def early(self, seat: Seat) -> list[Choice]:
        to_come = 1 <= len(self.tricks) <= 4 and seat not in self.tricks[-1].cards
        return [Choice("discard", cards=self.hands[seat])] if to_come else []

    def table(self, seat: Seat | None, sight: Sight) -> CatteTable:
        hands = [self.hands.get(each, []) for each in self.seats]
        return CatteTable(
            hand=_sorted(map(sight, hands[seat - 1])) if seat else (),
            held=tuple(map(len, hands)),
            pot=self.options["stake"] * len(self.seats),
            tricks=tuple([self._seen(trick, sight) for trick in self.tricks]),
            won=tuple([self.won[each] for each in self.seats]),
            out=tuple(self.out),
            aces=tuple(map([owner for owner, _ in self.aces].count, self.seats)),
            shown=tuple([_sorted(map(self.history.public.get, hand)) for hand in hands]),
        )

    def _seen(self, trick: Laid, sight: Sight) -> Trick:
        public = self.history.public
        plays = {seat: _play(seat, sight(card), card in public) for seat, card in trick.cards.items()}
        return Trick(trick.leader, tuple(plays.values()), plays.get(trick.best or 0), trick.winner)


class HouseCatte(Catte):
    async def play(self) -> Result:
        stake = self.options["stake"]
        await self.deal_hands()
        winner = await self.first_four_tricks()

        if self.swept(winner):
            ending = "sweep"
            self.pay("sweep", self.seats, winner, stake // 2)
        else:
            ending, winner = "last trick", await self.last_two_tricks(winner)
            if len(self.seats) >= 3:
                last = self.face(self.tricks[-1].cards[winner])
                self.pay("low card", self.tricks[-1].cards, winner, stake // 4 * (ACE - rank(last)), last)

        for seat, ace in self.aces:
            self.pay("ace", self.seats, seat, self.options["ace"], ace)
        return self.settle(ending, winner)

    def price(self, seat: Seat) -> int:
        """The most that staying could still cost."""
        stake, before_the_cut = self.options["stake"], len(self.tricks) <= 4
        aces = sum(owner in self.others(seat) for owner, _ in self.aces)
        aces += 4 - len(self.aces) if before_the_cut else 0
        low_card = 3 * stake if len(self.seats) >= 3 and seat not in self.out else 0
        sweep = stake // 2 if before_the_cut and not self.won[seat] else 0
        return -(stake + max(low_card, sweep) + aces * self.options["ace"])


@dataclass(repr=False, eq=False)
class ClassicCatte(Catte):
    spoken: list[Seat] = field(default_factory=list)

    async def play(self) -> Result:
        await self.deal_hands()
        if claims := await self.hear_claims():
            winner = max(claims, key=claims.__getitem__)  # Of equals, max keeps the earlier.
            return self.settle(CLAIMS[claims[winner][0]], winner)

        winner = await self.first_four_tricks()
        rotten = await self.rotten_aces() if self.options["rotten"] else []

        if self.swept(winner):
            ending = "sweep"
        else:
            ending, winner = "last trick", await self.last_two_tricks(winner)

        for seat, ace in rotten:
            if seat in self.out:
                self.pay("rotten ace", [seat], winner, self.options["stake"], ace)
        return self.settle(ending, winner)

    def price(self, seat: Seat) -> int:
        """The most that staying could still cost. Cards that it might have had to show count as Aces."""
        may_be_cut = seat in self.out or (len(self.tricks) <= 4 and not self.won[seat])
        faces = map(
            self.history.public.get, self.hands[seat] if may_be_cut and self.options["rotten"] else ()
        )
        aces = min(2, sum(face is None or rank(face) == ACE for face in faces))
        return -self.options["stake"] * (1 + aces)

    async def hear_claims(self) -> dict[Seat, tuple[int, ...]]:
        claims = {}
        for seat in self.around(self.first):
            with suppress(Interrupted):
                move = await self.choose(seat, *self.claim_or_decline(seat))
                self.spoken.append(seat)
                if move.verb == "claim":
                    claims[seat] = claim_strength([self.face(card) for card in move.shows])
        return {seat: claims[seat] for seat in claims if seat not in self.retired}

    def claim_or_decline(self, seat: Seat) -> list[Choice]:
        claim = Choice(
            "claim",
            shows=self.hands[seat],
            when=lambda *faces: bool(claim_strength(faces)),
            otherwise=_NO_CLAIM,
        )
        return [claim, Choice("decline")]

    def early(self, seat: Seat) -> list[Choice]:
        return super().early(seat) if seat in self.spoken else self.claim_or_decline(seat)

    async def rotten_aces(self) -> list[tuple[Seat, Face]]:
        await self.reveal(*(card for seat in self.out for card in self.hands[seat]))
        seats = [seat for seat in self.out if seat not in self.retired]
        for seat in seats:
            self.history.note("shown", seat, self.hands[seat])
        shown = [(seat, self.face(card)) for seat in seats for card in self.hands[seat]]
        return [(seat, face) for seat, face in shown if rank(face) == ACE]


def _overtake(hand: list[Card], best: Face) -> Choice:
    return Choice(
        "play",
        cards=hand,
        face_up=True,
        when=lambda face: beats(face, best),
        otherwise=_too_low(best),
    )


@cache
def _too_low(best: Face) -> Text:
    if rank(best) == ACE:
        return Text("Nothing beats {card}. Any card may be discarded.", card=card_name(best))
    name = rank_name(best)
    return {
        "C": Text("Only a club higher than the {rank} can be played. Any card may be discarded.", rank=name),
        "D": Text(
            "Only a diamond higher than the {rank} can be played. Any card may be discarded.", rank=name
        ),
        "H": Text("Only a heart higher than the {rank} can be played. Any card may be discarded.", rank=name),
        "S": Text("Only a spade higher than the {rank} can be played. Any card may be discarded.", rank=name),
    }[suit(best)]


def _sorted(faces: Iterable[Face | None]) -> tuple[Face, ...]:
    return tuple(sorted(filter(None, faces), key=_PLACES.__getitem__))
