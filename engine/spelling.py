"""From what people type to the one spelling of a move or a card."""

import re
import unicodedata
from collections.abc import Iterable

MAX_MOVE = 200  # Characters. The longest real move has 35.

_SIGNS = str.maketrans("♣♧♦♢♥♡♠♤‐‑–—−_,،", "ccddhhss------  ", "\ufe0e\ufe0f")
_AFTER_SUIT = re.compile("(?<=[♣♧♦♢♥♡♠♤])")  # A suit's sign ends a card, as in A♠K♠.
_LOOSE_SUIT = re.compile(r"\b(10|[2-9tjqka]) ([cdhs])\b")
_PLAYING_CARD = re.compile(r"\b(10|[2-9tjqka])([cdhs])\b")
_TWO_WORDS = re.compile(r"\b(?:(draw)[ -](two)|(stink)[ -](bug))\b")
_ROYAL = re.compile(r"\broyal[ -]+(?=[a-z])")


def plain_text(text: str) -> str:
    """Lower case, ASCII digits and single spaces, without invisible marks."""
    if not text.isascii():
        letters = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
        text = "".join(str(unicodedata.decimal(c, "")) or c for c in letters)
    return " ".join(text.lower().split())


def normal_words(text: str) -> list[str]:
    """The words of a move or a row of cards, each spelled as the rules spell it."""
    text = " ".join(_AFTER_SUIT.sub(" ", plain_text(text)).translate(_SIGNS).split())
    text = _TWO_WORDS.sub(lambda found: "".join(found.groups("")), text)
    text = _LOOSE_SUIT.sub(r"\1\2", _ROYAL.sub("royal-", text))
    return _PLAYING_CARD.sub(lambda found: found[0].replace("10", "t").upper(), text).split()


def normal_move(text: str) -> str:
    """A typed move as `View.legal` would list it. It need not be legal, or a move at all."""
    if len(text) > MAX_MOVE:
        return text[:MAX_MOVE] + "..."
    words = normal_words(text)
    if words[:1] == ["pay"]:
        words[1:] = sorted(words[1:])
    return " ".join(words)


def quoted(value: object) -> str:
    """Someone's input, made short and safe to repeat in a message."""
    text = str(value)
    shown = "".join(c if c.isprintable() else "?" for c in text[:40])
    return f"'{shown}...'" if len(text) > 40 else f"'{shown}'"


def listed(words: Iterable[object], last: str = "or") -> str:
    """`a, b or c`."""
    *others, final = map(str, words)
    return f"{', '.join(others)} {last} {final}" if others else final
