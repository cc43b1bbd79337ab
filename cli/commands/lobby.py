"""`dealerless` by itself."""

from argparse import Namespace

from cli import console
from cli.errors import DONE


def run(arguments: Namespace) -> int:
    if console.face(None) == "tui":
        from cli.room.entrance import run_lobby

        return run_lobby()
    console.say("The lobby needs a terminal. These commands work without one, in plain lines.", "")
    arguments.show_help()
    return DONE
