"""Why Rat-a-Tat Cat's bots make a move. Without `recall`, no reason says what a face-down card is."""

from collections.abc import Mapping

from engine import Narrator, _
from engine.games.ratatat.cards import VALUES
from engine.games.ratatat.table import RatatatTable


def hint(teller: Narrator, move: str, told: Mapping[str, str]) -> str:
    """`told` is what the move names, in words."""
    table: RatatatTable = teller.view.table
    house = teller.view.terms.rules == "house"
    match move.split()[0]:
        case "take":
            return _(
                "Take the discard: {card} is a better bet than a draw.", card=teller.card(table.discards[-1])
            )
        case "draw" if "take" in teller.view.legal:
            return _(
                "Draw from the pile: that is a better bet than {card}.", card=teller.card(table.discards[-1])
            )
        case "draw":
            return _("Draw from the pile: a power can't be taken from the discards.")
        case "place":
            return _place(teller, int(move[-1]), told)
        case "discard" if table.held and table.held.second_chance:
            return _("Throw it away: your second draw is the better bet.")
        case "discard":
            return _("Throw it away: it is unlikely to lower your total.")
        case "look":
            return _("Look at your {place} card: you have not seen it, and looking costs nothing.", **told)
        case "peek":
            return _("Peek at your {place} card: you have not seen it, and it may be high.", **told)
        case "spy":
            return _(
                "Spy on {other}'s {place} card: you have not seen it, and you still place the Rat.", **told
            )
        case "swap":
            return _("Swap your {own} card with {other}'s {place}: theirs is probably lower.", **told)
        case "drawtwo":
            return _("Use the Draw Two: it gives you two chances at a lower card.")
        case "call" if house:
            return _("Call: you get one more turn, and it comes after everyone else's.")
        case "call":
            return _("Call: more turns would probably help the others more than you.")
    if table.caller:
        return _("End your turn: the hand has been called, so there is nothing left to do.")
    if house:
        return _("End your turn: your cards are too poor to call on.")
    return _("End your turn: you are not far enough ahead to call.")


def _place(teller: Narrator, number: int, told: Mapping[str, str]) -> str:
    view = teller.view
    slot, new = view.table.slots[(view.seat or 0) - 1][number - 1], VALUES.get(view.table.held.face)
    general = _("Place it {place}: of your four cards, that is the best one to give up.", **told)
    if slot.face and not slot.known(teller.recall):
        return general
    if new is None:
        return _(
            "Place it {place}: at the end a power makes way for a fresh card, probably a lower one.", **told
        )
    if slot.face in VALUES and (points := VALUES[slot.face] - new) > 0:
        card = teller.card(slot.face)
        return _(
            "Place it {place}: {card} goes out, and your total falls by {points}.",
            card=card,
            points=points,
            **told,
        )
    if slot.face not in VALUES and new < 4:
        return _("Place it {place}: you can't tell what that card is worth, and this one is low.", **told)
    return general
