"""A game that the line faces have never heard of: three seats, two cards in a move, and a typed amount."""

import sys
from dataclasses import dataclass, field

from cli.main import main
from engine import STANDARD_DECK, Amount, Choice, Game, RuleSet
from engine.rules.registry import registered
from tests.cli.test_plain import converse

COMMAND = [sys.executable, "-m", "tests.cli.test_any_game"]


@dataclass(frozen=True)
class AuctionTable:
    hand: tuple


@dataclass(repr=False, eq=False)
class Auction(Game):
    hands: dict = field(default_factory=dict)

    async def play(self):
        deck = await self.shuffle(STANDARD_DECK)
        self.hands = {seat: list(deck[4 * seat : 4 * seat + 4]) for seat in self.seats}
        await self.show(self.hands)
        for seat in self.seats:
            await self.choose(seat, Choice("offer", cards=self.hands[seat], count=2, face_up=True))
            await self.choose(seat, Choice("pass"), Choice("bid", Amount(10, 5000)))
        return self.result("sold", [1], {1: 1})

    def table(self, seat, sight):
        return AuctionTable(tuple(map(sight, self.hands.get(seat, ()))))


AUCTION = RuleSet("auction", "open", 1, "Auction", "Bid.", "lots", STANDARD_DECK, Auction, seats=range(3, 4))


def test_cards_are_picked_one_by_one_and_an_amount_is_typed(start):
    an = start("An", "play", "auction", plain=True, command=COMMAND)
    an.expect("Seats: 1 you, 2 Bot Ada, 3 Bot Bao.")
    an.expect("Which is card 1 of 2?")
    converse(
        an,
        ("4", "Which is card 2 of 2?"),
        ("1", "2. Bid"),
        ("moves", "bid 10..5000"),
        ("2", "from 10 to 5,000"),
        ("9", "10 to 5,000"),
        ("help", "Look: table"),
        ("1,250", "You: bid 1250."),
    )
    an.expect("You won the hand.")


def test_a_number_of_bots_that_the_game_cannot_seat_is_refused(start):
    an = start("An", "play", "auction", "--bots", "1", plain=True, command=COMMAND)
    assert an.exit() == 2
    assert "Auction is for 3 players" in an.errors


if __name__ == "__main__":
    with registered(AUCTION):
        sys.exit(main())
