"""Each game's drawing. A rule set names its own, and one that names none gets the generic one."""

from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import cast

from cli.ui.tui.games.base import Drawing
from cli.ui.tui.games.generic import GenericDrawing
from engine import RuleSet
from engine.guard import guarded


def drawing_for(rule_set: RuleSet) -> Drawing:
    name = rule_set.drawing
    if name and name.startswith(f"{__name__}."):
        return cast(Drawing, resolve_name(name)())
    with suppress(Exception):
        if name:
            return cast(Drawing, _Guarded(resolve_name(name)()))
    return GenericDrawing()


class _Guarded:
    """A package's drawing. If it fails, the generic one takes over, and the hand goes on."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing

    def __getattr__(self, name: str) -> Callable[..., object]:
        def give_way(*arguments: object) -> object:
            self._drawing = GenericDrawing()
            return getattr(self._drawing, name)(*arguments)

        return guarded(lambda *arguments: getattr(self._drawing, name)(*arguments), give_way)
