"""A private table's code: making it, reading it as typed, proving it, and limiting guesses at it."""

import difflib
import hmac
import os
import re
import unicodedata
from functools import cache, lru_cache

from engine.words.spelling import plain_text
from p2p.common.rate_limit import Rate, Rates
from protocol.identity import digest
from protocol.wire import Malformed
from protocol.words import WORDS, spell

CODE_WORDS = 4  # 32 bits.
MAX_TYPED = 1000  # As long as a whole invitation.

HOST_TRIES = Rate(10, 0.2)
ALL_TRIES = Rate(40, 2.0)

_OFFER_SIZE = 33


def new_code() -> str:
    return spell(os.urandom(CODE_WORDS)).replace(" ", "-")


def normal_code(text: str) -> str:
    """The code in `text` as it was shown, or else its words, which are then a wrong code."""
    return find_code(text) or "-".join(_words(text))


def find_code(text: str) -> str | None:
    """Whatever the case, whatever stands between its words, if anything, and whatever is said round it."""
    found = _code_pattern().search(" ".join(_words(text)))
    return "-".join(word.replace(" ", "") for word in found.groups()) if found else None


@cache
def _code_pattern() -> re.Pattern[str]:
    word = "|".join(" ?".join(word) for word in WORDS)  # A phone may make "tea pot" of one.
    return re.compile(rf"\b{' ?'.join([f'({word})'] * CODE_WORDS)}\b")


def _words(text: str) -> list[str]:
    typed = re.findall(r"[^\W_]+", plain_text(text[:MAX_TYPED]))
    return [word if word.isascii() else _without_accents(word) for word in typed]


@lru_cache(maxsize=512)
def _without_accents(word: str) -> str:
    """A Vietnamese keyboard makes accents of some letters: "storm" comes out as "stỏm"."""
    bare = unicodedata.normalize("NFD", word.replace("đ", "dd")).encode("ascii", "ignore").decode()
    return next(iter(difflib.get_close_matches(bare, WORDS, 1, 0.75)), word)


class Exchange:
    """One side of SPAKE2. Whoever lacks the code gets one guess at it, and nothing to test others against."""

    def __init__(self, code: str, table: bytes, dialler: bytes, listener: bytes, *, dialling: bool) -> None:
        import spake2  # It takes 50 ms to load, and most tables are open.

        side = spake2.SPAKE2_A if dialling else spake2.SPAKE2_B
        password = digest("link/code", table, normal_code(code).replace("-", "").encode())
        self._state = side(password, idA=dialler, idB=listener)
        self._dialling = dialling
        self.offer: bytes = self._state.start()

    def finish(self, offer: bytes) -> tuple[bytes, bytes]:
        """The confirmation to send, and the one to expect."""
        if len(offer) != _OFFER_SIZE:
            raise Malformed("an offer of the wrong length")
        try:
            secret = self._state.finish(offer)
        except Exception as error:  # The library's errors share no other base.
            raise Malformed("an offer that is no point of the group") from error
        dialler, listener = (hmac.digest(secret, role, "sha256") for role in (b"dialler", b"listener"))
        return (dialler, listener) if self._dialling else (listener, dialler)


class Tries:
    """Guesses come back with time, and one host's can't use up everyone's, so no lock-out lasts."""

    def __init__(self) -> None:
        self._rates = Rates()

    def take(self, host: str) -> bool:
        return self._rates.allows_all([(None, ALL_TRIES), (host, HOST_TRIES)])

    def refund(self, host: str) -> None:
        """The right code was no guess."""
        self._rates.add(1, None, ALL_TRIES)
        self._rates.add(1, host, HOST_TRIES)
