"""No-limit Texas hold'em: what Dealerless needs to know of it."""

from engine import STANDARD_DECK, Option, RuleSet, Text
from holdem import bot
from holdem.rules import Holdem
from holdem.scoring import CashGame

NO_LIMIT = RuleSet(
    game="holdem",
    rules="no-limit",
    version=1,
    title=Text("Texas hold'em"),
    short_title=Text("Hold'em"),
    summary=Text("Bet on the best five of your two cards and the five on the table."),
    unit=Text("money"),
    deck=STANDARD_DECK,
    play=Holdem,
    scoring=CashGame(),
    options=(
        Option(
            "blind", Text("The big blind, in play money. The small one is half."), 2, range(2, 10**6 + 1, 2)
        ),
        Option("stack", Text("The least that a seat brings to a hand, in big blinds."), 100, range(2, 1001)),
    ),
    bot=bot.best,
    modest=bot.modest,
    spellings={"all in": "all-in", "allin": "all-in", "raise to": "raise"},
    narrator="holdem.narration:HoldemNarrator",
    plays_like=("a2492338",),
)
RULE_SETS = (NO_LIMIT,)
