"""What has happened in a hand, and who has seen which card. All of it is public knowledge."""

from collections.abc import Collection, Mapping, Sequence

from engine.rules.cards import Card, Face, Seat
from engine.rules.moves import Move, Sight
from engine.rules.view import Happening

# Kind, seat, move, cards, the faces of those that were public at the time, other, number.
_Line = tuple[str, Seat | None, Move | None, Sequence[Card], list[Face | None], Seat | None, int | None]


class History:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self.public: dict[Card, Face] = {}
        self.shown: dict[Seat, set[Card]] = {seat: set() for seat in seats}
        self.unmixed: list[tuple[Card, ...]] = []  # The cards of each shuffle, until one of them is mixed.
        self.locked: set[Card] = set()  # For old_retiring.py: mixed, or not handed over.
        self._replaced: dict[Seat | None, set[Card]] = {}  # What a retired seat saw, before it was re-made.
        self._lines: list[_Line] = []
        # Lines are spelled only when a view is wanted, and the public ones only once.
        self._spelled: list[Happening] = []
        self._private: dict[Seat | None, list[int]] = {}

    def note(
        self,
        kind: str,
        seat: Seat | None = None,
        cards: Sequence[Card] = (),
        other: Seat | None = None,
        number: int | None = None,
    ) -> None:
        """Adds a line. Its `cards` must each be public or known to `seat`, which alone sees the latter."""
        if not {seat, other} <= {None, *self.shown}:
            raise ValueError("A note names a seat that is not at the table.")
        self._lines.append((kind, seat, None, tuple(cards), [*map(self.public.get, cards)], other, number))

    def note_move(self, seat: Seat, move: Move) -> None:
        self._lines.append(("move", seat, move, move.cards, [*map(self.public.get, move.cards)], None, None))

    def note_remade(self, cards: Collection[Card], retired: int) -> None:
        """Only retired seats had seen any of these. What they saw is now true of the past alone."""
        for seat, seen in self.shown.items():
            self._replaced.setdefault(seat, set()).update(seen.intersection(cards))
            seen.difference_update(cards)
        self.note("remade", number=retired)

    def sight(self, seat: Seat | None, faces: Mapping[Card, Face]) -> Sight:
        """What `seat` knows by now. Anything else in `faces` is ignored, so a replay may pass them all."""
        if seat is None:
            return self.public.get
        known = {card: faces[card] for card in self.shown[seat] if card in faces}
        known.update(self.public)
        return known.get

    def seen_by(self, seat: Seat | None, sight: Sight, faces: Mapping[Card, Face]) -> tuple[Happening, ...]:
        for index in range(len(self._spelled), len(self._lines)):
            _, owner, _, _, public, _, _ = line = self._lines[index]
            self._spelled.append(self._spell(line, public))
            if owner is not None and None in public:
                self._private.setdefault(owner, []).append(index)
        lines, replaced = self._spelled.copy(), self._replaced.get(seat, ())
        for index in self._private.get(seat, ()):
            line = self._lines[index]
            seen = [faces.get(card) if card in replaced else sight(card) for card in line[3]]
            lines[index] = self._spell(line, seen)
        return tuple(lines)

    def _spell(self, line: _Line, faces: Sequence[Face | None]) -> Happening:
        kind, seat, move, _, _, other, number = line
        if move is None:
            return Happening(kind, seat, None, tuple(faces), other, number)
        opened = sorted([self.public[card] for card in move.shows])
        return Happening(kind, seat, move.spelled(faces), tuple(opened))
