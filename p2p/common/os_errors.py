"""The system's errors: waiting out those that pass, and putting the rest in words that can be translated."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

from engine.words.text import Text
from p2p.common.errors import ProfileError

SCANNER_WAIT = 3.0  # Seconds.
SPARE_HANDLES = 24  # A peer's files, sockets and links at a full table.

NO_HANDLES = Text(
    "Dealerless can't open another file or connection, because too many are open. Close some programs, "
    "or raise the limit with `ulimit -n 1024`, then try again."
)

Verb = Literal["read", "write", "erase", "lock"]
T = TypeVar("T")

_CAUSES = {
    errno.EACCES: Text("permission denied"),
    errno.EBUSY: Text("another program is using it"),
    errno.EDQUOT: Text("your share of the disk is used up"),
    errno.EEXIST: Text("a file of that name is in the way"),
    errno.EFBIG: Text("the file is too large"),
    errno.EINVAL: Text("the system does not accept that name or request"),
    errno.EIO: Text("the disk does not answer properly"),
    errno.EISDIR: Text("it is a folder"),
    errno.ELOOP: Text("its links go round in a circle"),
    errno.ENAMETOOLONG: Text("the name is too long"),
    errno.ENOENT: Text("no such file or directory"),
    errno.ENOSPC: Text("the disk is full"),
    errno.ENOTDIR: Text("a part of the path is not a folder"),
    errno.EPERM: Text("permission denied"),
    errno.EROFS: Text("the disk is read-only"),
}


def system_cause(error: OSError) -> Text:
    """A clause, for the middle of a sentence. A rare error gets its code, which can be looked up."""
    number = error.errno or 0
    code = errno.errorcode.get(number, type(error).__name__)
    return _CAUSES.get(number) or Text("system error {code}", code=code)


def patiently(action: Callable[..., T], *arguments: object) -> T:
    """On Windows, a virus scanner or an indexer keeps others from a file for as long as it has it open."""
    deadline = time.monotonic() + SCANNER_WAIT
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(0.02)
    return action(*arguments)


def open_to_read(path: Path | str) -> BinaryIO:
    return patiently(lambda: open(path, "rb"))


def require_handles() -> None:
    """Sockets that can't be opened look like a bad network, so the lack is found out beforehand."""
    with explained("read", Path(os.devnull)), ExitStack() as held:
        for _ in range(SPARE_HANDLES):
            held.callback(os.close, os.open(os.devnull, os.O_RDONLY))


def lacks_handles(error: BaseException) -> bool:
    if isinstance(error, ImportError):  # The loader of a compiled module gives no number.
        return os.strerror(errno.EMFILE) in str(error)
    return isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE)


@contextmanager
def explained(verb: Verb, path: Path) -> Iterator[None]:
    """Turns the system's error into a sentence for the player."""
    try:
        yield
    except OSError as error:
        raise _explain(verb, path, error) from error


def _explain(verb: Verb, path: Path, error: OSError) -> ProfileError:
    if lacks_handles(error):
        return ProfileError(NO_HANDLES)
    values = {"path": str(path), "why": _why(error)}
    # Translators: {why} is a cause and then a sentence of advice, such as "the disk is full. Free some...".
    sentences = {
        "read": Text("Can't read {path}: {why}", **values),
        "write": Text("Can't write {path}: {why}", **values),
        "erase": Text("Can't erase {path}: {why}", **values),
        "lock": Text("Can't lock {path}: {why}", **values),
    }
    return ProfileError(sentences[verb])


def _why(error: OSError) -> Text:
    match error.errno:
        case errno.ENOSPC:
            return Text("the disk is full. Free some space, then try again.")
        case errno.EDQUOT:
            return Text("your share of the disk is used up. Free some space, then try again.")
        case errno.EROFS:
            return Text("the disk is read-only. Set DEALERLESS_HOME to a folder that you can write to.")
        case errno.EACCES if sys.platform == "win32":
            return Text(
                "another program has it open, or its permissions forbid it. Close that program, "
                "or set DEALERLESS_HOME to another folder."
            )
    return Text(
        "{cause}. Check that folder and its permissions, or set DEALERLESS_HOME to another.",
        cause=system_cause(error),
    )
