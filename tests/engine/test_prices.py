"""What seats pay for stopping where the hand is given up, in teams, and when the rules fail."""

from itertools import combinations
from random import Random

import pytest

from engine import Game, IllegalMove, PlainDealer, Scoring, make_terms
from engine.rules.match import Match
from engine.rules.narration import narrator
from tests.engine.small_games import Mixer, Priceless, Stud, registered


def groups(seats):
    return [group for size in range(1, len(seats)) for group in combinations(seats, size)]


def test_where_a_needed_card_can_not_be_made_again_the_seats_still_pay():
    with registered(Mixer) as terms:
        dealer = PlainDealer(terms, 4)
        hand = dealer.hand
        assert (hand.can_go_on([2]), hand.prices([2]), hand.unplayed([2])) == (False, {2: -7}, (3, -7, 2, 2))
        assert (hand.can_go_on([1, 3]), hand.unplayed([1, 3])) == (False, (-7, 7, -7, 7))
        with pytest.raises(IllegalMove, match="can't go on"):
            dealer.retire(2)
        assert (hand.retired, dealer.turn) == ((), 1)
        dealer.retire(1, 2, 3)
        assert dealer.result.changes == (-7, -7, -7, 21)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_game_that_sets_no_prices_charges_its_forfeit_even_for_a_walkover(seats):
    with registered(Priceless) as terms:
        hand, match = PlainDealer(terms, seats).hand, Match(terms).deal(range(1, seats + 1))
        for leaving in groups(match.players):
            staying = [seat for seat in match.players if seat not in leaving]
            assert not hand.can_go_on(leaving)
            assert hand.prices(leaving) == dict.fromkeys(leaving, -len(staying))
            assert match.give_up(hand.unplayed(leaving)) == match.void(staying, leaving)
            assert all(price >= hand.price(seat) for seat, price in hand.prices(leaving).items())


def test_a_forfeit_that_is_counted_in_wins_goes_to_those_who_stay():
    with registered(Priceless, scoring=Scoring()) as terms:
        hand = PlainDealer(terms, 3).hand
        assert (hand.prices([2]), hand.unplayed([2]), hand.unplayed([])) == ({2: 0}, (1, 0, 1), (0, 0, 0))


def test_no_price_vanishes_when_a_hand_is_given_up_later():
    dealer = PlainDealer(make_terms("catte"), 5, rng=Random(0))
    dealer.retire(2)
    assert dealer.hand.unplayed([]) == (25, -100, 25, 25, 25)
    assert dealer.hand.unplayed([4]) == (67, -100, 67, -100, 66)
    dealer = PlainDealer(make_terms("ratatat", "classic"), 3, rng=Random(0))
    dealer.retire(2)
    assert dealer.hand.unplayed([3]) == (0, 36, 36)


def test_an_earlier_price_is_added_to_a_forfeit():
    class Once(Stud):
        def needs(self, leaving):
            return None if self.retired else self.pile

    with registered(Once) as terms:
        dealer = PlainDealer(terms, 4)
        dealer.retire(1)
        assert (dealer.hand.prices([2]), dealer.hand.unplayed([2])) == ({2: -2}, (-7, -2, 5, 4))


@pytest.mark.parametrize("part", ["on_retire", "walkover"])
def test_no_price_vanishes_when_the_rules_fail(part):
    with registered(type("Failing", (Stud,), {part: lambda *_: 1 / 0})) as terms:
        dealer = PlainDealer(terms, 3, strict=False)
        dealer.retire(2)
        while dealer.turn:
            dealer.play("check")
        assert dealer.result.error
        assert (dealer.hand.dealt, dealer.hand.unplayed([])) == (False, (4, -7, 3))


@pytest.mark.parametrize("price", [0.5, "7", None, 2**63])
def test_a_price_that_no_tally_could_hold_counts_as_nothing(price):
    with registered(type("Odd", (Stud,), {"price": lambda *_: price})) as terms:
        hand = PlainDealer(terms, 3, strict=False).hand
        assert (hand.prices([1]), hand.unplayed([1])) == ({1: 0}, (0, 0, 0))


class Partners(Stud):
    walkover = Game.walkover


@pytest.mark.parametrize(
    ("leaving", "winners", "changes"),
    [
        ([1], (2, 4), (-7, 1, -7, 1)),
        ([2, 4], (1, 3), (1, -7, 1, -7)),
        ([1, 2], (), (0, 0, 0, 0)),
        ([1, 2, 3], (), (0, 0, 0, 0)),
    ],
)
def test_to_retire_is_to_concede_for_the_team(leaving, winners, changes):
    with registered(Partners, teams=2, seats=range(4, 5), scoring=Scoring()) as terms:
        dealer = PlainDealer(terms, 4)
        assert dealer.hand.prices(leaving) == {seat: changes[seat - 1] for seat in leaving}
        dealer.retire(*leaving)
        assert (dealer.result.winners, dealer.result.changes) == (winners, changes)
        assert narrator(dealer.view(None), "ABCD").ending(dealer.result)[0] == (
            f"{'ABCD'[winners[0] - 1]} and {'ABCD'[winners[1] - 1]} won the hand."
            if winners
            else "Nobody won the hand."
        )


def test_a_team_that_sets_no_prices_forfeits_together():
    with registered(Priceless, teams=2, seats=range(4, 5)) as terms:
        hand = PlainDealer(terms, 4).hand
        assert (hand.prices([1]), hand.unplayed([1])) == ({1: -2}, (-2, 2, -2, 2))
        assert (hand.prices([1, 2]), hand.unplayed([1, 2])) == ({1: 0, 2: 0}, (0, 0, 0, 0))


def test_a_hand_that_is_given_up_changes_the_tally_and_forgets_the_starter():
    match = Match(make_terms("catte"), {"a": 5, "z": 9}, last_starter="a", last_winners=("a",)).deal("ba")
    after = match.give_up([-20, 20])
    assert (after.tally, after.hands, after.deal("ba").first) == ({"a": 25, "b": -20, "z": 9}, 0, None)
