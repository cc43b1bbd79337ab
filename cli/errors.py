"""Exit statuses, and the error that ends a command with one."""

import os

DONE = 0
FOUL = 1  # Cheating, an illegal move in a scenario, or a result that was not expected.
BAD_INPUT = 2
UNFINISHED = 3


class Problem(Exception):
    """Its message is a sentence with the cause and the next step."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


def unreadable(path: object, error: OSError) -> Problem:
    return Problem(f"Can't read {path}: {cause(error)}. Check the path, and try again.")


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".").lower()


def fault(error: BaseException) -> str:
    """What to say instead of a traceback. Only the error's type is named: its text could hold a secret."""
    if os.environ.get("DEALERLESS_DEBUG"):
        import traceback

        return "".join(traceback.format_exception(error))
    return (
        f"Dealerless hit a fault of its own ({type(error).__name__}). If you were in a hand, "
        "`dealerless resume` returns to it. To report the fault, repeat it with DEALERLESS_DEBUG=1."
    )
