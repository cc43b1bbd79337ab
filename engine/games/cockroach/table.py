"""What a seat sees of Cockroach Poker Royal. Tuples "by seat" start with seat 1.

Happenings, besides "move":

    saw      `seat` looked at the card: `faces[0]`
    truth    `seat` turned over `faces[0]`, and the claim of the giver, `other`, was true
    lie      the same, and the claim was false. A King makes every claim false
    took     `seat` takes `faces[0]`: before it or, if a joker or a blank, into its hand
    penalty  `seat` takes `faces[0]` from the penalty pile, likewise (classic)
    mixed    `seat` mixed its hand (classic)
    aside    the card on its way is set aside unseen, since a seat has retired

Either rule set may end in a "walkover".
Endings in house: "column" and "last card". In classic, where `Result.losers` has the one loser:
"full set" (four of a kind, or five with two seats), "empty hand" and "conceded".
"""

from dataclasses import dataclass

from engine import Face, Seat


@dataclass(frozen=True, slots=True)
class Column:
    kind: str
    count: int  # Royals included.
    royal: bool  # It holds this kind's royal (classic).


@dataclass(frozen=True, slots=True)
class Spread:
    """The cards face up before one seat."""

    columns: tuple[Column, ...]  # In the order begun: up to three in house, one for each kind in classic.
    beside: tuple[Column, ...]  # Cards that found no column, and count for nothing (house).
    kings: int
    best: int  # The longest column, with the Kings. At `goal` the seat wins (house) or loses (classic).

    @property
    def counted(self) -> tuple[Column, ...]:
        """The columns, and the Kings as one more."""
        return (*self.columns, Column("king", self.kings, False)) if self.kings else self.columns


@dataclass(frozen=True, slots=True)
class Claim:
    giver: Seat
    receiver: Seat
    claim: str


@dataclass(frozen=True, slots=True)
class CockroachTable:
    hand: tuple[Face, ...]  # The viewer's, in alphabetical order.
    held: tuple[int, ...]  # By seat: how many cards it holds.
    spreads: tuple[Spread, ...]  # By seat.
    goal: int
    chain: tuple[Claim, ...]  # The offer and passes of the card on its way. Empty if there is none.
    card: Face | None  # That card, if the viewer offered it or has looked.
    owed: str | None  # While a seat must pay: the claim that a single card has to match (classic).
    pile: int  # The penalty pile in classic; the cards never dealt in house.
    penalty: Face | None  # The top penalty card (classic).
