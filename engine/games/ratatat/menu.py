"""The steps to each move. Where the cards are in sight the answers are shorter, and each has a note."""

from engine import Face, MenuStep, Narrator, Seat, Text, _, series, shown
from engine.games.ratatat.cards import VALUES
from engine.games.ratatat.names import on_card
from engine.games.ratatat.table import RatatatTable

_STARTS = {  # Of the moves that take several steps.
    "spy": Text("Spy on a face-down card (all see your Rat)"),
    "swap": Text("Swap a face-down card with another player's"),
}
_BUTTONS = {
    "draw": (Text("Draw from the pile"), Text("only you see the card")),
    "spy": (Text("Spy on a face-down card"), Text("everyone sees your Rat")),
    "peek": (Text("Peek"), Text("see a face-down card of your own")),
    "swap": (Text("Swap"), Text("one of yours for another's, both unseen")),
    "drawtwo": (Text("Draw two"), Text("two more chances at a good card")),
    "discard": (Text("Throw it away"), Text("face up, onto the discards")),
    "end": (Text("End my turn"), ""),
    "call": (Text('Call "Rat-a-Tat"'), Text("one last round, then all cards turn over")),
}
_PLACES = {1: Text("Top left"), 2: Text("Top right"), 3: Text("Bottom left"), 4: Text("Bottom right")}
_SLOTS = {  # Each as a place for a card, and as a card to look at.
    1: (Text("Place top left"), Text("Look at top left")),
    2: (Text("Place top right"), Text("Look at top right")),
    3: (Text("Place bottom left"), Text("Look at bottom left")),
    4: (Text("Place bottom right"), Text("Look at bottom right")),
}


def steps(teller: Narrator, move: str) -> list[MenuStep]:
    verb, *words = move.split()
    me, numbers, later = teller.view.seat or 0, [*map(int, words)], []
    if verb == "peek" and teller.symbols:
        later.append(_slot(teller, _("Which card?"), me, numbers[0]))
    if verb == "swap":
        give = (
            _("Which of your cards will you give away?") if teller.symbols else _("Give which of your cards?")
        )
        later.append(_slot(teller, give, me, numbers[0]))
    if verb in ("spy", "swap"):
        seat, slot = numbers[-2:]
        which = _("Which of {name}'s cards?", name=teller.name(seat))
        later += [_seat(teller, seat), _slot(teller, which, seat, slot)]
    if teller.symbols:
        answer, note = _button(teller, verb, numbers)
    else:
        answer, note = _STARTS[verb] if later else teller.label(move), ""
    return [MenuStep("", shown(answer), verb if later else move, note=shown(note)), *later]


def goes_out(face: Face | None) -> str:
    return _("your {card} goes out", card=_with_value(face)) if face else _("a hidden card goes out")


def _button(teller: Narrator, verb: str, numbers: list[int]) -> tuple[str, str]:
    table: RatatatTable = teller.view.table
    match verb:
        case "take":
            label = _("Take the {card}", card=_with_value(table.discards[-1]))
            return label, _("from the discards; you must then place it")
        case "place":
            return _SLOTS[numbers[0]][0], goes_out(_known(teller, teller.view.seat or 0, numbers[0]))
        case "look":
            return _SLOTS[numbers[0]][1], _("only you see it")
        case "discard" if table.held and table.held.second_chance:
            return _("Throw it away"), _("and draw the second card")
    return _BUTTONS[verb]


def _seat(teller: Narrator, seat: Seat) -> MenuStep:
    whose = _("Whose card? Choose a seat, or click the card itself.") if teller.symbols else _("Whose card?")
    return MenuStep(whose, teller.name(seat), str(seat), note=_("seat {number}", number=seat))


def _slot(teller: Narrator, question: str, seat: Seat, slot: int) -> MenuStep:
    face = None if teller.symbols else _known(teller, seat, slot)
    answer = series([_PLACES[slot], *([teller.card(face)] if face else [])])
    return MenuStep(question, shown(answer), str(slot))


def _known(teller: Narrator, seat: Seat, slot: int) -> Face | None:
    table: RatatatTable = teller.view.table
    return table.slots[seat - 1][slot - 1].known(teller.recall)


def _with_value(face: Face) -> str:
    name = on_card(face)
    return f"{name} ({VALUES[face]})" if face in VALUES and not face.isdigit() else name
