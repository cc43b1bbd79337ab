import gc

import pytest

from engine import STANDARD_DECK, Layout, Pile, PlainDealer, make_terms
from engine.rules.layout import held_by, layout_of

PLAYED = Pile("Played", ("2C",), 1, "played")
HANDS = Pile("Hand", ("AS",), 1, "hand"), Pile("Hand", (None,), 2, "hand")


@pytest.mark.parametrize(
    ("table", "held"),
    [
        (Layout((PLAYED, *HANDS)), ["AS"]),
        (Layout((PLAYED, HANDS[1])), ["2C"]),
        ({"played": (("2C",), ("3C",)), "hand": ("AS",)}, ["AS"]),
        ({"played": (("2C",), ("3C",))}, ["2C"]),
    ],
)
def test_a_seat_holds_its_hand_or_else_all_that_lies_before_it(table, held):
    assert held_by(table, STANDARD_DECK, 1, 2) == held


def test_guessing_a_layout_leaves_no_cycle():
    """Cycles are looked for so rarely that one in each hand would add up over a night."""
    table = PlainDealer(make_terms("catte"), 2).view(1).table
    gc.collect()
    assert layout_of(table, STANDARD_DECK, 1, 2).piles
    assert gc.collect() == 0
