"""The rules of the games, with no cryptography, I/O, clocks or global randomness."""

from engine.bots import best_move, modest_move
from engine.cards import Card, Face, Seat
from engine.hand import Hand
from engine.match import Match
from engine.moves import IllegalMove, Move
from engine.options import BadTerms, Option, Terms
from engine.plain import PlainDealer
from engine.registry import RULE_SETS
from engine.requests import Choose, Mix, Reveal, Show, Shuffle
from engine.rule_set import RuleSet
from engine.spelling import normal_move
from engine.terms import check_terms, describe, make_terms, rulebook
from engine.view import Happening, Payment, Result, View, as_json, why_not

__all__ = [
    "RULE_SETS",
    "BadTerms",
    "Card",
    "Choose",
    "Face",
    "Hand",
    "Happening",
    "IllegalMove",
    "Match",
    "Mix",
    "Move",
    "Option",
    "Payment",
    "PlainDealer",
    "Result",
    "Reveal",
    "RuleSet",
    "Seat",
    "Show",
    "Shuffle",
    "Terms",
    "View",
    "as_json",
    "best_move",
    "check_terms",
    "describe",
    "make_terms",
    "modest_move",
    "normal_move",
    "rulebook",
    "why_not",
]
