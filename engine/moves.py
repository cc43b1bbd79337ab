"""Moves, and the choices that a game offers them by. Legality is stated in a `Choice` and nowhere else."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

from engine.cards import Card, Face

Pick = Callable[[int], int]  # Given n, a number from 0 to n - 1.
Sight = Callable[[Card], Face | None]  # What one seat knows of a card.


class IllegalMove(Exception):
    """A move that can't be made. The message is a sentence that says why."""


class Move(NamedTuple):
    """A verb, then the cards that it names, then its seats, slots and claims."""

    verb: str
    cards: tuple[Card, ...] = ()
    args: tuple[Any, ...] = ()
    shows: tuple[Card, ...] = ()  # The cards that the move opens to everyone.

    @property
    def name(self) -> str:
        """Its one public spelling, as in `offer #12 3 ant`."""
        return " ".join([self.verb, *(f"#{card}" for card in self.cards), *map(str, self.args)])

    def spelled(self, faces: Sequence[Face | None]) -> str:
        """As people write it, given what is known of `cards`."""
        return " ".join([self.verb, *sorted(face or "?" for face in faces), *map(str, self.args)])


class Choice:
    """A family of moves: `verb`, any `count` of `cards`, and one item from each of `args`.

    A move opens the cards that it names if they go `face_up`, and otherwise the cards in `shows`.
    `when` is handed those faces alone, so that every peer can judge it; `otherwise` says why it failed.
    """

    __slots__ = ("args", "cards", "count", "face_up", "otherwise", "shows", "verb", "when")

    def __init__(
        self,
        verb: str,
        *args: Sequence[int | str],
        cards: Sequence[Card] | None = None,
        count: int = 1,
        face_up: bool = False,
        shows: Sequence[Card] = (),
        when: Callable[..., bool] | None = None,
        otherwise: str = "Your cards do not allow that move.",
    ) -> None:
        self.verb = verb
        self.args = args
        self.cards = sorted(cards) if cards else []
        self.count = 0 if cards is None else count
        self.face_up = face_up
        self.shows = tuple(shows)
        self.when = when
        self.otherwise = otherwise

    def __iter__(self) -> Iterator[Move]:
        for cards in combinations(self.cards, self.count):
            for args in product(*self.args):
                yield self.move(cards, args)

    def __contains__(self, move: Move) -> bool:
        verb, cards, args, shows = move
        if verb != self.verb or len(cards) != self.count or len(args) != len(self.args):
            return False
        if cards and cards != tuple([card for card in self.cards if card in cards]):
            return False
        if args and not all(arg in allowed for arg, allowed in zip(args, self.args, strict=True)):
            return False
        return shows == (cards if self.face_up else self.shows)

    def move(self, cards: tuple[Card, ...], args: tuple[Any, ...]) -> Move:
        return Move(self.verb, cards, args, cards if self.face_up else self.shows)

    def holds(self, faces: Sequence[Face | None]) -> bool:
        """Whether the condition holds for the faces that a move opens."""
        return None not in faces and (self.when is None or self.when(*faces))

    def read(self, words: Sequence[str], label: Callable[[Card], str | None], pick: Pick) -> Move | None:
        """The move that `words` spell, where cards go by their `label`. Its condition is not judged."""
        if len(words) != 1 + self.count + len(self.args) or words[0] != self.verb:
            return None
        cards: list[Card] = []
        for word in words[1 : 1 + self.count]:
            alike = [card for card in self.cards if label(card) == word and card not in cards]
            if not alike:
                return None
            cards.append(alike[pick(len(alike)) if len(alike) > 1 else 0])
        args = [
            next((arg for arg in allowed if str(arg) == word), None)
            for word, allowed in zip(words[1 + self.count :], self.args, strict=True)
        ]
        return None if None in args else self.move(tuple(sorted(cards)), tuple(args))
