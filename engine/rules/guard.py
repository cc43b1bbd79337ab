"""A fault in a package's bot, scoring, narrator or drawing must not stop the table."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


def guarded(own: Callable[..., T], otherwise: Callable[..., T]) -> Callable[..., T]:
    """Wherever `own` raises, `otherwise` is called with the same arguments."""

    def call(*arguments: object) -> T:
        with suppress(Exception):
            return own(*arguments)
        return otherwise(*arguments)

    return call
