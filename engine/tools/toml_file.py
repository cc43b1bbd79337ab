"""Reads TOML, as people type it, into a Struct, or says which line or key is wrong."""

import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct, ValidationError, convert, inspect

from engine.rules.options import allowed_numbers, read_switch
from engine.tools.saved_file import BadFile, unreadable_line, without_comment
from engine.words.amounts import explained, read_amount
from engine.words.spelling import listed, quoted
from engine.words.text import Text

MAX_FILE = 256 * 1024  # Bytes. The longest hand, in UTF-16, takes about a tenth of this.
MAX_DOTS = 8  # In one key. tomllib needs memory by the square of their number.

_DOTTED_KEY = re.compile(
    rf"^(?:[^.=#\n]*+\.){{{MAX_DOTS}}}|[{{,](?:[^.=#,{{\n]*+\.){{{MAX_DOTS}}}", re.MULTILINE
)

S = TypeVar("S", bound=Struct)


def parse_toml(lines: list[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        # A comment may be in an old code page.
        if "\ufffd" in without_comment(line):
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


def converted(file: dict[str, Any], shape: type[S], missing: Callable[[str], Text], strict: bool = True) -> S:
    """A number or a switch may be in quotes, and a list one text of lines. `missing` is given a key."""
    found: dict[str, tuple[Any, inspect.Type]] = {}  # By key, as msgspec spells it: "step[0].say".

    def as_typed(value: Any, kind: inspect.Type, key: str) -> Any:
        kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind  # TOML has no None.
        found[key] = value, kind
        match value, kind:
            case dict(), inspect.StructType() | inspect.TypedDictType() | inspect.DictType():
                kinds = _kinds(value, kind, key, shape)
                return {name: as_typed(value[name], kinds[name], _within(key, name)) for name in value}
            case list(), inspect.CollectionType(item_type=item):
                return [as_typed(each, item, f"{key}[{index}]") for index, each in enumerate(value)]
            case str(), inspect.CollectionType(item_type=inspect.StrType()):
                return [line.strip() for line in value.split("\n") if line.strip()]
            case _, inspect.CollectionType(item_type=inspect.IntType()):
                return []  # Refused for its length, in a sentence that says how many it takes.
            case str(), inspect.IntType():
                return value if (amount := read_amount(value)) is None else amount
            case str(), inspect.BoolType():
                return read_switch(value) if read_switch(value) is not None else value
        return value

    try:
        return convert(as_typed(file, inspect.type_info(shape), ""), shape, strict=strict)
    except ValidationError as error:  # Its own words are English in every language.
        key = str(error).partition(" - at `$.")[2].rstrip("`")
        if name := re.match("Object missing required field `(.*?)`", str(error)):
            raise BadFile(missing(_within(key, name[1]))) from None
        raise BadFile(_wrong_value(key, *found[key])) from None


def takes(key: str, values: range) -> Text:
    return Text("The key {key} takes {allowed}.", key=key, allowed=allowed_numbers(values))


def _within(section: str, name: str) -> str:
    return f"{section}.{name}".removeprefix(".")


def _kinds(
    table: dict[str, Any], kind: inspect.Type, section: str, shape: type[S]
) -> dict[str, inspect.Type]:
    """Of the values in a table. Raises `BadFile` for a key that does not belong there."""
    kinds = {each.name: each.type for each in getattr(kind, "fields", ())}
    for name in (name for name in table if name not in kinds):
        if name in shape.__struct_fields__:
            raise BadFile(
                Text(
                    "The key {key} stands under [{section}]. Move it above the first [section].",
                    key=name,
                    section=section.partition("[")[0],
                )
            )
        if kinds:
            key, keys = quoted(_within(section, name)), listed(kinds, "and")
            raise BadFile(Text("There is no key {key}. The keys there are {keys}.", key=key, keys=keys))
    return kinds or dict.fromkeys(table, inspect.AnyType())


def _wrong_value(path: str, value: object, kind: inspect.Type) -> str:
    key = re.sub(r"\[\d+\]$", "", path)
    match kind:
        case inspect.IntType(ge=int(least), le=int(most)):
            return explained(takes(key, range(least, most + 1)), value)
        case inspect.BoolType():
            return Text("The key {key} takes {allowed}.", key=key, allowed=Text("true or false"))
        case inspect.StrType() if key == path:
            return Text("The key {key} takes one word in quotes.", key=key)
        case inspect.StrType() | inspect.CollectionType(item_type=inspect.StrType()) if value not in ([], ""):
            return Text(
                'The key {key} takes a list of texts in quotes, as in {key} = ["...", "..."].', key=key
            )
        case inspect.TypedDictType() | inspect.DictType():
            return Text("The key {key} must be a section: write [{key}] on a line of its own.", key=key)
    return Text("The key {key} is empty, or has the wrong kind of value.", key=key)
