"""What a seat sees of Rat-a-Tat Cat. Tuples "by seat" start with seat 1.

Happenings, besides "move":

    saw         `seat` alone sees `faces[0]` in slot `number` of seat `other`: at the deal, or by a look,
                a peek or a spy
    buried      the power `faces[0]`, turned to start the discards, goes under the pile (classic)
    started     `faces[0]` starts the discards
    drew        `seat` drew `faces[0]`, by `draw` or for a `drawtwo`
    took        `seat` took `faces[0]` from the discards
    discarded   `faces[0]` left slot `number` of `seat` for the discards
    reshuffled  `number` discards became the new pile
    called      `seat`'s `end` counts as a call, since the hand has run so long
    turned      at the end, `seat`'s four `faces` are turned over
    replaced    the power `faces[0]` in slot `number` of `seat` is replaced by `faces[1]` (classic)

Endings: "lowest" (in classic, always), "tie" (for the lowest total, so no cat), "zero" (`Result.losers` are
on 0, and the winner, if any, is alone on the highest). `Result.totals` has each seat's total, and 36
for one that has retired. After a "walkover" it is empty.
"""

from dataclasses import dataclass

from engine import Face, Seat


@dataclass(frozen=True, slots=True)
class Slot:
    face: Face | None  # Set if the viewer has ever seen this card. A screen may hide it unless it is up.
    up: bool
    public: bool  # Everyone has seen the card, though it may lie face down now.

    def known(self, recall: bool) -> Face | None:
        """Without `recall`, a face-down card is left to the player's memory."""
        return self.face if self.up or recall else None


@dataclass(frozen=True, slots=True)
class Held:
    """The card that the seat in turn has drawn or taken, and not yet put down."""

    seat: Seat
    face: Face | None
    taken: bool  # From the discards.
    second_chance: bool  # The first card of a `drawtwo`: discarding it draws another.


@dataclass(frozen=True, slots=True)
class RatatatTable:
    slots: tuple[tuple[Slot, ...], ...]  # By seat, slots 1 to 4. Empty before the deal, or once retired.
    pile: int  # Cards left.
    discards: tuple[Face, ...]  # The top one last.
    held: Held | None
    caller: Seat | None
    turns: int  # Begun so far.
    aside: tuple[Face, ...]  # Powers replaced at the end (classic).
