"""Rat-a-Tat Cat's bots. They remember every card, and value an unseen one by those not yet seen."""

from collections import Counter
from math import exp, sqrt
from random import Random

from engine import Face, Seat, View
from engine.games.ratatat.cards import CLASSIC_DECK, HOUSE_DECK, SLOTS, VALUES
from engine.games.ratatat.table import RatatatTable

# The numbers in this file were tuned in play between bots.


def best_in_house(view: View, rng: Random) -> str:
    """Plays for the best chance of the cat. It calls early: the caller gains a turn, and plays last."""
    count = HouseCount(view)
    if "draw" in view.legal:
        return "take" if count.best_placing(VALUES[view.table.discards[-1]]) > count.drawing() else "draw"
    if "end" not in view.legal:
        # Spying is free: the Rat is placed afterwards all the same.
        spies = [move for move in view.legal if move.startswith("spy") and count.is_unseen(*_numbers(move))]
        if spies:
            return min(spies, key=lambda move: sum(count.values[_numbers(move)[0]]))
        return f"place {max(SLOTS, key=lambda slot: count.placing(VALUES[view.table.held.face], slot))}"
    if "call" not in view.legal:
        return "end"
    looks = [
        move
        for move in view.legal
        if move.startswith("look") and count.is_unseen(count.seat, *_numbers(move))
    ]
    return looks[0] if looks else "call" if count.calling() * view.seats > 0.4 else "end"


def best_in_classic(view: View, rng: Random) -> str:
    """Plays for the fewest points, and calls when more turns would help the others more than itself."""
    count = ClassicCount(view)
    if "draw" in view.legal:
        return "take" if count.best_placing(view.table.discards[-1]) - 0.45 > count.drawing() else "draw"
    if "end" not in view.legal:
        return max(view.legal, key=count.gain)
    # The margin wavers, so that a call does not give its total away.
    return "call" if count.lead() > 2 * count.drawing() + rng.uniform(1, 2.5) - 5 / view.seats else "end"


def easy(view: View, rng: Random) -> str:
    """Lets everyone have a few turns before it calls."""
    move = (best_in_house if view.terms.rules == "house" else best_in_classic)(view, rng)
    return "end" if move == "call" and view.table.turns < 3 * view.seats else move


def on_timeout(view: View, rng: Random) -> str:
    """Draws, discards if it may or else fills any face-down slot, and ends the turn."""
    for move in ("draw", "discard", "end"):
        if move in view.legal:
            return move
    square = view.table.slots[(view.seat or 0) - 1]
    return f"place {rng.choice([number for number, slot in enumerate(square, 1) if not slot.up])}"


def _numbers(move: str) -> list[int]:
    return [int(word) for word in move.split()[1:]]


class _Count:
    """What each card on the table is likely to be worth."""

    deck: tuple[Face, ...]
    placed: float  # A hidden card that its owner chose to place, as a share of the mean.
    kept: float  # The same, for each turn in which its owner knew it and kept it.

    def __init__(self, view: View) -> None:
        table: RatatatTable = view.table
        self.view, self.table, self.seat = view, table, view.seat or 0
        self.rivals = [seat for seat in range(1, view.seats + 1) if seat not in (self.seat, *view.retired)]
        self.rivals.sort(key=self.turns_until)
        self.unseen = Counter(self.deck)
        seen = [*table.discards, *(slot.face for square in table.slots for slot in square)]
        self.unseen.subtract(filter(None, [*seen, table.held.face if table.held else None]))
        numbers = [VALUES[face] for face in self.unseen.elements() if face in VALUES] or [5]
        self.mean = sum(numbers) / len(numbers)
        shares = self._shares()
        self.values = {
            seat: [
                VALUES.get(slot.face, self.mean) if slot.face else self.mean * shares.get((seat, number), 1)
                for number, slot in enumerate(square, 1)
            ]
            for seat, square in enumerate(table.slots, 1)
        }
        self.mine = self.values[self.seat]

    def turns_until(self, seat: Seat) -> int:
        return (seat - self.seat) % self.view.seats

    def is_unseen(self, seat: Seat, slot: int) -> bool:
        return self.table.slots[seat - 1][slot - 1].face is None

    def _shares(self) -> dict[tuple[Seat | None, int | None], float]:
        shares: dict[tuple[Seat | None, int | None], float] = {}
        known_to: dict[tuple[Seat | None, int | None], Seat | None] = {}
        for line in self.view.history:
            if line.kind == "discarded":
                shares[line.seat, line.number] = self.placed
                known_to[line.seat, line.number] = line.seat
            elif line.kind == "saw" and line.seat == line.other:
                shares.setdefault((line.seat, line.number), 1)
                known_to[line.seat, line.number] = line.seat
            elif line.move in ("draw", "take"):
                shares |= {at: share * self.kept for at, share in shares.items() if at[0] == line.seat}
            elif line.move and line.move.startswith("swap"):
                slot, other, other_slot = _numbers(line.move)
                given, taken = (line.seat, slot), (other, other_slot)
                shares[given], shares[taken] = shares.get(taken, 1), shares.get(given, 1)
                known_to[given], known_to[taken] = known_to.get(taken), known_to.get(given)
        # A card that only a retired seat knew has been drawn again.
        return {at: share for at, share in shares.items() if known_to.get(at) not in self.view.retired}


class HouseCount(_Count):
    """Chances of winning the cat, if the hand has been called or this seat calls now."""

    deck, placed, kept = HOUSE_DECK, 1.0, 0.9

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.chances = Counter[int]()
        for face, count in self.unseen.items():
            self.chances[VALUES[face]] += count
        self.known = {slot: int(self.mine[slot - 1]) for slot in SLOTS if not self.is_unseen(self.seat, slot)}
        self._wins: dict[tuple[int | None, int, int], float] = {}
        self._finals: dict[int | None, list[tuple[float, float]]] = {}

    def placing(self, value: int, slot: int) -> float:
        known, thrown = [*(self.known | {slot: value}).values()], self.known.get(slot)
        if self.table.caller:
            return self._win(thrown, sum(known), 4 - len(known))
        if len(known) == 4:
            return self._after_a_turn(thrown, known)
        looks = (self._after_a_turn(thrown, [*known, seen]) * count for seen, count in self.chances.items())
        return sum(looks) / self.chances.total()

    def best_placing(self, value: int) -> float:
        return max(self.placing(value, slot) for slot in SLOTS)

    def drawing(self) -> float:
        return (
            sum(self.best_placing(value) * count for value, count in self.chances.items())
            / self.chances.total()
        )

    def calling(self) -> float:
        return self._after_a_turn(VALUES[self.table.discards[-1]], [*self.known.values()])

    def _after_a_turn(self, thrown: int | None, known: list[int]) -> float:
        """A card that is still unseen takes the place of the worst one."""
        if len(known) < 4 and max(known) < self.mean:
            return self._win(thrown, sum(known), 4 - len(known))
        return self._win(thrown, sum(known) - max(known), 5 - len(known))

    def _win(self, thrown: int | None, total: int, unseen: int) -> float:
        """With `total` and so many `unseen` cards at the end, and `thrown` left for the next seat."""
        if (key := (thrown, total, unseen)) not in self._wins:
            if unseen:
                chance = sum(
                    self._win(thrown, total + value, unseen - 1) * count
                    for value, count in self.chances.items()
                )
                chance /= self.chances.total()
            elif total:
                chance = 1.0
                for final, spread in self._rivals_finals(thrown):
                    chance /= 1 + exp((total + 0.5 - final) / spread)
            else:
                chance = -1.0  # Exactly 0 costs a cat.
            self._wins[key] = chance
        return self._wins[key]

    def _rivals_finals(self, thrown: int | None) -> list[tuple[float, float]]:
        """Each rival's likely total at the end, and how uncertain that is."""
        if thrown not in self._finals:
            last = self.turns_until(self.table.caller) if self.table.caller else self.view.seats
            self._finals[thrown] = finals = []
            for place, seat in enumerate(self.rivals):
                cards = sorted(
                    (value, self.is_unseen(seat, slot)) for slot, value in enumerate(self.values[seat], 1)
                )
                if self.turns_until(seat) <= last:
                    cards[-1] = self._last_card(thrown) if place == 0 else (self.mean - 0.3, True)
                values, unseen = zip(*cards, strict=True)
                finals.append((sum(values), 0.5 + 1.8 * sqrt(sum(unseen))))
        return self._finals[thrown]

    def _last_card(self, thrown: int | None) -> tuple[float, bool]:
        """The next seat takes a low discard, and otherwise draws."""
        if thrown is None:
            return self.mean - 1.3, True
        return min(thrown, self.mean), thrown >= self.mean


class ClassicCount(_Count):
    """Points that a move gains on the other seats."""

    deck, placed, kept = CLASSIC_DECK, 0.55, 0.95

    def placing(self, face: Face | None, slot: int) -> float:
        return self.mine[slot - 1] - VALUES.get(face or "", self.mean)

    def best_placing(self, face: Face) -> float:
        return max(self.mine) - VALUES.get(face, self.mean)

    def swapping(self, mine: float, theirs: float) -> float:
        """What it gains, a rival loses."""
        return (mine - theirs) * (1 + 2 / len(self.rivals))

    def drawing(self) -> float:
        """The mean gain of a draw. A bad card can be thrown away."""
        gains = {face: max(self.best_placing(face), 0) for face in self.unseen}
        gains["swap"] = max(
            gains["swap"], self.swapping(max(self.mine), min(min(self.values[seat]) for seat in self.rivals))
        )
        return sum(gains[face] * count for face, count in self.unseen.items()) / max(self.unseen.total(), 1)

    def gain(self, move: str) -> float:
        verb, args, held = move.split()[0], _numbers(move), self.view.table.held
        if verb == "place":
            return self.placing(held.face, args[0])
        if verb == "peek":
            return 3 if self.is_unseen(self.seat, args[0]) and not self.table.caller else -0.01
        if verb == "swap":
            return self.swapping(self.mine[args[0] - 1], self.values[args[1]][args[2] - 1])
        if verb == "drawtwo":
            return 1.6 * self.drawing() + 0.01
        return self.drawing() if held.second_chance else 0

    def lead(self) -> float:
        """By how much it expects to win if it calls now. It grows bolder if the hand drags on."""
        squares = [self.values[seat] for seat in self.rivals]
        best = min(sum(values) - max(max(values) - 0.4 * self.mean, 0) for values in squares)
        return best - sum(self.mine) + max(self.table.turns / self.view.seats - 6, 0) / 2
