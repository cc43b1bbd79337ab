"""Terms as they are typed: in `--set OPTION=VALUE`, after `game` in plain lines, and in JSON."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile

from engine import BadTerms, Terms, find_rule_set, games, make_terms
from engine.rules.terms import game_names, own_names, read_options, rule_set_of
from engine.words.matching import leading, matching, without_marks
from engine.words.spelling import plain_text, quoted
from engine.words.text import RULE_SET, Text


def read_terms(game: str, rules: str | None, settings: Iterable[str]) -> Terms:
    return make_terms(game, rules, _options(settings))


def changed_terms(now: Terms, game: str | None, rules: str | None, options: Mapping[str, object]) -> Terms:
    """With no game named it is the table's own, and so are the rules."""
    if game is None:
        return make_terms(now.game, now.rules if rules is None else rules, options)
    return make_terms(game, rules, options)


def typed_terms(text: str, now: Terms) -> Terms:
    """A game, a rule set and options, in that order. Each may be left out."""
    words = re.split(r"(?<!\d) | (?!\d)", re.sub(" ?= ?", "=", plain_text(text)))  # 20 000 is one word.
    names = [*takewhile(lambda word: "=" not in word, filter(None, words))]
    found, count = leading([*map(without_marks, names)], game_names())
    if len(found) != 1:
        styles = own_names(RULE_SET, (each.rules for each in games()[now.game]))
        count = 0 if matching(" ".join(names), styles) else 1
    game, rules = " ".join(names[:count]) or None, " ".join(names[count:]) or None
    options: Mapping[str, object] = _options(filter(None, words[len(names) :]))
    if not names:
        now = renewed(now)
        options = options_after(now, read_options(rule_set_of(now), options))
    return changed_terms(now, game, rules, options)


def renewed(terms: Terms) -> Terms:
    """Under the newest version of their rules, which is the one that any change asks for."""
    names = {option.name for option in find_rule_set(terms.game, terms.rules).options}
    kept = {name: value for name, value in options_after(terms, {}).items() if name in names}
    return make_terms(terms.game, terms.rules, kept)


def options_after(
    terms: Terms, changes: Mapping[str, object], given: Mapping[str, object] | None = None
) -> dict[str, object]:
    """Those that were `given`, by default the unusual ones, stay unless a change takes their place."""
    options, values = rule_set_of(terms).options, dict(terms.options)
    if given is None:
        given = {
            it.name: values[it.name] for it in options if values.get(it.name) not in (None, it.usual(values))
        }
    rivals = {it.replaces for it in options if it.name in changes}
    rivals |= {it.name for it in options if it.replaces in changes}
    return {**{name: value for name, value in given.items() if name not in rivals}, **changes}


def _options(settings: Iterable[str]) -> dict[str, str]:
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadTerms(
                Text("Write an option as OPTION=VALUE, such as stake=40, not {typed}.", typed=quoted(setting))
            )
        options[name] = value
    return options
