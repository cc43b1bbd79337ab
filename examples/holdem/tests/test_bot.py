from random import Random

import pytest
from dealing import dealt

from engine import PlainDealer, make_terms
from holdem import bot

TO_THE_SHOWDOWN = ", ".join(["call", *["check"] * 7])


@pytest.mark.parametrize("cards", ["AS AH KS KH", "KS KH AS AH"])
@pytest.mark.parametrize(("moves", "move"), [("", "fold"), ("call", "check"), (TO_THE_SHOWDOWN, "muck")])
def test_the_move_on_a_time_out_does_not_depend_on_the_cards(cards, moves, move):
    dealer = dealt(cards, stacks=(200, 200), moves=moves)
    assert bot.modest(dealer.view(dealer.turn), Random(0)) == move


@pytest.mark.parametrize(("cards", "move"), [("AS AH KS KH", "muck"), ("KS KH AS AH", "show")])
def test_it_mucks_only_a_beaten_hand(cards, move):
    dealer = dealt(f"{cards} 2C 7D 9H JS 3C", stacks=(200, 200), moves=TO_THE_SHOWDOWN)
    assert bot.best(dealer.view(2), Random(0)) == move


@pytest.mark.parametrize(("cards", "move"), [("AS AH", "call"), ("7S 2H", "fold")])
def test_it_calls_an_all_in_only_with_good_cards(cards, move):
    assert bot.best(dealt(cards, stacks=(200, 200), moves="all in").view(1), Random(0)) == move


def test_it_beats_a_player_who_always_calls():
    rng, won = Random(0), 0
    for hand in range(60):
        dealer = PlainDealer(make_terms("holdem"), 2, 1 + hand % 2, rng=rng)
        while dealer.turn:
            view = dealer.view(dealer.turn)
            (call,) = {"call", "check", "show"} & {*view.legal}
            dealer.play(bot.best(view, rng) if view.seat == 1 else call)
        won += dealer.result.changes[0]
    assert won > 0
