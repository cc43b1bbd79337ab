"""Names, lists of names and scores, as they stand in the blanks of a sentence."""

from collections.abc import Iterable

from engine.words.spelling import listed
from engine.words.text import Text


def joined(words: Iterable[object]) -> str:
    """`a, b and c`, or `nobody`."""
    return listed([*words] or [Text("nobody")], "and")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(amount: int) -> str:
    return f"{amount:+}" if amount else "0"


def scored(name: str, amount: object) -> Text:
    # Translators: a player and their score or gain, in a list.
    return Text("{name} {amount}", name=name, amount=amount)


def company(names: Iterable[str], me: str | None, first: bool = False) -> str:
    """Names as `me` would hear them. `first` is for the start of a sentence; a name keeps its own case."""
    heard = sorted(names, key=lambda name: name != me)
    you = Text("You") if first else Text("you")
    return joined(you if name == me else name for name in heard)
