"""A name or a title as its owner typed it. One that is too long is refused, and never cut."""

from pathlib import Path

from engine.text import Text
from p2p.errors import Refused
from protocol.text import MAX_NAME, MAX_TITLE, clean


def checked_name(typed: str) -> str:
    """Empty if nothing in it can be shown."""
    return within(typed, MAX_NAME, Text("A name may have {limit} characters. Shorten it.", limit=MAX_NAME))


def saved_name(saved: str, file: Path) -> str:
    refusal = Text("The name in {file} may have {limit} characters. Shorten it.", file=file, limit=MAX_NAME)
    return within(saved, MAX_NAME, refusal)


def checked_title(typed: str) -> str:
    refusal = Text("A table's name may have {limit} characters. Shorten it.", limit=MAX_TITLE)
    return within(typed, MAX_TITLE, refusal)


def within(typed: str, limit: int, refusal: Text) -> str:
    """Cleaned first, so that stray spaces and separate accents don't count."""
    line = clean(typed, 3 * len(typed))  # Composing a character may turn it into three.
    if len(line) > limit:
        raise Refused(refusal)
    return line
