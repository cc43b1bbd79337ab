"""Messages and text: one spelling for each, and limits that are met before any work is done."""

import sys
import unicodedata
from typing import Any

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.words.matching import skeleton
from protocol.identity import is_signed, is_sound
from protocol.text import MAX_NAME, clean, distinct, is_clean, is_safe, outline
from protocol.wire import MAX_DEPTH, MAX_ITEMS, MAX_MESSAGE, MAX_TEXT, Malformed, pack, unpack
from tests.protocol.second_verifier import log as second_verifier

REFUSED = {
    "too long": pack(bytes(MAX_MESSAGE)),
    "too deep": b"\x91" * (MAX_DEPTH + 1) + b"\0",
    "deep enough to break a parser": b"\x91" * 100_000,
    "too many items": pack([0] * (MAX_ITEMS + 1)),
    "too many arrays": pack([[[]] * MAX_ITEMS] * 4),
    "too much text": pack("a" * (MAX_TEXT + 1)),
    "an empty map": b"\x80",
    "a map": b"\x81\0\0",
    "a timestamp": b"\xd6\xff\0\0\0\0",
    "an array that promises four billion items": b"\xdd\xff\xff\xff\xff",
    "an empty extension": b"\xc7\0\1",
    "text that is not UTF-8": b"\xa1\xff",
    "a surrogate": b"\xa3\xed\xa0\x80",
    "nothing": b"",
}
TRICKY = st.text(
    st.sampled_from("aAＡ e\u0301é\u200c\u200d\ufe0f\u202e\xa0\u2000\n2") | st.characters(), max_size=40
)


@pytest.mark.parametrize("name", REFUSED)
def test_a_message_past_a_limit_is_refused_as_it_is_parsed(name):
    with pytest.raises(Malformed, match=r"longer than|not in the expected form"):
        unpack(REFUSED[name], Any)


@pytest.mark.parametrize("data", [b"\xcc\1", b"\xd0\1", b"\xd9\1a", b"\xc5\0\1a", b"\xdc\0\0"])
def test_a_message_has_one_spelling(data):
    with pytest.raises(Malformed, match="shortest"):
        unpack(data, Any)


def test_a_message_at_each_limit_is_read():
    deep = msgpack.unpackb(b"\x91" * MAX_DEPTH + b"\0", use_list=False)
    for value in (bytes(MAX_MESSAGE - 5), deep, (0,) * MAX_ITEMS, "a" * MAX_TEXT):
        assert unpack(pack(value), Any) == value


@pytest.mark.parametrize(
    ("value", "shape"), [("AAAA", bytes), (b"a", str), (True, int), (1, bool), (1.0, int)]
)
def test_no_type_passes_for_another(value, shape):
    with pytest.raises(Malformed):
        unpack(msgpack.packb(value), shape)


@given(TRICKY)
def test_cleaned_text_is_clean_or_empty(text):
    line = clean(text, MAX_NAME)
    assert not line or is_clean(line, MAX_NAME)


@given(TRICKY)
def test_the_page_and_the_product_agree_on_text(text):
    assert is_clean(text, MAX_NAME) == bool(second_verifier.is_clean(text, MAX_NAME))
    assert outline(text) == second_verifier.outline(text)


def test_the_page_lists_the_same_characters():
    every = [chr(code) for code in (*range(0x20000), *range(0xE0000, 0xE1100), sys.maxunicode)]
    assert {each for each in every if not is_safe(each)} == second_verifier.FORBIDDEN
    assert {each for each in every if not outline(each)} == second_verifier.UNSEEN | {" "}
    assert {each for each in every if is_safe(each) and unicodedata.category(each)[0] == "Z"} == {" "}


@given(st.lists(TRICKY, max_size=12))
def test_names_that_were_made_distinct_are_fit_for_one_line(typed):
    names = []
    for name in filter(None, (clean(text, MAX_NAME) for text in typed * 2)):
        names.append(distinct(name, names))
    assert all(is_clean(name, MAX_NAME) for name in names)
    assert len(set(map(outline, names))) == len(set(map(skeleton, names))) == len(names)


@given(TRICKY)
def test_names_with_one_outline_have_one_skeleton(typed):
    name = clean(typed, MAX_NAME)
    assert skeleton(name) == skeleton(outline(name))


def test_a_name_that_only_looks_new_gets_a_number():
    assert [distinct(name, ["An"]) for name in ("AN", "Ａn", "A\u200dn", "Ann")] == [
        "AN 2",
        "Ａn 2",
        "A\u200dn 2",
        "Ann",
    ]


def test_the_signature_that_fits_every_message_is_refused():
    neutral = (1).to_bytes(32, "little")
    assert not is_signed(neutral, "status", b"anything", neutral + bytes(32))


def test_no_key_of_small_order_is_sound_in_any_spelling():
    p, eighth = second_verifier.P, second_verifier.edwards(second_verifier.Y_8, 0)
    point, ys = eighth, []
    for _ in range(8):
        ys.append(point[1] * pow(point[2], -1, p) % p)
        point = second_verifier.added(point, eighth)
    assert ys.index(1) == 7  # So these are all eight.
    for y in (*ys, p, p + 1, p + 3):
        assert not any(is_sound((y + sign).to_bytes(32, "little")) for sign in (0, 2**255))
    assert is_sound((3).to_bytes(32, "little"))
    assert not is_sound((3).to_bytes(31, "little"))
