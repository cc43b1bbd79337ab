from argparse import Namespace

from cli import console
from cli.errors import DONE
from engine import rulebook


def run(arguments: Namespace) -> int:
    console.say(*rulebook(arguments.game, arguments.rules).splitlines())
    return DONE
