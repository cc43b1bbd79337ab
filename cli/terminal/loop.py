"""The event loop, and the signals that ask it to stop."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from cli.errors import fault
from cli.terminal import console

TERMINAL_CHECK = 0.5  # Seconds.

T = TypeVar("T")

_OUTPUT = console.output_descriptor()
_ON_TERMINAL = os.isatty(_OUTPUT)
_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    # The default loop on Windows stops reading a UDP socket once a peer has quit.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.get_loop().set_exception_handler(_report)
        if sys.platform == "win32":
            _keep_waking(runner.get_loop())
        return runner.run(coroutine)


@contextmanager
def on_stop(stop: Callable[[], object]) -> Iterator[None]:
    """Calls `stop`, on the loop, at Ctrl-C, at a request to terminate, and when the terminal is closed."""
    loop = asyncio.get_running_loop()
    before = {number: signal.getsignal(number) for number in _STOPS}
    # One that is ignored, as under nohup, stays so. A shell also ignores SIGINT for a job in the background,
    # but whoever sends it there means it.
    caught = [number for number in _STOPS if number == signal.SIGINT or before[number] != signal.SIG_IGN]
    for number in caught:
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        else:
            loop.add_signal_handler(number, stop)
    watching = loop.create_task(_watch_terminal(stop))
    try:
        yield
    finally:
        watching.cancel()
        for number in caught:
            if sys.platform != "win32":
                loop.remove_signal_handler(number)
            signal.signal(number, before[number])


async def _watch_terminal(stop: Callable[[], object]) -> None:
    """Under `setsid` or `disown` no SIGHUP says that the terminal has closed. It only stops being one."""
    if _ON_TERMINAL:
        while os.isatty(_OUTPUT):
            await asyncio.sleep(TERMINAL_CHECK)
        stop()


def _keep_waking(loop: asyncio.AbstractEventLoop) -> None:
    """On Windows a signal does not interrupt `select`, so Ctrl-C would wait for the next packet."""
    loop.call_later(0.2, _keep_waking, loop)


def _report(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio would print a traceback, also for a link that merely broke."""
    error = context.get("exception")
    if error and not isinstance(error, OSError):
        console.warn(fault(error))
