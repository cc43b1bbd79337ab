"""Exit statuses, and the error that ends a command with one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from engine.words.text import Text
from p2p.common.os_errors import NO_HANDLES, lacks_handles, system_cause
from p2p.errors import Refused

DONE = 0
FOUL = 1  # Cheating, an illegal move in a scenario, or a result that was not expected.
BAD_INPUT = 2
UNFINISHED = 3


class Problem(Exception):
    """Its message is a sentence with the cause and the next step."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def reading(path: object) -> Iterator[None]:
    """Round the use of a file that the player named."""
    try:
        yield
    except OSError as error:
        # Translators: {cause} is such as "no such file or directory".
        why = Text(
            "Can't read {path}: {cause}. Check the path, and try again.", path=str(path), cause=cause(error)
        )
        raise Refused(outside_cause(error) or why) from None


def cause(error: OSError) -> str:
    """A clause, for the middle of a sentence."""
    if _lacks_folder(error):
        return Text("the current folder has been deleted")
    return system_cause(error)


def outside_cause(error: BaseException) -> Text | None:
    """What went wrong, if it is neither Dealerless nor the file that the error names."""
    if _lacks_folder(error):
        return Text("The current folder has been deleted. Use `cd` to go to another, then try again.")
    return NO_HANDLES if lacks_handles(error) else None


def fault(error: BaseException) -> str:
    """What to say instead of a traceback. Only the error's type is named: its text could hold a secret."""
    if known := outside_cause(error):
        return known
    if os.environ.get("DEALERLESS_DEBUG"):
        import traceback

        return "".join(traceback.format_exception(error))
    return Text(
        "Dealerless hit a fault of its own ({kind}). If you were in a hand, "
        "`dealerless resume` returns to it. To report the fault, repeat it with DEALERLESS_DEBUG=1.",
        kind=type(error).__name__,
    )


def _lacks_folder(error: BaseException) -> bool:
    if isinstance(error, FileNotFoundError) and not os.path.isabs(str(error.filename)):
        try:
            os.getcwd()
        except FileNotFoundError:
            return True
    return False
