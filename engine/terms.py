"""Making terms from what people ask for, and checking those that come from a peer."""

import inspect
import os
from collections.abc import Mapping

from engine.options import BadTerms, Terms
from engine.registry import RULE_SETS
from engine.rule_set import RuleSet
from engine.spelling import listed, plain_text, quoted


def make_terms(game: str, rules: str = "house", options: Mapping[str, object] | None = None) -> Terms:
    """Complete terms. Names may be in any case, values may be text, and None leaves an option unset."""
    rule_set = _named(plain_text(game), plain_text(rules))
    given = _read_options(rule_set, options or {})
    values: dict[str, int] = {}
    for option in rule_set.options:
        if option.name in given:
            values[option.name] = given[option.name]
        elif option.derive is not None:
            values[option.name] = option.derive(values)
        elif option.default is not None:
            values[option.name] = option.default
    for option in rule_set.options:
        if option.replaces is not None and option.name in given:
            if option.replaces in given:
                raise BadTerms(f"Set either {option.replaces} or {option.name}, not both.")
            del values[option.replaces]
    return Terms(rule_set.game, rule_set.rules, rule_set.version, tuple(sorted(values.items())))


def check_terms(terms: Terms) -> None:
    """Passes only what `make_terms` would give."""
    rule_set_of(terms)
    if make_terms(terms.game, terms.rules, dict(terms.options)) != terms:
        raise BadTerms("The options must be complete, sorted by name and each given once.")


def describe(terms: Terms) -> str:
    """As in "Catte, house rules, stake 20": the leading option, and any that is not at its default."""
    rule_set = rule_set_of(terms)
    values = dict(terms.options)
    parts = [rule_set.title, f"{terms.rules} rules"]
    for option in rule_set.options:
        value = values.get(option.name)
        usual = option.derive(values) if option.derive else option.default
        if value is not None and (value != usual or option is rule_set.options[0]):
            parts.append(f"{option.name} {str(value).lower()}")
    return ", ".join(parts)


def rulebook(game: str, rules: str = "house") -> str:
    """Markdown that reads as plain text at 80 columns."""
    rule_set = _named(plain_text(game), plain_text(rules))
    folder = os.path.dirname(inspect.getfile(rule_set.play))  # Loading pathlib would slow every command.
    with open(os.path.join(folder, f"{rule_set.rules}.md"), encoding="utf-8") as file:
        return file.read()


def rule_set_of(terms: Terms) -> RuleSet:
    rule_set = _named(terms.game, terms.rules)
    if terms.version != rule_set.version:
        raise BadTerms(
            f"This program has version {rule_set.version} of {rule_set.title}'s {rule_set.rules} rules, "
            f"not version {quoted(terms.version)}. Everyone should install the same release."
        )
    return rule_set


def _named(game: str, rules: str) -> RuleSet:
    if (game, rules) in RULE_SETS:
        return RULE_SETS[game, rules]
    if known := [name for each, name in RULE_SETS if each == game]:
        raise BadTerms(f"There are no {quoted(rules)} rules for {game}. Choose {listed(known)}.")
    games = dict.fromkeys(each for each, _ in RULE_SETS)
    raise BadTerms(f"There is no game called {quoted(game)}. Choose {listed(games)}.")


def _read_options(rule_set: RuleSet, options: Mapping[str, object]) -> dict[str, int]:
    offered = {option.name: option for option in rule_set.options}
    given: dict[str, int] = {}
    for typed, value in options.items():
        name = plain_text(typed)
        if name not in offered:
            known = "; ".join(f"{option.name} ({option.allowed})" for option in offered.values())
            advice = f"Its options are: {known}." if known else "It has no options."
            title = f"{rule_set.title} with {rule_set.rules} rules"
            raise BadTerms(f"{title} has no option {quoted(typed)}. {advice}")
        if name in given:
            raise BadTerms(f"The option {name} is set twice. Keep one.")
        if value is not None:
            given[name] = offered[name].read(value)
    return given
