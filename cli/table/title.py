"""A table's title. It is its opener's text, and only those that Dealerless gives are translated."""

from engine.words.text import isolated, shown
from p2p.names import PRACTICE, PRIVATE

ID_SHOWN = 8  # Characters of a table's id, where its title is not enough.


def ways_to_name(title: str) -> set[str]:
    """As it is stored, and as it is shown."""
    return {title, table_title(title)}


def table_title(title: str) -> str:
    return isolated(next((shown(own) for own in (PRACTICE, PRIVATE) if own == title), shown(title)))
