"""A scenario, a lesson or a profile's JSON, with what an editor or a keyboard has made of it undone."""

import json
import re
from collections.abc import Callable

from engine.words.spelling import decoded, plain_text
from engine.words.text import Text

_FENCE = re.compile(r"(`{3,}|~{3,}) ?\w*")
# A closing quote is optional, so that nothing is searched twice.
_PIECE = (
    r"""(?s)(?P<kept>"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?|\#[^\n]*|\n)"""
    r"""|[“”„](?P<curly>[^“”"\n]*+)[“”"]?|«(?P<angled>[^»\n]*+)»?"""
    r"""|(?P<space>[^\S\n]+)|[^\s"'\#“”„«]+"""
)


class BadFile(ValueError):
    """The message names the line or the key."""


class BadLine(BadFile):
    def __init__(self, line: int, reason: str = "") -> None:
        super().__init__(reason)
        self.line = line


def all_tidied(text: str) -> str:
    """Lower case, ASCII digits and plain signs, for a file that holds no sentences."""
    return "\n".join(map(plain_text, text.split("\n")))


def tidied_outside_quotes(text: str) -> str:
    def tidy(piece: re.Match[str]) -> str:
        if piece.lastgroup in ("curly", "angled"):
            return f'"{piece[piece.lastgroup]}"'
        return piece["kept"] or (" " if piece["space"] else all_tidied(piece[0]))

    return re.sub(_PIECE, tidy, text)


def saved_lines(data: bytes, tidy: Callable[[str], str] = tidied_outside_quotes) -> list[str]:
    """Of a file pasted from Markdown, what is inside its fence. The lines keep their numbers."""
    lines = re.split("\r\n|\r|\n", decoded(data).rstrip("\x1a\0"))
    fences = [index for index, line in enumerate(lines) if _FENCE.fullmatch(plain_text(line))]
    if len(fences) > 2:
        line = fences[2] + 1
        raise BadLine(line, Text("Line {line} begins a second block. Keep one to a file.", line=line))
    if len(fences) == 2:
        lines = [""] * (fences[0] + 1) + lines[fences[0] + 1 : fences[1]]
    elif fences:
        lines[fences[0]] = ""
    return tidy("\n".join(lines)).split("\n")


def parse_json(lines: list[str]) -> object:
    """Raises BadLine."""
    for number, line in enumerate(lines, 1):
        if "\ufffd" in line:
            raise BadLine(number, unreadable_line(number))
    try:
        return json.loads("\n".join(lines))
    except json.JSONDecodeError as error:
        raise BadLine(error.lineno) from None
    except (RecursionError, ValueError):
        raise BadLine(lines.index(max(lines, key=len)) + 1) from None


def unreadable_line(number: int) -> Text:
    return Text("Line {line} is not readable text. Save the file as UTF-8.", line=number)


def without_comment(line: str) -> str:
    return "".join(piece[0] for piece in re.finditer(_PIECE, line) if not piece[0].startswith("#"))
