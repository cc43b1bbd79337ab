"""Deal words and table codes in each language. What is compared and proved is always the English."""

import re
from functools import cache

from engine.words.languages import DEAL_WORD, codes, language
from engine.words.matching import letters_of, matching
from engine.words.spelling import series
from engine.words.text import _, own_name, shown
from p2p.net.links.table_code import CODE_WORDS, MAX_TYPED, find_code
from protocol.words import WORDS

_LONGEST = 3  # Words in one translation.


def _translated(words: str) -> str:
    english = re.split("[ -]", words)
    own = [own_name(DEAL_WORD, word) for word in english]
    return words if own == english else shown(series(own))


def with_english(words: str) -> str:
    """So that friends who read different languages can compare them aloud."""
    own = _translated(words)
    # Translators: deal words, a code or a name, in the player's language and in English.
    return words if own == words else _("{own} ({english})", own=own, english=words)


def with_english_code(text: str) -> str:
    """`text`, with the English in place of a code that was typed in any other language."""
    found = [*re.finditer(r"(?:[^\W_]|[\u0300-\u036f\u064b-\u0655\u200c])+", text[:MAX_TYPED])]
    if len(found) < CODE_WORDS or (text.isascii() and find_code(text) == text.strip()):
        return text
    words = [each[0] for each in found]
    for start in range(len(words)):
        english, used = _read(words[start:], CODE_WORDS)
        if english and letters_of(" ".join(words[start : start + used])) == letters_of(" ".join(english)):
            break
        if english:
            code, rest = "-".join(english), text[found[start + used - 1].end() :]
            return text[: found[start].start()] + code + re.sub(rf"^\W*\({code}\)", "", rest)
    return text


def _read(words: list[str], wanted: int) -> tuple[list[str], int]:
    """So many words of the list, and how many typed ones they take. Nothing, if these start otherwise."""
    for count in range(min(len(words), _LONGEST), 0, -1):
        if len(found := matching(" ".join(words[:count]), _meanings())) == 1:
            rest, used = _read(words[count:], wanted - 1) if wanted > 1 else ([], 0)
            if len(rest) == wanted - 1:
                return [*found, *rest], count + used
    return [], 0


@cache
def _meanings() -> list[tuple[str, str]]:
    return [(language(code).catalogue.pgettext(DEAL_WORD, word), word) for code in codes() for word in WORDS]
