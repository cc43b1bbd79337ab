"""From what people type to the one spelling of a word or a card, and back into a message."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Literal

from engine.cards import Face, is_standard, symbol
from engine.text import Text, Verbatim, own_spelling

MAX_MOVE = 200  # Characters. The longest move of a built-in game has 35.

# Editors and chat programs curl quotes and lengthen dashes.
_PUNCTUATION = str.maketrans("‐‒–—―−“”„«»‘’ʼ،", '------"""""' + "''',")
_SIGNS = str.maketrans("♣♧♦♢♥♡♠♤_,٬", "ccddhhss-  ", "\ufe0e\ufe0f")
_AFTER_SUIT = re.compile("(?<=[♣♧♦♢♥♡♠♤])")  # A suit's sign ends a card, as in A♠K♠.
_PLAYING_CARD = re.compile(r"\b(10|[2-9tjqka]) ?([cdhs])\b")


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


class Spelling:
    """One game's words. `phrases` maps other ways to type a word to the rules' own."""

    def __init__(
        self, deck: Sequence[Face] = (), phrases: Mapping[str, str] | None = None, game: str = ""
    ) -> None:
        self.deck, self._game = deck, game
        self._phrases = phrases or {}

    def words(self, text: str) -> list[str]:
        """The words of a move or a row of cards, each spelled as the rules spell it."""
        faces = {folded(face): face for face in dict.fromkeys(self.deck)}
        text = folded(text)
        for phrase, word in [*self._phrases.items(), *((name, name) for name in faces if "-" in name[1:])]:
            pattern = "[ -]+".join(map(re.escape, re.split("[ -]", folded(phrase))))
            text = re.sub(rf"(?<!\w){pattern}(?!\w)", folded(word).replace("\\", r"\\"), text)

        def card(found: re.Match[str]) -> str:
            ranks = ("t", "10") if found[1] in ("t", "10") else (found[1],)
            return next((rank + found[2] for rank in ranks if rank + found[2] in faces), found[0])

        return [faces.get(word, word) for word in _PLAYING_CARD.sub(card, text).split()]

    def printed(self, word: str) -> str:
        """A word or a face as it is printed for people. It can be typed in that form too."""
        if word not in self.deck:
            return word
        if is_standard(word):
            return symbol(word)
        for phrase, spelled in self._phrases.items():
            word = "-".join(phrase if part == spelled else part for part in word.split("-"))
        return word[:1] + word[1:].replace("-", " ")

    def cited(self, move: str, *, quote: bool = False) -> Text:
        """A move or a card inside a message. Scripts get the rules' spelling, TS, and people 10♠."""
        return Text.of(quoted(move) if quote else move, partial(self._shown, move, quote))

    def _shown(self, move: str, quote: bool) -> str:
        """Each word in the player's language, or else as it is `printed`."""
        own = {word: own_spelling(self._game, word) for word in move.split(" ")}
        words = " ".join(self.printed(word) if own[word] == word else own[word] for word in move.split(" "))
        return Verbatim(quoted(words) if quote else words)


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
