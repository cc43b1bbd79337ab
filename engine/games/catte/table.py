"""What a seat sees of Catte. Tuples "by seat" start with seat 1.

Happenings, besides "move":

    trick   `seat` won trick `number` (1 to 6) with `faces[0]`
    cut     `seat` won none of the first four tricks, and is out
    shown   `seat`, being out, shows its last two `faces` (classic, with rotten Aces)
    turned  `seat`'s card for trick `number` (5 or 6) is turned over: `faces[0]`
    unclaimed  as "trick", but `seat` has retired, so the trick counts for nobody
    all in     every seat that won a trick has retired, so the rest play tricks 5 and 6

Endings: "last trick", "sweep", "walkover", and for a claim its type: "four of a kind", "six of one suit" or
"six low cards". `Result.payments` has a line for each payer of each item.
"""

from dataclasses import dataclass

from engine import Face, Seat


@dataclass(frozen=True, slots=True)
class Play:
    seat: Seat
    face: Face | None  # None if the viewer does not know it. A seat knows its own discards.
    up: bool


@dataclass(frozen=True, slots=True)
class Trick:
    leader: Seat
    plays: tuple[Play, ...]  # In the order played, so the first gives the led suit.
    best: Play | None  # The card to beat, or the one that won.
    winner: Seat | None  # Set once the trick is over.


@dataclass(frozen=True, slots=True)
class CatteTable:
    hand: tuple[Face, ...]  # The viewer's, by suit and then rank.
    held: tuple[int, ...]  # By seat: how many cards it holds.
    pot: int
    tricks: tuple[Trick, ...]  # Those begun, the running one last. Empty during classic's claims.
    won: tuple[int, ...]  # By seat: how many of the first four tricks it has won.
    out: tuple[Seat, ...]  # Those cut after trick 4.
    aces: tuple[int, ...]  # By seat: Aces played face up in the first four tricks.
    shown: tuple[tuple[Face, ...], ...]  # By seat: a claimed hand, or the two cards shown for rotten Aces.
