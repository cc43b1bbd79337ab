"""Every fault of the dishonest player is refused, and laid at its own door."""

from functools import cache, partial

import pytest

from protocol.crypto.group import (
    IDENTITY,
    add,
    decode_ciphers,
    decode_points,
    encode_ciphers,
    encode_points,
    subtract,
)
from protocol.deal.phases import Proved
from protocol.wire import pack, unpack
from tests.protocol.deal.cheat import FAULTS, Cheat, nudged, rogue_key
from tests.protocol.deal.dealing import Dealing, blame, to_a_mix

CHEAT = 2

before_a_mix = cache(to_a_mix)


def forged(name, seats=2):
    """A hand at the step of the fault, and that step's payloads."""
    fault = FAULTS[name]
    if fault.kind == "mix":
        dealing = before_a_mix()
        cheat = Cheat(dealing.deal, CHEAT, dealing.vaults[CHEAT], dealing.entropy, fault=name)
        cheat.earlier = dealing.log[-1].context
        return dealing, {CHEAT: cheat.write(dealing.context)}
    for seed in range(10):
        dealing = Dealing(
            fault.game, fault.rules, seats, seed=seed, makers={CHEAT: partial(Cheat, fault=name)}
        )
        while dealing.deal.awaited:
            payloads = dealing.write()
            if dealing.players[CHEAT].cheated:
                return dealing, payloads
            dealing.close(payloads)
    raise AssertionError("The chance never came.")


@pytest.mark.parametrize("seats", [2, pytest.param(6, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_refused_and_names_only_its_author(name, seats):
    dealing, payloads = forged(name, seats)
    deal, step, expected = dealing.deal, dealing.deal.step, (CHEAT, FAULTS[name].reason)
    assert deal.kind == FAULTS[name].kind
    assert blame(deal.advance, payloads, dealing.context) == expected
    for seat, payload in payloads.items():
        assert blame(deal.check, seat, payload, dealing.context) == (expected if seat == CHEAT else None)
    assert deal.step is step


def test_a_forged_card_is_found_in_the_long_batch_of_a_full_table():
    dealing, payloads = forged("errors that cancel between halves", seats=6)
    assert blame(dealing.close, payloads) == (CHEAT, "a shuffle whose proof is false")


@pytest.mark.parametrize("name", ["rogue key", "false reveal", "false share in a show", "lie about a face"])
def test_a_refused_entry_leaves_the_hand_as_it_was(name):
    dealing, payloads = forged(name)
    assert blame(dealing.close, payloads)
    assert dealing.until().deal.result == dealing.replay().result is not None


def test_a_key_built_from_the_others_is_refused():
    dealing = Dealing(makers={3: partial(Cheat, fault="rogue key")})
    payloads = dealing.write()
    others = add(*(decode_points(unpack(payloads[seat], Proved).points, 1)[0] for seat in (1, 2)))
    payloads[3] = rogue_key(dealing.players[3], dealing.context, others)
    assert blame(dealing.close, payloads) == (3, "a key whose proof is false")


@pytest.mark.parametrize("kind", ["key", "proof", "show", "reveal"])
def test_a_copy_of_another_seats_entry_is_refused(kind):
    dealing = Dealing(seats=2, first=None).until(kind)
    payloads = dealing.write()
    assert blame(dealing.close, {1: payloads[1], 2: payloads[1]})[0] == 2


def test_errors_that_cancel_between_two_seats_blame_each():
    dealing = Dealing().until("proof")
    payloads = dealing.write()
    payloads |= {2: nudged(payloads[2], [0, 0, 0, 1]), 3: nudged(payloads[3], [0, 0, 0, -1])}
    assert blame(dealing.close, payloads)[0] == 2
    assert [bool(blame(dealing.deal.check, *entry, dealing.context)) for entry in payloads.items()] == [
        0,
        1,
        1,
    ]


def test_the_lowest_cheat_is_named_even_if_a_later_entry_is_junk():
    dealing = Dealing().until("proof")
    payloads = dealing.write()
    assert blame(dealing.close, payloads | {2: nudged(payloads[2], [1, 0, 0, 0]), 3: b"junk"})[0] == 2


def test_an_honest_seat_that_shuffles_a_stacked_deck_is_not_blamed():
    dealing = Dealing(makers={1: partial(Cheat, fault="duplicated card")}).until("proof")
    blamed = [blame(dealing.deal.check, *entry, dealing.context) for entry in dealing.write().items()]
    assert blamed == [(1, "a shuffle whose proof is false"), None, None]


def test_an_honest_seat_can_shuffle_and_prove_a_deck_of_opposite_and_equal_points():
    dealing = Dealing(seats=2).until("shuffle")
    (cipher, *_) = decode_ciphers(unpack(dealing.write()[1], bytes), 52)
    opposite = cipher._make(subtract(IDENTITY, half) for half in cipher)
    dealing.close({1: pack(encode_ciphers([cipher, opposite] * 26))})
    dealing.step()
    assert blame(dealing.deal.check, 2, dealing.players[2].write(dealing.context), dealing.context) is None


def test_steering_a_personal_copy_to_the_identity_needs_a_logarithm_that_nobody_has():
    dealing = Dealing(seats=2).until("show")
    payloads = dealing.write()
    (part,) = unpack(payloads[2], tuple[Proved, ...])
    a, *_ = dealing.deal.step.owed(2)[1].values()
    steered = Proved(encode_points([subtract(IDENTITY, a)]) + part.points[33:], part.proof)
    assert blame(dealing.close, payloads | {2: pack([steered])}) == (
        2,
        "a showing of cards whose proof is false",
    )


def test_a_move_out_of_turn_or_after_the_end_is_refused():
    dealing = Dealing(seats=2).until("move")
    (payload,) = dealing.write().values()
    for seat in (2, 0, 7):
        assert blame(dealing.deal.check, seat, payload, dealing.context) == (seat, "an entry out of turn")
    assert blame(dealing.until().deal.check, 1, payload, dealing.context) == (1, "an entry out of turn")


def test_a_pass_is_remembered_only_for_the_same_bytes_at_the_same_place():
    dealing = Dealing(seats=2)
    payloads = dealing.write()
    dealing.deal.check(2, payloads[2], dealing.context)
    assert blame(dealing.close, payloads | {2: payloads[1]}) == (2, "a key whose proof is false")
    assert blame(dealing.deal.check, 2, payloads[2], dealing.context._replace(previous=bytes(32)))
    dealing.close(payloads)
    for seat, payload in payloads.items():
        assert blame(dealing.deal.check, seat, payload, dealing.log[0].context)
