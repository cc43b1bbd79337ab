"""Who is likely to lose a hand of classic Cockroach Poker, from what everyone can see."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from engine import Face, Seat, View
from engine.games.cockroach.cards import KINDS, ROYALS, SPECIALS, kind_of
from engine.games.cockroach.table import CockroachTable, Spread

OF_A_KIND = 9
LOST = 1e6
# These four were fitted to predict the loser in hands between bots.
STEP, STEP_FOR_TWO = 3.0, 2.0  # How much more a column weighs with each card.
HAND_STEP = 3.5  # So many cards fewer in the hand weigh as one more in a column.
USED_UP = 0.85  # The weight that a kind loses once all of it lies face up.
POWER = 3  # Everyone aims at the weakest seat, so risk grows faster than weight.


class Odds:
    def __init__(
        self,
        spreads: Sequence[Spread],
        held: Sequence[int],
        goal: int,
        penalty: Face | None,
        retired: Sequence[Seat],
    ) -> None:
        self._held, self._goal, self._penalty = held, goal, penalty
        self._step = STEP_FOR_TWO if len(held) == 2 else STEP
        self._laid = [{each.kind: each.count for each in spread.columns} for spread in spreads]
        self.left = {kind: OF_A_KIND - sum(laid.get(kind, 0) for laid in self._laid) for kind in KINDS}
        self._columns = [sum(self._column(kind, laid.get(kind, 0)) for kind in KINDS) for laid in self._laid]
        self._dangers = [self._danger(*pair) for pair in zip(self._columns, held, strict=True)]
        for seat in retired:
            self._dangers[seat - 1] = 0
        self._risks: dict[tuple[Seat, Face], list[float]] = {}

    def risk(self, seat: Seat, taker: Seat, face: Face) -> float:
        """The chance that `seat` loses the hand, once `taker` has taken `face`."""
        if (taker, face) not in self._risks:
            dangers = self._dangers.copy()
            dangers[taker - 1] = self.danger_with(taker, face)
            total = sum(dangers)
            self._risks[taker, face] = [danger / total for danger in dangers]
        return self._risks[taker, face][seat - 1]

    def stake(self, receiver: Seat, giver: Seat, face: Face) -> float:
        """What it costs `receiver` to guess wrong about `face`."""
        return max(self.risk(receiver, receiver, face) - self.risk(receiver, giver, face), 1e-6)

    def danger_with(self, seat: Seat, *faces: Face) -> float:
        """A seat that takes cards must also lead, so its hand shrinks."""
        if self._penalty and any(face in ROYALS for face in faces):
            faces += (self._penalty,)
        laid, columns = self._laid[seat - 1], self._columns[seat - 1]
        for kind, count in Counter(kind_of(face) for face in faces if face not in SPECIALS).items():
            before = laid.get(kind, 0)
            if before + count >= self._goal:
                return LOST
            columns += self._column(kind, before + count) - self._column(kind, before)
        return self._danger(columns, self._held[seat - 1] - 1) if self._held[seat - 1] else LOST

    def _column(self, kind: str, count: int) -> float:
        missing = self._goal - count if self.left[kind] >= self._goal - count else self._goal
        return float(self._step**-missing * (1 - USED_UP * (1 - self.left[kind] / OF_A_KIND)))

    def _danger(self, columns: float, held: int) -> float:
        return float((columns + self._step ** (-(held + 1) / HAND_STEP)) ** POWER)


_cached = lru_cache(maxsize=1)(Odds)  # Nothing changes while a card goes round.


def odds_at(view: View) -> Odds:
    table: CockroachTable = view.table
    return _cached(table.spreads, table.held, table.goal, table.penalty, view.retired)
