"""Measures every speed target in one run, at six seats. It prints the table of performance.md.

One unit is one constant-time curve multiplication, timed all through the run. All is on loopback.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import listing
import release
import screen
import waits
from deal import deal_cpu, denial_cpu, mentalpoker_cpu, remaking_share
from evening import play_evening
from meter import clock, metered, typical, unit
from setting import Setting

from p2p.address import Address
from p2p.archive import table_ids, transcript_of, verify_file
from p2p.client import join_table, resume_table
from p2p.profile import Profile

ROOT = Path(__file__).resolve().parent.parent
SCENARIO = "seeds/catte/house-sweep.toml"
SHORT = 11  # The middle hand of an evening that needs no length.
STARVED_UNIT = 450e-6  # Seconds: a tenth of a core.


class Row(NamedTuple):
    name: str
    figure: float
    target: float | None  # None for a figure that is only shown.
    unit: str = "units"
    at_least: bool = False

    @property
    def ratio(self) -> float:
        """At most 1 where the target holds."""
        if self.target is None:
            return 0
        return self.target / self.figure if self.at_least else self.figure / self.target

    def __str__(self) -> str:
        """As in docs/maintainers/performance.md, where a miss is in bold."""
        figure = f"{self.figure:,.0f}" if self.figure >= 100 else f"{self.figure:.3g}"
        measured = f"{figure} {self.unit}" if self.ratio <= 1 else f"**{figure} {self.unit}**"
        target = "None" if self.target is None else f"{'At least ' * self.at_least}{self.target:,g}"
        return f"| {self.name} | {measured} | {target} |"


def waiting(runs: int) -> Iterator[Row]:
    seconds = unit()

    def units(wait: Callable[[Setting], float], sync: float | None = 0.0) -> float:
        return typical(lambda: wait(Setting(seconds, sync=sync)), runs) / seconds

    yield Row("From Deal to seeing one's cards", units(waits.deal_wait, sync=None), 3600)
    first = partial(waits.deal_wait, first_hand=True)
    yield Row("The same in a table's first hand, with its cut for the starter", units(first, sync=None), 3600)
    yield Row("A draw in Rat-a-Tat Cat", units(waits.draw_wait), 300)
    yield Row("A look and a pass in Cockroach Poker", units(waits.pass_wait), 300)
    yield Row(
        "From the last yes to playing on without someone, to the next turn", units(waits.play_on_wait), 1500
    )
    yield Row("The wait for a re-making, against a deal's", typical(remaking_share, 3 * runs), 1.6, "times")
    yield Row(
        "Proving and checking that none of 12 cards is one of 13 faces", typical(denial_cpu, 9 * runs), 200
    )
    # Nothing else takes any time, so the wait counts them.
    syncs = round(waits.deal_wait(Setting(unit=0.0, sync=0.001)) / 0.001)
    yield Row("Syncs to disk that a deal waits for, one after another", syncs, 12, "syncs")


def comparison(runs: int) -> Iterator[Row]:
    if find_spec("mentalpoker") and find_spec("ecdsa"):
        share = typical(lambda: deal_cpu() / mentalpoker_cpu(), runs)
        yield Row("CPU for a proved deal, beside `mentalpoker`'s unproved one", share, None, "times")
    else:
        print("Not measured: the comparison needs `pip install mentalpoker ecdsa`.", file=sys.stderr)


def starving(hands: int) -> Row:
    most = max(waits.traffic(Setting(STARVED_UNIT, hop=0.001), watchers=10, hands=hands))
    return Row("Traffic for a hand with ten watchers, all short of CPU", most / 1e6, 5, "MB")


def evening(home: Path, early: int, late: int) -> Iterator[Row]:
    (cost,) = play_evening(SHORT, "--practice")["units"]
    yield Row("CPU for a practice hand of Catte, six peers in one process", cost, 12_000)
    figures = play_evening(early, late, "--home", home)
    (cost, later_cost), (memory, later_memory) = figures["units"], figures["megabytes"]
    yield Row("CPU for a hand of Catte, with the peers in separate processes", cost, 20_000)
    yield Row(f"Cost of hand {late}, against hand {early}", later_cost / cost, 1.1, "times")
    if memory:
        yield Row(f"A peer's memory at hand {late}", later_memory, 100, "MB")
        yield Row(f"The same, against hand {early}", later_memory / memory, 1.1, "times")


def ordinary_hand(last: Path, pairs: int) -> Row:
    share = median(
        play_evening(SHORT)["units"][0] / release.play_evening(last, SHORT)["units"][0] for _ in range(pairs)
    )
    return Row("CPU for a hand of Catte in separate processes, beside 1.1.0", share, 1, "times")


def verifying(home: Path) -> Row:
    profile = Profile(home)
    path, start = transcript_of(profile, table_ids(profile)[0]), clock()
    report, _ = verify_file(path, profile)
    assert report.verdict == "fair", report.reason
    return Row("`verify`, for each hand of Catte", (clock() - start) / report.hands, 2500)


async def catching_up(home: Path, watcher: Path) -> Row:
    """Both ends share this process, so it is slower than between two laptops."""
    host = await resume_table(Profile(home))
    start = time.perf_counter()
    guest = await join_table(Profile(watcher), Address("127.0.0.1", host.port), name="Two", watch=True)
    async for _ in guest.events():
        if guest.snapshot.phase != "joining":
            break
    hands, spent = len(guest.snapshot.records), time.perf_counter() - start
    assert hands == len(host.snapshot.records)
    await asyncio.gather(guest.close(), host.close())
    return Row("A watcher catches up", hands / spent, 10, "hands a second", at_least=True)


def starting(runs: int) -> Iterator[Row]:
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def seconds(*arguments: str) -> float:
        """Of CPU, where the system counts a child's."""
        start, used = time.perf_counter(), _children_time()
        subprocess.run(
            [sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, env=environment, cwd=ROOT
        )
        return _children_time() - used or time.perf_counter() - start

    for command in (["--help"], ["rules", "catte"], ["scenario", SCENARIO]):
        # The least of each: a shared machine can change its speed between the two runs of a pair.
        own, bare = zip(
            *((seconds("-m", "cli", *command), seconds("-c", "")) for _ in range(12 * runs)), strict=True
        )
        yield Row(f"`{command[0]}`, against a bare Python start", min(own) / min(bare), 8, "times")


def _children_time() -> float:
    if sys.platform == "win32":
        return 0.0
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def rows(home: Path, quick: bool) -> Iterator[Row]:
    runs, last = 3 if quick else 5, release.install(home)
    if not last:
        print("Not measured: the row beside 1.1.0 needs git and the history.", file=sys.stderr)
    with metered():
        yield from waiting(runs)
        yield from comparison(runs)
        yield starving(runs)
    if sys.platform == "linux":
        longest = max(asyncio.run(screen.stalls(home, runs)))
        yield Row("The longest stall of the full screen while five bots deal", longest, 50, "ms")
    yield from evening(home / "host", *((15, 50) if quick else (50, 500)))
    yield from [ordinary_hand(last, 1 if quick else 3)] if last else ()
    with metered():
        yield verifying(home / "host")
    yield asyncio.run(catching_up(home / "host", home / "watcher"))
    yield Row("Listing the plays of the worst 13 cards in Tiến Lên", listing.thirteen_cards(), 10, "ms")
    yield Row("Listing an author's plays of 27 cards", listing.twenty_seven_cards(), None, "ms")
    yield from starting(runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer runs, and an evening of 50 hands")
    quick = parser.parse_args().quick
    os.environ["DEALERLESS_NETWORK"] = "loopback"
    print(f"One unit is {unit() * 1e6:.1f} microseconds. A figure that misses its target is in bold.\n")
    print("| Figure | Measured | Target |", "|---|---|---|", sep="\n")
    missed = False
    with TemporaryDirectory() as home:
        for row in rows(Path(home), quick):
            print(row, flush=True)
            missed |= row.ratio > 1
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
