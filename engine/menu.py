"""A seat's moves as people spell them, and the reason why any other is refused."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from engine.moves import Choice, Sight
from engine.spelling import listed, quoted

Holding = tuple[int, Sequence[str]]  # How many cards a verb names at most, and the faces that it may name.


class Menu(NamedTuple):
    legal: tuple[str, ...]  # Distinct and sorted.
    refused: Mapping[str, str]  # A verb and its cards, if their condition fails, and the reason.
    holdings: Mapping[str, Holding]  # By verb.

    def why_not(self, move: str) -> str | None:
        """The reason why `move`, already in its normal spelling, is not legal."""
        if move in self.legal:
            return None
        if not self.legal:
            return "No move can be made yet. Wait for your cards."
        if not move:
            return f"That is empty. Type a move, such as '{self.legal[0]}'."
        words = move.split(" ")
        most, held = self.holdings.get(words[0], (0, ()))
        if lacking := next(iter(Counter(words[1 : 1 + most]) - Counter(held)), None):
            card = f"a second {quoted(lacking)}" if lacking in held else quoted(lacking)
            return f"You do not hold {card}. You hold {listed(held, 'and')}."
        if reason := self.refused.get(move) or self.refused.get(words[0]):
            return reason
        return self._first_wrong_word(words)

    def _first_wrong_word(self, words: list[str]) -> str:
        moves, good = [move.split(" ") for move in self.legal], 0
        while good < len(words) and (alike := [m for m in moves if m[good : good + 1] == [words[good]]]):
            moves, good = alike, good + 1
        following = sorted({move[good] for move in moves if len(move) > good})
        typed, start = quoted(" ".join(words)), " ".join(words[:good])
        if not good:
            return f"{typed} is not a move that you can make now. You can {listed(following)}."
        if not following:
            return f"{typed} is too long. Nothing comes after '{start}'."
        fault = "is not complete" if good == len(words) else "is not allowed"
        return f"{typed} {fault}. After '{start}' comes {listed(following)}."


NO_MENU = Menu((), {}, {})


def menu_of(choices: Sequence[Choice], sight: Sight) -> Menu:
    legal: list[str] = []
    refused: dict[str, str] = {}
    holdings: dict[str, Holding] = {}
    for choice in choices:
        held = sorted(filter(None, map(sight, choice.cards)))
        if held:
            holdings[choice.verb] = (max(each.count for each in choices if each.verb == choice.verb), held)
        endings = ["".join([f" {arg}" for arg in args]) for args in product(*choice.args)]
        shown = [sight(card) for card in choice.shows]
        for faces in set(combinations(held, choice.count)):
            start = " ".join((choice.verb, *faces))
            if choice.holds(faces if choice.face_up else shown):
                legal += [start + ending for ending in endings]
            else:
                refused[start] = choice.otherwise
    return Menu(tuple(sorted(legal)), refused, holdings)
