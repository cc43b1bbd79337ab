"""A cheat at a live table, between real processes."""

import json
import sys

from tests.cli.manual import check_event
from tests.cli.peers import run

CROOK = [sys.executable, "-m", "tests.cli.crook"]


def test_a_cheat_is_named_to_all_and_left_out_and_everyone_exits_with_1(start):
    an = start("An", "open", "catte", "--players", "3", "--auto", "--hands", "1")
    watcher = start("Cy", "join", an.address, "--watch", "--hands", "1", plain=True)
    bao = start("Bao", "join", an.address, "--auto", "--hands", "1")
    an.expect("seats", players=["An", "Bao"], watchers=["Cy"])
    start("Eve", "join", an.address, "--auto", command=[*CROOK, "duplicated card"])
    for peer in (an, bao):
        charge = peer.expect("cheat", culprit="Eve", hand=1)
        check_event(charge)
        peer.expect("void", dropped=["Eve"], cheats=["Eve"], changes=[0, 0, 0])  # No card was dealt.
        peer.expect("hand", number=1, players=["An", "Bao"])
        assert peer.exit() == 1
        assert (peer.events("cheat"), peer.lines[-1]["event"]) == ([charge], "closed")
    assert watcher.exit() == 1
    assert any("Eve" in line and charge["reason"] in line for line in watcher.lines), watcher.lines

    done = run(watcher.home, "verify", bao.lines[-1]["transcript"], "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["culprit"]) == (1, "cheated", "Eve")
    assert report["hands"] == 1
