"""A re-making gives no card away, favours none, and names whoever lies in it."""

from collections import Counter
from functools import partial

import pytest

from protocol.crypto.group import G, decode_points, encode_points, random_scalar, subtract, times
from protocol.crypto.proofs import RevealClaim
from protocol.deal.phases import Proved
from protocol.deal.player import Player
from protocol.wire import pack, unpack
from tests.engine.small_games import Stud, registered
from tests.protocol.deal.cheat import NOT_POINTS, WRONG_LENGTH, cancelling, spoiled
from tests.protocol.deal.dealing import Dealing, blame, seeded
from tests.protocol.deal.test_secrecy import Colluder, chi_squared, subsets

FALSE = "whose proof is false"


@pytest.fixture(autouse=True)
def stud():
    with registered(Stud):
        yield


def to_a_blinding(**arguments):
    """Seat 3 has stopped. Seats 1 and 2 have each seen a card, and the other three are locked."""
    return Dealing("small", "standard", **arguments).until("move").stop(3).until("blind")


def blinding(dealing, seat, z=5, edit=lambda claim, binding: claim, context=None):
    halves, binding = dealing.deal.step.halves, dealing.deal.binding(seat, context or dealing.context)
    claim = edit(RevealClaim(times(z, G), halves, [times(z, half) for half in halves]), binding=binding)
    return pack(Proved(encode_points([claim.key, *claim.s]), claim.prove(z, binding, dealing.entropy)))


def swapping(claim, binding):
    """Moves a seen card's tag to another fresh card, so that the seen card would be dealt twice."""
    return claim._replace(s=[*claim.s[2:4], *claim.s[:2], *claim.s[4:]])


LIES = {
    "one false product": ({"edit": partial(spoiled, field="s")}, FALSE),
    "errors that cancel": ({"edit": partial(cancelling, field="s")}, FALSE),
    "two cards swapped": ({"edit": swapping}, FALSE),
    "another secret": ({"edit": lambda claim, binding: claim._replace(key=G)}, FALSE),
    "a secret of zero": ({"z": 0}, NOT_POINTS),
    "a card left out": (
        {"edit": lambda claim, binding: claim._replace(a=claim.a[2:], s=claim.s[2:])},
        WRONG_LENGTH,
    ),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_false_blinding_names_only_its_author(lie):
    dealing, (how, why) = to_a_blinding(), LIES[lie]
    payloads, expected = dealing.write() | {2: blinding(dealing, 2, **how)}, (2, f"a blinding {why}")
    assert blame(dealing.close, payloads) == expected
    assert [blame(dealing.deal.check, *each, dealing.context) for each in payloads.items()] == [
        None,
        expected,
    ]
    assert blame(dealing.close, payloads | {2: blinding(dealing, 2)}) is None


def test_a_blinding_holds_only_for_its_own_seat_and_step():
    dealing = to_a_blinding()
    for payload in (blinding(dealing, 1), blinding(dealing, 2, context=dealing.log[-1].context)):
        assert blame(dealing.deal.check, 2, payload, dealing.context) == (2, f"a blinding {FALSE}")


def test_seats_whose_secrets_cancel_can_open_no_tag():
    dealing = to_a_blinding()
    dealing.close({1: blinding(dealing, 1, z=5), 2: blinding(dealing, 2, z=-5)})
    for seat, payload in dealing.write().items():
        assert blame(dealing.deal.check, seat, payload, dealing.context) == (seat, f"a reveal {NOT_POINTS}")
        a, binding = [G] * len(dealing.deal.step.owed(seat)), dealing.deal.binding(seat, dealing.context)
        claim = RevealClaim(dealing.deal.deck.keys[seat], a, [dealing.deal.deck.keys[seat]] * len(a))
        forged = pack(Proved(encode_points(claim.s), claim.prove(dealing.secret(seat), binding, seeded(0))))
        assert blame(dealing.deal.check, seat, forged, dealing.context) == (seat, f"a reveal {FALSE}")


def test_a_blinding_has_a_new_secret_each_time_that_is_not_the_key_and_is_never_stored():
    dealing = to_a_blinding()
    stored = dict(dealing.vaults[1])
    keys = {unpack(dealing.write()[1], Proved).points[:33] for _ in range(3)}
    assert len(keys | {encode_points([dealing.deal.deck.keys[1]])}) == 4
    assert dealing.vaults[1] == stored


def test_a_stacked_remaking_is_refused_at_its_proof():
    dealing = Dealing("small", "standard").until("move").stop(3)
    dealing.step()
    player, shuffle = dealing.players[2], dealing.deal.step.round
    deck = unpack(dealing.write()[2], bytes)
    dealing.close({2: pack(deck[:66] + deck[:-66])})
    player._applied = (shuffle.decks[-1], player._applied[1])
    assert blame(dealing.close, dealing.write()) == (2, f"a shuffle {FALSE}")


def opened_by(dealing, seats, copies):
    """The card points that these seats' keys, in any mix, find in the copies."""
    keys = [sum(map(dealing.secret, some)) for some in subsets(seats)]
    points = (subtract(b, times(x, a)) for (a, b), _ in copies for x in keys)
    return {point for point in points if point in dealing.deal.deck.faces}


def test_those_who_stay_can_neither_open_the_leavers_cards_nor_find_them_by_elimination():
    dealing = Dealing("ratatat", "classic").until("move").play("draw")
    deck, own = dealing.deal.deck, [*range(4), *dealing.players[1].faces]
    old = [*deck.table.values(), *(copy for each in deck._personal.values() for copy in each.values())]
    leavers = opened_by(dealing, dealing.seats, [deck.table[card] for card in own])
    known = opened_by(dealing, (2, 3), old) | set(deck.public.values())
    assert len(leavers) == 5
    assert known.isdisjoint(leavers)

    dealing.stop(1).until("move")
    new = [copy for copy in deck.table.values() if copy not in old]
    assert opened_by(dealing, (2, 3), new) == deck.faces.keys() - known  # So nothing is left to subtract.
    assert not opened_by(dealing, (1, 2), new)
    assert not opened_by(dealing, (1, 3), new)
    assert dealing.until().deal.deck.public.keys().isdisjoint(own)


def test_the_tags_are_no_use_without_every_seats_blinding_secret():
    class Telling(Player):
        def _blind(self, step, binding):
            self.z = random_scalar(seeded(self.seat))
            self._entropy = seeded(self.seat)
            return super()._blind(step, binding)

    dealing = to_a_blinding(makers=dict.fromkeys((1, 2), Telling))
    dealing.step()
    step, payloads = dealing.deal.step, dealing.write()
    shares = {}
    for seat, payload in payloads.items():
        owed = step.owed(seat)
        shares[seat] = dict(zip(owed, decode_points(unpack(payload, Proved).points, len(owed)), strict=True))
    tags, one, other = set(step.points(shares).values()), dealing.players[1].z, dealing.players[2].z

    def linked(secrets):
        return {
            times(sum(some), point) for some in subsets(secrets) for point in dealing.deal.deck.faces
        } & tags

    assert not linked([1, other, *map(dealing.secret, dealing.seats)])
    assert len(linked([one, other])) == 5


def piles(runs, makers=None):
    """How often each pile is turned, after re-makings of one and the same deal."""
    counts, dealing = Counter(), Dealing("small", "standard").until("move")
    unseen, log, context = {dealing.peek(card) for card in (2, 3, 4)}, dealing.log[:], dealing.context
    for seed in range(runs):
        dealing.log, dealing.context = log[:], context
        dealing.deal = dealing.replay()
        for seat in dealing.seats:
            maker = (makers or {}).get(seat, Player)
            dealing.players[seat] = maker(dealing.deal, seat, dealing.vaults[seat], seeded(f"{seed} {seat}"))
            dealing.players[seat].dealing = dealing
        dealing.stop(3).until("move")
        counts[dealing.peek(3), dealing.peek(4)] += 1
    assert all(one != other and {one, other} < unseen for one, other in counts)
    return chi_squared(counts, 6)


@pytest.mark.parametrize("runs", [72, pytest.param(3000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("ring", [None, (2, 3)], ids=["honest", "with the leaver's key"])
def test_a_remade_pile_is_uniform_over_the_cards_that_nobody_who_stays_has_seen(ring, runs):
    # The bound is χ² at p = 0.001, for 5 degrees of freedom.
    assert piles(runs, ring and {2: partial(Colluder, ring=ring, sorts=True)}) < 20.5


def test_the_last_to_shuffle_does_stack_that_pile_given_the_honest_seats_secret():
    assert piles(8, {2: partial(Colluder, ring=(1, 2), sorts=False)}) > 20.5
