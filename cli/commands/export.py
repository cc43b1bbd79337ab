"""`export`: a copy of a transcript, to send to a friend. It never replaces a file."""

import filecmp
import os
import shutil
import time
import unicodedata
from argparse import Namespace
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from cli.commands.find_past import find_night
from cli.errors import DONE, Problem, cause, outside_cause
from cli.terminal import console
from cli.terminal.quoting import argument
from engine.text import Text, _
from p2p.archive import TableName, file_of
from p2p.profile import Profile
from p2p.storage.disk import open_to_read, patiently


def run(arguments: Namespace) -> int:
    profile = Profile()
    table = find_night(profile, arguments.table)
    source = file_of(profile, table)
    to = os.path.expanduser(arguments.to or os.curdir)
    if os.path.isdir(to) or to.endswith(("/", os.sep)):
        paths = (Path(to, name) for name in _file_names(table))
        path = next(path for path in paths if _copy(source, path))
    elif not _copy(source, path := Path(to)):
        raise Problem(Text("{file} is already there, and is left alone. Choose another name.", file=path))
    lines = [
        _("The transcript is in {file}. It holds no secrets.", file=path),
        _("Send it as a file. A friend who has Dealerless checks it with:"),
        f"  dealerless verify {argument(f'./{path.name}' if path.name.startswith('-') else path.name)}",
    ]
    console.say(*console.wrapped(lines))
    return DONE


def _file_names(table: TableName) -> Iterator[str]:
    """A title is a player's text, so only its letters and digits are kept.

    The date comes first, so that no title can make a name that Windows reserves.
    """
    title = table.title.replace("'", "").replace("’", "")
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in title).split()
    stem = "-".join([time.strftime("%Y-%m-%d", time.localtime(table.when)), *words])
    yield f"{stem}.transcript"
    yield from (f"{stem}-{number}.transcript" for number in count(2))


def _copy(source: Path, path: Path) -> bool:
    """False if something else has that name. An earlier copy with the same bytes will do."""
    try:
        if os.path.lexists(path):
            return path.is_file() and patiently(filecmp.cmp, source, path, False)
        with open_to_read(source) as original:
            copy = open(path, "xb")  # noqa: SIM115 - Only a file that was made here may be deleted.
            try:
                with copy:
                    shutil.copyfileobj(original, copy)
            except BaseException:
                patiently(path.unlink)
                raise
    except OSError as error:
        raise Problem(
            outside_cause(error)
            or Text(
                "Can't write {file}: {cause}. Choose another place with --to.", file=path, cause=cause(error)
            )
        ) from None
    return True
