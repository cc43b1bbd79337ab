"""Typing an amount or a line of chat, with the felt still in sight."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType

from cli.ui.tui.screens.dialogs import TextDialog
from cli.ui.tui.screens.page import Heading, Page, key
from cli.ui.tui.widgets.canvas import Canvas
from cli.ui.tui.widgets.layout import Regions, lay_out
from cli.ui.tui.widgets.line_input import LineInput
from engine.text import Text


class TypingPage(TextDialog):
    """`frame` draws what goes with the line, and returns its place. Once the line is taken, it closes."""

    def __init__(
        self, beneath: Page, limit: int, submit: Callable[[str], object], frame: Callable[[Regions], Canvas]
    ) -> None:
        super().__init__("", [], LineInput("", limit), submit)
        self._beneath, self._frame = beneath, frame

    def heading(self) -> Heading:
        return self._beneath.heading()

    def action_submit(self) -> None:
        super().action_submit()
        self.action_back()

    def draw(self, canvas: Canvas) -> None:
        self._beneath.draw(canvas)
        canvas.spots.clear()
        self.draw_input(self._frame(lay_out(canvas)))


class ChatPage(TypingPage):
    BINDINGS: ClassVar[list[BindingType]] = [key("tab", "close", Text("Close"))]
    guide = Text("Type, and Enter sends it to everyone.")

    def action_close(self) -> None:
        self.action_back()
