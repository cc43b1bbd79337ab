"""What one seat, or a watcher, may know of a hand. A view holds faces and never handles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from engine.rules.cards import Face, Seat
from engine.rules.legal_moves import NO_MENU, MoveMenu, MoveParts, RangedMove
from engine.rules.match_state import MatchState
from engine.rules.options import Terms
from engine.words.text import Text

HAND_IS_OVER = Text("The hand is over.")
NOT_YOUR_TURN = Text("It is not your turn.")

WALKOVER = "walkover"  # The ending, in any game, when every seat but one has retired.

_ONLY_IF_SET = {"checksum", "error", "retired", "teams", "unchecked"}  # In JSON.


@dataclass(frozen=True, slots=True)
class Payment:
    reason: str  # In the game's own words.
    payer: Seat
    payee: Seat
    amount: int
    face: Face | None = None  # The card that it is paid for.


@dataclass(frozen=True, slots=True)
class Result:
    """How a hand ended."""

    tally: tuple[int, ...]  # After the hand, by seat.
    winners: tuple[Seat, ...]  # There may be none, or several.
    ending: str = ""  # Why the hand ended. Each game's table.py lists its own.
    changes: tuple[int, ...] = ()  # What the hand added to each seat's tally.
    payments: tuple[Payment, ...] = ()  # These three are for the games that have them.
    totals: tuple[int, ...] = ()  # What each seat's cards came to.
    losers: tuple[Seat, ...] = ()
    error: str | None = None  # A sentence, if the rules failed. The hand is then void.
    match: MatchState | None = field(default=None, compare=False)  # As the hand left it, if it is kept.


@dataclass(frozen=True, slots=True)
class Happening:
    """One line of history, as the viewer saw it at the time.

    The kind "move" has `seat`, `move` and the `faces` that it opened. The kind "retired" has `seat`, and its
    price as `number`. After "remade", every card that no seat still playing had seen may be another, and
    `number` seats had retired by then. Each game's table.py lists the rest.
    """

    kind: str
    seat: Seat | None = None
    move: str | None = None  # As in "discard ?".
    faces: tuple[Face | None, ...] = ()  # None for a card that the viewer did not see.
    other: Seat | None = None
    number: int | None = None  # A trick, a slot or a count.


@dataclass(frozen=True, slots=True)
class View:
    """A hand as it stands, for one viewer."""

    terms: Terms
    seat: Seat | None  # None for a watcher.
    seats: int
    first: Seat
    turn: Seat | None  # None while cards are being dealt or turned, and at the end.
    tally: tuple[int, ...]  # As before the hand. `result` has the new one.
    legal: tuple[str, ...]  # Distinct and sorted; empty unless it is this seat's turn. See `amounts`.
    history: tuple[Happening, ...]  # It only grows, and its lines never change.
    table: Any  # A `Layout`, or the game's own frozen dataclass.
    result: Result | None
    early: tuple[str, ...] = ()  # Sure to be legal at this seat's coming turn, so a client may hold one.
    menu: MoveMenu = field(default=NO_MENU, repr=False, compare=False)  # Of `legal`, or else of `early`.
    teams: tuple[tuple[Seat, ...], ...] = ()
    retired: tuple[Seat, ...] = ()  # The hand goes on without these seats.

    @property
    def amounts(self) -> tuple[RangedMove, ...]:
        """The moves that end in an amount. `legal` lists only the least and the most of each."""
        return self.menu.amounts if self.legal else ()


def spelled(view: View, text: str) -> str:
    """A typed move as the rules spell it. It need not be legal, or a move at all."""
    return view.menu.spelled(text)


def parts(view: View, move: str) -> MoveParts:
    """One of this seat's moves, taken apart."""
    return view.menu.parts(move)


def why_not(view: View, text: str) -> str | None:
    """A sentence that says why this seat can't make the typed move, or None if it can."""
    if view.result is not None:
        return HAND_IS_OVER
    if view.seat is None:
        return Text("You are watching this hand, so you have no move.")
    if not view.legal:
        return NOT_YOUR_TURN
    return view.menu.why_not(spelled(view, text))


def as_json(value: View | Result | Happening) -> dict[str, Any]:
    """The same fields, in types that `json` writes."""
    plain: dict[str, Any] = _plain(value)
    return plain


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if not is_dataclass(value):
        return value
    plain = {each.name: _plain(getattr(value, each.name)) for each in fields(value) if each.compare}
    if isinstance(value, Terms):
        plain["options"] = dict(value.options)
    if isinstance(value, View) and value.amounts:
        plain["amounts"] = _plain(value.amounts)
    if isinstance(value, Terms | Result | View):
        return {name: item for name, item in plain.items() if item or name not in _ONLY_IF_SET}
    return plain
