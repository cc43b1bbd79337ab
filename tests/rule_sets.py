import pytest

from engine.games import BUILT_IN
from engine.rules.registry import find_rule_set, rules_of, versions_of

RULE_SETS = {(game, rules): find_rule_set(game, rules) for game in BUILT_IN for rules in rules_of(game)}
"""The newest version of each that is built in."""
EVERY_VERSION = [each for game in BUILT_IN for each in versions_of(game)]


def sizes(game, rules):
    return find_rule_set(game, rules).seats


def seats_near(game, rules, wanted):
    """As many seats as a test wants, or the nearest number that the game is for."""
    return min(sizes(game, rules), key=lambda seats: abs(seats - wanted))


def names_for(game, rules, names):
    """These names, with more or fewer if the game needs that."""
    spare = [name for name in ("An", "Bo", "Cy", "Di") if name not in names]
    return (*names, *spare)[: seats_near(game, rules, len(names))]


def soak_except(cases, *usual):
    return [pytest.param(*case, marks=[pytest.mark.soak] * (case not in usual)) for case in cases]


EACH_GAME = soak_except(RULE_SETS, *((game, rules_of(game)[0]) for game in BUILT_IN))
"""Each game's usual rules, and with --soak all of them."""
