"""No-limit Texas hold'em: what Dealerless needs to know of it."""

from engine import STANDARD_DECK, Option, RuleSet, Text, View
from holdem import bot
from holdem.rules import Holdem
from holdem.scoring import CashGame
from holdem.table import HoldemTable


def synonyms(view: View) -> dict[str, str]:
    """Only one of bet and raise is ever on offer, and a call may take all of a seat's chips."""
    table: HoldemTable = view.table
    is_all_in = table.to_call == table.players[(view.seat or 0) - 1].chips
    return {"bet": "raise", "raise": "bet"} | ({"all-in": "call"} if is_all_in else {})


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
    on_timeout=bot.modest,
    spellings={"all in": "all-in", "allin": "all-in", "raise to": "raise", "shove": "all-in"},
    synonyms=synonyms,
    narrator="holdem.narration:HoldemNarrator",
    plays_like=("a2492338",),
)
RULE_SETS = (NO_LIMIT,)
