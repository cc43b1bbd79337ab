"""Typing a line of chat, with the felt still in sight."""

from typing import ClassVar

from textual.binding import BindingType

from cli.ui.tui.screens.dialogs import TextDialog
from cli.ui.tui.screens.page import Heading, Page, key
from cli.ui.tui.screens.table.state import ScreenState
from cli.ui.tui.widgets import story
from cli.ui.tui.widgets.canvas import Canvas
from cli.ui.tui.widgets.layout import lay_out
from cli.ui.tui.widgets.line_input import LineInput
from engine.text import Text, _
from protocol.text import MAX_CHAT, clean


class ChatPage(TextDialog):
    BINDINGS: ClassVar[list[BindingType]] = [key("tab", "close", Text("Close"))]
    guide = Text("Type, and Enter sends it to everyone.")

    def __init__(self, state: ScreenState, beneath: Page) -> None:
        super().__init__("", [], LineInput("", MAX_CHAT), self._say)
        self._state, self._beneath = state, beneath

    def heading(self) -> Heading:
        return self._beneath.heading()

    def action_close(self) -> None:
        self.action_back()

    def draw(self, canvas: Canvas) -> None:
        self._beneath.draw(canvas)
        canvas.spots.clear()
        regions = lay_out(canvas)
        lines = self._state.chat() or [(_("Nobody has said anything yet."), "dim")]
        story.draw_lines(regions.below.fill("page").frame(_("Chat")), lines)
        self.draw_input(regions.foot.fill("page"))

    def _say(self, text: str) -> None:
        if clean(text, MAX_CHAT):
            self._state.client.say(text)
        self.action_back()
