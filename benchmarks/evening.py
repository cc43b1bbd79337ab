"""An evening of six-seat Catte on loopback, with real links, journals and bots. It prints one JSON object.

The opener has this process to itself, so its memory is one peer's. Five guests share another process.
With --practice, the opener and five bots of its own share this one.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from meter import clock, metered

from cli.main import collect_rarely
from cli.session.habits import Habits
from cli.session.session import Session, practise, sit_down
from cli.terminal import loop
from engine import make_terms
from p2p.address import Address
from p2p.client import join_table, open_table
from p2p.profile import Profile
from p2p.snapshot import Ended

SEATS = 6
WINDOW = 10  # Hands on each side of the one that a figure speaks for.

Figures = dict[str, list]  # Each list has one figure for each mark.


def play_evening(*arguments: object) -> Figures:
    """In a process of its own."""
    return json.loads(subprocess.check_output([sys.executable, __file__, *map(str, arguments)]))


def habits(marks: list[int], players: int | None = None) -> Habits:
    return Habits(auto=True, hands=max(marks) + WINDOW, players=players, hurry=True)


async def practice_evening(home: Path, marks: list[int]) -> Figures:
    terms = make_terms("catte")
    session = await practise(Profile(home), terms, name="One", bots=SEATS - 1, habits=habits(marks))
    return await measure(session, marks)


async def open_evening(home: Path, guests_home: Path, marks: list[int]) -> Figures:
    profile = Profile(home)
    client = await open_table(profile, make_terms("catte"), name="One", clock=0, local=True)
    session = Session(profile, client, habits(marks, SEATS))
    # On Windows, the selector loop can't start a process itself.
    joining = asyncio.to_thread(play_evening, *marks, "--home", guests_home, "--join", client.port)
    own, guests = await asyncio.gather(measure(session, marks), joining)
    units = [one + five for one, five in zip(own["units"], guests["units"], strict=True)]
    return own | {"units": units}


async def join_evening(home: Path, port: int, marks: list[int]) -> Figures:
    profiles = {str(seat): Profile(home / str(seat)) for seat in range(2, SEATS + 1)}
    first, *others = [
        await sit_down(profile, join_table(profile, Address("127.0.0.1", port), name=name), habits(marks))
        for name, profile in profiles.items()
    ]
    figures, *_ = await asyncio.gather(measure(first, marks), *map(sit_through, others))
    return figures


async def measure(session: Session, marks: list[int]) -> Figures:
    costs, megabytes = {}, {}
    with metered():
        start = clock()
        async for event in session.events():
            if isinstance(event, Ended):
                assert len(event.record.players) == SEATS
                before, start = start, clock()
                costs[event.record.number] = start - before
                megabytes[event.record.number] = peak_megabytes()
    await sit_through(session)
    units = [mean(costs[hand] for hand in costs if hand > 1 and abs(hand - mark) <= WINDOW) for mark in marks]
    return {"units": units, "megabytes": [megabytes[mark] for mark in marks]}


async def sit_through(session: Session) -> None:
    async for _ in session.events():
        pass
    await session.close()
    if session.failure:
        raise SystemExit(session.failure)


def peak_megabytes() -> float | None:
    """On Linux alone. `getrusage` would count the peak of the process that started this one."""
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(peak[1]) * 1024 / 1e6 if peak else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marks", type=int, nargs="+", help="the hands to give figures for")
    parser.add_argument("--home", type=Path, help="keep the opener's profile there")
    parser.add_argument("--practice", action="store_true", help="play as `dealerless play --bots 5` does")
    parser.add_argument("--join", type=int, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    os.environ["DEALERLESS_NETWORK"] = "loopback"
    collect_rarely()
    with TemporaryDirectory() as scratch:
        home = asked.home or Path(scratch, "opener")
        if asked.join:
            figures = loop.run(join_evening(home, asked.join, asked.marks))
        elif asked.practice:
            figures = loop.run(practice_evening(home, asked.marks))
        else:
            figures = loop.run(open_evening(home, Path(scratch, "guests"), asked.marks))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
