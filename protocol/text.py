"""Players' text: what a name, a title or a chat line may hold."""

import re
import unicodedata
from collections.abc import Iterable

MAX_NAME = 24
MAX_TITLE = 48
MAX_CHAT = 400

# Controls, direction marks and invisible fillers. The list is fixed, and not taken from `unicodedata`, so
# that every Python judges a log alike. U+200C and U+200D stay: Persian and emoji need them.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u00ad\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    "\u3164\ud800-\udfff\ufeff\uffa0\ufff9-\uffff\U000e0000-\U000e007f]"
)


def clean(text: str, limit: int) -> str:
    """`text` on one line, without controls, cut to `limit` characters. It may come out empty."""
    words = _UNSAFE.sub("", " ".join(text[: 8 * limit].split())).split()
    return unicodedata.normalize("NFC", " ".join(words))[:limit].strip()


def is_clean(text: str, limit: int) -> bool:
    """The check on text that arrives signed, and so can't be mended."""
    return 0 < len(text) <= limit and text == text.strip(" ") and not _UNSAFE.search(text)


def distinct(name: str, taken: Iterable[str]) -> str:
    """`name`, or `name 2`, `name 3`, ...: the first that can't be mistaken for one in `taken`."""
    used = {fold(other) for other in taken}
    candidate, number = name, 1
    while fold(candidate) in used:
        number += 1
        suffix = f" {number}"
        candidate = name[: MAX_NAME - len(suffix)].rstrip(" ") + suffix
    return candidate


def fold(name: str) -> str:
    """What is left of a name when case, width, spacing and joiners are ignored."""
    return " ".join(re.sub("[\u200c\u200d]", "", unicodedata.normalize("NFKC", name)).casefold().split())
