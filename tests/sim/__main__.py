"""python -m tests.sim FIRST [LAST]: runs those seeds. One seed alone also prints its story."""

import argparse
import time
import traceback

from tests.sim.storm import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.sim", description="Runs the simulator's seeds.")
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int, nargs="?")
    asked = parser.parse_args()
    seeds = range(asked.first, (asked.first if asked.last is None else asked.last) + 1)
    failed, started = [], time.process_time()
    for seed in seeds:
        try:
            simulate(seed, print) if len(seeds) == 1 else simulate(seed)
        except Exception as error:
            failed.append(seed)
            story = traceback.format_exc() if len(seeds) == 1 else repr(error)[:150]
            print(f"Seed {seed} failed: {story}", flush=True)
    passed, spent = len(seeds) - len(failed), time.process_time() - started
    print(f"{passed} of {len(seeds)} seeds passed, in {spent:.0f} CPU-seconds.")
    return int(bool(failed))


raise SystemExit(main())
