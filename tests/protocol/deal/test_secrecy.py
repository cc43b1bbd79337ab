"""What the log and others' secrets do not give away. Each attack is also shown to work where it should."""

import ast
import inspect
from collections import Counter
from functools import partial
from itertools import combinations

import pytest

from protocol.crypto import proofs, shuffler
from protocol.crypto.group import decode_ciphers, halves, subtract, times
from protocol.deal import deck as deck_module
from protocol.deal import player
from protocol.deal.deal import Breach
from protocol.deal.phases import ShowStep
from protocol.deal.player import LostSecret, Player
from protocol.wire import unpack
from tests.protocol.deal.dealing import Dealing, seeded, to_a_mix


def subsets(items):
    return [subset for size in range(len(items) + 1) for subset in combinations(items, size)]


class Spy:
    """Has read the whole log, and tries each copy of a card with each mix of keys and published shares."""

    def __init__(self, dealing):
        self.dealing, self.swaps = dealing, []
        deal = dealing.replay(0)
        for _, context, payloads in dealing.log:
            for seat, payload in payloads.items() if isinstance(deal.step, ShowStep) else ():
                swaps, _ = deal.step.read(seat, payload, deal.binding(seat, context))
                self.swaps += [(card, pair) for (_, card), pair in swaps.items()]
            deal.advance(payloads, context)
        self.deck = deal.deck

    def copies(self, card):
        copies = [self.deck.table.get(card), *self.deck._personal.get(card, {}).values()]
        return [copy.cipher for copy in copies if copy]

    def opens(self, card, seats):
        secrets = [self.dealing.secret(seat) for seat in seats]
        shares = [s for other, (_, s) in self.swaps if other == card]
        peeled = [subtract(b, times(sum(some), a)) for a, b in self.copies(card) for some in subsets(secrets)]
        return {self.deck.faces.get(subtract(b, *some)) for b in peeled for some in subsets(shares)} - {None}

    def assert_known_only_to(self, card, *seats):
        assert self.opens(card, set(self.dealing.seats) - set(seats)) == set()
        for seat in seats:
            assert self.opens(card, [seat]) == {self.dealing.players[seat].faces[card]}


def test_a_hand_its_discards_and_the_undealt_cards_stay_secret_after_the_end():
    dealing = Dealing(seats=3)
    while dealing.until("move").deal.awaited:
        dealing.step(dealing.view(dealing.deal.awaited[0]).legal[0])
    spy = Spy(dealing)
    assert sum(name.startswith("discard") for name, _ in dealing.deal.answers) == 8
    for seat in dealing.seats:
        hidden = [card for card in dealing.players[seat].faces if card not in spy.deck.public]
        assert len(hidden) == (2 if seat == 1 else 6)
        for card in hidden:
            spy.assert_known_only_to(card, seat)
    for card in range(18, 52):
        assert not any(spy.opens(card, seats) for seats in combinations(dealing.seats, 2))
        assert spy.opens(card, dealing.seats) == {dealing.peek(card)}


def test_a_spied_slot_is_known_to_the_spy_and_not_its_owner():
    dealing = Dealing("ratatat", seats=3).until("move")
    while not (spying := [move for move in dealing.view(dealing.deal.awaited[0]).legal if "spy" in move]):
        legal = dealing.view(dealing.deal.awaited[0]).legal
        dealing.play(next(move for move in ("draw", "place 2", "end") if move in legal))
    (seat,) = dealing.deal.awaited
    card = list(dealing.play(spying[0]).players[seat].faces)[-1]
    assert card < 12
    Spy(dealing).assert_known_only_to(card, seat)


def test_a_card_passed_round_is_known_only_to_those_who_looked():
    dealing = Dealing("cockroach", seats=5).until("move")
    dealing.play(dealing.view(1).legal[0]).play("look").play("pass 3 ant").play("look").play("pass 4 fly")
    Spy(dealing).assert_known_only_to(list(dealing.players[3].faces)[-1], 1, 2, 3)


def test_a_card_can_not_be_followed_through_a_mix():
    dealing = to_a_mix()
    inputs = dealing.deal.step.inputs
    dealing.step()
    spy, mixed = Spy(dealing), dealing.deal.deck.shown[2][-len(inputs) :]
    assert "blank" in [dealing.players[2].faces[card] for card in mixed]
    for card in mixed:
        spy.assert_known_only_to(card, 2)
        assert not set(halves(spy.copies(card))) & set(halves(inputs))


class OneMask(Player):
    def _show(self, recipient, a, binding):
        entropy, self._entropy = self._entropy, lambda size: b"\1" * size
        try:
            return super()._show(recipient, a, binding)
        finally:
            self._entropy = entropy


@pytest.mark.parametrize(("maker", "leaks"), [(Player, False), (OneMask, True)])
def test_the_difference_of_two_passed_cards_gives_nothing_away(maker, leaks):
    dealing, passed = Dealing("cockroach", seats=3, makers={1: maker}).until("move"), []
    for _ in range(2):
        while dealing.deal.awaited != (1,) or "offer" not in dealing.view(1).legal[0]:
            legal = dealing.view(dealing.deal.awaited[0]).legal
            dealing.play("doubt" if "doubt" in legal else legal[0])
        dealing.play(dealing.view(1).legal[0]).play("look")
        passed.append(dealing.deal.deck.shown[2][-1])
    deck = dealing.deal.deck
    difference = subtract(*(deck._personal[card][2].cipher.b for card in passed))
    assert any(subtract(point, difference) in deck.faces for point in deck.faces) == leaks


def test_no_secret_is_in_a_payload_an_error_or_a_repr():
    dealing = Dealing(seats=2, first=None).until("proof")
    with pytest.raises(Breach) as caught:
        dealing.close({1: b"", 2: b""})
    things = [caught.value, LostSecret(), dealing.deal, dealing.deal.step, dealing.players[1]]
    text = repr([*things, *map(str, things), dealing.players[1]._applied])
    sent = b"".join(payload for closed in dealing.until().log for payload in closed.payloads.values())
    secrets = [secret for vault in dealing.vaults.values() for secret in vault.values()]
    assert len(secrets) == 6
    for secret in secrets:
        assert secret not in sent
        assert not any(
            form in text for form in (secret.hex(), repr(secret)[2:-1], str(int.from_bytes(secret)))
        )


@pytest.mark.parametrize("module", [player, proofs, shuffler, deck_module])
def test_code_that_holds_secrets_has_no_variable_time_multiplication(module):
    tree = ast.walk(ast.parse(inspect.getsource(module)))
    imported = {
        name.name for node in tree if isinstance(node, ast.Import | ast.ImportFrom) for name in node.names
    }
    assert not imported & {"public_sum", "hold", "keys", "btclib_secp256k1"}


class Colluder(Player):
    """Shuffles last, knowing the secrets of `ring`. It stacks the cards that it can read, and keeps the
    rest in the order in which they came, or else sorts them by what it sees."""

    def __init__(self, *args, ring, sorts):
        super().__init__(*args)
        self.ring, self.sorts, self.dealing = ring, sorts, None

    def _shuffle(self, shuffle):
        x = sum(map(self.dealing.secret, self.ring))
        seen = [None, *(subtract(b, times(x, a)) for a, b in shuffle.decks[-1])]
        wanted = [subtract(b, shuffle.key) for _, b in shuffle.decks[0]]

        def rank(i):
            return (wanted.index(seen[i]) if seen[i] in wanted else len(wanted), seen[i] if self.sorts else i)

        self._next_shuffler(shuffle).pi.sort(key=rank)
        return super()._shuffle(shuffle)


def against_colluders(ring, sorts, **arguments):
    dealing = Dealing(makers=dict.fromkeys((2, 3), partial(Colluder, ring=ring, sorts=sorts)), **arguments)
    dealing.players[2].dealing = dealing.players[3].dealing = dealing
    return dealing


def chi_squared(counts, cells):
    expected = counts.total() / cells
    return sum(count**2 for count in counts.values()) / expected - counts.total()


def starters(ring, sorts, runs):
    counts = Counter()
    for seed in range(runs):
        dealing = against_colluders(ring, sorts, first=None, seed=seed).until("reveal")
        dealing.step()
        counts[dealing.deal.first] += 1
    return chi_squared(counts, 3)


def placings(ring, sorts, runs):
    """How often each card falls in each quarter of the deck. Proofs can't move a card, so none is made."""
    counts, dealing = Counter(), against_colluders(ring, sorts).until("shuffle")
    x, keyed = sum(map(dealing.secret, dealing.seats)), dealing.log[:]
    for seed in range(runs):
        dealing.log = keyed[:]
        dealing.deal = dealing.replay()
        for each in dealing.players.values():
            each.deal, each._entropy = dealing.deal, seeded(f"{seed} {each.seat}")
        deck = decode_ciphers(unpack(dealing.until("proof").log[-1].payloads[3], bytes), 52)
        counts.update((subtract(b, times(x, a)), place // 13) for place, (a, b) in enumerate(deck))
    return chi_squared(counts, 52 * 4)


@pytest.mark.parametrize("scale", [1, pytest.param(20, marks=pytest.mark.soak)])
@pytest.mark.parametrize("sorts", [False, True])
def test_colluders_who_shuffle_last_can_not_bias_the_cards_or_the_starter(sorts, scale):
    # The bounds are χ² at p = 0.001, for 2 and for 153 degrees of freedom, the latter scaled by 52/51.
    assert starters((2, 3), sorts, 45 * scale) < 13.8
    assert placings((2, 3), sorts, 24 * scale) < 217


def test_the_same_colluders_do_stack_them_given_the_honest_seats_secret():
    assert starters((1, 2, 3), False, 10) > 13.8
    assert placings((1, 2, 3), False, 3) > 217
