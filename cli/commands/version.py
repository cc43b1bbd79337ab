from argparse import Namespace
from importlib.metadata import version

from cli import console
from cli.errors import DONE


def run(arguments: Namespace) -> int:
    console.say(f"dealerless {version('dealerless')}")
    return DONE
