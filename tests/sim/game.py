"""A game with a small deck, so that a seed's time goes on calls and faults, and not on the curve."""

from contextlib import suppress
from dataclasses import dataclass, field

from engine import Interrupted, Terms
from engine.rules.game import Game
from engine.rules.moves import Choice
from engine.rules.options import Option
from engine.rules.registry import registered
from engine.rules.rule_set import RuleSet, Scoring

DECK = tuple("123456")
LOW_CARD = Terms("lowcard", "house", 1, (("limit", 99),))
KNOCKOUT = Terms("lowcard", "house", 1, (("limit", 2),))
SHORTER = Terms("lowcard", "house", 1, (("limit", 50),))


@dataclass(repr=False, eq=False)
class LowCard(Game):
    """Each seat sees one card, then stays or folds. The lowest that stays takes a point, which is bad."""

    cards: dict = field(default_factory=dict)
    spare: list = field(default_factory=list)

    async def play(self):
        pile = await self.shuffle(DECK)
        self.cards = dict(zip(self.seats, pile, strict=False))
        # With a limit, a card that nobody has seen is turned at the end, so a stop needs a re-making.
        self.spare = pile[len(self.cards) :][: self.options["limit"] == 2]
        await self.show({seat: [card] for seat, card in self.cards.items()})
        staying = []
        for seat in self.around(self.first):
            with suppress(Interrupted):
                if (await self.choose(seat, Choice("stay"), Choice("fold"))).verb == "stay":
                    staying.append(seat)
        while not (shown := [seat for seat in staying if self.cards[seat] in self.history.public]):
            staying = [seat for seat in staying if seat in self.active] or [self.active[0]]
            await self.reveal(*(self.cards[seat] for seat in staying), *self.spare)
        loser = min(shown, key=lambda seat: self.face(self.cards[seat]))
        return self.result("showdown", set(self.active) - {loser}, {loser: 1, **self.retired})

    def needs(self, leaving):
        return self.spare

    def price(self, seat):
        return 1

    def walkover(self, winner):
        return self.result("walkover", [winner], self.retired)

    def table(self, seat, sight):
        return tuple(map(sight, self.cards.values()))


class Knockout(Scoring):
    def is_out(self, options, tally):
        return tally >= options["limit"]


RULE_SET = RuleSet(
    game="lowcard",
    rules="house",
    version=1,
    title="Low Card",
    summary="Don't stay with the lowest card.",
    unit="points",
    deck=DECK,
    play=LowCard,
    bot=lambda view, random: random.choice(view.legal),
    on_timeout=lambda view, random: "fold",
    options=(Option("limit", "A player with this many points is out.", 99, range(1, 100)),),
    scoring=Knockout(),
)


def low_card():
    return registered(RULE_SET)
