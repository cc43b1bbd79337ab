from engine.games import BUILT_IN
from engine.rules.registry import versions_of

RULE_SETS = {(game, each.rules): each for game in BUILT_IN for each in versions_of(game)}
"""The built-in ones."""

assert len(RULE_SETS) == sum(len(versions_of(game)) for game in BUILT_IN), "Key these by version too."
