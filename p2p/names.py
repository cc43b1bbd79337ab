"""Players' names and tables' titles. One that is too long is refused, and never cut."""

from pathlib import Path

from engine.words.text import Text
from p2p.errors import Refused
from protocol.text import MAX_NAME, MAX_TITLE, clean

PRACTICE = Text("Practice")
PRIVATE = Text("Private table")  # If its opener typed no title. It is announced, so it names nobody.

# What releases before 2.0.0 gave a private table, in each language. Those tables can be reopened.
_EARLIER = ("{}'s table", "Bàn của {}", "میز {}")


def checked_name(typed: str) -> str:
    """Empty if nothing in it can be shown."""
    return _within(typed, MAX_NAME, Text("A name may have {limit} characters. Shorten it.", limit=MAX_NAME))


def saved_name(saved: str, file: Path) -> str:
    refusal = Text("The name in {file} may have {limit} characters. Shorten it.", file=file, limit=MAX_NAME)
    return _within(saved, MAX_NAME, refusal)


def checked_title(typed: str) -> str:
    refusal = Text("A table's name may have {limit} characters. Shorten it.", limit=MAX_TITLE)
    return _within(typed, MAX_TITLE, refusal)


def _within(typed: str, limit: int, refusal: Text) -> str:
    """Cleaned first, so that stray spaces and separate accents don't count."""
    line = clean(typed, 3 * len(typed))  # Composing a character may turn it into three.
    if len(line) > limit:
        raise Refused(refusal)
    return line


def private_title(title: str, opener: str) -> str:
    """What a private table announces."""
    return "".join(PRIVATE) if title in (each.format(opener) for each in _EARLIER) else title
