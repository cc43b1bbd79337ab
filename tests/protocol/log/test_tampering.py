"""No byte of a transcript is outside the checks, and no edit of one blames an honest player."""

import random
from functools import cache
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.audit import audit
from protocol.log import transcript
from protocol.log.entries import split_entries
from protocol.log.transcript import EVIDENCE, MAGIC, MAX_RECORD, SIDE, STEP
from protocol.wire import pack
from tests.protocol.deal.dealing import seeded
from tests.protocol.log.cases import dealt
from tests.protocol.log.scribe import HEADER, Scribe, records_of, verify
from tests.protocol.log.vectors import stored

VECTORS = {name: data for name, (data, _) in stored().items()}
TAGS = (STEP, SIDE, EVIDENCE)


def changed(data, at, mask):
    return data[:at] + bytes([data[at] ^ mask]) + data[at + 1 :]


def is_refused(data):
    report = verify(data)
    return (report.verdict, report.charges) == ("damaged", ())


def blamed(records):
    return {charge.culprit for charge in verify(HEADER + b"".join(records)).charges}


@cache
def every_kind_of_record():
    scribe = dealt()
    side = scribe.aside(1)
    return scribe.accuse(scribe.entry("Bo", after=side.head)).expel().file()


@cache
def honest_lines():
    """Three lines of one table, which part at calls, and one of another table with the same players."""
    return (
        dealt().steps(3).call("An", "Bo").steps(2).call("An").records,
        dealt().call("An", "Bo").steps(4).records,
        Scribe().call("Bo", "An", "Cy").steps(2).call("An", "Cy").steps(1).records,
        dealt(seed=1).steps(3).records,
    )


@pytest.mark.parametrize("name", ["no-hand", "play-that-goes-on-after-a-false-step", None])
def test_a_change_to_any_byte_is_damage(name):
    data, masks = VECTORS[name] if name else every_kind_of_record(), random.Random(0)
    assert not is_refused(data)
    assert [at for at in range(len(data)) if not is_refused(changed(data, at, masks.randrange(1, 256)))] == []


@pytest.mark.soak
def test_a_change_to_any_bit_is_damage():
    data = every_kind_of_record()
    assert all(is_refused(changed(data, at, 1 << bit)) for at in range(len(data)) for bit in range(8))


@pytest.mark.parametrize("places", [2, pytest.param(100, marks=pytest.mark.soak)])
def test_a_change_to_any_record_of_a_whole_hand_is_damage(places):
    data, chance, start = VECTORS["one-hand"], random.Random(0), len(HEADER)
    for record in records_of(data):
        for at in chance.sample(range(start, start + len(record)), places):
            assert is_refused(changed(data, at, chance.randrange(1, 256)))
        start += len(record)


def test_bytes_added_or_taken_out_anywhere_are_damage():
    data = every_kind_of_record()
    assert all(is_refused(data[:at] + b"\0" + data[at:]) for at in range(0, len(data), 3))
    assert all(is_refused(data[:at] + data[at + 1 :]) for at in range(0, len(data), 3))


@pytest.mark.parametrize("name", ["one-hand", "cheat-who-is-left-out", "false-step-on-the-line"])
def test_nothing_unsigned_can_follow_the_end(name):
    empty = [transcript.record(tag, inside) for tag in TAGS for inside in (b"", pack([]), pack([b""]))]
    for extra in (b"\0", b"\n", STEP, STEP + b"\0", HEADER, *empty):
        assert is_refused(VECTORS[name] + extra)


def test_a_file_that_is_cut_is_fair_only_between_hands():
    records = records_of(VECTORS["one-hand"])
    starts = [HEADER + b"".join(records[:count]) for count in range(1, len(records) + 1)]
    assert [verify(start).verdict for start in starts] == [
        "fair",
        *["unfinished"] * (len(starts) - 2),
        "fair",
    ]
    assert all(is_refused(start[:-1]) for start in starts)


def test_records_that_are_moved_repeated_dropped_or_relabelled_are_damage():
    records = honest_lines()[0]
    for at, record in enumerate(records):
        before, after = records[:at], records[at + 1 :]
        edits = [[*before, tag + record[4:], *after] for tag in (SIDE, EVIDENCE)]
        edits += [[*records[:to], record, *records[to:]] for to in range(len(records) + 1)]
        if after:
            edits += [[*before, *after], [*before, after[0], record, *after[1:]]]
        assert all(is_refused(HEADER + b"".join(edit)) for edit in edits)


def test_no_splice_of_two_honest_lines_blames_anyone():
    first, *others = honest_lines()
    for one, other in [*((first, other) for other in others), *((other, first) for other in others)]:
        for end in range(1, len(one) + 1):
            assert not any(blamed(one[:end] + other[start:]) for start in range(len(other)))


@settings(max_examples=300)
@given(st.data())
def test_no_record_made_of_honest_entries_blames_anyone(data):
    line = data.draw(st.sampled_from(honest_lines()))
    end = data.draw(st.integers(1, len(line)))
    # The entries that belong at about this place, on any line, are the ones that might be believed.
    near = [item for each in honest_lines() for r in each[end - 1 : end + 2] for item in split_entries(r[8:])]
    made = st.builds(
        transcript.record, st.sampled_from(TAGS), st.lists(st.sampled_from(near), max_size=3).map(pack)
    )
    assert not blamed(line[:end] + data.draw(st.lists(made, min_size=1, max_size=2)))


@given(st.data())
def test_no_order_of_a_cheats_records_blames_anyone_else(data):
    records = records_of(VECTORS["evidence-after-side-steps"])
    end = data.draw(st.integers(1, len(records)))
    assert blamed(records[:end] + data.draw(st.lists(st.sampled_from(records), max_size=4))) <= {"Bo"}


def test_evidence_that_a_call_names_cannot_be_left_out():
    records = records_of(VECTORS["cheat-who-is-left-out"])
    assert is_refused(HEADER + b"".join(record for record in records if not record.startswith(EVIDENCE)))


def test_another_file_is_not_taken_for_a_newer_transcript():
    for data in (MAGIC, b"A shopping list, which is long enough."):
        assert verify(data).reason == "This file is not a Dealerless transcript."


def test_no_more_than_a_record_is_ever_asked_for():
    file, sizes = BytesIO(VECTORS["record-of-four-gigabytes"]), []
    audit(lambda size: sizes.append(size) or file.read(min(size, MAX_RECORD)), seeded(0))
    assert max(sizes) <= MAX_RECORD
