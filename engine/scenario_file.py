"""Reads a scenario file as people type and save it, or says which line or key is wrong."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from engine.amounts import NUMBER, explained
from engine.cards import Face, Seat
from engine.games import BUILT_IN
from engine.options import BadTerms, Option, Terms
from engine.rule_set import SEATS
from engine.saved_file import BadLine, all_tidied, saved_lines, unreadable_line, without_comment
from engine.spelling import Spelling, listed, quoted
from engine.terms import make_terms, rule_set_of
from engine.text import Text

MAX_SCENARIO = 256 * 1024  # Bytes. The longest hand, in UTF-16, takes about a tenth of this.
MAX_DOTS = 8  # In one key. tomllib needs memory by the square of their number.
TALLIES = range(-(10**15), 10**15 + 1)

KEYS = ("game", "rules", "players", "first", "tally", "deck", "moves", "options", "expect", "version")
EXPECTED_KEYS = ("over", "tally", "turn", "legal")

_AMOUNT_KEY = re.compile(rf"^([\w-]+ ?= ?)(?![-+]?[0-9]+ ?(?:#|$))({NUMBER.pattern})(?= ?(?:#|$))")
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
        raise BadScenario(
            Text("A scenario may be at most {size} KiB, and this file is larger.", size=MAX_SCENARIO // 1024)
        )
    try:
        lines = saved_lines(data, all_tidied)
    except BadLine as error:
        raise BadScenario(str(error)) from None
    # TOML has no thousands marks, so an amount is read as if it stood in quotes.
    file = parse_toml([_AMOUNT_KEY.sub(r'\1"\2"', line) for line in lines])
    if (key := _unknown_key(file, KEYS)) is not None:
        raise BadScenario(
            Text("A scenario has no key {key}. Its keys are {keys}.", key=key, keys=listed(KEYS, "and"))
        )
    options, expect = _section(file, "options"), _section(file, "expect")
    for key in ("game", "players"):
        if key not in file:
            raise BadScenario(
                Text(
                    'The key {key} is missing. Begin with, say, game = "{game}" and players = 2.',
                    key=key,
                    game=next(iter(BUILT_IN)),
                )
            )
    terms = _terms(file, options)
    players = _number(file["players"], "players", SEATS)
    if players not in rule_set_of(terms).seats:
        raise _bad_key("players", rule_set_of(terms).seats_needed)
    return Scenario(
        terms=terms,
        players=players,
        first=_number(file.get("first", 1), "first", range(1, players + 1)),
        tally=_tally(file.get("tally", [0] * players), "tally", players),
        deck=read_deck(file.get("deck", []), terms),
        moves=_texts(file.get("moves", []), "moves"),
        expect=_expect(expect, players),
    )


def parse_toml(lines: list[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        # A comment may be in an old code page.
        if "\ufffd" in without_comment(line):
            raise BadScenario(unreadable_line(number))
        if _DOTTED_KEY.search(line.partition("#")[0]):
            raise BadScenario(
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
        raise BadScenario(reason) from None
    except (RecursionError, ValueError):
        longest = max(range(len(lines)), key=lambda index: len(lines[index]))
        raise BadScenario(
            Text("A value is too long or too deeply nested. Look near line {line}.", line=longest + 1)
        ) from None


def _unknown_key(section: dict[str, Any], keys: Collection[str]) -> str | None:
    return next((quoted(key) for key in section if key not in keys), None)


def _bad_key(key: str, reason: str) -> BadScenario:
    return BadScenario(Text("Check the key {key}. {reason}", key=key, reason=reason))


def _section(file: dict[str, Any], name: str) -> dict[str, Any]:
    section = file.get(name, {})
    if not isinstance(section, dict):
        raise BadScenario(
            Text("The key {key} must be a section: write [{key}] on a line of its own.", key=name)
        )
    for key in section:
        if key in KEYS and (name, key) != ("expect", "tally"):
            raise BadScenario(
                Text(
                    "The key {key} stands under [{section}]. Move it above the first [section].",
                    key=key,
                    section=name,
                )
            )
    return section


def _terms(file: dict[str, Any], options: dict[str, Any]) -> Terms:
    game = _text(file["game"], "game")
    rules = _text(file["rules"], "rules") if "rules" in file else None
    version = _number(file["version"], "version", range(1, 2**31)) if "version" in file else None
    key = "game"
    try:
        make_terms(game)
        key = "rules"
        make_terms(game, rules)
        key = "version"
        make_terms(game, rules, version=version)
        key = "options"
        return make_terms(game, rules, {name: _flat(value) for name, value in options.items()}, version)
    except BadTerms as error:
        raise _bad_key(key, str(error)) from None


def read_deck(value: object, terms: Terms) -> list[Face]:
    rule_set = rule_set_of(terms)
    whole = Counter(rule_set.deck)
    cards = Spelling(rule_set.deck, rule_set.spellings).words(" ".join(_texts(value, "deck")))
    for face, count in Counter(cards).items():
        if face not in whole:
            kinds = list(whole)
            examples = listed(kinds if len(kinds) < 20 else kinds[::17])
            raise BadScenario(
                Text(
                    "The key deck lists {card}, which is no card here. Write {examples}.",
                    card=quoted(face),
                    examples=examples,
                )
            )
        if count > whole[face]:
            raise BadScenario(
                Text(
                    "The key deck lists {card} {count} times, and the game has only {most}.",
                    card=face,
                    count=count,
                    most=whole[face],
                )
            )
    return cards


def _expect(section: dict[str, Any], players: int) -> dict[str, Any]:
    if (key := _unknown_key(section, EXPECTED_KEYS)) is not None:
        raise BadScenario(
            Text(
                "[expect] has no key {key}. Its keys are {keys}.", key=key, keys=listed(EXPECTED_KEYS, "and")
            )
        )
    expect = dict(section)
    if "over" in expect:
        expect["over"] = _read(Option("over", "", None), expect["over"], "expect.over")
    if "tally" in expect:
        expect["tally"] = _tally(expect["tally"], "expect.tally", players)
    if "turn" in expect:
        expect["turn"] = _number(expect["turn"], "expect.turn", range(1, players + 1))
    if "legal" in expect:
        expect["legal"] = _texts(expect["legal"], "expect.legal")
    return expect


def _tally(value: object, key: str, players: int) -> list[int]:
    if not isinstance(value, list) or len(value) != players:
        raise BadScenario(
            Text(
                "The key {key} must list {count} whole numbers, one for each player.", key=key, count=players
            )
        )
    return [_number(each, key, TALLIES) for each in value]


def _number(value: object, key: str, values: range) -> int:
    return _read(Option(key, "", None, values), value, key)


def _read(option: Option, value: object, key: str) -> int:
    try:
        return option.read(_flat(value))
    except BadTerms:
        refusal = Text("The key {key} takes {allowed}.", key=key, allowed=option.allowed)
        raise BadScenario(explained(refusal, value) if option.values else refusal) from None


def _flat(value: object) -> object:
    return "a list or a section" if isinstance(value, list | dict) else value


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise BadScenario(Text("The key {key} takes one word in quotes.", key=key))
    return value


def _texts(value: object, key: str) -> list[str]:
    """A list of strings. One string stands for the list of its lines."""
    if isinstance(value, str):
        return [line for line in value.split("\n") if line.strip()]
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise BadScenario(
            Text('The key {key} takes a list of texts in quotes, as in {key} = ["...", "..."].', key=key)
        )
    return value
