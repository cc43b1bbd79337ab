"""The checks that a host and its bots need make only once, since they run in one process."""

from functools import lru_cache

from protocol.deal.deal import MAX_PASSED, Passed
from protocol.identity import is_signed
from protocol.log.entries import read_entry


class SharedChecks:
    """Every signature and payload is still checked in full, by whichever of them meets it first."""

    def __init__(self) -> None:
        self.passed = Passed()
        self.read_entry = lru_cache(MAX_PASSED)(read_entry)
        self.is_signed = lru_cache(MAX_PASSED)(is_signed)
