"""Writes out a hand's requests: `python -m tests.engine.playthrough GAME RULES VERSION SEATS SEED`."""

import sys
from textwrap import fill

from engine import make_terms
from engine.rules.requests import Choose, Mix, Reveal, Show, Shuffle
from engine.rules.terms import describe
from tests.engine.playing import Stepper, allows, moves_of


def written_out(terms, seats, seed, *, deck=(), patient=False, offers=False):
    """With `offers`, the lines also name every move on offer, and what it would open."""
    stepper = Stepper(terms, seats, seed, deck)
    hand = stepper.hand
    about = describe(terms, typed=True)
    lines = [f"{about}; version {terms.version}, {seats} seats, starter {hand.first}, seed {seed}"]

    def named(cards):
        return " ".join(f"#{card}={stepper.faces[card]}" for card in cards)

    def opening(move):
        return move.name + (f", opening {named(move.shows)}" if move.shows else "")

    while (request := hand.request) is not None:
        if offers and isinstance(request, Choose):
            for move in sorted(moves_of(request, stepper.faces), key=lambda move: move.name):
                lines.append(f"{opening(move)} {allows(hand, move, stepper.faces)}")
        move = stepper.step(patient)
        match request:
            case Shuffle(faces, cards):
                lines += [f"shuffle  {' '.join(faces)}", f"  gives  {named(cards)}"]
            case Mix(seat, old, cards):
                lines += [f"mix      {seat}: {named(old)}", f"  gives  {named(cards)}"]
            case Show(shown):
                lines.append("show     " + "; ".join(f"{seat}: {named(shown[seat])}" for seat in shown))
            case Reveal(cards):
                lines.append(f"reveal   {named(cards)}")
            case Choose(seat):
                lines.append(f"choose   {seat}: {opening(move)}")
    return [*lines, f"result   tally {list(hand.result.tally)}, winners {list(hand.result.winners)}"]


def page(terms, seats, seed):
    lines = written_out(terms, seats, seed)
    return "".join(
        fill(line, 100, subsequent_indent=" " * 9, break_on_hyphens=False) + "\n" for line in lines
    )


if __name__ == "__main__":
    version, seats, seed = map(int, sys.argv[3:6])
    print(page(make_terms(*sys.argv[1:3], version=version), seats, seed), end="")
