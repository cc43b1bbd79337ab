"""A hand in words, for every face. A game's sentences are in the module that bears its name."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from cli.narration.base import Narrator
from engine import View


def narrator(view: View, roster: Sequence[str], *, symbols: bool = False, recall: bool = True) -> Narrator:
    """`symbols` writes K♠ for the king of spades. Without `recall`, face-down cards are left to memory."""
    return _narrator_of(view.terms.game)(view, roster, symbols, recall)


@cache
def _narrator_of(game: str) -> type[Narrator]:
    module = f"{__name__}.{game}"
    found: type[Narrator] = import_module(module).NARRATOR if find_spec(module) else Narrator
    return found
