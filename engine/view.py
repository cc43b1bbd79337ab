"""What one seat, or a watcher, may know of a hand. A view holds faces and never handles."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from engine.cards import Face, Seat
from engine.menu import NO_MENU, Menu
from engine.options import Terms
from engine.spelling import normal_move


@dataclass(frozen=True, slots=True)
class Payment:
    reason: str  # "pot", "low card", "sweep", "ace" or "rotten ace".
    payer: Seat
    payee: Seat
    amount: int
    face: Face | None = None  # The card that it is paid for.


@dataclass(frozen=True, slots=True)
class Result:
    tally: tuple[int, ...]  # After the hand, by seat.
    winners: tuple[Seat, ...]  # There may be none, or several.
    ending: str = ""  # Why the hand ended. Each game's table.py lists its own.
    changes: tuple[int, ...] = ()  # What the hand added to each seat's tally.
    payments: tuple[Payment, ...] = ()  # Catte.
    totals: tuple[int, ...] = ()  # Rat-a-Tat Cat.
    losers: tuple[Seat, ...] = ()  # Seats on zero in house Rat-a-Tat Cat; the loser of classic Cockroach.


@dataclass(frozen=True, slots=True)
class Happening:
    """One line of history, as the viewer saw it at the time.

    The kind "move" has `seat`, `move` and the `faces` that it opened. Each game's table.py lists the rest.
    """

    kind: str
    seat: Seat | None = None
    move: str | None = None  # As in "discard ?".
    faces: tuple[Face | None, ...] = ()  # None for a card that the viewer did not see.
    other: Seat | None = None
    number: int | None = None  # A trick, a slot or a count.


@dataclass(frozen=True, slots=True)
class View:
    terms: Terms
    seat: Seat | None  # None for a watcher.
    seats: int
    first: Seat
    turn: Seat | None  # None while cards are being dealt or turned, and at the end.
    tally: tuple[int, ...]  # As before the hand. `result` has the new one.
    legal: tuple[str, ...]  # Distinct and sorted; empty unless it is this seat's turn.
    history: tuple[Happening, ...]  # It only grows, and its lines never change.
    table: Any  # The game's own frozen dataclass.
    result: Result | None
    early: tuple[str, ...] = ()  # Sure to be legal at this seat's coming turn, so a client may hold one.
    menu: Menu = field(default=NO_MENU, repr=False, compare=False)  # For `why_not`.


def why_not(view: View, text: str) -> str | None:
    """A sentence that says why this seat can't make the typed move, or None if it can."""
    if view.result is not None:
        return "The hand is over."
    if view.seat is None:
        return "You are watching this hand, so you have no move."
    if not view.legal:
        return "It is not your turn."
    return view.menu.why_not(normal_move(text))


def as_json(value: View | Result | Happening) -> dict[str, Any]:
    """The same fields, in types that `json` writes."""
    plain: dict[str, Any] = _plain(value)
    return plain


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if not is_dataclass(value):
        return value
    plain = {each.name: _plain(getattr(value, each.name)) for each in fields(value) if each.compare}
    if isinstance(value, Terms):
        plain["options"] = dict(value.options)
    return plain
