"""The three names that everything else is written in, how a card looks, and the 52 playing cards."""

from typing import Literal, NamedTuple

from engine.words.text import Text

Seat = int  # From 1.
Card = int  # A handle: it names one card and says nothing of its face. Never reused within a hand.
Face = str  # As people type it: "AS", "9", "royal-bat".


RANKS = "23456789TJQKA"
SUITS = "CDHS"
STANDARD_DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)  # "TH" is the ten of hearts.

_RANK = {face: RANKS.index(face[0]) + 2 for face in STANDARD_DECK}
SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES = {"C": Text("clubs"), "D": Text("diamonds"), "H": Text("hearts"), "S": Text("spades")}
_COURT = {"J": Text("jack"), "Q": Text("queen"), "K": Text("king"), "A": Text("ace")}


class CardLook(NamedTuple):
    text: str  # Short enough for a card's corner.
    colour: Literal["black", "red", "green", "blue", "brown"] = "black"


def is_standard(face: Face) -> bool:
    return face in _RANK


def rank(face: Face) -> int:
    """2 to 14. The ace is high."""
    return _RANK[face]


def suit(face: Face) -> str:
    """C, D, H or S."""
    return face[1]


def symbol(face: Face) -> str:
    """As in 10♠."""
    return face[0].replace("T", "10") + SYMBOLS[suit(face)]


def rank_name(face: Face) -> str:
    """As in "10" or "queen"."""
    return _COURT.get(face[0]) or str(rank(face))


def card_name(face: Face) -> Text:
    """As in "the 10 of spades"."""
    match suit(face):
        case "C":
            return Text("the {rank} of clubs", rank=rank_name(face))
        case "D":
            return Text("the {rank} of diamonds", rank=rank_name(face))
        case "H":
            return Text("the {rank} of hearts", rank=rank_name(face))
    return Text("the {rank} of spades", rank=rank_name(face))
