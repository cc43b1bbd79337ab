"""Moves in steps, of any game. test_narration.py walks those of the built-in games."""

import pytest

from cli.table.move_tree import MoveTree
from engine import MenuStep, RangedMove
from tests.cli.table.test_prompts import answer

RAISE = RangedMove("raise", 40, 2000, 1)


def tree(routes):
    paths = {tuple(step.word for step in route): move for move, route in routes}
    steps = {
        tuple(step.word for step in route[:depth]): route[depth - 1]
        for _, route in routes
        for depth in range(1, len(route) + 1)
    }
    return MoveTree(paths, steps)


def words(*answers):
    return [MenuStep("", answer.title(), answer) for answer in answers]


@pytest.mark.parametrize("may_fold", [True, False])
def test_an_amount_is_typed(may_fold):
    ends = [(f"raise {n}", [*words("raise"), MenuStep("How much?", n, n, RAISE)]) for n in ("40", "2000")]
    played = []
    question = tree([("fold", words("fold"))] * may_fold + ends).question(played.append)
    question = answer(question, "raise") if may_fold else question
    assert (question.lines, question.answers) == (["How much?"], ())
    question.take("175")
    assert played == ["raise 175"]


def test_cards_are_picked_in_any_order_and_a_forced_step_is_skipped():
    pairs = [("a", "b"), ("b", "a"), ("a", "c"), ("c", "a")]
    moves = tree([(" ".join(["give", *sorted(pair)]), words("give", *pair)) for pair in pairs])
    assert (moves.chosen, moves.begun) == (("give",), False)
    assert moves.choose(("give", "c")) == "give a c"
    assert moves.choose(("give", "a")) is None
    assert moves.onward() == [("give", "a", "b"), ("give", "a", "c")]
    moves.back()
    assert [path[-1] for path in moves.onward()] == ["a", "b", "c"]
