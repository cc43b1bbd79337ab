"""Seeded fuzzing of entries, calls and transcripts. Where it is signed, the second verifier must agree."""

from functools import cache
from unittest.mock import DEFAULT, patch

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import make_terms
from protocol.log.calls import BadCall
from protocol.log.entries import Position, entry_body, read_entry
from protocol.log.read_calls import read_call
from protocol.log.transcript import EVIDENCE, STEP
from protocol.wire import Malformed, pack
from tests.protocol.log.cases import caught, dealt, resigned, three
from tests.protocol.log.outcome_cases import THREE, tiny, tiny_package
from tests.protocol.log.scribe import HEADER, Scribe, verify
from tests.protocol.log.vectors import OLD_FOLDER, stored, summary
from tests.protocol.second_verifier import deal as second_deal
from tests.protocol.second_verifier import log as second_verifier
from tests.rule_sets import RULE_SETS

ATOMS = (
    st.none()
    | st.booleans()
    | st.sampled_from([0, 1, 2, -1, -7, 20, 2**62 + 1, 2**64 - 1, -(2**63), 0.5, {}])
    | st.sampled_from([bytes(size) for size in (0, 16, 32, 33)])
    | st.sampled_from(
        ["", "An", "Cy", "call", "key", "classic", "ratatat", "stake", "Stake", "play", "redeal"]
    )
    | st.text(max_size=4)
)
VALUES = st.recursive(ATOMS, lambda inner: st.lists(inner, max_size=3), max_leaves=4)
SMALL = [data for data, _ in (*stored().values(), *stored(OLD_FOLDER).values()) if 0 < len(data) < 5000]


@cache
def scenes():
    return Scribe(), three(), caught(), caught().expel(), dealt().call("An")


def edited(draw, value):
    """One part of a nested list is replaced, dropped, repeated or moved."""
    if not isinstance(value, list) or not value:
        return draw(VALUES)
    at, edit = draw(st.integers(0, len(value) - 1)), draw(st.integers(0, 7))
    before, item, after = value[:at], value[at], value[at + 1 :]
    if edit < 5:
        return [*before, edited(draw, item), *after]
    return ([*before, *after], [*before, item, item, *after], [*before, *after, item])[edit - 5]


def agreed(data):
    found = summary(verify(data))
    assert found == second_verifier.verify(data)
    return found


@settings(max_examples=300)
@given(st.data())
def test_a_signed_body_is_refused_or_has_one_spelling(data):
    body = msgpack.packb(edited(data.draw, msgpack.unpackb(scenes()[1].entry("An").body)))
    try:
        entry = read_entry(resigned(body))
    except Malformed:
        return
    assert entry_body(entry.table, entry.previous, entry.author, entry.kind, entry.payload) == body


@given(st.binary(max_size=200) | VALUES.map(msgpack.packb))
def test_junk_is_no_call(payload):
    try:
        read_call(payload, Position(1, bytes(32)))
    except BadCall:
        return
    raise AssertionError("It was read.")


@settings(max_examples=200)
@given(st.data())
def test_both_verifiers_judge_any_signed_call_alike_and_it_blames_nobody_new(data):
    scribe = data.draw(st.sampled_from(scenes()))
    usual = st.sampled_from([scribe.roster, ["An", "Cy"], ["An"]])
    names = data.draw(usual | st.lists(st.sampled_from(["An", "Bo", "Cy", "Di"]), min_size=1, unique=True))
    named = data.draw(st.sampled_from([(), tuple(scribe.culprits)]))
    terms = data.draw(st.none() | st.sampled_from(sorted(RULE_SETS)).map(lambda pair: make_terms(*pair)))
    if scribe.replica.standing.playing and not set(names) <= set(scribe.roster):
        call = Scribe().draft(*names)
    else:
        call = scribe.draft(*names, terms=terms, evidence=named)
    value = msgpack.unpackb(pack(call))
    payload = msgpack.packb(edited(data.draw, value) if data.draw(st.booleans()) else value)
    found = agreed(scribe.ending(scribe.signed(payload, names)))
    assert found["verdict"] == "damaged" or len(found["culprits"]) == len(scribe.culprits)


@pytest.mark.parametrize("examples", [25, pytest.param(500, marks=pytest.mark.soak)])
@pytest.mark.parametrize("rules", ["priceless", "failing"])
def test_both_verifiers_judge_any_signed_outcome_alike(rules, examples):
    @settings(max_examples=examples)
    @given(st.data())
    def judge(data):
        names = data.draw(st.sampled_from([THREE, ["An", "Cy"], ["Bo"]]))
        leaves = {"An": scribe.leave("An", 7), "Bo": scribe.leave("Bo", 7)}
        *fields, outcome = msgpack.unpackb(
            pack(scribe.draft(*names, again=data.draw(st.booleans()), leaves=leaves))
        )
        edit = edited(data.draw, outcome)
        found = agreed(scribe.ending(scribe.signed(msgpack.packb([*fields, edit]), names)))
        assert found["verdict"] == "damaged" or not found["culprits"]

    # The proofs before the call are the same each time, and take the second verifier a second.
    with (
        tiny_package(),
        patch.multiple(second_deal, key_holds=DEFAULT, shuffle_holds=DEFAULT, reveal_holds=DEFAULT),
    ):
        scribe = tiny(rules, *THREE)
        judge()


@settings(max_examples=100)
@given(st.data())
def test_both_verifiers_judge_any_signed_payload_alike_and_blame_only_its_author(data):
    scribe = scenes()[1]
    an, bo, cy = sound_keys()
    payload = msgpack.packb(edited(data.draw, msgpack.unpackb(bo.payload)))
    entry = scribe.entry("Bo", data.draw(st.sampled_from(["key", "key", "move", ""])), payload)
    entries, tag = data.draw(st.sampled_from([([entry], EVIDENCE), ([an, entry, cy], STEP)]))
    found = agreed(scribe.ending(entries, tag))
    assert found.get("culprits", []) == ([] if entry == bo else ["Bo"])


@cache
def sound_keys():
    return scenes()[1].write()


@settings(max_examples=300)
@given(st.sampled_from(SMALL), st.data())
def test_a_garbled_transcript_gets_a_verdict_and_blames_nobody_new(original, data):
    start = data.draw(st.integers(0, len(original)))
    end = start + data.draw(st.integers(0, 400))
    insert = data.draw(st.binary(max_size=8) | st.sampled_from(SMALL).map(lambda other: other[start:end]))
    report = verify(original[:start] + insert + original[end:])
    assert "An" not in [charge.culprit for charge in report.charges] or verify(original).charges


@given(st.binary(max_size=300))
def test_junk_behind_a_header_is_damage(junk):
    for data in (junk, HEADER + junk, HEADER + STEP + len(junk).to_bytes(4) + junk):
        assert verify(data).verdict == "damaged"
