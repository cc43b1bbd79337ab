"""Plays a scenario: one hand from a stacked deck, through the same rules as at a table."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from engine.cards import Seat
from engine.legal_moves import RangedMove
from engine.moves import IllegalMove
from engine.plain_dealer import PlainDealer
from engine.scenario_file import read_scenario
from engine.spelling import plain_text
from engine.text import Text
from engine.view import View, spelled

_RETIRING = re.compile(r"seat (\d) (?:retires|leaves)")


@dataclass(frozen=True, slots=True)
class ScenarioOutcome:
    view: View  # A watcher's, after the last move that was legal.
    legal: tuple[str, ...]  # For the seat whose turn it is.
    expected: dict[str, Any]
    error: str | None = None  # Why a move was refused,
    move: int | None = None  # and which, from 1.
    amounts: tuple[RangedMove, ...] = ()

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
            Text(
                "Expected {key} to be {wanted}, but it is {found}.",
                key=key,
                wanted=json.dumps(value),
                found=json.dumps(found[key]),
            )
            for key, value in self.expected.items()
            if found[key] != value
        )

    @property
    def ok(self) -> bool:
        return self.error is None and not self.differences

    def as_json(self) -> dict[str, Any]:
        if self.error is not None:
            return {"error": self.error, "move": self.move}
        amounts = {"amounts": [*map(asdict, self.amounts)]} if self.amounts else {}
        return (
            self._fields() | amounts | ({"differences": list(self.differences)} if self.differences else {})
        )

    def _fields(self) -> dict[str, Any]:
        result = self.view.result
        tally = result.tally if result else self.view.tally
        return {
            "over": result is not None,
            "tally": list(tally),
            "turn": self.turn,
            "legal": list(self.legal),
        }


def run_scenario(data: bytes) -> ScenarioOutcome:
    """Raises BadFile if the file can't be understood. An illegal move is an outcome."""
    scenario = read_scenario(data)
    dealer = PlainDealer(
        scenario.terms, scenario.players, scenario.first, scenario.tally, deck=scenario.deck, strict=False
    )
    error, failed = None, None
    for number, move in enumerate(scenario.moves, 1):
        try:
            if gone := _RETIRING.fullmatch(plain_text(move)):
                dealer.retire(int(gone[1]))
            else:
                dealer.play(move)
        except IllegalMove as refusal:
            error, failed = str(refusal), number
            break
        if dealer.result and dealer.result.error:
            failed = number
            break
    error = error or (dealer.result.error if dealer.result else None)
    mover = dealer.view(dealer.turn)
    expected: dict[str, Any] = dict(scenario.expect)
    if "legal" in expected:
        expected["legal"] = sorted({spelled(mover, move) for move in expected["legal"]})
    return ScenarioOutcome(dealer.view(None), mover.legal, expected, error, failed, mover.amounts)
