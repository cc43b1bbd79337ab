"""Made version 1's files, with the real command on loopback: `python -m tests.stored.make FOLDER`.

A release that changes a format adds a folder of its own. None is ever made again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.cli.peers import Script, run
from tests.protocol.log.vectors import store
from tests.rule_sets import RULE_SETS


def transcript(scratch, game, rules):
    home, path = scratch / "player", scratch / "table.transcript"
    flags = ("--rules", rules, "--bots", 1, "--auto", "--hands", 1, "--name", "An", "--transcript", path)
    assert run(home, "play", game, *flags, "--ui", "json").returncode == 0
    return path.read_bytes()


def profile(home):
    """One hand is finished, and the player goes at their first turn of the next. Returns that turn."""
    an = Script(home, "play", "catte", "--bots", 1, "--name", "An")
    while (line := an._next(lambda line: line["event"] in ("turn", "hand"), "a turn"))["event"] == "turn":
        an.send(move=line["legal"][0])
    an.send(do="deal")
    turn = an.expect("turn")
    an.process.stdin.close()
    assert an.exit() == 3
    return turn


def main(folder, scratch):
    (folder / "transcripts").mkdir(parents=True)
    files = {f"{game}-{rules}": transcript(scratch, game, rules) for game, rules in RULE_SETS}
    store(files, folder / "transcripts")
    turn = profile(scratch / "home")
    shutil.copytree(scratch / "home", folder / "profile", ignore=shutil.ignore_patterns("*.lock"))
    (past,) = json.loads(run(scratch / "home", "history", "--json").stdout)
    facts = {key: past[key] for key in ("id", "name", "players", "hands", "tally")}
    facts |= {"seat": turn["seat"], "cards": turn["view"]["table"]["hand"], "legal": turn["legal"]}
    (folder / "profile.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
