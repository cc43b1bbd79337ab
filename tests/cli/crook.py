"""The real command, run by a player who signs a false entry: `python -m tests.cli.crook FAULT COMMAND...`."""

import sys

from cli.main import main
from p2p.core.log.own_hand import OwnHand
from tests.sim.crook import play_falsely

start = OwnHand.__init__


def start_crooked(hand, *arguments):
    start(hand, *arguments)
    play_falsely(hand, sys.argv[1])


if __name__ == "__main__":
    OwnHand.__init__ = start_crooked
    sys.exit(main(sys.argv[2:]))
