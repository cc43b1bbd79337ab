"""No-limit Texas hold'em, as no-limit.md tells it."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from engine import (
    STANDARD_DECK,
    WALKOVER,
    Amount,
    Card,
    Choice,
    Game,
    Interrupted,
    Move,
    Options,
    Result,
    Seat,
    Sight,
)
from holdem.ranking import Strength, strength
from holdem.table import HoldemTable, Player, Pot, Status

STREETS = {"flop": slice(0, 3), "turn": slice(3, 4), "river": slice(4, 5)}


def stack(options: Options, tally: int) -> int:
    """What a seat brings to a hand: the agreed stack, and whatever it is ahead by."""
    return options["stack"] * options["blind"] + max(tally, 0)


@dataclass(repr=False, eq=False)
class Holdem(Game):
    """The seat that the engine calls `first` has the button."""

    holes: dict[Seat, list[Card]] = field(default_factory=dict)
    board: list[Card] = field(default_factory=list)  # All five, face down until their street.
    staked: Counter[Seat] = field(default_factory=Counter)  # In the whole hand.
    bets: Counter[Seat] = field(default_factory=Counter)  # In this round.
    acted: set[Seat] = field(default_factory=set)  # In this round.
    full_raise: int = 0  # The least that a bet or a raise must add.
    shows_first: Seat = 0
    gave_up: dict[Seat, Status] = field(default_factory=dict)
    paid: list[Pot] = field(default_factory=list)

    async def play(self) -> Result:
        big_blind = self.post_blinds()
        deck = await self.shuffle(STANDARD_DECK)
        self.holes = {seat: self.deal(deck, 2) for seat in self.seats}
        self.board = self.deal(deck, 5)
        await self.show(self.holes)
        await self.betting_round(after=big_blind)

        for street, cards in STREETS.items():
            if self.is_contested and sum(self.chips(seat) > 0 for seat in self.live) < 2:
                await self.turn_up(self.live)  # The betting is over, so there is nothing to hide.
            if self.is_contested and await self.reveal(*self.board[cards]):
                self.history.note(street, cards=self.board[cards])
                await self.betting_round(after=self.first)

        await self.showdown()
        return self.pay_out("showdown" if self.is_contested else "uncontested")

    # Betting

    def post_blinds(self) -> Seat:
        """Returns the big blind's seat. With two seats, the button posts the small blind."""
        small = self.first if len(self.seats) == 2 else self.next(self.first)
        big, blind = self.next(small), self.options["blind"]
        for kind, seat, amount in ("small blind", small, blind // 2), ("big blind", big, blind):
            self.history.note(kind, seat, number=amount)
            self.put_in(seat, amount)
        return big

    async def betting_round(self, after: Seat) -> None:
        self.full_raise, self.shows_first = self.options["blind"], self.next(after)
        while seat := next(filter(self.betting_choices, self.around(self.next(after))), None):
            if move := await self.ask(seat, self.betting_choices):
                self.act(seat, move)
            after = seat
        self.return_uncalled_bet()
        self.bets.clear()
        self.acted.clear()

    def betting_choices(self, seat: Seat) -> list[Choice]:
        """Empty if the seat has nothing to decide."""
        if seat not in self.live or not self.is_contested or not self.chips(seat):
            return []
        owed = self.highest_bet - self.bets[seat]
        can_be_called = any(self.all_in_bet(rival) > self.highest_bet for rival in self.live if rival != seat)
        if not owed and (seat in self.acted or not can_be_called):
            return []

        choices = [Choice("call"), Choice("fold")] if owed else [Choice("check")]
        # An all-in that is short of a full raise does not let those who have acted raise again.
        is_open = seat not in self.acted or owed >= self.full_raise
        if is_open and can_be_called and self.chips(seat) > owed:
            amount = Amount(self.highest_bet + self.full_raise, self.all_in_bet(seat))
            choices += [Choice("raise" if self.highest_bet else "bet", amount), Choice("all-in")]
        return choices

    def act(self, seat: Seat, move: Move) -> None:
        self.acted.add(seat)
        if move.verb == "fold":
            self.gave_up[seat] = "folded"
        elif move.verb == "call":
            self.put_in(seat, self.to_call(seat))
        elif move.verb != "check":
            bet = self.all_in_bet(seat) if move.verb == "all-in" else move.args[0]
            self.full_raise, self.shows_first = max(self.full_raise, bet - self.highest_bet), seat
            self.put_in(seat, bet - self.bets[seat])

    def put_in(self, seat: Seat, amount: int) -> None:
        self.bets[seat] += amount
        self.staked[seat] += amount
        if not self.chips(seat):
            self.history.note("all in", seat, number=self.bets[seat])

    def return_uncalled_bet(self) -> None:
        for seat in self.live:
            matched = max(self.bets[rival] for rival in self.seats if rival != seat)
            if (uncalled := self.bets[seat] - matched) > 0:
                self.history.note("returned", seat, number=uncalled)
                self.staked[seat] -= uncalled

    # The showdown

    async def showdown(self) -> None:
        if self.is_contested and not all(map(self.chips, self.live)):
            await self.turn_up(self.live)
        for seat in self.around(self.shows_first):
            if self.showdown_choices(seat) and not any(map(self.has_shown, self.live)):
                await self.turn_up([seat])
            elif (move := await self.ask(seat, self.showdown_choices)) and move.verb == "muck":
                self.gave_up[seat] = "mucked"

    def showdown_choices(self, seat: Seat) -> list[Choice]:
        if seat not in self.live or not self.is_contested or self.has_shown(seat):
            return []
        return [Choice("show", shows=self.holes[seat]), Choice("muck")]

    async def turn_up(self, seats: Sequence[Seat]) -> None:
        hidden = [seat for seat in seats if not self.has_shown(seat)]
        await self.reveal(*(card for seat in hidden for card in self.holes[seat]))
        for seat in filter(self.has_shown, hidden):
            self.history.note("shown", seat, self.holes[seat])

    # The pots

    def pots(self) -> list[Pot]:
        """A seat that is all in can win from each other seat only as much as it has staked itself."""
        seats = self.live or self.from_the_button  # The last seats with cards may have retired together.
        reach = {seat: max(self.staked.values()) if self.chips(seat) else self.staked[seat] for seat in seats}
        limits, pots, below = sorted(set(reach.values())), [], 0
        for limit in limits:
            # The last pot also takes what retired seats have staked beyond everyone else.
            amount = sum(each if limit == limits[-1] else min(each, limit) for each in self.staked.values())
            pots.append(Pot(amount - below, tuple(seat for seat in seats if reach[seat] >= limit)))
            below = amount
        return pots

    def share_out(self, pot: Pot) -> Pot:
        """The best hands split it. Odd chips go one each, from the left of the button."""
        winners = list(pot.seats)
        if self.is_contested:
            best = max(map(self.strength, winners))
            winners = [seat for seat in winners if self.strength(seat) == best]
        return replace(pot, shares=tuple(zip(winners, split(pot.amount, len(winners)), strict=True)))

    def pay_out(self, ending: str) -> Result:
        self.paid = [self.share_out(pot) for pot in self.pots()]
        shares = [share for pot in self.paid for share in pot.shares]
        gains = {seat: -self.staked[seat] for seat in self.seats}
        for seat, amount in shares:
            gains[seat] += amount
        return self.result(ending, sorted({seat for seat, _amount in shares}), gains)

    # A seat that retires has folded

    def needs(self, leaving: Collection[Seat]) -> list[Card]:
        staying = [seat for seat in self.live if seat not in leaving]
        return [card for card in self.board if card not in self.history.public] if len(staying) > 1 else []

    def price(self, seat: Seat) -> int:
        return -self.staked[seat]

    def cannot_win(self, seat: Seat) -> bool:
        return seat in self.gave_up

    def walkover(self, winner: Seat) -> Result:
        return self.pay_out(WALKOVER)

    async def ask(self, seat: Seat, choices: Callable[[Seat], list[Choice]]) -> Move | None:
        """None if the seat has nothing to decide, which may come about while it thinks."""
        try:
            return await self.choose_from(seat, lambda: choices(seat)) if choices(seat) else None
        except Interrupted:
            return None

    # How things stand

    @property
    def from_the_button(self) -> list[Seat]:
        return self.around(self.next(self.first))

    @property
    def live(self) -> list[Seat]:
        """The seats that can still win."""
        return [seat for seat in self.from_the_button if seat not in self.gave_up]

    @property
    def is_contested(self) -> bool:
        return len(self.live) > 1

    @property
    def highest_bet(self) -> int:
        return max(self.bets.values(), default=0)

    def chips(self, seat: Seat) -> int:
        return stack(self.options, self.tally[seat - 1]) - self.staked[seat]

    def all_in_bet(self, seat: Seat) -> int:
        return self.bets[seat] + self.chips(seat)

    def to_call(self, seat: Seat) -> int:
        return min(self.highest_bet - self.bets[seat], self.chips(seat))

    def has_shown(self, seat: Seat) -> bool:
        return all(card in self.history.public for card in self.holes[seat])

    def strength(self, seat: Seat) -> Strength:
        return strength([self.face(card) for card in self.holes[seat] + self.board])

    def table(self, seat: Seat | None, sight: Sight) -> HoldemTable:
        return HoldemTable(
            players=tuple(self.player(each, sight) for each in self.seats),
            button=self.first,
            board=tuple(filter(None, map(sight, self.board))),
            pots=tuple(self.paid or self.pots()),
            to_call=self.to_call(seat) if seat and seat in self.live and not self.paid else 0,
        )

    def player(self, seat: Seat, sight: Sight) -> Player:
        status = self.gave_up.get(seat, "in" if self.chips(seat) else "all in")
        return Player(
            cards=tuple(map(sight, self.holes.get(seat, ()))),
            chips=self.chips(seat) + sum(dict(pot.shares).get(seat, 0) for pot in self.paid),
            bet=0 if self.paid else self.bets[seat],
            status="retired" if seat in self.retired else status,
        )


def split(amount: int, ways: int) -> list[int]:
    each, odd = divmod(amount, ways)
    return [each + (place < odd) for place in range(ways)]
