"""A scenario: one hand from a stacked deck, read as people type it, and played by a table's rules."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any, NamedTuple, TypedDict

from engine.games import BUILT_IN
from engine.rules.cards import Face, Seat
from engine.rules.match import Match
from engine.rules.match_state import Entrant, MatchState
from engine.rules.moves import IllegalMove, Spelling
from engine.rules.options import BadTerms, Terms
from engine.rules.rule_set import SEATS
from engine.rules.terms import make_terms, rule_set_of
from engine.rules.view import View, spelled
from engine.tools.plain_dealer import PlainDealer
from engine.tools.saved_file import BadFile, all_tidied, saved_lines
from engine.tools.toml_file import MAX_FILE, converted, parse_toml, takes
from engine.words.amounts import NUMBER
from engine.words.spelling import listed, plain_text, quoted
from engine.words.text import Text

_RETIRING = re.compile(r"seat (\d) (?:retires|leaves)")
_AMOUNT_KEY = re.compile(rf"^([\w-]+ ?= ?)(?![-+]?[0-9]+ ?(?:#|$))({NUMBER})(?= ?(?:#|$))")

SeatNumber = Annotated[int, range(1, SEATS.stop)]
Number = Annotated[int, range(-(10**15), 10**15 + 1)]
Tallies = tuple[Number, ...]
State = dict[str, int]


class Away(TypedDict, total=False):
    tally: Number
    state: State


class Expected(TypedDict, total=False):
    over: bool
    tally: Tallies
    turn: SeatNumber
    legal: tuple[str, ...]
    state: State
    states: tuple[State, ...]
    away: tuple[Away, ...]
    champions: tuple[SeatNumber, ...]


class Scenario(NamedTuple):
    game: str
    players: Annotated[int, SEATS]
    rules: str | None = None
    first: SeatNumber = 1
    tally: Tallies | None = None
    deck: tuple[Face, ...] = ()  # The top of it.
    moves: tuple[str, ...] = ()
    options: dict[str, Any] = {}  # noqa: RUF012 - Neither is ever changed.
    expect: Expected = {}  # noqa: RUF012
    version: Annotated[int, range(1, 2**31)] | None = None
    hand: Annotated[int, range(1, 10**6 + 1)] = 1  # Its number in the match.
    state: State = {}  # noqa: RUF012
    states: tuple[State, ...] = ()  # By seat.
    away: tuple[Away, ...] = ()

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

    @property
    def match(self) -> MatchState | None:
        if not rule_set_of(self.terms).keeps_state:
            if self.state or self.states or self.away:
                raise BadFile(Text("This game keeps no state, so leave out `state`, `states` and `away`."))
            return None
        states = self.states or (State(),) * self.players
        seats = {seat: Entrant(0, state) for seat, state in enumerate(states, 1)}
        match = MatchState(seats, [Entrant(**each) for each in self.away], self.state, self.hand)
        with suppress(ValueError):
            if len(seats) == self.players:
                return match.checked(match)
        raise BadFile(
            Text(
                "A state has up to 8 whole numbers, under names of up to 16 small letters, "
                "and `states` lists one state for each player."
            )
        )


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
    return scenario._replace(deck=tuple(read_deck(scenario.deck, terms)))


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


class ScenarioOutcome(NamedTuple):
    view: View  # A watcher's, after the last move that was legal.
    mover: View  # That of the seat whose turn it is.
    expected: dict[str, Any]
    error: str | None = None  # Why a move was refused,
    move: int | None = None  # and which, from 1.
    champions: tuple[Seat, ...] = ()

    @property
    def turn(self) -> Seat | None:
        return self.view.turn

    @property
    def differences(self) -> tuple[str, ...]:
        """A sentence for each field of `[expect]` that came out otherwise."""
        if self.error is not None:
            return ()
        found = {"state": {}, "states": [], "away": [], "champions": [*self.champions]} | self._found()
        return tuple(
            Text(
                "Expected {key} to be {wanted}, but it is {found}.",
                key=key,
                wanted=json.dumps(value),
                found=json.dumps(found[key]),
            )
            for key, value in self.expected.items()
            if found[key] != value
        )

    @property
    def ok(self) -> bool:
        return self.error is None and not self.differences

    def as_json(self) -> dict[str, Any]:
        if self.error is not None:
            return {"error": self.error, "move": self.move}
        amounts = {"amounts": [*map(asdict, self.mover.amounts)]} if self.mover.amounts else {}
        return self._found() | amounts | ({"differences": list(self.differences)} if self.differences else {})

    def _found(self) -> dict[str, Any]:
        result = self.view.result
        tally = result.tally if result else self.view.tally
        found: dict[str, Any] = {
            "over": result is not None,
            "tally": list(tally),
            "turn": self.turn,
            "legal": list(self.mover.legal),
        }
        if result and (match := result.match):
            found["state"], found["states"] = match.state, [each.state for each in match.seats.values()]
            found["away"], found["champions"] = [*map(asdict, match.away)], [*self.champions]
        return found


def run_scenario(data: bytes) -> ScenarioOutcome:
    """Raises BadFile if the file can't be understood. An illegal move is an outcome."""
    scenario = read_scenario(data)
    dealer = PlainDealer(
        scenario.terms,
        scenario.players,
        scenario.first,
        scenario.tally,
        match=scenario.match,
        deck=scenario.deck,
        strict=False,
    )
    error, failed = None, None
    for number, move in enumerate(scenario.moves, 1):
        try:
            if gone := _RETIRING.fullmatch(plain_text(move)):
                dealer.retire(int(gone[1]))
            else:
                dealer.play(move)
        except IllegalMove as refusal:
            error, failed = str(refusal), number
            break
        if dealer.result and dealer.result.error:
            failed = number
            break
    error = error or (dealer.result.error if dealer.result else None)
    mover = dealer.view(dealer.turn)
    expected = {key: [*each] if isinstance(each, tuple) else each for key, each in scenario.expect.items()}
    if "legal" in expected:
        expected["legal"] = sorted({spelled(mover, move) for move in scenario.expect["legal"]})
    if "away" in expected:
        expected["away"] = [asdict(Entrant(**each)) for each in scenario.expect["away"]]
    return ScenarioOutcome(dealer.view(None), mover, expected, error, failed, _champions(scenario, dealer))


def _champions(scenario: Scenario, dealer: PlainDealer) -> tuple[Seat, ...]:
    """Those who are away are numbered on from the seats."""
    if not (result := dealer.result) or result.error:
        return ()
    everyone = dict.fromkeys(range(1, scenario.players + len(scenario.away) + 1), 0)
    number = result.match.number if result.match else scenario.hand
    match = Match(scenario.terms, everyone, players=tuple(everyone)[: scenario.players], hands=number - 1)
    return tuple(sorted(match.finish(result, dealer.hand.first).champions))
