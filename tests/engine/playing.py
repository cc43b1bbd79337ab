"""A dealer that stops at every request, and tracks by itself who has been shown what."""

from itertools import combinations
from pathlib import Path
from random import Random

from engine import IllegalMove, make_terms
from engine.rules.hand import Hand
from engine.rules.requests import Choose, Mix, Reveal, Show, Shuffle
from tests.rule_sets import RULE_SETS, sizes

ROOT = Path(__file__).parents[2]


def thrown(rule_set):
    """Each switch by itself or, where there are many, all at once."""
    switches = {each.name: not each.default for each in rule_set.options if each.values is None}
    return [switches] if len(switches) > 3 else [{name: value} for name, value in switches.items()]


EVERY_TERMS = [
    make_terms(game, rules, options)
    for (game, rules), rule_set in RULE_SETS.items()
    for options in [{}, *thrown(rule_set)]
]


def sizes_of(terms):
    return sizes(terms.game, terms.rules)


def size_for(terms, seed):
    """Each number of seats in turn."""
    return sizes_of(terms)[seed % len(sizes_of(terms))]


def label(terms):
    usual = make_terms(terms.game, terms.rules, version=terms.version).options
    changed = [f"{name}={value}".lower() for name, value in terms.options if (name, value) not in usual]
    return "-".join([terms.game, terms.rules, *changed])


class Stepper:
    """All its chance comes from `Random.random`, which alone is the same on every Python."""

    def __init__(self, terms, seats, seed, deck=()):
        self.rng = Random(seed)
        self.seats = range(1, seats + 1)
        self.hand = Hand(terms, seats, seed % seats + 1, [0] * seats)
        self.top = list(deck)
        self.faces = {}
        self.public = set()
        self.shown = {seat: set() for seat in self.seats}

    def below(self, count):
        return int(self.rng.random() * count)

    def view(self, seat):
        return self.hand.view(seat, self.faces)

    def random_move(self, patient=False):
        """Each verb is as likely as the next. A `patient` seat never calls."""
        if forced := self.hand.forced(self.faces):
            return self.hand.resolve(forced, self.faces, self.below)
        legal = [move for move in self.view(self.hand.request.seat).legal if not patient or move != "call"]
        verbs = sorted({move.split()[0] for move in legal})
        verb = verbs[self.below(len(verbs))]
        moves = [move for move in legal if move.split()[0] == verb]
        return self.hand.resolve(moves[self.below(len(moves))], self.faces, self.below)

    def step(self, patient=False):
        """Answers one request. Returns the move, if it was one."""
        match self.hand.request:
            case Choose():
                move = self.random_move(patient)
                self.public.update(move.shows)
                self.hand.play(move, [self.faces[card] for card in move.shows])
                return move
            case Reveal(cards):
                self.public.update(cards)
                return self.hand.revealed([self.faces[card] for card in cards])
            case Show(cards):
                for seat in cards:
                    self.shown[seat].update(cards[seat])
            case Shuffle(faces, cards):
                self._shuffle(list(faces), cards)
            case Mix(seat, old, cards):
                self._shuffle([self.faces[card] for card in old], cards)
                self.shown[seat].update(cards)
        return self.hand.done()

    def _shuffle(self, faces, cards):
        top, self.top = self.top, []
        for face in top:
            faces.remove(face)
        self.faces.update(zip(cards, top + sorted(faces, key=lambda _: self.rng.random()), strict=True))


def allows(hand, move, faces):
    """Whether the move is legal, if the cards have these faces."""
    try:
        denials = hand.denials(move, [faces[card] for card in move.shows if card in faces])
    except IllegalMove:
        return False
    return not any(faces.get(card) in forbidden for cards, forbidden in denials for card in cards)


def moves_of(request, faces=None):
    """Every move that a Choose offers, with those whose condition will fail.

    Where any subset of the cards may be named, only single cards are, and the sets that `faces` make.
    """
    return [
        choice.move(cards, args)
        for choice in request.choices
        for cards in dict.fromkeys([*combinations(choice.cards, choice.count), *sets_of(choice, faces)])
        for args in choice.endings()
    ]


def sets_of(choice, faces):
    cards = {faces[card]: card for card in choice.cards} if choice.sets and faces else {}
    return [tuple(sorted(map(cards.get, each))) for each in choice.picks([*cards])] if cards else []
