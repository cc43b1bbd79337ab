"""Reads TOML, as people type it, into a NamedTuple, or says which line or key is wrong."""

import re
import tomllib
from collections.abc import Callable, Collection
from types import NoneType
from typing import Annotated, Any, TypeVar, get_args, get_origin, is_typeddict

from engine.rules.options import allowed_numbers, read_switch
from engine.tools.saved_file import BadFile, unreadable_line, without_comment
from engine.words.amounts import explained, read_amount
from engine.words.spelling import listed, quoted
from engine.words.text import Text

MAX_FILE = 256 * 1024  # Bytes. The longest hand, in UTF-16, takes about a tenth of this.
MAX_DOTS = 8  # In one key. tomllib needs memory by the square of their number.
NOT_EMPTY = "not empty"

_DOTTED_KEY = re.compile(
    rf"^(?:[^.=#\n]*+\.){{{MAX_DOTS}}}|[{{,](?:[^.=#,{{\n]*+\.){{{MAX_DOTS}}}", re.MULTILINE
)

_READERS: dict[type, Callable[[str], object]] = {int: read_amount, bool: read_switch}

S = TypeVar("S")


def parse_toml(lines: list[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        # A comment may be in an old code page.
        if "\ufffd" in line and "\ufffd" in without_comment(line):
            raise BadFile(unreadable_line(number))
        if _DOTTED_KEY.search(line.partition("#")[0]):
            raise BadFile(
                Text("Line {line} has too many dots. Compare it with a file in seeds/.", line=number)
            )
    try:
        return tomllib.loads("\n".join(lines), parse_float=str)  # 20.000 is an amount.
    except tomllib.TOMLDecodeError as error:
        fault, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else len("\n".join(lines).rstrip().split("\n"))
        where = {"line": number, "text": quoted(lines[number - 1])}
        # tomllib's own words are English in every language.
        if fault.startswith(("Cannot", "Duplicate")):
            reason = Text("Line {line}, {text}, repeats a key or a section. Keep one.", **where)
        else:
            reason = Text(
                "Line {line}, {text}, is not valid TOML. "
                "Check its quotes, commas and brackets, and those of the line before.",
                **where,
            )
        raise BadFile(reason) from None
    except (RecursionError, ValueError):
        longest = max(range(len(lines)), key=lambda index: len(lines[index]))
        raise BadFile(
            Text("A value is too long or too deeply nested. Look near line {line}.", line=longest + 1)
        ) from None


def converted(file: dict[str, Any], shape: type[S], missing: Callable[[str], Text]) -> S:
    """A number or a switch may be in quotes, and a list one text of lines. `missing` is given a key.

    `shape` is a NamedTuple of texts, switches, numbers, tuples, dicts and others like it. `Annotated` gives
    a number its range, and says that a tuple is `NOT_EMPTY`. msgspec would add a seventh to the start.
    """

    def read(value: Any, hint: Any, key: str) -> Any:
        hint = get_args(hint)[0] if NoneType in get_args(hint) else hint  # TOML has no None.
        hint, limit = get_args(hint) if get_origin(hint) is Annotated else (hint, None)
        kind = get_origin(hint) or hint
        if isinstance(value, dict) and (kind is dict or hasattr(kind, "__annotations__")):
            return section(value, kind, key)
        if kind is tuple and (items := _items(value, get_args(hint)[0])) is not None and (items or not limit):
            return tuple(read(item, get_args(hint)[0], f"{key}[{index}]") for index, item in enumerate(items))
        if isinstance(value, str) and kind in _READERS and (typed := _READERS[kind](value)) is not None:
            value = typed
        if type(value) is kind and (limit is None or value in limit):
            return value
        raise BadFile(_wrong_value(key, value, hint, limit))

    def section(table: dict[str, Any], kind: Any, key: str) -> Any:
        hints = getattr(kind, "__annotations__", {})
        _check_keys(table, hints, key, shape)
        if not hints:
            return table
        values = {name: read(table[name], hints[name], _within(key, name)) for name in table}
        for name in getattr(kind, "_fields", ()):
            if name not in table and name not in kind._field_defaults:
                raise BadFile(missing(_within(key, name)))
        return kind(**values)

    whole: S = section(file, shape, "")
    return whole


def takes(key: str, values: range) -> Text:
    return Text("The key {key} takes {allowed}.", key=key, allowed=allowed_numbers(values))


def _within(section: str, name: str) -> str:
    return f"{section}.{name}".removeprefix(".")


def _items(value: object, item: object) -> list[Any] | None:
    if isinstance(value, list):
        return value
    if item is str and isinstance(value, str):
        return [line.strip() for line in value.split("\n") if line.strip()]
    # A list of numbers is then refused for its length, in a sentence that says how many it takes.
    return [] if int in (item, *get_args(item)) else None


def _check_keys(table: dict[str, Any], keys: Collection[str], section: str, shape: type[S]) -> None:
    for name in (name for name in table if name not in keys):
        if name in shape.__annotations__:
            raise BadFile(
                Text(
                    "The key {key} stands under [{section}]. Move it above the first [section].",
                    key=name,
                    section=section.partition("[")[0],
                )
            )
        if keys:
            key, known = quoted(_within(section, name)), listed(keys, "and")
            raise BadFile(Text("There is no key {key}. The keys there are {keys}.", key=key, keys=known))


def _wrong_value(path: str, value: object, hint: Any, limit: object) -> str:
    key = re.sub(r"\[\d+\]$", "", path)
    if isinstance(limit, range):
        return explained(takes(key, limit), value)
    if hint is bool:
        return Text("The key {key} takes {allowed}.", key=key, allowed=Text("true or false"))
    if hint is str and key == path:
        return Text("The key {key} takes one word in quotes.", key=key)
    if hint in (str, tuple[str, ...]) and value not in ([], ""):
        return Text('The key {key} takes a list of texts in quotes, as in {key} = ["...", "..."].', key=key)
    if is_typeddict(hint) or get_origin(hint) is dict:
        return Text("The key {key} must be a section: write [{key}] on a line of its own.", key=key)
    return Text("The key {key} is empty, or has the wrong kind of value.", key=key)
