"""What lies on the table, in terms that every ui can draw or read out."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Literal, NamedTuple

from engine.rules.cards import Face, Seat
from engine.words.text import Text
from engine.words.wording import capital

_CARDS = Text("Cards")


@dataclass(frozen=True, slots=True)
class Pile:
    """Cards before a seat, or with no seat in the middle. A face of None is drawn as a card's back.

    A "row" is spread out. So is a "hand", which its owner sees in the place for their own cards.
    Of a "stack" only the last card shows, with the count. What was "played" lies before its seat.
    """

    name: str
    cards: tuple[Face | None, ...]
    seat: Seat | None = None
    kind: Literal["row", "hand", "stack", "played"] = "row"
    mark: Literal["", "best", "won"] = ""  # The best so far, or what took the trick.
    places: int = 0  # It is outlined up to so many cards.


@dataclass(frozen=True, slots=True)
class Marker:
    """A counter, such as a pot or a seat's tricks, or a word, such as the trumps.

    A "badge" is one character beside a name. A seat that is "out" is dimmed. A seat's "chips" stand in place
    of its tally, and so does the score of its "team", which names any one member.
    """

    name: str
    value: int | str
    seat: Seat | None = None
    kind: Literal["", "trump", "pot", "bet", "chips", "badge", "out", "team"] = ""


@dataclass(frozen=True, slots=True)
class Layout:
    """All that one viewer sees on the table."""

    piles: tuple[Pile, ...] = ()
    markers: tuple[Marker, ...] = ()
    winning: tuple[Face, ...] = ()  # The cards that won the hand.

    @classmethod
    def of(cls, items: Iterable[Pile | Marker], winning: Iterable[Face] = ()) -> "Layout":
        items = list(items)
        piles = (item for item in items if isinstance(item, Pile))
        return cls(tuple(piles), tuple(item for item in items if isinstance(item, Marker)), tuple(winning))


def layout_of(table: object, deck: Collection[Face], viewer: Seat | None, seats: int) -> Layout:
    """The table if it is a `Layout`, and otherwise as much of one as its fields suggest."""
    return table if isinstance(table, Layout) else Layout.of(_Guesser(deck, viewer, seats).items(table))


def held_by(table: object, deck: Collection[Face], seat: Seat, seats: int) -> list[Face | None]:
    """That seat's hand, or in a game without one, all that lies before it."""
    if isinstance(table, Layout):
        own = [pile for pile in table.piles if pile.seat == seat]
    else:
        own = []
        for item in _Guesser(deck, seat, seats).items(table):
            if isinstance(item, Pile) and item.seat == seat:
                own.append(item)
                if item.kind == "hand":
                    break  # There is no other, and to guess the rest costs five times as much.
    return [face for pile in [pile for pile in own if pile.kind == "hand"] or own for face in pile.cards]


class _Guesser(NamedTuple):
    """Reads piles and markers out of any table, by the shapes of its fields."""

    deck: Collection[Face]
    viewer: Seat | None
    seats: int

    def items(self, value: object, name: str = _CARDS, seat: Seat | None = None) -> Iterator[Pile | Marker]:
        if is_dataclass(value):
            value = {each.name: getattr(value, each.name) for each in fields(value)}
        if isinstance(value, Mapping):
            for key, item in value.items():
                if key == "hand" and seat is None and isinstance(item, tuple) and self._are_cards(item):
                    yield from [Pile(Text("Hand"), item, self.viewer, "hand")] if item or self.viewer else ()
                elif isinstance(key, int) and 1 <= key <= self.seats:
                    yield from self.items(item, name, key)
                else:
                    yield from self.items(item, capital(str(key).replace("_", " ")), seat)
        elif isinstance(value, tuple | list):
            if value and self._are_cards(value):
                yield Pile(name, tuple(value), seat)
            elif seat is None and len(value) == self.seats:
                for number, item in enumerate(value, 1):
                    yield from self.items(item, name, number)
            else:
                for item in value:
                    yield from self.items(item, name, seat)
        elif isinstance(value, bool):
            yield Marker(name, Text("yes") if value else Text("no"), seat)
        elif isinstance(value, str) and value in self.deck:
            yield Pile(name, (value,), seat)
        elif value is not None:
            yield Marker(name, value if isinstance(value, int) else str(value), seat)

    def _are_cards(self, values: Iterable[object]) -> bool:
        return all(value is None or (isinstance(value, str) and value in self.deck) for value in values)
