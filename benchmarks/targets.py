"""Measures every speed target in one run, at six seats. It takes about twelve minutes, or three with --quick.

One unit is one constant-time curve multiplication, timed beside each measurement. All is on loopback.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import waits
from deal import deal_cpu, in_units, mentalpoker_cpu, unit
from evening import play_evening

from p2p.address import Address
from p2p.archive import past_tables, transcript_of, verify_file
from p2p.client import join_table, resume_table
from p2p.profile import Profile

HERE = Path(__file__).resolve().parent
DEALERLESS = str(Path(sysconfig.get_path("scripts")) / "dealerless")
SCENARIO = HERE.parent / "seeds" / "catte" / "house-sweep.toml"


class Row(NamedTuple):
    name: str
    figure: float
    target: float
    unit: str = "units"
    at_least: bool = False

    @property
    def ratio(self) -> float:
        """At most 1 where the target holds."""
        return self.target / self.figure if self.at_least else self.figure / self.target

    def __str__(self) -> str:
        figure = f"{self.figure:,.0f}" if self.figure >= 100 else f"{self.figure:.2f}"
        target = f"{'>=' if self.at_least else '<='} {self.target:,g}"
        verdict = "holds" if self.ratio <= 1 else "MISSED"
        return f"{self.name:50}{figure:>8} {self.unit:9}{target:>10}{self.ratio:7.2f}  {verdict}"


def waiting(runs: int) -> Iterator[Row]:
    yield Row("From Deal to seeing one's cards", in_units(partial(waits.deal_wait, True), runs), 3600)
    first = partial(waits.deal_wait, True, first_hand=True)
    yield Row("  in a table's first hand, with its cut", in_units(first, runs), 3600)
    yield Row("A draw in Rat-a-Tat Cat", in_units(waits.draw_wait, runs), 300)
    yield Row("A look and a pass in Cockroach Poker", in_units(waits.pass_wait, runs), 300)


def comparison(runs: int) -> Iterator[Row]:
    if find_spec("mentalpoker") and find_spec("ecdsa"):
        # In pairs, so that a slow spell of the machine falls on both.
        share = median(in_units(deal_cpu, 1) / in_units(mentalpoker_cpu, 1) for _ in range(runs))
        yield Row("CPU for a proved deal, beside mentalpoker's", share, 0.333, "times")
    else:
        print("Not measured: the comparison needs `pip install mentalpoker ecdsa`.")


def evening(home: Path, early: int, late: int) -> Iterator[Row]:
    (cost,) = play_evening(early, "--practice")["units"]
    yield Row("CPU for a hand of Catte, six peers in one process", cost, 20_000)
    figures = play_evening(early, late, "--home", home)
    (cost, later_cost), (memory, later_memory) = figures["units"], figures["megabytes"]
    yield Row("CPU for a hand of Catte, in two processes", cost, 20_000)
    yield Row(f"  at hand {late}, against hand {early}", later_cost / cost, 1.1, "times")
    if memory:
        yield Row(f"Memory of one peer, at hand {late}", later_memory, 100, "MB")
        yield Row(f"  against hand {early}", later_memory / memory, 1.1, "times")
        before, after = figures["guests_megabytes"]
        print(f"(The five guests' one process grew from {before:.0f} MB to {after:.0f} MB.)")


def verifying(home: Path) -> Iterator[Row]:
    profile = Profile(home)
    path = transcript_of(profile, past_tables(profile)[0].table)
    before, start = unit(), time.process_time()
    report, _ = verify_file(path, profile)
    spent = time.process_time() - start
    assert report.verdict == "fair", report.reason
    yield Row("verify, for each hand of Catte", 2 * spent / (before + unit()) / report.hands, 2500)


async def catching_up(home: Path, watcher: Path) -> Row:
    """Both ends share this process, so it is slower than between two laptops."""
    start = time.perf_counter()
    host = await resume_table(Profile(home))
    print(f"(The host resumed in {time.perf_counter() - start:.2f} s.)")
    start = time.perf_counter()
    guest = await join_table(Profile(watcher), Address("127.0.0.1", host.port), name="Two", watch=True)
    async for _ in guest.events():
        if guest.snapshot.phase != "joining":
            break
    hands, spent = len(guest.snapshot.records), time.perf_counter() - start
    assert hands == len(host.snapshot.records)
    await asyncio.gather(guest.close(), host.close())
    return Row(f"A watcher catches up on {hands} hands", hands / spent, 10, "hands/s", at_least=True)


def starting(runs: int) -> Iterator[Row]:
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def seconds(*command: str) -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
        return time.perf_counter() - start

    for arguments in (["--help"], ["rules", "catte"], ["scenario", str(SCENARIO)]):
        ratios = [
            seconds(DEALERLESS, *arguments) / seconds(sys.executable, "-c", "") for _ in range(3 * runs)
        ]
        yield Row(f"dealerless {arguments[0]}, against a bare Python start", median(ratios), 8, "times")


def rows(home: Path, quick: bool) -> Iterator[Row]:
    runs = 3 if quick else 9
    yield from waiting(runs)
    yield from comparison(runs)
    yield from evening(home / "host", *((15, 50) if quick else (50, 500)))
    yield from verifying(home / "host")
    yield asyncio.run(catching_up(home / "host", home / "watcher"))
    yield from starting(runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer runs, and an evening of 50 hands")
    quick = parser.parse_args().quick
    os.environ["DEALERLESS_NETWORK"] = "loopback"
    print(
        f"One unit is {unit() * 1e6:.1f} microseconds. The last number is the figure's ratio to its target."
    )
    missed = False
    with TemporaryDirectory() as home:
        for row in rows(Path(home), quick):
            print(row, flush=True)
            missed |= row.ratio > 1
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
