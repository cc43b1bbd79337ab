"""The bytes of Windows Terminal, through the parser and the driver that Windows gets."""

import json
import sys
from importlib import import_module
from io import StringIO
from unittest.mock import MagicMock, patch

from tests.cli.peers import run

# The second of each pair has Num Lock on.
KEYS = {
    "\x1b[27u": "escape",
    "\x1b[27;129u": "escape",
    "\x1b[99;5u": "ctrl+c",
    "\x1b[99;133u": "ctrl+c",
    "\x1b[A": "up",
    "\x1b[1;129A": "up",
    "\x1b[57414u": "enter",
    "\x03": "ctrl+c",
    "\r": "enter",
    "2": "2",
    "ệ": "ệ",
}
# Textual settles how it reads keys as it is imported, so this needs a process of its own.
PARSE = """
import json, sys
own, sys.platform = sys.platform, "win32"
import cli.ui.tui
sys.platform = own
from textual._xterm_parser import XTermParser
print(json.dumps([event.key for event in XTermParser().feed(json.load(sys.stdin))]))
"""


def test_esc_and_ctrl_c_are_never_digits(tmp_path):
    command, sent = [sys.executable, "-c", PARSE], json.dumps("".join(KEYS))
    done = run(tmp_path, command=command, typed=sent, TEXTUAL_DISABLE_KITTY_KEY="1")
    assert json.loads(done.stdout) == [*KEYS.values()]


async def test_the_terminal_is_not_asked_for_kittys_protocol():
    console, system = StringIO(), MagicMock()
    with patch.dict(sys.modules, {"textual.drivers.win32": system}), patch("sys.__stdout__", console):
        module = import_module("cli.ui.tui.windows_driver")
        with patch("textual.drivers.windows_driver.win32", system):
            driver = module.ConsoleDriver(MagicMock())
            driver.start_application_mode()
            driver.close()
    assert "\x1b[?1049h" in console.getvalue()
    assert "\x1b[>" not in console.getvalue()
