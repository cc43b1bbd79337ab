"""Small games from outside, which retire seats in ways that the built-in ones never do."""

from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from engine import (
    STANDARD_DECK,
    Choice,
    Game,
    Interrupted,
    Layout,
    Pile,
    RuleSet,
    Scoring,
    make_terms,
)
from engine.rules import registry


class Money(Scoring):
    money = True


@dataclass
class Stud(Game):
    """Each seat sees a card and says a word. Then the rest of the deck is turned, and the first seat wins."""

    deck = STANDARD_DECK[:5]
    cards: dict = field(default_factory=dict)
    pile: list = field(default_factory=list)

    async def play(self):
        pile = await self.shuffle(self.deck)
        self.cards = {seat: pile.pop(0) for seat in self.seats}
        await self.show({seat: [card] for seat, card in self.cards.items()})
        self.pile = pile  # Only now, so `needs` lacks it at the first show.
        await self.speak()
        await self.reveal(*self.pile)
        return self.walkover(self.active[0])

    async def speak(self):
        for seat in self.seats:
            with suppress(Interrupted):
                await self.choose(seat, Choice("check"))

    def needs(self, leaving):
        return self.pile

    def price(self, seat):
        return -7

    def walkover(self, winner):
        gains = {seat: -7 for seat in self.seats if seat != winner}
        return self.result("over", [winner], gains | {winner: -sum(gains.values())})

    def table(self, seat, sight):
        return Layout.of([Pile("Cards", tuple(map(sight, [*self.cards.values(), *self.pile])))])


class Mixer(Stud):
    """Seat 1 mixes its card with a turned one, after which the pile can't be made again."""

    deck = STANDARD_DECK[:8]

    async def speak(self):
        await self.reveal(turned := self.pile[-1])
        with suppress(Interrupted):
            await self.mix(1, [self.cards[1], turned])
        await super().speak()


class Priceless(Stud):
    def needs(self, leaving):
        return None


@contextmanager
def registered(play, **fields):
    """Gives the terms of that game."""
    fields = {"scoring": Money(), "seats": range(2, 5), "deck": play.deck} | fields
    rule_set = RuleSet("small", "standard", 1, "Small", "A small game.", "chips", play=play, **fields)
    with registry.registered(rule_set):
        yield make_terms("small")
