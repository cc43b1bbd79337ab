"""Each game's drawing. A rule set names its own, and one that names none gets the generic one."""

from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import cast

from cli.ui.tui.games.base import Drawing
from cli.ui.tui.games.generic import GenericDrawing
from engine import RuleSet
from engine.rules.guard import guarded


def drawing_for(rule_set: RuleSet) -> Drawing:
    with suppress(Exception):
        if rule_set.drawing:
            return cast(Drawing, _Guarded(resolve_name(rule_set.drawing)()))
    return GenericDrawing()


class _Guarded:
    """A game's own drawing. If it fails, the generic one takes over, and the hand goes on."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing

    def __getattr__(self, name: str) -> Callable[..., object]:
        def give_way(*arguments: object) -> object:
            self._drawing = GenericDrawing()
            return getattr(self._drawing, name)(*arguments)

        return guarded(lambda *arguments: getattr(self._drawing, name)(*arguments), give_way)
