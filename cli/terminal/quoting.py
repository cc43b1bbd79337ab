"""Commands that are printed to be pasted."""

import os
import re
import sys
from itertools import groupby
from pathlib import PurePath
from typing import Literal

from cli.terminal import console

Shell = Literal["posix", "powershell", "cmd"]


def argument(value: object, shell: Shell | None = None) -> str:
    """As it must be typed into `shell`, which by default is the one that started this program.

    Double quotes are used where they are enough, since a line may be sent to a friend with another shell.
    """
    text, shell = str(value), shell or _own_shell()
    if isinstance(value, PurePath) and text.startswith("-"):
        text = os.path.join(os.curdir, text)
    if shell == "posix":
        if all(map(_is_printable, text)) and not re.search(r'[$`"\\!]', text):
            return text if re.fullmatch(r"[\w%+:./-]*", text) else f'"{text}"'
        return "".join(_for_posix("".join(run), printable) for printable, run in groupby(text, _is_printable))
    if re.fullmatch(r"[\w+:./\\-]*", text):
        return text
    if shell == "powershell":
        return "'" + re.sub("(['‘’‚‛])", r"\1\1", text) + "'" if re.search('[$`"“”„]', text) else f'"{text}"'
    # cmd reads %NAME% even in quotes. No variable is called "NAME", quotes and all, so that is left alone.
    parts = text.split("%") if text.count("%") > 1 else [text]
    return "%".join('"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", part) + '"' for part in parts)


def _own_shell() -> Shell:
    if sys.platform == "win32" and "MSYSTEM" not in os.environ:  # Git Bash sets that, and cmd sets PROMPT.
        return "cmd" if "PROMPT" in os.environ else "powershell"
    return "posix"


def _is_printable(char: str) -> bool:
    """Whether standard output will carry it unchanged."""
    if not (char.isprintable() or char in "\n\u200c\u200d"):
        return False
    encoding = getattr(console.output(), "encoding", None)  # The full screen's stand-in has none.
    return bool(char.encode(encoding or "utf-8", "ignore"))


def _for_posix(text: str, printable: bool) -> str:
    if not printable:
        return "\"$(printf '" + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + "')\""
    # Unlike shlex.quote, this leaves backslashes outside the quotes, where fish reads them as sh does.
    return re.sub(r"(['\\])|[^'\\]+", lambda part: f"\\{part[1]}" if part[1] else f"'{part[0]}'", text)
