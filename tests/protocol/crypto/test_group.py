from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.crypto import group
from protocol.crypto.digits import BETA, FIELD, signed_digits
from protocol.crypto.equations import hold
from protocol.crypto.group import (
    IDENTITY,
    G,
    Q,
    add,
    hashed_point,
    public_sum,
    ranked_sum,
    secret_sum,
    subtract,
    times,
)
from protocol.wire import Malformed
from protocol.words import WORDS, spell
from tests.protocol.deal.dealing import seeded

P = hashed_point("test/point", 0)
scalars = st.sampled_from([0, 1, -1, Q, Q - 1, Q + 1]) | st.integers(-(Q**2), Q**2)
points = st.sampled_from([IDENTITY, G, P, times(-1, G), times(-1, P)])


@given(st.lists(st.tuples(scalars, points), max_size=5))
def test_both_kinds_of_sum_agree_even_on_zero_and_the_identity(terms):
    assert secret_sum(terms) == public_sum(terms)
    assert public_sum(terms + [(-scalar, point) for scalar, point in terms]) == IDENTITY


@given(st.lists(st.tuples(scalars, points), max_size=5), st.sampled_from([1, 100]))
def test_a_sum_by_buckets_is_right_even_where_points_cancel_or_double(terms, wide_from):
    with patch.multiple(group, _BUCKETS_FROM=1, _WIDE_FROM=wide_from):
        assert public_sum(terms) == secret_sum(terms)


@pytest.mark.parametrize("bits", [5, 6])
def test_the_digits_of_a_scalar_give_it_back(bits):
    root, entropy = 0x5363AD4CC05C30E0A5261C028812645A122E22EA20816678DF02967C1B23BD72, seeded(0)
    assert times(root, P)[1:33] == (int.from_bytes(P[1:33]) * BETA % FIELD).to_bytes(32)
    wanted = [1, Q - 1, Q // 2, root, Q - root, *(group.random_scalar(entropy) for _ in range(3000))]
    halves = [0] * 2 * len(wanted)
    for digits in signed_digits(wanted, bits):
        halves = [(sum << bits) + digit - 2 ** (bits - 1) for sum, digit in zip(halves, digits, strict=True)]
    assert [(k + m * root) % Q for k, m in zip(halves[::2], halves[1::2], strict=True)] == wanted
    assert max(map(abs, halves)) < 1.3 * 2**128  # Digits of five bits reach 1.9 times that power.


@given(st.lists(points, max_size=20))
def test_a_ranked_sum_counts_each_point_by_its_place(ranked):
    assert ranked_sum(ranked) == secret_sum(enumerate(ranked, 1))


@pytest.mark.parametrize("count", [250, 700])
def test_every_term_of_a_long_sum_counts(count):
    entropy = seeded(0)
    terms = [(group.random_scalar(entropy), hashed_point("test/point", i)) for i in range(count)]
    total = secret_sum(terms)
    with patch.object(group, "_bucket_sum", wraps=group._bucket_sum) as by_buckets:
        assert public_sum(terms) == total
        assert public_sum([*terms, (-1, total)]) == IDENTITY
    assert by_buckets.call_count == 2


def test_a_long_sum_refuses_a_term_that_is_off_the_curve():
    # So that the curve library is handed no half-read point, even with the check taken out.
    unsummed = patch.multiple(group, _BUCKETS_FROM=1, _negated=list, _collapse=lambda _: [])
    with unsummed, pytest.raises(ValueError, match="no point"):
        public_sum([(2, P), (3, G[:-1] + b"\0")])


@given(scalars, scalars, points)
def test_the_group_laws_hold(a, b, point):
    assert add(times(a, point), times(b, point)) == times(a + b, point)
    assert subtract(times(a, point), times(b, point)) == times(a - b, point)
    assert times(a, times(b, point)) == times(a * b, point)


def test_points_and_scalars_come_back_as_they_were_sent():
    sent = [G, P, times(-1, P)]
    assert group.decode_points(group.encode_points(sent), 3) == sent
    assert group.decode_scalars(group.encode_scalars([0, -1]), 2) == [0, Q - 1]


def test_only_two_tags_begin_a_point():
    for tag in set(range(256)) - {2, 3}:
        with pytest.raises(Malformed):
            group.decode_points(bytes([tag]) + G[1:33], 1)


def test_the_identity_is_never_read():
    with pytest.raises(Malformed):
        group.decode_points(group.encode_points([IDENTITY]), 1)


def test_a_scalar_has_one_spelling():
    for second in (Q, Q + 1, 2**256 - 1):
        with pytest.raises(Malformed):
            group.decode_scalars(second.to_bytes(32), 1)


def test_a_random_scalar_is_never_zero():
    for number in (0, Q - 1, Q, 2**512 - 1):
        assert 0 < group.random_scalar(lambda size, number=number: number.to_bytes(size)) < Q


def test_hashed_points_differ_by_label_and_by_number():
    labels = ("point/card", "point/cut", "point/generator")
    assert len({G} | {hashed_point(label, number) for label in labels for number in range(80)}) == 241


def test_a_batch_holds_only_if_each_equation_does():
    true = [(2, G), (-1, times(2, G))]
    assert hold([], seeded(0))
    assert hold([true, true], seeded(0))
    assert not hold([true, [(1, P)], [(-1, P)]], seeded(0))
    assert not hold([[(1, P)]], bytes)  # Even a weight drawn as all zeros must count.


def test_each_byte_has_a_plain_word_of_its_own():
    assert len(set(WORDS)) == len(WORDS) == 256
    assert all(word.isascii() and word.isalpha() and word.islower() for word in WORDS)
    assert spell(b"\x00\xff") == "acorn zebra"
