"""The real command, killed at a chosen step: `python -m tests.lan.mortal hand|remaking STEP COMMAND...`.

Steps count from the closing of the deal's proofs, or from the start of a re-making. From that one on it signs
nothing, and it dies once the others hold all that it did sign.
"""

import os
import signal
import sys
from pathlib import Path

from cli.main import main
from p2p.core.peer import Peer

MARK = "stopped"  # A file in its profile, so that the test makes no more moves.

work, began = Peer._work, []


def has_come(store, part, steps):
    deal = store.replica.deal if store.standing.playing else None
    if not (deal and (deal.remaking if part == "remaking" else deal.dealt)):
        return False
    began.append(store.head.number)
    if part == "remaking":  # A shuffle by each, the proofs and, if any card has been seen, two more.
        request = deal.hand.request
        seen = set(request.cards).difference(request.locked, deal.deck.public)
        steps %= len(store.standing.roster) + (3 if seen else 1)
    return store.head.number >= began[0] + steps


def work_or_die(peer, *arguments):
    store = peer.store
    if peer.snapshot is None or not has_come(store, sys.argv[1], int(sys.argv[2])):
        return work(peer, *arguments)
    Path(os.environ["DEALERLESS_HOME"], MARK).touch()
    others = (peer.gossip.presence.status(key) for key in store.standing.roster if key != peer.key)
    if all(status and status.head >= store.head for status in others):
        os.kill(os.getpid(), signal.SIGKILL)
    return False


if __name__ == "__main__":
    Peer._work = work_or_die
    sys.exit(main(sys.argv[3:]))
