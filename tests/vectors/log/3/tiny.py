"""The game package that some vectors are played in. Their terms hold its checksum, so it must not change."""

from dataclasses import dataclass, replace

from engine import STANDARD_DECK, Choice, Game, Layout, RuleSet, Scoring

DECK = STANDARD_DECK[:4]


@dataclass
class Priceless(Game):
    """The starter says a word, and nobody wins. It can't go on without a seat."""

    async def play(self):
        await self.shuffle(DECK)
        await self.choose(self.first, Choice("check"))
        return self.result("checked", [], {})

    def table(self, seat, sight):
        return Layout.of([])


class Failing(Priceless):
    """To retire costs 7. Seat 1 says a word, and the rules raise."""

    async def play(self):
        await self.shuffle(DECK)
        await self.choose(1, Choice("check"))
        raise RuntimeError

    def needs(self, leaving):
        return ()

    def price(self, seat):
        return -7


class Money(Scoring):
    money = True

    def stake(self, options):
        return 3


PRICELESS = RuleSet(
    game="tiny",
    rules="priceless",
    version=1,
    title="Tiny",
    summary="Say one word.",
    unit="chips",
    deck=DECK,
    play=Priceless,
    scoring=Money(),
    seats=range(3, 5),
)
RULE_SETS = (PRICELESS, replace(PRICELESS, rules="failing", play=Failing))
