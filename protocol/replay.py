"""A hand told again from its public answers, by the rules alone."""

from collections.abc import Iterator

from engine import Choose, Hand, Reveal, Seat
from protocol.deal import Deal
from protocol.standing import Standing

Answers = bytes
"""A line for each reveal and each move: the move's name, if any, then the faces, with tabs between."""


def answers_of(deal: Deal) -> Answers:
    return "".join("\t".join((name, *faces)) + "\n" for name, faces in deal.answers).encode()


def retell(standing: Standing, first: Seat, answers: Answers) -> Iterator[Hand]:
    """The hand that `standing` began, after each request that it got past."""
    tally = [standing.match.tally[key] for key in standing.roster]
    hand = Hand(standing.terms, len(tally), first, tally)
    lines = (line.split("\t") for line in answers.decode().splitlines())
    while hand.request is not None:
        if isinstance(hand.request, Reveal | Choose):
            if (answer := next(lines, None)) is None:
                return
            name, *faces = answer
            if name:
                hand.play(hand.find(name), faces)
            else:
                hand.revealed(faces)
        else:
            hand.done()
        yield hand
