"""Made `2/mid-hand/`, run in a checkout of release 1.1.0: `python make_2_mid_hand.py FOLDER`."""

import asyncio
import json
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock

from p2p.net.mesh import Mesh

from p2p.address import parse_address
from p2p.core.log.store import Store
from p2p.core.sync.frames import Push
from p2p.profile import Profile
from protocol.log.entries import sign_entry
from protocol.wire import pack
from tests.cli.company import Company, finish, until
from tests.cli.peers import COMMAND, Script, run


def seated(start, names, game, rules):
    table = Company(start, dict.fromkeys(names.split(), COMMAND), game, "--rules", rules)
    table.deal()
    return table


def crash(table):
    """Everyone is killed while the table waits for a move. Returns whose, and their turn."""
    mover = table.mover()
    until(lambda: len({len(peer.events("move")) for peer in table.peers.values()}) == 1)
    for peer in table.peers.values():
        peer.kill()
    return {"mover": mover.home.name, "turn": mover.turn}


def plain(start):
    """The second hand of a log that is all of version 1."""
    table = seated(start, "An Bo", "catte", "house")
    finish(*table.peers.values())
    table.deal()
    table.step(3)
    return table, crash(table)


def retired(start):
    """Di has left, with a hand-over."""
    table = seated(start, "An Bo Cy Di", "ratatat", "house")
    table.step(4)
    table.mover()
    di = table.peers.pop("Di")
    di.send(do="leave", then="play")
    di.exit()
    for peer in table.peers.values():
        peer.expect("retired")
    table.step(2)
    return table, crash(table)


def evidence(start):
    """A second entry for Cy's first move has taken An's head back. Bo has not heard of it."""
    table = seated(start, "An Bo Cy", "catte", "house")
    table.step(6)
    crash(table)
    cy = Profile(table.peers.pop("Cy").home)
    (name,) = cy.tables()
    store = Store(cy.table(name), None)
    store.load()
    entries = (each for number in range(1, store.head.number) for each in store.line.step(number).entries)
    move = next(each for each in entries if (each.author, each.kind) == (cy.identity.key, "move"))
    an = table.resume("An")

    async def push():
        mesh = Mesh(cy.identity, Mock(), table=name, code=None, local=True, port=0)
        await mesh.start()
        twin = sign_entry(cy.identity, name, move.previous, "move", b"another")
        mesh.send(await mesh.reach([parse_address(an.address)]), pack(Push(twin.data)), urgent=True)
        await asyncio.to_thread(an.expect, "cheat", culprit="Cy")
        await mesh.close()

    asyncio.run(push())
    an.send(do="quit")
    an.exit()
    return table, {"last_step": store.head.number, "head": move.previous.number}


def main(folder, scratch, stack):
    for scene in (plain, retired, evidence):

        def start(who, *arguments, home=scratch / scene.__name__, **more):
            peer = Script(home / who, *arguments, "--name", who, **more)
            stack.callback(peer.close)
            return peer

        table, facts = scene(start)
        facts["verify"] = {}
        for name, peer in table.peers.items():
            shutil.copytree(
                peer.home, folder / scene.__name__ / name, ignore=shutil.ignore_patterns("*.lock")
            )
            found = json.loads(run(peer.home, "verify", "--json").stdout)
            facts["verify"][name] = {
                key: found[key] for key in ("verdict", "hands", "head", "tally", "money")
            }
        (folder / f"{scene.__name__}.json").write_text(json.dumps(facts) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        main(Path(sys.argv[1]), Path(scratch), stack)
