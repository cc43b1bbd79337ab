"""Messages for players. Each is a whole sentence with named blanks, so that it can be translated."""

import re
from functools import partial
from gettext import NullTranslations
from string import Formatter
from typing import Any, Self

# Unicode's isolates. What lies between a start and the end is laid out by itself, in that direction.
FORWARDS, BACKWARDS, END = "\u2066", "\u2067", "\u2069"
RULE_SET, OPTION = "rule set", "option"
TYPED = "typed: {}"  # The context of the words that can be typed in a game.
_NAMES = {"rules": RULE_SET, "option": OPTION}  # What fills these blanks is looked up in that context.

_COPIED = ("port", "version", "move", "word", "words", "code")  # Blanks whose digits stay as they are.
_NUMBER = r"[-+]?(0|[1-9][0-9,]*)([.:][0-9]+)?"  # 007 is a name.
_RIGHT_TO_LEFT = "[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"  # Without digits.

_catalogue = NullTranslations()
_digits: dict[int, int] = {}
_right_to_left = _isolating = False


class Text(str):
    """A code and its values. The code is the English template, and as a `str` this is the English sentence.

    Errors, events and constants hold these, so they are the same in every language until they are `shown`.
    """

    code: str
    values: dict[str, object]

    def __new__(cls, code: str, /, **values: object) -> Self:
        text = super().__new__(cls, code.format_map(values))
        text.code, text.values = code, values
        return text

    def __str__(self) -> str:
        return self  # So that `str(error)` keeps the code.

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Text, self.code, **self.values), ()


def _(code: str, /, **values: object) -> str:
    """A template, written in place, in the player's language."""
    return _fill(code and _catalogue.gettext(code), values)  # For "", gettext gives the catalogue's header.


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """As `_`, in the form that suits `{count}`."""
    return _fill(_catalogue.ngettext(one, many, count), {"count": count, **values})


def pgettext(context: str, code: str, /, **values: object) -> str:
    """As `_`, for English that has more than one meaning. Where the context lacks it, just `_`."""
    own = _catalogue.pgettext(context, code)
    return _(code, **values) if own == code else _fill(own, values)


def shown(text: str) -> str:
    """A `Text` in the player's language. Any other string, such as a name, stays as it is."""
    return _(text.code, **text.values) if isinstance(text, Text) else text


def translatable(text: str) -> str:
    """A `Text` for English that was declared or stored as a plain string, such as a game's title."""
    return text if isinstance(text, Text) or {"{", "}"} & set(text) else Text(text)


def use_catalogue(
    catalogue: NullTranslations, digits: str = "0123456789", right_to_left: bool = False
) -> None:
    global _catalogue, _digits, _right_to_left
    _catalogue, _right_to_left = catalogue, right_to_left
    _digits = {} if digits.isascii() else str.maketrans("0123456789", digits)


def use_isolates(wanted: bool) -> None:
    """Only for text that is laid out before anyone sees it, since a pipe would get the marks too."""
    global _isolating
    _isolating = wanted


def own_spelling(game: str, move: str) -> str:
    """Each word as the first of the ways to type it in the player's language."""
    return " ".join(own_spellings(game, word)[0] for word in move.split(" "))


def own_spellings(group: str, word: str) -> list[str]:
    own = _catalogue.pgettext(TYPED.format(group), word)
    return (own != word and spellings(own)) or [word]


def spellings(translation: str) -> list[str]:
    return [each.strip() for each in re.split("[,،]", translation) if each.strip()]


def own_digits(number: object) -> str:
    return str(number).translate(_digits)


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(re.search(_RIGHT_TO_LEFT, text))


def runs_backwards(text: str) -> bool:
    """By its first letter outside isolates. In a language written from the right, by any such letter."""
    if not (has_right_to_left(text) or (_right_to_left and END in text)):
        return False
    depth, letters = 0, ""
    for character in text:
        depth += (character in (FORWARDS, BACKWARDS)) - (character == END)
        letters += character * (depth <= 0 and character.isalpha())
    if _right_to_left:
        return not letters or has_right_to_left(letters)
    return has_right_to_left(letters[:1])


def isolated(text: str) -> str:
    """A name, a number or a line of chat, kept from trading places with what stands beside it."""
    if _isolating and text and "\n" not in text and (_right_to_left or has_right_to_left(text)):
        return f"{BACKWARDS if runs_backwards(text) else FORWARDS}{text}{END}"
    return text


def _fill(template: str, values: dict[str, object]) -> str:
    values = {name: shown(v) if isinstance(v, str) else v for name, v in values.items()}
    for blank in _NAMES.keys() & values.keys():
        values[blank] = _catalogue.pgettext(_NAMES[blank], str(values[blank]))
    if not (_digits or _isolating):
        return template.format_map(values)
    filled = ""
    for literal, name, spec, conversion in Formatter().parse(template):
        filled += literal
        if name is not None:
            value = format(Formatter().convert_field(values[name], conversion), spec or "")
            if filled.count("`") % 2 or filled.rpartition("\n")[2].lstrip().startswith("dealerless "):
                filled += value  # A part of a command.
            else:
                is_number = name not in _COPIED and re.fullmatch(_NUMBER, value)
                filled += isolated(own_digits(value) if is_number else value)
    return filled
