"""The room's colours. Drawings name an ink and a ground, and the palette says how they look."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from rich.style import Style

# Cards are white in either light, so what is printed on them never changes.
_CARD_INKS = {
    "black": "#1c1c1c",
    "red": "#c41e2a",
    "blue": "#1a56b0",
    "green": "#1c7430",
    "brown": "#8a4b12",
    "purple": "#7b2fa3",
    "teal": "#0b7080",
    "orange": "#b85400",
    "pink": "#b8246f",
    "grey": "#62666b",
    "edge": "#9a9a94",
    "pattern": "#e3b3ae",
    "white": "#ffffff",
}
_CARD_GROUNDS = {
    "card": "#fffdf6",
    "spent": "#c8cbc6",
    "back": "#8f2630",
    "lit": "#ffe08a",
    "alarm": "#af1f2b",
}
_BOLD = {"strong", "gold", "good", "bad", "white"} | _CARD_INKS.keys() - {"edge", "pattern", "grey"}
_FAINT = {"dim", "line", "pattern"}
_REVERSED = {"lit", "alarm", "bar"}


@dataclass(frozen=True, eq=False)
class Palette:
    inks: Mapping[str, str]
    grounds: Mapping[str, str]


DARK = Palette(
    _CARD_INKS
    | {
        "text": "#e6e9e4",
        "strong": "#ffffff",
        "dim": "#a3b8ac",
        "line": "#4f8068",
        "gold": "#ffd15c",
        "good": "#8fe8a0",
        "bad": "#ffa398",
    },
    _CARD_GROUNDS | {"page": "#151a19", "felt": "#0d5236", "bar": "#262e2c", "button": "#333d3a"},
)
LIGHT = Palette(
    _CARD_INKS
    | {
        "text": "#222a26",
        "strong": "#000000",
        "dim": "#4c5f54",
        "line": "#6f9c80",
        "gold": "#7d4a00",
        "good": "#0a5c25",
        "bad": "#a3141f",
    },
    _CARD_GROUNDS | {"page": "#f6f3ea", "felt": "#b2dbb8", "bar": "#e2dcca", "button": "#ded8c5"},
)


@cache
def style(palette: Palette | None, ink: str, ground: str) -> Style:
    """With no palette, as under NO_COLOR, only weight and reversal are left."""
    if palette is None:
        return Style(
            bold=ink in _BOLD, dim=ink in _FAINT and ground not in _REVERSED, reverse=ground in _REVERSED
        )
    return Style(color=palette.inks[ink], bgcolor=palette.grounds[ground], bold=ink in _BOLD)
