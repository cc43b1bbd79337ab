"""Fuzzes one of the project's parsers with atheris, which is no dependency and is installed by hand.

python -m tests.fuzz TARGET FOLDER [libFuzzer's options, such as -max_total_time=120]

The corpus grows in FOLDER, and an input that finds a fault is written beside it.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["engine", "protocol", "p2p"]):
    from tests.fuzz.targets import TARGETS

if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nThe targets are: {', '.join(TARGETS)}.")
name, corpus = sys.argv[1], Path(sys.argv[2], sys.argv[1])
corpus.mkdir(parents=True, exist_ok=True)
with TARGETS[name]() as (seeds, run):
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = ["-timeout=10", "-rss_limit_mb=512", "-keep_seed=1", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *limits, *sys.argv[3:]], run)
    atheris.Fuzz()
