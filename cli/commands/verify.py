import sys
import time
from argparse import Namespace

from cli.commands.find_past import friends_before, transcript
from cli.errors import BAD_INPUT, DONE, FOUL, UNFINISHED, unreadable
from cli.terminal import console
from cli.text.verdict import verdict_lines
from cli.text.verdict_data import verdict_json
from engine.text import _
from p2p.archive import night_in, verify_file
from p2p.profile import Profile

PROGRESS_AFTER = 0.5  # Seconds. A short file needs none.

_STATUS = {
    "fair": DONE,
    "cheated": FOUL,
    "damaged": BAD_INPUT,
    "unfinished": UNFINISHED,
    "unchecked": UNFINISHED,
}


def run(arguments: Namespace) -> int:
    profile = Profile()
    path = transcript(profile, arguments.file)
    progress = _Progress()
    try:
        report, comparison = verify_file(path, profile, progress.show if sys.stderr.isatty() else None)
    except OSError as error:
        raise unreadable(path, error) from None
    finally:
        progress.erase()
    friends, own = friends_before(profile, report), night_in(profile, report)
    if arguments.json:
        console.say(console.as_line(verdict_json(report, comparison, friends, own)))
    else:
        console.say(*console.wrapped(verdict_lines(report, comparison, arguments.file or "", friends, own)))
    return _STATUS[report.verdict]


class _Progress:
    def __init__(self) -> None:
        self._from = time.monotonic() + PROGRESS_AFTER
        self._shown = ""

    def show(self, done: int, total: int) -> None:
        percent = 100 * done // max(total, done, 1)
        line = _("Checking every signature, proof and move: {percent}%", percent=percent)
        if line != self._shown and time.monotonic() >= self._from:
            self._shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)
