"""Each check in the deal's verifier is needed: with it removed, honest play passes and a test fails."""

from collections import UserDict
from functools import partial
from unittest.mock import patch

import pytest

from engine.rules.hand import Hand
from protocol.crypto import equations, group, proofs, shuffle
from protocol.deal import deal, phases
from protocol.deal.deal import Deal, Passed
from protocol.deal.deck import Deck
from tests.engine import test_prices
from tests.engine.small_games import Stud, registered
from tests.protocol.crypto import test_group, test_proofs
from tests.protocol.crypto.claims import DENIAL_LIES, KINDS, accepts, proved
from tests.protocol.deal import test_cheats, test_deal, test_denials, test_remaking, test_remaking_secrecy
from tests.protocol.mutation import calls, conditions, last_yields_merged, mutants, raises, replaced, yields

NO_CLAIM = "lambda *_: type('NoClaim', (), {'equations': lambda *_: []})()"

MUTANTS = [
    *(
        mutant
        for module in (group, equations, proofs, shuffle, phases, deal)
        for mutant in mutants(module, raises, yields, calls("feed", "absorb"))
    ),
    *mutants(equations.Challenges.feed, replaced("to_bytes", "lambda size: b''")),
    *mutants(equations.hold, replaced("entropy", "bytes")),
    *mutants(shuffle.ShuffleClaim.equations, last_yields_merged),
    *mutants(Deal._checked, replaced("hold", "lambda *_: True")),
    *mutants(phases.BlindStep.read, replaced("RevealClaim", NO_CLAIM)),
    *mutants(Deal._remake, conditions)[1:2],  # That the seen cards are struck out.
    *mutants(Deck.hidden_points, conditions),
    *mutants(Deck.sources, conditions),
    *mutants(Hand.stop, raises)[1:],  # That no mixed shuffle is made again.
]


def fault(name):
    return partial(test_cheats.test_a_fault_is_refused_and_names_only_its_author, name, 2)


def forgery(lie):
    return partial(test_proofs.test_a_forged_shuffle_fails_wherever_the_lie_is_hidden, lie)


def hashing(kind):
    return partial(test_proofs.test_each_challenge_depends_on_all_that_came_before_it, kind)


def remaking(test, *arguments):
    def witness():
        with registered(Stud):
            test(*arguments)

    return witness


remembering = test_cheats.test_a_pass_is_remembered_only_for_the_same_bytes_at_the_same_place

# For each function, the test that must fail without each of its checks, in their order. One may serve all.
WITNESSES = {
    "_bucket_sum": [test_group.test_a_long_sum_refuses_a_term_that_is_off_the_curve],
    "decode_points": [test_group.test_the_identity_is_never_read],
    "decode_scalars": [test_group.test_a_scalar_has_one_spelling],
    "_split": [fault("byte after a point")],
    "Challenges.__init__": [fault(f"key from another {place}") for place in ("table", "hand", "seat")],
    "Challenges.absorb": [hashing("key")],
    "Challenges.draw": [fault("errors that cancel across a show")],
    "Challenges.feed": [partial(test_proofs.test_a_proof_holds_only_where_it_was_made, "key")],
    "hold": [fault("errors that cancel in a batch")],
    "KeyClaim.equations": [fault("rogue key")],
    "KeyClaim.challenges": [hashing("key")],
    "RevealClaim.equations": [fault("reveal under another key"), fault("false reveal")],
    "RevealClaim.challenges": [hashing("reveal")],
    "ShowClaim.equations": [
        *map(fault, ["show under another key", "false mask in a show", "false share in a show"])
    ],
    "ShowClaim.challenges": [hashing("show")],
    "DenialClaim.equations": [
        partial(test_proofs.test_a_false_denial_fails_wherever_the_lie_is_hidden, lie) for lie in DENIAL_LIES
    ],
    "DenialClaim.challenges": [hashing("denial")],
    "_challenge": [hashing("key")],
    "ShuffleClaim.equations": [
        *map(forgery, ["first product", "last product", "factors", "middle product", "exponents"]),
        *map(fault, ["altered first half", "altered second half", "errors that cancel between halves"]),
    ],
    "ShuffleClaim.challenges": [hashing("shuffle")],
    "first_challenge": [hashing("shuffle")],
    "second_challenges": [hashing("shuffle")],
    "last_challenge": [hashing("shuffle")],
    "ShowStep.read": [fault("show that leaves out a seat")],
    "BlindStep.read": [
        remaking(test_remaking_secrecy.test_a_false_blinding_names_only_its_author, "two cards swapped")
    ],
    "Deal._remake": [remaking(test_remaking_secrecy.piles, 1)],
    "Deck.hidden_points": [test_remaking.test_the_last_hidden_card_needs_no_shuffle],
    "Deck.sources": [test_remaking.test_a_card_that_two_seats_have_seen_is_struck_out_once],
    "Hand.stop": [test_prices.test_where_a_needed_card_can_not_be_made_again_the_seats_still_pay],
    "MoveStep.reveal": [test_deal.test_rules_that_let_a_move_open_an_unseen_card_do_not_crash_the_checker],
    "MoveStep.read": [
        *map(fault, ["move with needless shares", "lie about a face"]),
        test_denials.test_a_revoke_with_no_proof_is_refused,
    ],
    "Deal.check": [test_cheats.test_a_move_out_of_turn_or_after_the_end_is_refused],
    "Deal.advance": [test_deal.test_a_step_closes_only_on_every_seat_awaited],
    "Deal._checked": [fault("rogue key"), fault("duplicated card")],
    "Deal._read": [*map(fault, ["identity key", "lie about a face", "another's card"])],
    "Deal._shuffled": [test_deal.test_no_card_is_shown_before_every_shuffle_is_proved],
}

# Where a false entry that gets by can't even be played, the error that it then causes.
CRASHES = {
    "RevealClaim.equations": [KeyError],  # The shares open to no card.
    "ShowStep.read": [KeyError],  # A seat's pair is missing.
    "Deal.advance": [IndexError],  # There is no such seat.
    "Deal._remake": [ValueError],  # More cards are left than were locked.
    "Deck.hidden_points": [ValueError],  # Likewise.
    "Deal._read": [TypeError],  # The error is swallowed, and nothing is read.
}


def checks_of(owner):
    return [mutant for mutant in MUTANTS if mutant.owner == owner]


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.name)
def test_a_test_fails_without_this_check(mutant):
    witnesses = WITNESSES[mutant.owner]
    witness = witnesses[checks_of(mutant.owner).index(mutant) % len(witnesses)]
    with mutant.applied():
        assert all(accepts(*proved(kind, size=2)) for kind in KINDS)
        assert mutant.is_caught_by(witness, CRASHES.get(mutant.owner, ()))


@pytest.mark.parametrize("part", [slice(1, 3), slice(0, 3, 2), slice(2)], ids=["place", "payload", "step"])
def test_a_test_fails_if_a_pass_is_remembered_without_its(part):
    class ByPart(UserDict):
        def __contains__(self, key):
            return key[part] in self.data

        def __getitem__(self, key):
            return self.data[key[part]]

        def __setitem__(self, key, value):
            self.data[key[part]] = value

    def forgetful(passed):
        passed.values = ByPart()

    with patch.object(Passed, "__init__", forgetful), pytest.raises(AssertionError):
        remembering()


@pytest.mark.parametrize("owner", WITNESSES)
def test_every_witness_has_its_check(owner):
    assert checks_of(owner)
    assert len(WITNESSES[owner]) in (1, len(checks_of(owner)))
