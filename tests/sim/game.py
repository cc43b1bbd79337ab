"""A game with a small deck, so that a seed's time goes on calls and faults, and not on the curve."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from engine import Terms
from engine.game import Game
from engine.moves import Choice
from engine.options import Option
from engine.registry import RULE_SETS
from engine.rule_set import RuleSet, Scoring

DECK = tuple("123456")
LOW_CARD = Terms("lowcard", "house", 1, (("limit", 99),))
KNOCKOUT = Terms("lowcard", "house", 1, (("limit", 2),))


@dataclass(repr=False, eq=False)
class LowCard(Game):
    """Each seat sees one card, then stays or folds. The lowest that stays takes a point, which is bad."""

    cards: dict = field(default_factory=dict)

    async def play(self):
        self.cards = dict(zip(self.seats, await self.shuffle(DECK), strict=False))
        await self.show({seat: [card] for seat, card in self.cards.items()})
        staying = []
        for seat in self.around(self.first):
            if (await self.choose(seat, Choice("stay"), Choice("fold"))).verb == "stay":
                staying.append(seat)
        staying = staying or [self.first]
        faces = await self.reveal(*(self.cards[seat] for seat in staying))
        _, loser = min(zip(faces, staying, strict=True))
        return self.result("showdown", self.others(loser), {loser: 1})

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
    modest=lambda view: "fold",
    options=(Option("limit", "A player with this many points is out.", 99, range(1, 100)),),
    scoring=Knockout(),
)


@contextmanager
def low_card():
    with patch.dict(RULE_SETS, {("lowcard", "house"): RULE_SET}):
        yield
