"""Text measured in cells. Whatever a player typed comes out as wide on one terminal as on the next."""

import re
from functools import lru_cache

from rich.cells import get_character_cell_size

from cli.right_to_left import MARKS, SHAPED, STARTS, TYPED, arrange, carry, current_order
from engine.words.languages import current_language
from engine.words.text import _, has_right_to_left, own_digits
from engine.words.wording import signed
from protocol.text import is_safe

# Terminals disagree on how far joiners, variation selectors and skin tones move the cursor.
_UNSTEADY = re.compile("[\u200d\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]")
_MOST_MARKS = 3  # On one letter. More would spill into the lines above and below.


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """One string for each cell. Marks ride on their letter, and a wide letter is followed by ""."""
    if text.isascii() and text.isprintable():
        return tuple(text)
    row: list[str] = []
    starts = ""  # These marks go with the next letter.
    for character in _UNSTEADY.sub("", text):
        if character in STARTS:
            starts += character
        elif character in MARKS:
            if row:
                row[-1 if row[-1] else -2] += character
        elif character.isspace():
            row.append(starts + " ")
            starts = ""
        elif not is_safe(character):
            continue
        elif size := get_character_cell_size(character):
            row += [starts + character, ""][:size]
            starts = ""
        elif row:
            letter = -1 if row[-1] else -2
            if len(row[letter]) <= _MOST_MARKS:
                row[letter] += character
    return tuple(row)


def placed(text: str) -> tuple[str, ...]:
    """Its `cells` from left to right, as the terminal must get them."""
    return cells(text) if text.isascii() else _placed(text, current_order(), is_mirrored())


def is_mirrored() -> bool:
    """Whether lines start on the right."""
    return current_language().right_to_left


@lru_cache(maxsize=4096)
def _placed(text: str, order: str | None, _mirrored: bool) -> tuple[str, ...]:
    row = [each.text for each in arrange(cells(text), order or SHAPED)]
    if order == TYPED and has_right_to_left(text) and row:
        row[-1 if row[-1] else -2] += "\u200e"  # Or a terminal that reorders would swap it with the next.
    return tuple(row)


def width(text: str) -> int:
    return len(cells(text))


def _head(row: tuple[str, ...], room: int) -> tuple[str, ...]:
    """As much of `row` as fits without halving a wide letter."""
    return row[: room - 1] if 0 < room < len(row) and not row[room] else row[: max(room, 0)]


def fit(text: str, room: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `room`."""
    row = cells(text)
    if len(row) <= room:
        return "".join(row)
    return carry(text, ["".join(_head(row, room - 1)) + "…"])[0] if room > 0 else ""


def figure(amount: int, room: int, worded: str = "", *, sign: bool = True) -> str:
    """`worded` if it fits, else the amount alone, else its millions. Cut short, it would read as less."""
    spell = signed if sign else str
    exact = next((each for each in (worded, own_digits(spell(amount))) if 0 < width(each) <= room), None)
    # Translators: a rounded number of millions, in a narrow column. Use one or two letters.
    return exact or _("~{millions}M", millions=spell(round(amount / 1_000_000)))


def wrap(text: str, room: int, taken: int = 0) -> tuple[str, ...]:
    """Lines no wider than `room`, less `taken` for the first. The later ones keep the first one's indent."""
    return _wrap(text, room, taken, is_mirrored())


@lru_cache(maxsize=1024)
def _wrap(text: str, room: int, taken: int, _mirrored: bool) -> tuple[str, ...]:
    row, lines = cells(text), list[str]()
    indent = min(len(text) - len(text.lstrip(" ")), max(room - taken, 4) // 2)
    while len(row) > (free := max(room if lines else room - taken, 4)):
        space = next((at for at in range(free, indent, -1) if row[at] == " "), None)
        line = row[:space] if space else _head(row, free)
        lines.append("".join(line).rstrip(" "))
        row = (" ",) * indent + cells("".join(row[len(line) :]).lstrip(" "))
    return tuple(carry(text, [*lines, "".join(row)]))


def minutes(seconds: float) -> str:
    """As a clock shows it. It is 0:00 only when the time is up."""
    return own_digits("{}:{:02}".format(*divmod(int(-(-max(seconds, 0) // 1)), 60)))
