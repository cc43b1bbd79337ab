"""What a cheat can have signed, as the code that is stored and as the sentence that a player reads.

A code completes "Sam signed ..." in English. Journals hold it, so it never changes.
"""

from engine.text import Text

OUT_OF_TURN = "an entry out of turn"
WRONG_KIND = "an entry of another kind than the table was waiting for"
ILLEGAL_MOVE = "a move that the rules do not allow"
FALSE_HAND_OVER = "a false hand-over"
TWO_ENTRIES = "two different entries for one step"

# Translators: each of these eight fills {flaw} in "... signed a key that is {flaw}."
_FLAWS = (
    Text("not in the expected form"),
    Text("not in its shortest encoding"),
    Text("nested too deeply"),
    Text("of the wrong length"),
    Text("not made of points on the curve"),
    Text("not made of scalars below the group's order"),
    Text("not for the seats that are to see them"),
    Text("not opening the cards that it shows"),
)


def false_proof(noun: str) -> str:
    return f"{noun} whose proof is false"


def malformed(noun: str, flaw: str) -> str:
    return f"{noun} that is {flaw}"


def accusation(code: str, name: str) -> Text:
    """The sentence for a code. One that this release does not know is quoted as it is."""
    sentences = {
        OUT_OF_TURN: Text("{name} signed an entry out of turn.", name=name),
        WRONG_KIND: Text("{name} signed an entry of another kind than the table was waiting for.", name=name),
        ILLEGAL_MOVE: Text("{name} signed a move that the rules do not allow.", name=name),
        # Translators: the hand-over is what a player who leaves gives the others, so that they can play on.
        FALSE_HAND_OVER: Text("{name} signed a false hand-over.", name=name),
        TWO_ENTRIES: Text("{name} signed two different entries for one step.", name=name),
    }
    for flaw in _FLAWS:
        for noun, (if_false, if_malformed) in _about_payloads(name, flaw).items():
            sentences |= {false_proof(noun): if_false, malformed(noun, flaw): if_malformed}
    return sentences.get(code) or Text("{name} signed {offence}.", name=name, offence=code)


def _about_payloads(name: str, flaw: Text) -> dict[str, tuple[Text, Text]]:
    return {
        "a key": (
            Text("{name} signed a key whose proof is false.", name=name),
            Text("{name} signed a key that is {flaw}.", name=name, flaw=flaw),
        ),
        "a shuffle": (
            Text("{name} signed a shuffle whose proof is false.", name=name),
            Text("{name} signed a shuffle that is {flaw}.", name=name, flaw=flaw),
        ),
        # Translators: a mix is one player's shuffle of their own cards.
        "a mix": (
            Text("{name} signed a mix whose proof is false.", name=name),
            Text("{name} signed a mix that is {flaw}.", name=name, flaw=flaw),
        ),
        # Translators: a reveal turns cards up for everyone.
        "a reveal": (
            Text("{name} signed a reveal whose proof is false.", name=name),
            Text("{name} signed a reveal that is {flaw}.", name=name, flaw=flaw),
        ),
        # Translators: a showing lets one player alone see cards.
        "a showing of cards": (
            Text("{name} signed a showing of cards whose proof is false.", name=name),
            Text("{name} signed a showing of cards that is {flaw}.", name=name, flaw=flaw),
        ),
        # Translators: a blinding disguises cards, so that they can be compared without being seen.
        "a blinding": (
            Text("{name} signed a blinding whose proof is false.", name=name),
            Text("{name} signed a blinding that is {flaw}.", name=name, flaw=flaw),
        ),
        "a move": (
            Text("{name} signed a move whose proof is false.", name=name),
            Text("{name} signed a move that is {flaw}.", name=name, flaw=flaw),
        ),
    }
