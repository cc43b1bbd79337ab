"""Textual's driver for Windows, without its request for kitty's keyboard protocol."""

import re

from textual.drivers.windows_driver import WindowsDriver

_KITTY_REQUEST = re.compile(r"\x1b\[>\d+u")


class ConsoleDriver(WindowsDriver):
    def write(self, data: str) -> None:
        """Textual asks whatever it is told. Ctrl-C would then arrive as Ctrl and the layout's own letter."""
        if not _KITTY_REQUEST.fullmatch(data):
            super().write(data)
