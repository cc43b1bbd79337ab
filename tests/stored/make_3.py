"""Made version 3's files, with the real command on loopback: `python -m tests.stored.make_3 FOLDER`."""

import json
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.cli.company import Company, finish
from tests.cli.peers import COMMAND, Script, run
from tests.protocol.log.vectors import store

PAIRS = (("An", "Bo"), ("Cy", "Di"))
KEPT = ("id", "hands", "tally", "money", "payments", "unagreed", "pending", "split_off", "split_from")


def seated(start, names, *flags):
    return Company(start, dict.fromkeys(names.split(), COMMAND), *flags)


def without_cy(start, game, leaves):
    table = seated(start, "An Bo Cy", game)
    table.deal()
    table.step(4)
    table.mover()
    cy = table.peers.pop("Cy")
    if leaves:
        cy.send(do="leave")
        cy.exit()
    else:
        cy.kill()
        for peer in table.peers.values():
            peer.send(do="drop", name="Cy")
    for peer in table.peers.values():
        peer.expect("retired")
    return table


def with_a_bot(start):
    table = seated(start, "An Bo", "catte")
    table["An"].send(do="bot")
    for peer in table.peers.values():
        table.sees(peer, "Bot Ada")
    table.deal()
    return table


def split(start):
    """Each pair deals again while the other is off. One who then changes lines leaves the next hand."""
    table = seated(start, "An Bo Cy Di", "catte")
    table.deal()
    for peer in table.peers.values():
        peer.kill()
    for pair, others in (PAIRS, PAIRS[::-1]):
        peers = [table.resume(name) for name in pair]
        for peer in peers:
            peer.expect("waiting")
        for peer in peers:
            for name in others:
                peer.send(do="drop", name=name, then="redeal")
        for peer in peers:
            peer.expect("void")
        finish(*peers)
        for peer in peers:
            peer.kill()
    peers = [table.resume(name) for name in list(table.peers)]
    table.deal()
    mover = next(peer for peer in peers if peer.events("notice"))
    mover.send(do="leave")
    mover.exit()
    return mover.home


def main(folder, scratch):
    scenes = {
        "leave": lambda start: without_cy(start, "catte", leaves=True),
        "silent": lambda start: without_cy(start, "catte", leaves=False),
        "remaking": lambda start: without_cy(start, "ratatat", leaves=False),
        "bot": with_a_bot,
        "split": split,
    }
    files = {}
    for name, scene in scenes.items():
        with ExitStack() as stack:

            def start(who, *arguments, home=scratch / name, stack=stack, **more):
                peer = Script(home / who, *arguments, "--name", who, **more)
                stack.callback(peer.close)
                return peer

            if scene is split:
                home = split(start)
            else:
                table = scene(start)
                finish(*table.peers.values())
                table.quit()
                files[name] = Path(table["An"].lines[-1]["transcript"]).read_bytes()
    (folder / "transcripts").mkdir(parents=True)
    store(files, folder / "transcripts")
    shutil.copytree(home, folder / "profile", ignore=shutil.ignore_patterns("*.lock"))
    nights = [
        {key: night[key] for key in KEPT} for night in json.loads(run(home, "history", "--json").stdout)
    ]
    (folder / "profile.json").write_text(json.dumps({"name": home.name, "nights": nights}, indent=2) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
