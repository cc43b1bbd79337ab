"""Players' text: what a name, a title or a chat line may hold."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from engine.words.matching import appearance, matching, skeleton

MAX_NAME = 24
MAX_TITLE = 48
MAX_CHAT = 400

# Both lists are fixed, and not taken from `unicodedata`, so that every Python judges a log alike.
# Controls, direction marks, invisible fillers, and every space but the plain one.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\xa0\u00ad\u061c\u115f\u1160\u1680\u17b4\u17b5\u180e\u2000-\u200b\u200e\u200f"
    "\u2028-\u202f\u205f-\u206f\u2800\u3000\u3164\ud800-\udfff\ufeff\uffa0\ufff0-\uffff"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e00ff\U000e01f0-\U000e0fff]"
)
# Joiners and variation selectors. They can't be seen, but Persian, Mongolian and emoji need them.
_UNSEEN = re.compile("[\u034f\u180b-\u180d\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def clean(text: str, limit: int) -> str:
    """`text` on one line, without controls, cut to `limit` characters. It may come out empty."""
    words = _UNSAFE.sub("", " ".join(text[: 8 * limit].split())).split()
    line = unicodedata.normalize("NFC", " ".join(words))[:limit].strip()
    return line if outline(line) else ""


def is_safe(text: str) -> bool:
    return not _UNSAFE.search(text)


def is_clean(text: str, limit: int) -> bool:
    """The check on text that arrives signed, and so can't be mended."""
    return len(text) <= limit and text == text.strip(" ") and is_safe(text) and outline(text) != ""


def outline(text: str) -> str:
    """What can be seen of safe text. No two names on a line have the same."""
    return " ".join(filter(None, _UNSEEN.sub("", text).split(" ")))


def distinct(name: str, taken: Iterable[str]) -> str:
    """`name`, or `name 2`, `name 3`, ...: the first that can't be mistaken for one in `taken`."""
    used = set(map(skeleton, taken))
    candidate, number = name, 1
    while skeleton(candidate) in used:
        number += 1
        suffix = f" {number}"
        candidate = name[: MAX_NAME - len(suffix)].rstrip(" ") + suffix
    return candidate


def names_meant(typed: str, names: Collection[str]) -> list[str]:
    """The players whom this may mean. Never a guess from a name's start, which could drop the wrong friend.

    One who was numbered for where their tone mark lies still goes by their own spelling: Hoà is `Hoà 2`.
    """
    spellings = [(name, name) for name in names]
    for name in names:
        asked = re.sub(" [0-9]+$", "", name)
        if skeleton(asked) in map(skeleton, names) and appearance(asked) not in map(appearance, names):
            spellings.append((asked, name))
    return [typed] if typed in names else matching(typed, spellings)
