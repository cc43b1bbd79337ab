"""A profile's small JSON files, and what it notes beside a table's journal."""

import re
from typing import Literal, TypeVar

import msgspec

from engine.tools.saved_file import BadLine, parse_json, saved_lines
from engine.words.text import Text
from p2p.common.errors import ProfileError
from p2p.storage.disk import Folder
from p2p.storage.record_file import NEWER

VERSION = 1
MAX_FILE = 1 << 17


class Versioned(msgspec.Struct, kw_only=True):
    version: int = VERSION


class Notes(Versioned):
    """What `resume` needs besides the journal. Only the client at the table may write it, from its own copy.

    A new field with a default needs no new version.
    """

    name: str
    wish: Literal["play", "rest", "watch"] = "play"
    code: str | None = None
    local: bool = False
    port: int | None = None
    clock: int = 0
    chair: int = 0  # Else a peer that restarts would take the first that looks free, and move its owner.
    bots: list[str] = []
    peers: dict[str, list[str]] = {}  # Addresses, by key in hex.


class Digest(Versioned):
    """What the transcript held when the journal had `size` bytes. A journal with fewer has lost steps."""

    size: int
    title: str
    hands: int


Stored = TypeVar("Stored", bound=Versioned)
Noted = TypeVar("Noted", Notes, Digest)
_NAMES = {Notes: "notes.json", Digest: "digest.json"}


def read_versioned(data: bytes, shape: type[Stored], if_newer: Text) -> Stored | None:
    """None if it is empty. Raises BadLine. A later release's file is an error, so nobody writes over it."""
    if not any(map(str.strip, lines := saved_lines(data))):
        return None
    fields = parse_json(lines)
    try:
        if msgspec.convert(fields, Versioned, strict=False).version > VERSION:
            raise ProfileError(if_newer)
        return msgspec.convert(fields, shape, strict=False)
    except msgspec.ValidationError as error:
        keys = [f'"{key}"' for key in re.findall(r"(\w+)`$", str(error))]  # It ends with the field's name.
        found = (number for number, line in enumerate(lines, 1) for key in keys if key in line)
        raise BadLine(next(found, 1)) from None


def damage_in(file: object, error: BadLine) -> Text:
    """The line itself is not repeated, since it may hold a secret."""
    where = str(error) or Text("Check line {line}, and the end of the line before.", line=error.line)
    return Text("{file} can't be understood, and is left as it is. {where}", file=file, where=where)


def read_note(folder: Folder, shape: type[Noted]) -> Noted | None:
    """None if it is missing, and for a damaged digest, which the journal gives again."""
    file = folder.path / _NAMES[shape]
    try:
        note = read_versioned(folder.read(file.name, 0, MAX_FILE), shape, NEWER)
        if not note and file.exists():
            raise BadLine(1)
    except BadLine as error:
        if shape is not Notes:
            return None
        # Only the notes say that a table is private, or for practice.
        raise ProfileError(
            Text(
                "{damage} If you delete it, the table reopens as a private one, with a new code.",
                damage=damage_in(file, error),
            )
        ) from None
    return note


def write_note(folder: Folder, note: Notes | Digest) -> None:
    folder.replace(_NAMES[type(note)], msgspec.json.format(json_bytes(note)) + b"\n")


def json_bytes(value: msgspec.Struct) -> bytes:
    return msgspec.json.encode(value, enc_hook=str.__str__)  # A `Text` is stored as its English.
