"""Reads a scenario file as people type and save it, or says which line or key is wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, TypedDict

from msgspec import Meta, Struct

from engine.amounts import NUMBER
from engine.cards import Face
from engine.games import BUILT_IN
from engine.options import BadTerms, Terms
from engine.rule_set import SEATS
from engine.saved_file import BadFile, all_tidied, saved_lines
from engine.spelling import Spelling, listed, quoted
from engine.terms import make_terms, rule_set_of
from engine.text import Text
from engine.toml_file import MAX_FILE, converted, parse_toml, takes

_AMOUNT_KEY = re.compile(rf"^([\w-]+ ?= ?)(?![-+]?[0-9]+ ?(?:#|$))({NUMBER.pattern})(?= ?(?:#|$))")

SeatNumber = Annotated[int, Meta(ge=1, le=SEATS[-1])]
Tallies = list[Annotated[int, Meta(ge=-(10**15), le=10**15)]]


class Expected(TypedDict, total=False):
    over: bool
    tally: Tallies
    turn: SeatNumber
    legal: list[str]


class Scenario(Struct, kw_only=True):
    game: str
    rules: str | None = None
    players: Annotated[int, Meta(ge=SEATS[0], le=SEATS[-1])]
    first: SeatNumber = 1
    tally: Tallies | None = None
    deck: list[Face] = []  # The top of it.
    moves: list[str] = []
    options: dict[str, Any] = {}
    expect: Expected = {}
    version: Annotated[int, Meta(ge=1, le=2**31 - 1)] | None = None

    @property
    def terms(self) -> Terms:
        key = "game"
        try:
            make_terms(self.game)
            key = "rules"
            make_terms(self.game, self.rules)
            key = "version"
            make_terms(self.game, self.rules, version=self.version)
            key = "options"
            options = {name: _flat(value) for name, value in self.options.items()}
            return make_terms(self.game, self.rules, options, self.version)
        except BadTerms as error:
            raise _bad_key(key, str(error)) from None


def read_scenario(data: bytes) -> Scenario:
    """Raises `BadFile`."""
    if len(data) > MAX_FILE:
        raise BadFile(
            Text("A scenario may be at most {size} KiB, and this file is larger.", size=MAX_FILE // 1024)
        )
    # TOML has no thousands marks, so an amount is read as if it stood in quotes.
    lines = [_AMOUNT_KEY.sub(r'\1"\2"', line) for line in saved_lines(data, all_tidied)]
    scenario = converted(parse_toml(lines), Scenario, _missing)
    terms, players = scenario.terms, scenario.players
    if players not in rule_set_of(terms).seats:
        raise _bad_key("players", rule_set_of(terms).seats_needed)
    for key, seat in {"first": scenario.first, "expect.turn": scenario.expect.get("turn", 1)}.items():
        if seat > players:
            raise BadFile(takes(key, range(1, players + 1)))
    for key, tally in {"tally": scenario.tally, "expect.tally": scenario.expect.get("tally")}.items():
        if tally is not None and len(tally) != players:
            raise BadFile(
                Text(
                    "The key {key} must list {count} whole numbers, one for each player.",
                    key=key,
                    count=players,
                )
            )
    scenario.deck = read_deck(scenario.deck, terms)
    return scenario


def read_deck(lines: Sequence[str], terms: Terms) -> list[Face]:
    rule_set = rule_set_of(terms)
    whole = Counter(rule_set.deck)
    cards = Spelling(rule_set.deck, rule_set.spellings).words(" ".join(lines))
    for face, count in Counter(cards).items():
        if face not in whole:
            kinds = list(whole)
            examples = listed(kinds if len(kinds) < 20 else kinds[::17])
            raise BadFile(
                Text(
                    "The key deck lists {card}, which is no card here. Write {examples}.",
                    card=quoted(face),
                    examples=examples,
                )
            )
        if count > whole[face]:
            raise BadFile(
                Text(
                    "The key deck lists {card} {count} times, and the game has only {most}.",
                    card=face,
                    count=count,
                    most=whole[face],
                )
            )
    return cards


def _missing(key: str) -> Text:
    game = next(iter(BUILT_IN))
    return Text(
        'The key {key} is missing. Begin with, say, game = "{game}" and players = 2.', key=key, game=game
    )


def _bad_key(key: str, reason: str) -> BadFile:
    return BadFile(Text("Check the key {key}. {reason}", key=key, reason=reason))


def _flat(value: object) -> object:
    return "a list or a section" if isinstance(value, list | dict) else value
