"""Cockroach Poker's bots. The classic one bluffs by chance alone, so it can be neither read nor led."""

from collections import Counter
from itertools import combinations
from operator import itemgetter
from random import Random

from engine import Face, Seat, View
from engine.games.cockroach.cards import INSECTS, KINDS, KING, ROYALS, SPECIALS, is_true, kind_of
from engine.games.cockroach.odds import odds_at
from engine.games.cockroach.table import CockroachTable

# These were tuned in play between bots.
LOOKS = 0.7  # How often a receiver that may look is expected to, until it has been watched.
LOOK_BIAS = (1.08, 1.24)  # It looks unless guessing is so many times safer.
# How far a receiver leans against the kind that it fears most. One who offers can choose a card to
# punish that, and one who passes can't.
LEAN_FOR_TWO, LEAN_ON_OFFER, LEAN_ON_PASS = 0.5, 0.8, 4.0
PREDICTABLE = 0.7  # A receiver that leans this far is told the lie that it will believe.


def best_in_house(view: View, rng: Random) -> str:
    """Turns over every card, to win the race to the last one, and lies so that its cards come home."""
    table: CockroachTable = view.table
    if "believe" in view.legal:
        giver = table.spreads[table.chain[-1].giver - 1]
        if "look" in view.legal and giver.best == table.goal - 1:
            return "look"  # If the claim is false, turning the card may fill the giver's column.
        return rng.choice(("believe", "doubt"))
    laid = Counter({column.kind: column.count for column in table.spreads[(view.seat or 0) - 1].columns})
    card = table.card or max(table.hand, key=lambda face: (face != KING, laid[face] + table.hand.count(face)))
    start = "pass" if table.card else f"offer {card}"
    lie = rng.choice([insect for insect in INSECTS if insect != card])
    return f"{start} {view.legal[0].split()[-2]} {lie}"


def best_in_classic(view: View, rng: Random) -> str:
    plan = _Plan(view, rng)
    if "believe" in view.legal:
        return plan.answer(rng)
    if "concede" in view.legal:
        payments = [move for move in view.legal if move != "concede"]
        return min(payments, key=lambda move: plan.odds.danger_with(plan.seat, *move.split()[1:]))
    return plan.pass_on(view.table.card, rng) if view.table.card else plan.offer(rng)


def on_timeout(view: View, rng: Random) -> str:
    """Plays without looking at its cards. It never looks at a card that comes, and never concedes."""
    table: CockroachTable = view.table
    if "doubt" in view.legal:
        return rng.choice(("believe", "doubt"))
    if "concede" in view.legal:
        # Searching the hand for a match would show, whenever two cards were paid, that it held none.
        cards = [face for face in table.hand if face not in SPECIALS]
        rng.shuffle(cards)
        one = f"pay {cards[0]}"
        return one if one in view.legal else " ".join(["pay", *sorted(cards[:2])])
    start = "pass " if table.chain else f"offer {rng.choice(table.hand)} "
    return rng.choice([move for move in view.legal if move.startswith(start)])


def is_impossible(view: View, claim: str) -> bool:
    """Whether every card of that kind is in sight, so that only the joker could make the claim true."""
    table: CockroachTable = view.table
    seen = sum(is_true(face, claim) for face in (*table.hand, table.penalty or "") if face != "joker")
    if claim == "royal":
        return seen + sum(column.royal for spread in table.spreads for column in spread.columns) == len(
            ROYALS
        )
    return seen == odds_at(view).left[claim]


def _looking(view: View) -> dict[Seat, float]:
    """How often each seat looks when it may, starting from the habit of all this seat's rivals."""
    looks, chances, claims = Counter[Seat | None](), Counter[Seat | None](), 0
    for line in view.history:
        if line.move in ("look", "believe", "doubt"):
            claims += 1
            if claims < view.seats - 1 and line.seat != view.seat:
                chances[line.seat] += 1
                looks[line.seat] += line.move == "look"
            claims *= line.move == "look"
    usual = (looks.total() + LOOKS) / (chances.total() + 1)
    return {seat: (looks[seat] + 2 * usual) / (chances[seat] + 2) for seat in range(1, view.seats + 1)}


class _Plan:
    def __init__(self, view: View, rng: Random) -> None:
        self.table: CockroachTable = view.table
        self.view, self.seat, self.odds = view, view.seat or 0, odds_at(view)
        self.looks = _looking(view)
        self.claims = [each.claim for each in self.table.chain]
        passed = {self.seat, *view.retired, *(each.giver for each in self.table.chain)}
        self.onward = [seat for seat in range(1, view.seats + 1) if seat not in passed]
        rng.shuffle(self.onward)  # Among equals, no seat is always the target.

    def fears(self, receiver: Seat, giver: Seat, earlier: list[str]) -> tuple[dict[str, float], str, float]:
        """How much `receiver` fears each kind, the worst one, and how often it should guess against that.

        To believe a claim of the worst kind, and doubt any other, is never to take that kind.
        """
        fear = {
            kind: self.odds.stake(receiver, giver, kind)
            * (self.odds.left[kind] + 0.01)
            * (1 + earlier.count(kind))
            for kind in KINDS
        }
        *_, second, worst = sorted(KINDS, key=fear.__getitem__)
        excess = fear[worst] / (fear[worst] + fear[second]) - 0.5
        lean = LEAN_ON_PASS if earlier else LEAN_ON_OFFER if len(self.table.held) > 2 else LEAN_FOR_TWO
        return fear, worst, min(1.0, 0.5 + excess * lean)

    def after_guess(self, giver: Seat, receiver: Seat, face: Face, worst: str, lean: float) -> float:
        """This seat's risk if `receiver` guesses."""
        takes = 1 - lean if kind_of(face) == worst else lean
        return takes * self.odds.risk(self.seat, receiver, face) + (1 - takes) * self.odds.risk(
            self.seat, giver, face
        )

    def after_sending(self, receiver: Seat, face: Face, worst: str = "", lean: float = 0.5) -> float:
        """This seat's risk. A card that is looked at tends to end with one of the last two seats."""
        guessed = self.after_guess(self.seat, receiver, face, worst, lean)
        if len(self.onward) == 1:
            return guessed
        last = [seat for seat in self.onward if seat != receiver or len(self.onward) == 2]
        looked = sum(self.odds.risk(self.seat, seat, face) for seat in last) / len(last)
        return self.looks[receiver] * looked + (1 - self.looks[receiver]) * guessed

    def passes(self, *faces: Face) -> list[tuple[float, Seat]]:
        """For each face, the risk of the best pass and its receiver."""
        leans = {seat: self.fears(seat, self.seat, self.claims)[1:] for seat in self.onward}
        risks = [[(self.after_sending(seat, face, *leans[seat]), seat) for seat in leans] for face in faces]
        return [min(each, key=itemgetter(0)) for each in risks]

    def answer(self, rng: Random) -> str:
        giver, claim = self.table.chain[-1].giver, self.claims[-1]
        if is_impossible(self.view, claim):
            return "doubt"
        fear, worst, lean = self.fears(self.seat, giver, self.claims[:-1])
        if self.onward:
            other = max(
                (kind for kind in KINDS if kind != worst), key=lambda kind: (kind == claim, fear[kind])
            )
            guessing = sum(self.after_guess(giver, self.seat, kind, worst, lean) for kind in (worst, other))
            if sum(risk for risk, _ in self.passes(worst, other)) < guessing * rng.uniform(*LOOK_BIAS):
                return "look"
        return "believe" if (rng.random() < lean) == (claim == worst) else "doubt"

    def pass_on(self, face: Face, rng: Random) -> str:
        """A coin says whether to lie. A lie repeats one already told, so a repeated claim says nothing."""
        [(_, receiver)] = self.passes(face)
        fear, worst, lean = self.fears(receiver, self.seat, self.claims)
        lies = [
            claim for claim in (*self.claims, *[worst] * (lean > PREDICTABLE)) if not is_true(face, claim)
        ]
        if face not in SPECIALS and rng.random() < 0.5:
            claim = self.claims[-1] if is_true(face, self.claims[-1]) else kind_of(face)
        elif lies:
            claim = lies[-1]
        else:
            [claim] = rng.choices(KINDS, [fear[kind] * (kind != kind_of(face)) for kind in KINDS])
        return f"pass {receiver} {claim}"

    def offer(self, rng: Random) -> str:
        """Picks two cards, sends one, and names one by the toss of a coin, so the name says nothing.

        The card that the receiver fears more goes less often, so that every way of guessing costs the same.
        """
        faces = sorted(set(self.table.hand) - set(SPECIALS))
        pairs = [pair for pair in combinations(faces, 2) if kind_of(pair[0]) != kind_of(pair[1])]
        if not pairs:
            face = rng.choice(self.table.hand)
            receiver = min(self.onward, key=lambda seat: self.after_sending(seat, face))
            honest = rng.random() < 0.5
            names = [kind for kind in KINDS if is_true(face, kind) == honest]
            return f"offer {face} {receiver} {rng.choice(names or KINDS)}"
        plans = []
        for seat in self.onward:
            risk = {face: self.after_sending(seat, face) * rng.uniform(1, 1.02) for face in faces}
            share = {face: 1 / self.odds.stake(seat, self.seat, face) for face in faces}
            for one, other in pairs:
                odds = share[one] / (share[one] + share[other])
                plans.append((odds * risk[one] + (1 - odds) * risk[other], seat, one, other, odds))
        _, receiver, one, other, odds = min(plans)
        named, unnamed = rng.sample((one, other), 2)
        claim = (
            "royal" if named in ROYALS and unnamed not in ROYALS and rng.random() < 0.5 else kind_of(named)
        )
        return f"offer {one if rng.random() < odds else other} {receiver} {claim}"
