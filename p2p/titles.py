"""The title of a table whose opener typed none. A private one's is announced too, so it names nobody."""

from engine.text import Text

PRIVATE = Text("Private table")

# What releases before 2.0.0 gave a private table, in each language. Those tables can be reopened.
_EARLIER = ("{}'s table", "Bàn của {}", "میز {}")


def private_title(title: str, opener: str) -> str:
    """What a private table announces."""
    return "".join(PRIVATE) if title in (each.format(opener) for each in _EARLIER) else title
