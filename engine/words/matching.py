"""Which name somebody has typed: a table's, a player's, a game's, a move's or an answer's."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from engine.words.amounts import NUMBER, read_amount
from engine.words.spelling import plain_text

T = TypeVar("T")

LONGEST_PHRASE = 5  # Words.

# Letters that are drawn alike, in one case or the other, each followed by the one that stands for it.
_ALIKE = (
    "يی ىی ېی ےی كک ڪک ہه ھه ەه ۃه ةه ٱا "  # Arabic, Urdu and Kurdish keyboards, against the Persian one.
    "аa вb сc ԁd еe нh һh іi јj кk мm оo рp ԛq ѕs тt ԝw хx уy "  # Cyrillic.
    "αa βb εe ηh ιi κk μm νn οo ρp τt χx υy ζz "  # Greek.
    "ðđ ɖđ ıi ɑa ɡg `'"
)
_STAND_INS = str.maketrans({pair[0]: pair[1] for pair in _ALIKE.split()})
# The stroke that stretches an Arabic word, the short vowels that most writers omit, and variation selectors.
_ORNAMENTS = "[\u0640\u064b-\u0652\u034f\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"
_TONE = "([\u0300\u0301\u0303\u0309\u0323])([aeiouy\u0302\u0306\u031b]+)"  # Vietnamese.
_LETTER = "[^\u0653-\u0655][\u0300-\u036f]*"  # A hamza or a madda is optional, and left out.


def matching(typed: str, names: Iterable[tuple[str, T]], part: bool = False) -> list[T]:
    """What the best-fitting names stand for. There are several if the text can't tell them apart.

    Best is a name that looks the same. Next is one with other spaces and punctuation, or with the tone on
    another vowel. Last is one whose marks were left out. With `part`, the text may be any part of a name.
    """
    look, letters = appearance(typed), letters_of(typed)
    best: dict[int, list[T]] = {}
    for name, meaning in names:
        own = letters_of(name)
        if len(own) != len(letters) and not part:
            continue
        pieces = [
            own[start : start + len(letters)] for start in range(len(own) - len(letters) + 1) if letters
        ]
        if look and (look in appearance(name) if part else look == appearance(name)):
            best.setdefault(0, []).append(meaning)
        elif any(all(map(frozenset.issubset, letters, piece)) for piece in pieces):
            best.setdefault(1 if letters in pieces else 2, []).append(meaning)
    found = best[min(best)] if best else []
    return [each for place, each in enumerate(found) if each not in found[:place]]


def leading(words: Sequence[str], names: Sequence[tuple[str, T]]) -> tuple[list[T], int]:
    """The meanings of the longest name that these words start with, and how many of the words it takes."""
    for count in range(min(len(words), LONGEST_PHRASE), 0, -1):
        is_word = count == 1 or letters_of(words[count - 1])  # In `say ?`, the sign is what is said.
        if is_word and (found := matching(" ".join(words[:count]), names)):
            return found, count
    return [], 0


@lru_cache(maxsize=4096)
def appearance(text: str) -> str:
    """The same for texts that differ only in case, width, unseen marks or letters that are drawn alike."""
    letters = unicodedata.normalize("NFD", re.sub(_ORNAMENTS, "", plain_text(text)).casefold())
    return " ".join(letters.translate(_STAND_INS).split())


def without_marks(text: str) -> str:
    """For a name that is written with none, though people say it with them: Catte is Cát Tê."""
    return re.sub("[\u0300-\u036f]", "", appearance(text))


def skeleton(text: str) -> str:
    """The same for texts that could be mistaken for each other: Hòa and Hoà too."""
    return re.sub(_TONE, r"\2\1", appearance(text))


@lru_cache(maxsize=4096)
def letters_of(text: str) -> tuple[frozenset[str], ...]:
    """Each letter with its marks. Spaces, punctuation and thousands marks are left out."""
    text = re.sub(NUMBER, _plain_number, skeleton(text).replace("đ", "d\u0335"))
    return tuple(
        frozenset(found[0])
        for found in re.finditer(_LETTER, text)
        if unicodedata.category(found[0][0])[0] not in "PZ"
    )


def _plain_number(found: re.Match[str]) -> str:
    """With signs that are no punctuation, so that neither 1.5 nor -15 passes for 15."""
    amount = None if found[0].isdecimal() else read_amount(found[0])
    return re.sub(r"\D", "~", found[0] if amount is None else str(amount))
