"""Catte's bot. It counts the cards seen, wins one trick as cheaply as it can, and saves two for the end."""

from functools import cache
from itertools import combinations
from math import comb
from random import Random

from engine import Face, View, rank
from engine.games.catte.cards import ACE, DECK, beats
from engine.games.catte.table import CatteTable


def best(view: View, rng: Random) -> str:
    table: CatteTable = view.table
    if "claim" in view.legal:
        return "claim"
    count = CatteCount(view)
    if len(table.tricks) == 5:
        return "show " + max(table.hand, key=count.ending)
    return max(view.legal, key=count.worth)


def on_timeout(view: View, rng: Random) -> str:
    """Gives up any card, face down if it may. It makes a claim, which leaves nothing to hide."""
    if "claim" in view.legal:
        return "claim"
    return rng.choice([move for move in view.legal if move.startswith("discard")] or view.legal)


@cache
def _all_miss(unseen: int, higher: int, drawn: int) -> float:
    return comb(unseen - higher, drawn) / comb(unseen, drawn)


class CatteCount:
    """Rough chances, from the cards that this seat has not seen."""

    def __init__(self, view: View) -> None:
        table: CatteTable = view.table
        seen = {*table.hand, *(play.face for trick in table.tricks for play in trick.plays)}
        seen.update(*table.shown)
        unseen = [face for face in DECK if face not in seen]
        self.table = table
        self.trick = table.tricks[-1]
        self.left = 4 - len(table.tricks)  # Open tricks after this one.
        self.safe = table.won[(view.seat or 0) - 1] > 0
        self.rivals = max(1, view.seats - 1 - len({*table.out, *view.retired}))  # The last may have retired.
        self.to_play = max(0, self.rivals - sum(play.seat not in view.retired for play in self.trick.plays))
        self.finalists = min(self.rivals, 2) if self.left >= 0 else self.rivals
        self.unseen = len(unseen)
        self.above = {face: sum(beats(other, face) for other in unseen) for face in table.hand}
        self.below = {face: sum(beats(face, other) for other in unseen) for face in table.hand}
        options = dict(view.terms.options)
        self.ace_bonus = options.get("ace", 0) / options["stake"] * self.rivals / view.seats
        self._endings: dict[tuple[Face, Face], tuple[float, float]] = {}

    def stands(self, face: Face, cards: int) -> float:
        """The chance that none of so many unseen cards beats `face`."""
        return _all_miss(self.unseen, self.above[face], min(cards, self.unseen))

    def catches(self, face: Face) -> float:
        """The chance that an unseen lead is one that `face` beats."""
        return self.below[face] / self.unseen

    def finish(self, fifth: Face, sixth: Face, takes_fifth: float) -> float:
        lead = 1.0 if takes_fifth else 0.0
        follows = self.catches(sixth) * self.stands(sixth, self.finalists - 1)
        takes = lead * takes_fifth * self.stands(fifth, 2 * self.finalists - (takes_fifth < 1))
        return takes * self.stands(sixth, self.finalists) + (1 - takes) * follows

    def ending(self, fifth: Face) -> float:
        """The chance of the pot, after showing `fifth`."""
        sixth = next(face for face in self.table.hand if face != fifth)
        led = self.trick.best
        return self.finish(fifth, sixth, float(led is None or beats(fifth, led.face or "")))

    def worth(self, move: str) -> float:
        """The chance of the pot after a move in tricks 1 to 4, plus any bonus as a share of it."""
        verb, face = move.split()
        kept = [other for other in self.table.hand if other != face]
        wins = self.stands(face, self.to_play * len(self.table.hand)) if verb == "play" else 0.0
        bonus = self.ace_bonus if verb == "play" and rank(face) == ACE else 0.0
        ahead = wins and wins * self.prospects(kept, True, True)
        return ahead + (1 - wins) * self.prospects(kept, self.safe, False) + bonus

    def prospects(self, kept: list[Face], safe: bool, leads: bool) -> float:
        """With the best two cards saved for the end, and the rest spent on the open tricks."""
        kept = sorted(kept, key=self.above.__getitem__)
        return max(self._plan(one, other, kept, safe, leads) for one, other in combinations(kept, 2))

    def _plan(self, one: Face, other: Face, kept: list[Face], safe: bool, leads: bool) -> float:
        spare = [face for face in kept if face not in (one, other)]
        lead, cut = float(leads), float(not safe)
        for number, face in enumerate(spare):
            holds = self.stands(face, self.rivals * (len(kept) - number))
            steals = 1 - (1 - self.catches(face) * holds**0.5) ** ((len(spare) + 1) / 2)
            lead, cut = lead * holds + (1 - lead) * steals, cut * (1 - steals)
        follow = max(0.0, 1 - lead - cut)
        return max(self._last_two(one, other, lead, follow), self._last_two(other, one, lead, follow))

    def _last_two(self, fifth: Face, sixth: Face, lead: float, follow: float) -> float:
        if (fifth, sixth) not in self._endings:
            chances = self.finish(fifth, sixth, 1.0), self.finish(fifth, sixth, self.catches(fifth))
            self._endings[fifth, sixth] = chances
        leading, following = self._endings[fifth, sixth]
        return lead * leading + follow * following
