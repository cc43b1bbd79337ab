"""Cockroach Poker Royal's two decks, and what makes a claim true."""

from engine import Face

INSECTS = ("ant", "beetle", "cockroach", "fly", "moth", "scorpion", "spider", "stinkbug")
KING = "king"
HOUSE_DECK = tuple(face for face in (*INSECTS, KING) for _ in range(8))

KINDS = ("bat", "cockroach", "fly", "rat", "scorpion", "stinkbug", "toad")
ROYALS = tuple(f"royal-{kind}" for kind in KINDS)
SPECIALS = ("joker", "blank")
CLASSIC_DECK = tuple(kind for kind in KINDS for _ in range(8)) + ROYALS + SPECIALS
CLASSIC_CLAIMS = (*KINDS, "royal")


def kind_of(face: Face) -> str:
    return face.removeprefix("royal-")


def is_true(face: Face, claim: str) -> bool:
    if claim == "royal":
        return face in ROYALS
    return face == "joker" or kind_of(face) == claim
