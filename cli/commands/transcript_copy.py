"""`--transcript FILE`. The only thing that it ever replaces is an earlier transcript of the same table."""

import os
from pathlib import Path

from cli.errors import Problem, cause, outside_cause
from engine.text import Text
from p2p.archive import table_in
from p2p.storage.disk import open_to_read, patiently


def check_before_arriving(file: str, new_table: bool) -> None:
    """Now, and not after the evening. Which table it will be is not known yet."""
    path = _path(file)
    existed = os.path.lexists(path)
    try:
        os.close(patiently(os.open, path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_NONBLOCK", 0), 0o666))
        if not existed:
            patiently(path.unlink)
        if _holds_something(path) and (new_table or not table_in(path)):
            raise Problem(_taken(path))
    except OSError as error:
        raise Problem(_unwritable(path, error)) from None


def check_on_arriving(file: str, table: str) -> None:
    path = _path(file)
    try:
        if _holds_something(path) and table_in(path) != table:
            raise Problem(_taken(path))
    except OSError as error:
        raise Problem(_unwritable(path, error)) from None


def write_copy(own: Path, file: str, table: str) -> Path:
    """Something else may have taken the name during the evening."""
    path = _path(file)
    try:
        transcript = _read(own)
        if _holds_something(path):
            if table_in(path) != table:
                raise Problem(
                    Text("{problem} The transcript is safe in {own}.", problem=_taken(path), own=own)
                )
            if _read(path).startswith(transcript):  # A friend who stayed longer may have written it.
                return path.absolute()
        patiently(path.write_bytes, transcript)
    except OSError as error:
        raise Problem(
            Text(
                "Can't write the transcript to {path}: {cause}. It is safe in {own}.",
                path=file,
                cause=cause(error),
                own=str(own),
            )
        ) from None
    return path.absolute()


def _path(file: str) -> Path:
    return Path(os.path.expanduser(file))


def _holds_something(path: Path) -> bool:
    """An empty file, a pipe or a device has nothing to lose."""
    return path.is_file() and path.stat().st_size > 0


def _read(path: Path) -> bytes:
    with open_to_read(path) as file:
        return file.read()


def _taken(path: Path) -> Text:
    return Text("{file} is already there, and is left alone. Choose another name.", file=path)


def _unwritable(path: Path, error: OSError) -> Text:
    return outside_cause(error) or Text(
        "Can't write the transcript to {path}: {cause}. Choose another file.",
        path=str(path),
        cause=cause(error),
    )
