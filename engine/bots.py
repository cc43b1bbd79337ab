"""Moves made for a seat, from its view and nothing else."""

from random import Random

from engine.moves import IllegalMove
from engine.terms import rule_set_of
from engine.view import View


def best_move(view: View, rng: Random) -> str:
    """The bot's move. `rng` hides its bluffs."""
    return _forced(view) or rule_set_of(view.terms).bot(view, rng)


def modest_move(view: View) -> str:
    """A move for a player whose clock ran out: never a call or a concession that it could avoid."""
    return _forced(view) or rule_set_of(view.terms).modest(view)


def _forced(view: View) -> str | None:
    if not view.legal:
        raise IllegalMove("It is not your turn.")
    return view.legal[0] if len(view.legal) == 1 else None
