"""Plays a scenario: one hand from a stacked deck, through the same rules as at a table."""

from dataclasses import dataclass
from typing import Any

from engine.cards import Seat
from engine.moves import IllegalMove
from engine.plain import PlainDealer
from engine.scenario_file import read_scenario
from engine.view import View


@dataclass(frozen=True, slots=True)
class Outcome:
    view: View  # A watcher's, after the last move that was legal.
    legal: tuple[str, ...]  # For the seat whose turn it is.
    expected: dict[str, Any]
    error: str | None = None  # Why a move was refused,
    move: int | None = None  # and which, from 1.

    @property
    def turn(self) -> Seat | None:
        return self.view.turn

    @property
    def differences(self) -> tuple[str, ...]:
        """A sentence for each field of `[expect]` that came out otherwise."""
        if self.error is not None:
            return ()
        found = self._fields()
        return tuple(
            f"Expected {key} to be {_written(value)}, but it is {_written(found[key])}."
            for key, value in self.expected.items()
            if found[key] != value
        )

    @property
    def ok(self) -> bool:
        return self.error is None and not self.differences

    def as_json(self) -> dict[str, Any]:
        if self.error is not None:
            return {"error": self.error, "move": self.move}
        return self._fields() | ({"differences": list(self.differences)} if self.differences else {})

    def _fields(self) -> dict[str, Any]:
        result = self.view.result
        tally = result.tally if result else self.view.tally
        return {
            "over": result is not None,
            "tally": list(tally),
            "turn": self.turn,
            "legal": list(self.legal),
        }


def run_scenario(data: bytes) -> Outcome:
    """Raises BadScenario if the file can't be understood. An illegal move is an outcome."""
    scenario = read_scenario(data)
    dealer = PlainDealer(scenario.terms, scenario.players, scenario.first, scenario.tally, deck=scenario.deck)
    error, failed = None, None
    for number, move in enumerate(scenario.moves, 1):
        try:
            dealer.play(move)
        except IllegalMove as refusal:
            error, failed = str(refusal), number
            break
    return Outcome(dealer.view(None), dealer.view(dealer.turn).legal, scenario.expect, error, failed)


def _written(value: object) -> str:
    import json  # Only a scenario that fails needs it, and it slows the start.

    return json.dumps(value)
