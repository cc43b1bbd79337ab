"""A hand of a stored log goes on as it did in version 2, where a hand-over freed what the others needed."""

import pytest

from engine import IllegalMove
from protocol.crypto.group import subtract, times
from protocol.deal.old_hand_over import HandOver, lifted, retire
from tests.protocol.deal.dealing import Dealing
from tests.protocol.deal.test_secrecy import subsets


def after_a_spy():
    """House Rat-a-Tat Cat with every slot face down, the seat that has just spied, and the card."""
    dealing = Dealing("ratatat", seats=3, options={"open": False}).until("move")
    while not (spying := [move for move in dealing.view(dealing.deal.awaited[0]).legal if "spy" in move]):
        legal = dealing.view(dealing.deal.awaited[0]).legal
        dealing.play(next(move for move in ("draw", "place 2", "end") if move in legal))
    (seat,) = dealing.deal.awaited
    return dealing.play(spying[0]), seat, list(dealing.players[seat].faces)[-1]


def test_a_card_that_the_leaver_spied_on_can_still_be_turned_over():
    dealing, spy, card = after_a_spy()
    face = dealing.players[spy].faces[card]
    retire(dealing.deal, {spy: dealing.hand_over(spy)})
    assert dealing.until().deal.deck.face(card) == face


def test_a_leavers_slot_that_a_spy_knows_is_never_turned_over():
    dealing, _, card = after_a_spy()
    owner = card // 4 + 1
    retire(dealing.deal, {owner: dealing.hand_over(owner)})
    assert card not in dealing.until().deal.deck.public


@pytest.mark.parametrize("game", ["catte", "cockroach"])
def test_a_silent_seats_cards_stay_secret_after_the_others_have_finished(game):
    dealing = Dealing(game, "classic", seats=3).until("move")
    copies = [
        copy.cipher
        for card in dealing.players[2].faces
        for copy in (dealing.deal.deck.table[card], dealing.deal.deck._personal[card][2])
    ]
    retire(dealing.deal, {2: None})
    deck = dealing.until().deal.deck
    assert deck.public.keys().isdisjoint(dealing.players[2].faces)

    def opens(seats):
        sums = [sum(map(dealing.secret, some)) for some in subsets(seats)]
        return any(subtract(b, times(x, a)) in deck.faces for a, b in copies for x in sums)

    assert (opens([1, 3]), opens([2])) == (False, True)


def test_nobody_retires_before_there_are_cards():
    with pytest.raises(IllegalMove):
        retire(Dealing("catte", seats=3).deal, {2: None})


def test_shares_under_another_key_free_nothing():
    dealing = Dealing("ratatat", seats=3).until("move")
    true, other = dealing.hand_over(1), dealing.hand_over(2)
    deck = dealing.deal.deck
    assert lifted(deck, 1, true).keys() == deck.table.keys() - deck.public.keys()
    assert lifted(deck, 1, other) == lifted(deck, 1, HandOver(true.key, {})) == {}


@pytest.mark.parametrize("seat", [1, 2, 3])
@pytest.mark.parametrize("kind", ["show", "reveal", "mix"])
def test_any_seat_retires_in_the_middle_of_a_step(kind, seat):
    dealing = Dealing("cockroach", "classic", seats=3, seed=1).until("move")
    starter = next(move for move in dealing.view(1).legal if move.startswith(("offer joker", "offer blank")))
    dealing.play(starter).step("look" if kind == "show" else "believe")
    dealing.until(kind)
    assert dealing.deal.kind == kind
    dealing.write()  # Entries that were on their way count for nothing.
    retire(dealing.deal, {seat: dealing.hand_over(seat) if seat == 2 else None})
    before = len(dealing.log)
    assert seat not in dealing.until().deal.result.winners
    assert not any(seat in closed.payloads for closed in dealing.log[before:])
