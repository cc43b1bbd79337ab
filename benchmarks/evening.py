"""A long evening of six-seat Catte on loopback: real links, journals and bots, all in this one process.

It prints one JSON object. The process does nothing else, so its memory is that of the six peers.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from deal import unit

from cli import loop
from cli.manners import Habits
from cli.sitting import practise
from engine import make_terms
from p2p.profile import Profile
from p2p.snapshot import Ended

WINDOW = 10  # Hands on each side of the one that a figure speaks for.


async def play(home: Path, hands: int, marks: list[int]) -> dict[str, object]:
    habits = Habits(auto=True, hands=hands + WINDOW, hurry=True)
    sitting = await practise(Profile(home), make_terms("catte"), name="One", bots=5, habits=habits)
    costs, megabytes = {}, {}
    before, start = unit(), time.process_time()
    async for event in sitting.events():
        if isinstance(event, Ended):
            spent, after = time.process_time() - start, unit()
            costs[event.record.number] = 2 * spent / (before + after)
            megabytes[event.record.number] = peak_megabytes()
            before, start = after, time.process_time()
    await sitting.close()
    if sitting.failure:
        raise SystemExit(sitting.failure)
    units = [mean(costs[hand] for hand in costs if hand > 1 and abs(hand - mark) <= WINDOW) for mark in marks]
    return {"units": units, "megabytes": [megabytes[mark] for mark in marks]}


def peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marks", type=int, nargs="+", help="the hands to give figures for")
    parser.add_argument("--home", type=Path, help="keep the profile there")
    arguments = parser.parse_args()
    os.environ["DEALERLESS_NETWORK"] = "loopback"
    with TemporaryDirectory() as home:
        figures = loop.run(play(arguments.home or Path(home), max(arguments.marks), arguments.marks))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
