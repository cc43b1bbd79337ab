"""The steps to each move. Where the cards are in sight the answers are shorter, and some have a note."""

from collections.abc import Callable

from engine import Face, MenuStep, Narrator, Seat, _
from engine.games.cockroach.cards import is_true
from engine.games.cockroach.names import on_button, on_card
from engine.games.cockroach.table import CockroachTable


def paths(teller: Narrator, move: str, spread: Callable[[Seat], str]) -> list[list[MenuStep]]:
    """`spread` says what lies before a seat."""
    match move.split():
        case ["offer", face, seat, claim]:
            card = _card(teller, "" if teller.symbols else _("Offer which card?"), face)
            return [[card, _seat(teller, int(seat), face, spread), _claim(teller, int(seat), face, claim)]]
        case ["pass", seat, claim]:
            face = teller.view.table.card
            return [[_seat(teller, int(seat), None, spread), _claim(teller, int(seat), face, claim)]]
        case ["pay", one, other]:
            return [_pair(teller, one, other), _pair(teller, other, one)]
        case ["pay", face] if teller.symbols:
            return [[_card(teller, "", face), MenuStep(_paying(face), _("Pay just that one"), "alone")]]
        case ["believe" | "doubt" | "look"] if teller.symbols:
            answer = _("Look") if move == "look" else teller.label(move)
            return [[MenuStep("", answer, move, note=_consequence(teller, move))]]
    return [[MenuStep("", teller.label(move), move)]]


def _card(teller: Narrator, question: str, face: Face) -> MenuStep:
    return MenuStep(question, on_card(face) if teller.symbols else on_button(face), face)


def _seat(teller: Narrator, seat: Seat, offered: Face | None, spread: Callable[[Seat], str]) -> MenuStep:
    name = teller.name(seat)
    if not teller.symbols:
        return MenuStep(_("To whom?"), _("{name}, who has {cards}", name=name, cards=spread(seat)), str(seat))
    question = _("Who gets the {card}?", card=on_card(offered)) if offered else ""
    return MenuStep(question, name, str(seat), note=_("seat {number}", number=seat))


def _claim(teller: Narrator, seat: Seat, face: Face | None, claim: str) -> MenuStep:
    name = teller.name(seat)
    if not teller.symbols:
        return _card(teller, _("Tell {name} that it is what?", name=name), claim)
    answer = _("{claim} (true)", claim=on_card(claim)) if face and is_true(face, claim) else on_card(claim)
    return MenuStep(_("What will you tell {name} that it is? You may lie.", name=name), answer, claim)


def _pair(teller: Narrator, one: Face, other: Face) -> list[MenuStep]:
    if teller.symbols:
        return [_card(teller, "", one), _card(teller, _paying(one), other)]
    return [
        MenuStep("", _("Pay with any two cards"), "pay 2 cards"),
        _card(teller, _("Which is the first?"), one),
        _card(teller, _("Which is the second?"), other),
    ]


def _paying(face: Face) -> str:
    return _("You are paying the {card}. Choose a second card to go with it.", card=on_card(face))


def _consequence(teller: Narrator, move: str) -> str:
    table: CockroachTable = teller.view.table
    giver = teller.name(table.chain[-1].giver)
    if move == "look":
        return _("see it alone, then pass it on with any claim")
    if teller.view.terms.rules != "house":
        if move == "believe":
            return _("if it's true, {name} takes it; if not, you do", name=giver)
        return _("if it's a lie, {name} takes it; if not, you do", name=giver)
    if move == "believe":
        return _("turn it over: a King or {claim} is yours", claim=on_card(table.chain[-1].claim))
    return _("the same: any other card goes to {name}", name=giver)
