"""Catte's 52 cards, and the hands that win at once under the classic rules."""

from collections import Counter
from collections.abc import Sequence

from engine import STANDARD_DECK, Face, rank, suit

DECK = STANDARD_DECK
ACE = 14

CLAIMS = ("six low cards", "six of one suit", "four of a kind")  # Weakest first.


def beats(face: Face, best: Face) -> bool:
    return face[1] == best[1] and rank(face) > rank(best)


def claim_strength(faces: Sequence[Face]) -> tuple[int, ...]:
    """An index into CLAIMS, then the ranks that break a tie. Empty if the hand can't claim."""
    ranks = sorted(map(rank, faces), reverse=True)
    commonest, count = Counter(ranks).most_common(1)[0]
    if count == 4:
        return (2, commonest)
    if len(set(map(suit, faces))) == 1:
        return (1, *ranks)
    return (0, *ranks) if ranks[0] <= 5 else ()
