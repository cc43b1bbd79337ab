"""The rules of the games, with no cryptography, clocks or global randomness.

The names here are enough to play a hand under the plain dealer, as docs/scripts/bots.md shows, and to
write a game, as docs/scripts/adding-a-game.md shows.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.rules.bots import best_move
from engine.rules.cards import STANDARD_DECK, Card, CardLook, Face, Seat, card_name, rank, rank_name, suit
from engine.rules.game import Game, Interrupted
from engine.rules.legal_moves import RangedMove
from engine.rules.match_state import Entrant, MatchState
from engine.rules.moves import Amount, Choice, Holding, IllegalMove, Move, Sight
from engine.rules.options import BadTerms, MissingGame, Option, Options, Terms
from engine.rules.registry import find_rule_set, games, package_problems
from engine.rules.rule_set import MatchScoring, RuleSet, Scoring, Tally, TimedClaim
from engine.rules.terms import make_terms, rule_set_of, rulebook, timed_claim
from engine.rules.view import WALKOVER, Happening, Payment, Result, View, parts, spelled, why_not
from engine.words.spelling import series
from engine.words.text import Text, _, ngettext, pgettext, shown
from engine.words.wording import joined, signed

if TYPE_CHECKING:  # Loaded when first asked for, since `--help` and `rules` do without them.
    from engine.rules.layout import Layout, Marker, Pile
    from engine.rules.narrator import MenuStep, Narrator, Risk
    from engine.tools.game_check import BrokenContract, check_game
    from engine.tools.plain_dealer import PlainDealer

__all__ = [
    "STANDARD_DECK",
    "WALKOVER",
    "Amount",
    "BadTerms",
    "BrokenContract",
    "Card",
    "CardLook",
    "Choice",
    "Entrant",
    "Face",
    "Game",
    "Happening",
    "Holding",
    "IllegalMove",
    "Interrupted",
    "Layout",
    "Marker",
    "MatchScoring",
    "MatchState",
    "MenuStep",
    "MissingGame",
    "Move",
    "Narrator",
    "Option",
    "Options",
    "Payment",
    "Pile",
    "PlainDealer",
    "RangedMove",
    "Result",
    "Risk",
    "RuleSet",
    "Scoring",
    "Seat",
    "Sight",
    "Tally",
    "Terms",
    "Text",
    "TimedClaim",
    "View",
    "_",
    "best_move",
    "card_name",
    "check_game",
    "find_rule_set",
    "games",
    "joined",
    "make_terms",
    "ngettext",
    "package_problems",
    "parts",
    "pgettext",
    "rank",
    "rank_name",
    "rule_set_of",
    "rulebook",
    "series",
    "shown",
    "signed",
    "spelled",
    "suit",
    "timed_claim",
    "why_not",
]


_LAZY = ("rules.layout", "tools.plain_dealer", "rules.narrator", "tools.game_check")


def __getattr__(name: str) -> object:
    for module in _LAZY if name in __all__ else ():
        if name in vars(loaded := import_module(f"engine.{module}")):
            return vars(loaded)[name]
    raise AttributeError(name)
