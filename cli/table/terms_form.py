"""Choosing what to play: the game, and then its rules and options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cli.table.question import Answer, LessonIn, Outcome, Question
from cli.table.typed_terms import options_after
from engine import Terms, games, make_terms, package_problems
from engine.rules.bots import LEVELS
from engine.rules.options import Option
from engine.rules.terms import rule_set_of
from engine.words.text import OPTION, RULE_SET, Text, _, ngettext, own_digits, own_name, shown
from engine.words.wording import capital
from p2p.names import PRIVATE, checked_title
from protocol.text import MAX_TITLE, clean

CLOCKS = (0, 15, 30, 60, 120, 300)

_LEVELS = {"easy": Text("easy"), "normal": Text("normal")}


@dataclass(frozen=True)
class Setup:
    """A table to be opened, or terms to be asked for. What is None is not asked about."""

    terms: Terms
    bots: int | None = None
    clock: int | None = None
    title: str | None = None  # Empty until one is typed.
    private: bool | None = None
    level: str | None = None  # Of the bots.
    opener: str = ""

    @property
    def shown_title(self) -> str:
        usual = shown(PRIVATE) if self.private else _("{name}'s table", name=self.opener)
        return self.title or clean(usual, MAX_TITLE)


def practice_bots(terms: Terms, wanted: int = 3) -> int:
    """As near to `wanted` as the game allows."""
    return min(rule_set_of(terms).seats, key=lambda count: abs(count - 1 - wanted)) - 1


def game_question(title: str, then: Callable[[Terms], Outcome]) -> Question:
    """Each answer's key is a game's name, and `then` gets that game's usual terms."""
    answers = [
        Answer(
            game, shown(first.title), partial(then, make_terms(game, first.rules)), about=shown(first.summary)
        )
        for game, (first, *_others) in games().items()
    ]
    return Question(
        "game",
        [_("Which game?")],
        answers,
        title=title,
        warning=" ".join(map(shown, package_problems())),
        default=answers[0].key,
    )


def clock_question(now: int, then: Callable[[int], Outcome]) -> Question:
    answers = [Answer(str(seconds), _clock(seconds), partial(then, seconds)) for seconds in CLOCKS]
    return Question("clock", [_lapse()], answers, title=_("The turn clock"), default=str(now))


@dataclass(frozen=True)
class TermsForm:
    """Its first answer accepts the setup as it stands. A change gives the same question, with new values."""

    verb: str
    setup: Setup
    accept: Callable[[Setup], Outcome]
    # The options that were set here. The rest follow their defaults.
    given: Mapping[str, object] | None = None

    def question(self) -> Question:
        terms, rule_set = self.setup.terms, rule_set_of(self.setup.terms)
        about = _("Choose this, or first change any of the other lines.")
        answers = [Answer("accept", self.verb, partial(self.accept, self.setup), about=about)]
        if len(order := [each.rules for each in games()[terms.game]]) > 1:
            about = _("Choose this for the game's next set of rules.")
            change = partial(self._rules, _after(terms.rules, order))
            answers.append(Answer("rules", _("Rules"), change, own_name(RULE_SET, terms.rules), about))
        for option in rule_set.options:
            value = _spelled(dict(terms.options).get(option.name))
            edit = partial(self._edit, option)
            answers.append(Answer(f"option {option.name}", _label(option), edit, value, shown(option.about)))
        answers += self._table_answers()
        about = _("One short hand, with the rules as they come up.")
        answers.append(Answer("teach", _("Teach me first"), partial(LessonIn, terms), about=about))
        title, warning = shown(rule_set.title), shown(rule_set.warning or "")
        return Question(
            "form", [shown(rule_set.summary)], answers, title=title, warning=warning, default="accept"
        )

    def _table_answers(self) -> list[Answer]:
        setup, answers = self.setup, []
        if setup.bots is not None:
            about = _("Each bot takes a chair, and is your second seat.")
            answers.append(Answer("bots", _("Bots"), self._ask_bots, own_digits(setup.bots), about))
        if setup.bots and setup.level is not None:
            flip = partial(self._set, level=_after(setup.level, [*LEVELS]))
            about = _("Easy bots suit children and first nights.")
            answers.append(Answer("level", _("Bots play"), flip, shown(_LEVELS[setup.level]), about))
        if setup.clock is not None:
            ask = partial(clock_question, setup.clock, lambda clock: self._set(clock=clock))
            answers.append(Answer("clock", _("Clock"), ask, _clock(setup.clock), _lapse()))
        if setup.title is not None:
            about = _("Friends see it in the lobby.")
            answers.append(Answer("title", _("Table's name"), self._ask_title, setup.shown_title, about))
        if setup.private is not None:
            who = _("only friends with the code") if setup.private else _("anyone on this network")
            about = _("A private table shows you a code of four words, to tell your friends.")
            flip = partial(self._set, private=not setup.private)
            answers.append(Answer("private", _("Who may join"), flip, who, about))
        return answers

    def _set(self, **changes: Any) -> Question:
        return replace(self, setup=replace(self.setup, **changes)).question()

    def _rules(self, rules: str) -> Question:
        terms, bots = make_terms(self.setup.terms.game, rules), self.setup.bots
        return replace(self, given={})._set(terms=terms, bots=bots and practice_bots(terms, bots))

    def _edit(self, option: Option) -> Question:
        value = dict(self.setup.terms.options).get(option.name)
        if option.values is None:
            return self._put(option, not value)
        return Question(
            "option",
            [shown(option.about), _("Type {allowed}, or nothing for the usual.", allowed=option.allowed)],
            take=lambda text: self._put(option, text.strip() or None),
            typed="" if value is None else str(value),
            title=_label(option),
        )

    def _put(self, option: Option, value: object) -> Question:
        terms = self.setup.terms
        given = options_after(terms, {option.name: value}, self.given)
        return replace(self, given=given)._set(terms=make_terms(terms.game, terms.rules, given))

    def _ask_bots(self) -> Question:
        seats = rule_set_of(self.setup.terms).seats
        alone = self.setup.private is None  # In practice, bots must make the number up.
        counts = [count - 1 for count in seats] if alone else [*range(1, seats[-1]), 0]
        answers = [Answer(str(count), _bots(count), partial(self._set, bots=count)) for count in counts]
        return Question("bots", (), answers, title=_("How many bots?"), default=str(self.setup.bots))

    def _ask_title(self) -> Question:
        def keep(text: str) -> Question:
            title = checked_title(text)
            return self.question() if title == self.setup.shown_title else self._set(title=title)

        return Question("title", take=keep, typed=self.setup.shown_title, title=_("Table's name"))


def _after(value: str, values: list[str]) -> str:
    return values[(values.index(value) + 1) % len(values)]


def _label(option: Option) -> str:
    return capital(own_name(OPTION, option.name))


def _spelled(value: int | None) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return _("not set") if value is None else own_digits(f"{value:,}")


def _bots(count: int) -> str:
    return ngettext("{count} bot", "{count} bots", count) if count else _("no bots")


def _clock(seconds: int) -> str:
    return ngettext("{count} second a turn", "{count} seconds a turn", seconds) if seconds else _("no clock")


def _lapse() -> str:
    return _("When a player's clock runs out, their own laptop makes a modest move for them.")
