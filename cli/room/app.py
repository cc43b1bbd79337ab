"""The Textual application: a stack of pages, and one story that says which comes when."""

import os
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from cli.room.palette import DARK, LIGHT, Palette
from cli.room.settings import Settings


class Room(App[None]):
    TITLE = "Dealerless"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]
    CSS = """
    Screen { layers: sheet typing; overflow: hidden hidden; }
    Sheet { layer: sheet; width: 100%; height: 100%; }
    Field, Field:focus { layer: typing; position: absolute; height: 1; border: none; padding: 0 1; }
    Field:nocolor { text-style: underline; }
    """

    def __init__(self, settings: Settings, story: Callable[["Room"], Awaitable[None]]) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.settings = settings
        self.badge: Callable[[], str] = str  # What the table has to say to a player who is on another page.
        self.last_click = ""
        self._story = story
        for palette in (DARK, LIGHT):
            self.register_theme(palette.theme())
        self.restyle()

    @property
    def palette(self) -> Palette | None:
        return None if self.no_color else LIGHT if self.settings["light"] else DARK

    def restyle(self) -> None:
        self.theme = self.palette.theme().name if self.palette else "ansi-dark"

    def on_mount(self) -> None:
        self.run_worker(self._tell())

    async def _tell(self) -> None:
        await self._story(self)
        self.exit()

    def close(self, page: Screen[Any]) -> None:
        """Takes `page` away, with any that lie over it."""
        while page in self.screen_stack and self.is_running:
            self.pop_screen()
