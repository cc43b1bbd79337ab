"""The terms of play, and the options that a rule set offers."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from engine.spelling import plain_text, quoted

Options = Mapping[str, int]  # A switch is a bool.

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class BadTerms(ValueError):
    """A game, rule set or option that can't be played. The message says what is allowed."""


@dataclass(frozen=True, slots=True)
class Terms:
    game: str
    rules: str
    version: int
    options: tuple[tuple[str, int | bool], ...]  # Complete, and sorted by name.


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    about: str
    default: int | bool | None  # None: absent unless set, or worked out by `derive`.
    values: range | None = None  # None for a switch.
    derive: Callable[[Options], int] | None = None  # The default, from the options before this one.
    replaces: str | None = None  # An option that can't be set together with this one.

    @property
    def allowed(self) -> str:
        if self.values is None:
            return "true or false"
        kind = f"a multiple of {self.values.step}" if self.values.step > 1 else "a whole number"
        return f"{kind} from {self.values[0]:,} to {self.values[-1]:,}"

    def read(self, given: object) -> int | bool:
        """The value, whether it comes typed or as a number or a bool."""
        value = given
        if isinstance(given, str):
            text = plain_text(given[:100])
            value = int(text) if re.fullmatch(r"[+-]?[0-9]{1,30}", text) else _SWITCH.get(text)
        if self.values is None and isinstance(value, bool):
            return value
        if self.values is not None and type(value) is int and value in self.values:
            return value
        huge = isinstance(given, int) and abs(given) > 10**30  # Python refuses to print the longest.
        shown = "so large a number" if huge else quoted(given)
        raise BadTerms(f"The option {self.name} must be {self.allowed}, not {shown}.")
