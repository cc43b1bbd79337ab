"""A whole number as people write it: in any script's digits, with or without marks between thousands."""

import re

from engine.words.spelling import plain_text, quoted
from engine.words.text import Text

MAX_AMOUNT = 100  # Characters.

# Digits and what may stand between them. ٫ and / are Persian decimal signs, which are typed for ٬ too.
NUMBER = r"[-+]?[.,٫]?[0-9]+(?:(?:[.,٬'٫/_] ?| )[0-9]+)*"
# In threes, with the same mark throughout. After that, 1,000.00 is as clear.
_GROUPED = r"([1-9][0-9]{0,2}([.,٬'_ ])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,٫]00?)?"
# Not 20.00, which may be 20.000 with a key missed, nor 1234.567.
_FRACTION = r"(?:.*[.,٫](?![0-9]{3}$)|0?[.,٫])0*[1-9][0-9]*"


def read_amount(typed: str) -> int | None:
    """None unless it is a whole number for certain. 1.000 and 1,000 are a thousand in every language."""
    sign, digits = _parts(typed)
    if grouped := re.fullmatch(_GROUPED, digits):
        digits = grouped[1].replace(grouped[2], "")
    return sign * int(digits) if digits.isdecimal() else None


def is_number(typed: str) -> bool:
    """Whole or not."""
    return bool(_parts(typed)[1])


def explained(refusal: str, typed: object) -> str:
    """The refusal, and then the reason if a number was typed that could not be read."""
    if not (isinstance(typed, str) and is_number(typed) and read_amount(typed) is None):
        return refusal
    if re.fullmatch(_FRACTION, _parts(typed)[1]):
        return Text("{refusal} {typed} is not a whole number.", refusal=refusal, typed=quoted(typed))
    return Text(
        "{refusal} {typed} is ambiguous: type its digits alone, with nothing between them.",
        refusal=refusal,
        typed=quoted(typed),
    )


def _parts(typed: str) -> tuple[int, str]:
    """The sign, and the digits with their marks. There are none unless it is a number."""
    text = plain_text(typed).removesuffix(".") if len(typed) <= MAX_AMOUNT else ""
    if not re.fullmatch(NUMBER, text):
        return 1, ""
    digits = re.sub(r"(?<=\D) ", "", text.lstrip("+-"))  # A phone puts a space after a stop.
    return -1 if text[0] == "-" else 1, digits
