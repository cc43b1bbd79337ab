"""What Rat-a-Tat Cat's cards and places are called: by themselves, and in a sentence."""

from engine import Face, Text, _, shown

PLACES = {1: Text("top left"), 2: Text("top right"), 3: Text("bottom left"), 4: Text("bottom right")}
_NAMES = {
    "8": ("8", Text("an 8")),
    "rat": (Text("Rat"), Text("a Rat")),
    "cat": (Text("Cat"), Text("a Cat")),
    "peek": (Text("Peek"), Text("a Peek")),
    "swap": (Text("Swap"), Text("a Swap")),
    "drawtwo": (Text("Draw Two"), Text("a Draw Two")),
}


def on_card(face: Face) -> str:
    return shown(_NAMES[face][0]) if face in _NAMES else face


def in_sentence(face: Face) -> str:
    # Translators: a card, as in "You drew a 7."
    return shown(_NAMES[face][1]) if face in _NAMES else _("a {number}", number=int(face))
