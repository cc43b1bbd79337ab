"""Standard output and error, whatever their encoding, and whether or not anyone still reads them."""

import codecs
import errno
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from cli.errors import Problem, cause
from cli.right_to_left import (
    RESUME_REORDERING,
    START_AS_USUAL,
    START_ON_RIGHT,
    STOP_REORDERING,
    TYPED,
    arranged,
    carry,
    current_order,
    is_arranged,
    is_backwards,
    split,
    unmarked,
)
from engine.words.languages import current_language
from engine.words.text import Text, has_right_to_left, shown

_STAND_INS = dict(zip("♠♥♦♣×–—−‘’“”·▁▂▃▄▅▆▇█", "SHDCx---''\"\"-12345678", strict=True))
# Players' text is cleaned where it enters. Paths and arguments are quoted back without that.
_CONTROLS = {code: "?" for code in (*range(32), *range(127, 160), *range(0x202A, 0x202F)) if code != 10}

_reserved: TextIO | None = None


class _NoTerminal(io.FileIO):
    def isatty(self) -> bool:
        return False  # Windows says yes for NUL.


def prepare() -> None:
    codecs.register_error("dealerless", _approximate)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if _leads_nowhere(getattr(sys, name)):
            buffered = io.BufferedReader if mode == "r" else io.BufferedWriter
            nowhere = _NoTerminal(os.open(os.devnull, os.O_RDWR), mode, closefd=False)
            setattr(sys, name, io.TextIOWrapper(buffered(nowhere), "utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # For a pipe or a file Windows picks a code page, which has no room for most names.
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if chosen else "utf-8", errors="dealerless")


def reserve_output() -> None:
    """Whatever else writes to standard output from now on, as a game's package may, reaches standard error.

    The descriptor itself is moved, which also covers threads, compiled code and child processes.
    """
    global _reserved
    shared = sys.stdout.fileno()
    copy = os.dup(shared)
    own = os.fdopen(copy, "wb") if sys.stdout.isatty() else io.BufferedWriter(_NoTerminal(copy, "w"))
    _reserved = io.TextIOWrapper(own, sys.stdout.encoding, "dealerless")
    os.dup2(sys.stderr.fileno(), shared)
    sys.stdout = sys.stderr


def output() -> TextIO:
    """Our standard output. Use it in place of `sys.stdout`."""
    return _reserved or sys.stdout


def output_descriptor() -> int:
    return _reserved.fileno() if _reserved else 1


def is_terminal() -> bool:
    return sys.stdin.isatty() and output().isatty()


def chosen_ui(wanted: str | None) -> str:
    """What `--ui` comes to."""
    can_draw = is_terminal() and os.environ.get("TERM") != "dumb"
    if wanted == "tui" and not can_draw:
        raise Problem(Text("The full screen needs a terminal, and there is none here. Use --ui plain."))
    return wanted or ("tui" if can_draw else "plain")


def wrapped(lines: Iterable[str]) -> list[str]:
    """Broken between words on a terminal. Elsewhere a sentence keeps to one line, for `grep`."""
    if not output().isatty():
        return [*map(shown, lines)]
    room = _room()
    return [part for text in map(shown, lines) for line in text.split("\n") for part in _broken(line, room)]


def say(*lines: str) -> bool:
    """False if nobody reads any more, which is no error. A file that can't take the lines is one."""
    error = _write(output(), lines)
    if error and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        raise Problem(
            Text(
                "Can't write to standard output: {cause}. Make room, or send it elsewhere.",
                cause=cause(error),
            )
        )
    return error is None


def warn(*lines: str) -> None:
    _write(sys.stderr, lines)


def ring() -> None:
    if output().isatty():
        with suppress(OSError):
            os.write(output().fileno(), b"\a")


def as_line(value: object) -> str:
    """JSON in ASCII, which every console and pipe passes unchanged. A record is an object of its fields."""
    import json

    return json.dumps(value, default=_for_json)


def _for_json(value: object) -> object:
    import msgspec

    if isinstance(value, bytes):
        return value.hex()
    return msgspec.to_builtins(
        value, builtin_types=(bytes,), enc_hook=str.__str__
    )  # A `Text` is its English.


def _leads_nowhere(stream: TextIO | None) -> bool:
    """Whether it was closed by whoever started us, or is Windows' NUL."""
    if sys.platform == "win32" and stream and stream.isatty():
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return not ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong()))
    return stream is None


def _write(stream: TextIO, lines: Iterable[str]) -> OSError | None:
    try:
        stream.write(_laid_out([*map(shown, lines)], stream))
        stream.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would complain.
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        return error
    return None


def _laid_out(texts: list[str], stream: TextIO) -> str:
    """As typed, except for right-to-left text on a terminal that needs it put in order."""
    lines = [line for text in texts for line in text.split("\n")]
    if not (current_order() and any(map(has_right_to_left, lines)) and stream.isatty()):
        return "".join(f"{_safe(line)}\n" for line in lines)
    laid_out, room = "", _room()
    for line in lines:
        if is_arranged(line):
            laid_out += _between(STOP_REORDERING, arranged(line), RESUME_REORDERING)
        elif _is_command(line) or not line or (current_order() == TYPED and not is_backwards(line)):
            laid_out += f"{_safe(line)}\n"
        elif current_order() == TYPED:
            laid_out += _between(START_ON_RIGHT, unmarked(line), START_AS_USUAL)
        else:
            for part in _broken(line, room):
                text = part.lstrip(" ")
                indent, text = len(part) - len(text), arranged(text)
                gap = room - indent - len(split(text)) if current_language().right_to_left else indent
                laid_out += _between(STOP_REORDERING, " " * gap + text, RESUME_REORDERING)
    return laid_out


def _between(mode: str, line: str, usual_mode: str) -> str:
    """The terminal is in that mode for this line alone, so that what the player types stays right."""
    line = line.translate(_CONTROLS) + "\n"
    return line if sys.platform == "win32" else mode + line + usual_mode


def _safe(line: str) -> str:
    return unmarked(line).translate(_CONTROLS)


def _room() -> int:
    import shutil

    return max(20, min(100, shutil.get_terminal_size().columns - 1))


def _is_command(line: str) -> bool:
    """With no remark in a column beside it."""
    return line.lstrip().startswith("dealerless ") and not re.search(r"\S  +\S", line)


def _broken(line: str, room: int) -> list[str]:
    """A command stays whole, to be pasted."""
    import textwrap

    if _is_command(line) or len(split(line)) <= room:
        return [line]
    indent = " " * (len(line) - len(line.lstrip()))
    wrapper = textwrap.TextWrapper(room, "", indent, break_long_words=False, break_on_hyphens=False)
    tied = re.sub("`[^`]*`", lambda command: command[0].replace(" ", "\0"), line)
    return carry(line, [part.replace("\0", " ") for part in wrapper.wrap(tied)])


def _approximate(error: UnicodeError) -> tuple[str, int]:
    """Letters for suits, and bare letters for accented ones, on a console that has neither."""
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    bare = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _STAND_INS.get(char) or bare or "?", error.start + 1
