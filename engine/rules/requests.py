"""What a game asks of its dealer. The engine numbers new handles, from 0."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.rules.cards import Card, Face, Seat
from engine.rules.moves import Choice


class Shuffle(NamedTuple):
    """Everyone shuffles these known faces. `cards` are the new handles, top first."""

    faces: tuple[Face, ...]
    cards: tuple[Card, ...]


class Mix(NamedTuple):
    """`seat` shuffles two or more cards that it knows. Afterwards it alone knows the new `cards`."""

    seat: Seat
    old: tuple[Card, ...]
    cards: tuple[Card, ...]


class Show(NamedTuple):
    """Each of these seats sees its own list of cards, none of which it knows yet."""

    cards: Mapping[Seat, tuple[Card, ...]]


class Reveal(NamedTuple):
    """Everyone sees these cards, none of which is public yet."""

    cards: tuple[Card, ...]


class Choose(NamedTuple):
    """`seat` makes one move."""

    seat: Seat
    choices: Sequence[Choice]


class Remake(NamedTuple):
    """Those who stay shuffle the `locked` ones of a shuffle's `cards` among themselves, unseen.

    No game asks for this. It comes before the game's own request, when seats have retired.
    """

    cards: tuple[Card, ...]
    locked: tuple[Card, ...]


Request = Shuffle | Mix | Show | Reveal | Choose | Remake
