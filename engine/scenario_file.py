"""Reads a scenario file as people type and save it, or says which line or key is wrong."""

import codecs
import re
import tomllib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from engine.cards import Face, Seat
from engine.options import BadTerms, Option, Terms
from engine.rule_set import SEATS
from engine.spelling import listed, normal_move, normal_words, plain_text, quoted
from engine.terms import make_terms, rule_set_of

MAX_SCENARIO = 256 * 1024  # Bytes. The longest hand, in UTF-16, takes about a tenth of this.
MAX_DOTS = 8  # In one key. tomllib needs memory by the square of their number.
TALLIES = range(-(10**15), 10**15 + 1)

KEYS = ("game", "rules", "players", "first", "tally", "deck", "moves", "options", "expect")
EXPECTED_KEYS = ("over", "tally", "turn", "legal")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PUNCTUATION = str.maketrans("“”„«»‘’−–،", '"""""\'\'--,')
_DOTTED_KEY = re.compile(
    rf"^(?:[^.=#\n]*+\.){{{MAX_DOTS}}}|[{{,](?:[^.=#,{{\n]*+\.){{{MAX_DOTS}}}", re.MULTILINE
)


class BadScenario(ValueError):
    """A file that is no scenario. The message names the line or the key."""


@dataclass(frozen=True, slots=True)
class Scenario:
    terms: Terms
    players: int
    first: Seat
    tally: list[int]
    deck: list[Face]  # The top of it.
    moves: list[str]
    expect: dict[str, Any]


def read_scenario(data: bytes) -> Scenario:
    if len(data) > MAX_SCENARIO:
        raise BadScenario(f"A scenario may be at most {MAX_SCENARIO // 1024} KiB, and this file is larger.")
    file = _parse(_tidy(_decode(data)))
    _check_keys(file, "A scenario", KEYS)
    options, expect = _section(file, "options"), _section(file, "expect")
    for key in ("game", "players"):
        if key not in file:
            raise BadScenario(f'The key {key} is missing. Begin with, say, game = "catte" and players = 2.')
    terms = _terms(file, options)
    players = _number(file["players"], "players", SEATS)
    return Scenario(
        terms=terms,
        players=players,
        first=_number(file.get("first", 1), "first", range(1, players + 1)),
        tally=_tally(file.get("tally", [0] * players), "tally", players),
        deck=_deck(file.get("deck", []), terms),
        moves=_texts(file.get("moves", []), "moves"),
        expect=_expect(expect, players),
    )


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    # A comment may be in an old code page. Anywhere else the mark that stands in for a bad byte is refused.
    return data.decode(encoding, errors="replace")


def _tidy(text: str) -> list[str]:
    """The lines, with what a keyboard or a word processor has made of TOML's signs undone."""
    return [
        plain_text(line).translate(_PUNCTUATION) for line in re.split("\r\n|\r|\n", text.rstrip("\x1a\0"))
    ]


def _parse(lines: list[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        if "\ufffd" in line.partition("#")[0]:
            raise BadScenario(f"Line {number} is not readable text. Save the file as UTF-8.")
        if _DOTTED_KEY.search(line.partition("#")[0]):
            raise BadScenario(f"Line {number} has too many dots. Compare it with a file in seeds/.")
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        fault, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else len("\n".join(lines).rstrip().split("\n"))
        raise BadScenario(
            f"Line {number}, {quoted(lines[number - 1])}, is not valid TOML: {fault[:80].lower()}. "
            "Check its quotes, commas and brackets, and those of the line before."
        ) from None
    except (RecursionError, ValueError):
        longest = max(range(len(lines)), key=lambda index: len(lines[index]))
        raise BadScenario(
            f"A value is too long or too deeply nested. Look near line {longest + 1}."
        ) from None


def _check_keys(section: dict[str, Any], name: str, keys: Collection[str]) -> None:
    for key in section:
        if key not in keys:
            raise BadScenario(f"{name} has no key {quoted(key)}. Its keys are {listed(keys, 'and')}.")


def _section(file: dict[str, Any], name: str) -> dict[str, Any]:
    section = file.get(name, {})
    if not isinstance(section, dict):
        raise BadScenario(f"The key {name} must be a section: write [{name}] on a line of its own.")
    for key in section:
        if key in KEYS and (name, key) != ("expect", "tally"):
            raise BadScenario(f"The key {key} stands under [{name}]. Move it above the first [section].")
    return section


def _terms(file: dict[str, Any], options: dict[str, Any]) -> Terms:
    game, rules = _text(file["game"], "game"), _text(file.get("rules", "house"), "rules")
    key = "game"
    try:
        make_terms(game)
        key = "rules"
        make_terms(game, rules)
        key = "options"
        return make_terms(game, rules, {name: _flat(value) for name, value in options.items()})
    except BadTerms as error:
        raise BadScenario(f"Check the key {key}. {error}") from None


def _deck(value: object, terms: Terms) -> list[Face]:
    whole = Counter(rule_set_of(terms).deck)
    cards = [card for row in _texts(value, "deck") for card in normal_words(row)]
    for face, count in Counter(cards).items():
        if face not in whole:
            kinds = list(whole)
            examples = listed(kinds if len(kinds) < 20 else kinds[::17])
            raise BadScenario(f"The key deck lists {quoted(face)}, which is no card here. Write {examples}.")
        if count > whole[face]:
            raise BadScenario(
                f"The key deck lists {face} {count} times, and the game has only {whole[face]}."
            )
    return cards


def _expect(section: dict[str, Any], players: int) -> dict[str, Any]:
    _check_keys(section, "[expect]", EXPECTED_KEYS)
    expect = dict(section)
    if "over" in expect:
        expect["over"] = _read(Option("over", "", None), expect["over"], "expect.over")
    if "tally" in expect:
        expect["tally"] = _tally(expect["tally"], "expect.tally", players)
    if "turn" in expect:
        expect["turn"] = _number(expect["turn"], "expect.turn", range(1, players + 1))
    if "legal" in expect:
        expect["legal"] = sorted({normal_move(move) for move in _texts(expect["legal"], "expect.legal")})
    return expect


def _tally(value: object, key: str, players: int) -> list[int]:
    if not isinstance(value, list) or len(value) != players:
        raise BadScenario(f"The key {key} must list {players} whole numbers, one for each player.")
    return [_number(each, key, TALLIES) for each in value]


def _number(value: object, key: str, values: range) -> int:
    return _read(Option(key, "", None, values), value, key)


def _read(option: Option, value: object, key: str) -> int:
    try:
        return option.read(_flat(value))
    except BadTerms:
        raise BadScenario(f"The key {key} takes {option.allowed}.") from None


def _flat(value: object) -> object:
    return "a list or a section" if isinstance(value, list | dict) else value


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise BadScenario(f"The key {key} takes one word in quotes.")
    return value


def _texts(value: object, key: str) -> list[str]:
    """A list of strings. One string stands for the list of its lines."""
    if isinstance(value, str):
        return [line for line in value.split("\n") if line.strip()]
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise BadScenario(f'The key {key} takes a list of texts in quotes, as in {key} = ["...", "..."].')
    return value
