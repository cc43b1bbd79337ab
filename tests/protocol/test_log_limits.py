"""`verify` holds one record at a time, and refuses what is too large before it costs anything."""

import gc
import json
import subprocess
import sys
import tracemalloc
from io import BytesIO
from pathlib import Path

import pytest

from protocol import transcript
from protocol.audit import audit
from protocol.transcript import HEADER, MAX_RECORD, STEP
from protocol.wire import MAX_ITEMS, MAX_MESSAGE, Malformed, pack, unpack
from tests.protocol.dealing import seeded
from tests.protocol.log_cases import dealt
from tests.protocol.scribe import Scribe, verify
from tests.protocol.test_replica import crowded

MIB = 1 << 20
CAPPED = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({200 * MIB}, {200 * MIB}))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from cli.main import main
sys.exit(main())
"""


def bombs(size):
    """Each costs far more to hold than to send."""
    wide = b"\xdc" + MAX_ITEMS.to_bytes(2)
    for piece in (b"\x90", b"\x80", b"\xc4\x02ab", b"\xcd\xff\xff", b"\xc7\0\1"):
        row = wide + piece * MAX_ITEMS
        yield (wide + row * MAX_ITEMS)[:size]
    yield (wide * size)[:size]
    yield b"\x91" * size


def traced(work):
    """The bytes that its result keeps, and the most that it held."""
    gc.collect()
    tracemalloc.start()
    try:
        result = work()
        gc.collect()
        return result, *tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def growth(short, long):
    """Of what `verify` holds as it reaches the end, for each record of the report."""
    verify(long)  # Caches are filled.

    def at_the_end(data):
        file, held = BytesIO(data), []

        def read(size):
            if not (chunk := file.read(size)):
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])
            return chunk

        return len(traced(lambda: audit(read, seeded(0)))[0].records), held[0]

    (few, less), (many, more) = at_the_end(short), at_the_end(long)
    return (more - less) // max(1, many - few)


def repeated(scribe, times, play):
    files = []
    for count in (times, 3 * times):
        for _ in range(count):
            play(scribe)
        files.append(scribe.file())
    return files


def test_steps_cost_no_memory_once_they_are_checked():
    short, long = repeated(dealt(), 100, lambda scribe: scribe.call("An", "Bo"))
    assert len(long) - len(short) > 200_000
    assert growth(short, long) < 2000


def test_a_finished_hand_leaves_only_a_small_summary():
    size = growth(*repeated(Scribe(), 2, lambda scribe: scribe.call("An", "Bo").until()))
    print(f"A finished hand of Catte for two: {size} bytes")
    assert size < 2500


@pytest.mark.parametrize(("names", "most"), [(6, 1000), (256, 10_000)])
def test_a_void_hand_leaves_only_a_small_summary(names, most):
    size = growth(*repeated(crowded(names), 10, lambda scribe: scribe.call("An", "Guest 0").call("An")))
    print(f"A void hand at a table of {names} names: {size} bytes")
    assert size < most


def test_no_message_costs_more_than_twenty_times_its_limit_to_refuse():
    for bomb in bombs(MAX_MESSAGE):
        refusal, _, peak = traced(lambda bomb=bomb: pytest.raises(Malformed, unpack, bomb, tuple[bytes, ...]))
        assert refusal
        assert peak < 20 * MAX_MESSAGE


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(
    "start",
    [
        b"",
        HEADER,
        HEADER + STEP + b"\x7f\xff\xff\xff",
        HEADER + transcript.record(STEP, list(bombs(MAX_RECORD))[5]),
        HEADER + transcript.record(STEP, pack([bytes(MAX_RECORD - 6)])),
    ],
    ids=["zeros", "header", "long record", "nested arrays", "long entry"],
)
def test_a_huge_file_is_refused_under_a_cap_on_memory_and_time(start, tmp_path):
    path = tmp_path / "huge.transcript"
    with path.open("wb") as file:
        file.write(start)
        file.truncate(1 << 30)  # A hole, which takes no room on the disk.
    command = [sys.executable, "-c", CAPPED, "verify", str(path), "--json"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=300)
    assert (done.returncode, done.stderr, json.loads(done.stdout)["verdict"]) == (2, b"", "damaged")
