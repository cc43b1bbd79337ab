"""A move, chosen in steps so that no list is long."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Self

from cli.table.question import Answer, Question
from engine.rules.narrator import MenuStep, Narrator

Path = tuple[str, ...]  # The keys of the answers that make up a move, in the order in which they are asked.


AMOUNT = "amount"  # The key of a question for one.


class MoveTree:
    """The moves of one turn, and how far the player has got. A step with one possible answer is skipped."""

    def __init__(self, moves: Mapping[Path, str], steps: Mapping[Path, MenuStep] | None = None) -> None:
        """Several paths may lead to one move, as when its cards can be picked in any order."""
        self._moves, self._steps = moves, steps or {}
        self._trail = [_shared([*moves]) if len(moves) > 1 else ()]

    @classmethod
    def of(cls, teller: Narrator, moves: Sequence[str]) -> Self:
        """In the game's own steps and words."""
        paths: dict[Path, str] = {}
        steps: dict[Path, MenuStep] = {}
        for move in teller.ordered(moves):
            for route in teller.paths(move):
                path = tuple(step.word or step.answer for step in route)
                paths[path] = move
                steps |= {path[:depth]: step for depth, step in enumerate(route, 1)}
        return cls(paths, steps)

    @property
    def chosen(self) -> Path:
        return self._trail[-1]

    @property
    def begun(self) -> bool:
        """There is a step to go back from."""
        return len(self._trail) > 1

    def onward(self, start: Path | None = None) -> list[Path]:
        """Each answer to the next question, as the path that it would make."""
        start = self.chosen if start is None else start
        return [*dict.fromkeys(path[: len(start) + 1] for path in self.under(start))]

    def step(self, path: Path) -> MenuStep:
        """The words for the last answer of `path`."""
        return self._steps[path]

    def under(self, start: Path) -> dict[Path, str]:
        return {path: move for path, move in self._moves.items() if path[: len(start)] == start}

    def choose(self, path: Path) -> str | None:
        """The move, once only one is left."""
        if isinstance(after := self._after(path), str):
            return after
        self._trail.append(after)
        return None

    def back(self) -> None:
        if self.begun:
            self._trail.pop()

    def question(self, play: Callable[[str], None], start: Path | None = None) -> Question:
        """The same steps, for a ui that shows them as it does any other question."""

        def act(path: Path) -> Question | None:
            if isinstance(after := self._after(path), tuple):
                return self.question(play, after)
            play(after)
            return None

        if typed := self.amount_question(play, start):
            return typed
        paths = self.onward(start)
        answers = [Answer(path[-1], self.step(path).answer, partial(act, path)) for path in paths]
        return Question(("move", paths[0][:-1]), [*filter(None, [self.step(paths[0]).question])], answers)

    def amount_question(self, play: Callable[[str], None], start: Path | None = None) -> Question | None:
        """Set if the next answer is an amount in a range, which is typed and not picked."""
        paths = self.onward(start)
        step = self._steps.get(paths[0]) if len(paths) > 1 else None
        if not (step and (amount := step.amount)):
            return None
        return Question(AMOUNT, [step.question], take=lambda typed: play(f"{amount.start} {typed}"))

    def _after(self, path: Path) -> str | Path:
        left = self.under(path)
        return moves.pop() if len(moves := set(left.values())) == 1 else _shared([*left])


def _shared(paths: Sequence[Path]) -> Path:
    return tuple(step[0] for step in takewhile(lambda step: len(set(step)) == 1, zip(*paths, strict=False)))
