"""From what people type to the one spelling of a word, and back into a message."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from engine.words.text import Text

MAX_MOVE = 200  # Characters. The longest move of a built-in game has 35.

# Editors and chat programs curl quotes and lengthen dashes.
_PUNCTUATION = str.maketrans("‐‒–—―−“”„«»‘’ʼ،", '------"""""' + "''',")
_SIGNS = str.maketrans("♣♧♦♢♥♡♠♤_,٬", "ccddhhss-  ", "\ufe0e\ufe0f")
_AFTER_SUIT = re.compile("(?<=[♣♧♦♢♥♡♠♤])")  # A suit's sign ends a card, as in A♠K♠.


def decoded(data: bytes) -> str:
    """A file as people save it: UTF-8, 16 or 32. A byte that is none of them becomes U+FFFD."""
    return data.decode(json.detect_encoding(data), errors="replace")


def tidy(text: str) -> str:
    """The first step in reading any typed text: ASCII digits, quotes and dashes, and no unseen marks."""
    if not text.isascii():
        letters = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
        text = "".join(str(unicodedata.decimal(c, c)) for c in letters).translate(_PUNCTUATION)
    return " ".join(text.split())


def plain_text(text: str) -> str:
    """`tidy`, in lower case."""
    return tidy(text).lower()


def folded(text: str) -> str:
    """`plain_text`, with one sign for each suit, and no commas."""
    return " ".join(_AFTER_SUIT.sub(" ", plain_text(text)).translate(_SIGNS).split())


def quoted(value: object) -> str:
    """Someone's input, made short and safe to repeat in a message."""
    text = str(value)
    shown = "".join(c if c.isprintable() else "?" for c in text[:40])
    return f"'{shown}...'" if len(text) > 40 else f"'{shown}'"


def several_fit(typed: str, names: Iterable[str]) -> Text:
    return Text(
        "{typed} could be {names}. Type just one, as it is written.", typed=quoted(typed), names=listed(names)
    )


def listed(words: Iterable[object], last: Literal["or", "and"] = "or") -> str:
    """`a, b or c`, as a `Text` if there are several."""
    *others, final = map(str, words)
    if not others:
        return final
    if last == "and":
        # Translators: the end of a list. {first} may be several items.
        return Text("{first} and {last}", first=series(others), last=final)
    return Text("{first} or {last}", first=series(others), last=final)


def series(words: Sequence[str]) -> str:
    """`a, b, c`, as a `Text` if there are several."""
    if len(words) < 2:
        return words[0] if words else ""
    half = len(words) // 2  # By halves, so that a long list is not deeply nested.
    # Translators: two parts of a list. Each may be several items.
    return Text("{first}, {next}", first=series(words[:half]), next=series(words[half:]))
