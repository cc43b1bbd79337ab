from argparse import Namespace
from typing import Any

from cli.errors import DONE
from cli.terminal import console
from engine import RuleSet, games, package_problems
from engine.registry import versions_of
from engine.spelling import series
from engine.text import RULE_SET, Verbatim, _, own_name, shown


def run(arguments: Namespace) -> int:
    installed, problems = games(), package_problems()
    if arguments.json:
        console.say(console.as_line({"games": [*map(_game_json, installed.values())], "problems": problems}))
        return DONE
    for name, rule_sets in installed.items():
        console.say(f"{name}: {shown(rule_sets[0].title)}")
        for rule_set in rule_sets:
            about = _about(rule_set, rule_set is rule_sets[0] and len(rule_sets) > 1)
            console.say(*console.wrapped([f"  {about}", f"    {shown(rule_set.summary)}"]))
        console.say("")
    console.say(_("To read one: dealerless rules GAME [--rules NAME]. To try it: dealerless play GAME"))
    for problem in problems:
        console.warn(shown(problem))
    return DONE


def _about(rule_set: RuleSet, default: bool) -> str:
    facts = [_("{counts} players", counts=rule_set.seat_counts)]
    if rule_set.teams:
        facts.append(_("in {count} teams", count=rule_set.teams))
    if rule_set.checksum:
        facts.append(_("version {version}", version=Verbatim(rule_set.version)))
        facts.append(_("checksum {checksum}", checksum=rule_set.checksum))
    name = rule_set.rules
    if (own := own_name(RULE_SET, name)) != name:
        name = _("{own} ({english})", own=own, english=name)  # The English is what --rules takes.
    if default:
        return _("{rules} rules (the default): {facts}", rules=name, facts=series(facts))
    return _("{rules} rules: {facts}", rules=name, facts=series(facts))


def _game_json(rule_sets: tuple[RuleSet, ...]) -> dict[str, Any]:
    default = rule_sets[0]
    return {
        "game": default.game,
        "title": default.title,
        "built_in": default.checksum is None,
        "default": default.rules,
        "rule_sets": [*map(_rule_set_json, rule_sets)],
    }


def _rule_set_json(rule_set: RuleSet) -> dict[str, Any]:
    return {
        "rules": rule_set.rules,
        "version": rule_set.version,
        "versions": sorted(
            each.version for each in versions_of(rule_set.game) if each.rules == rule_set.rules
        ),
        "checksum": rule_set.checksum,
        "summary": rule_set.summary,
        "seats": list(rule_set.seats),
        "teams": rule_set.teams,
        "unit": rule_set.unit,
        "money": rule_set.money,
        "lowest_wins": rule_set.lowest_wins,
        "options": [
            {"name": each.name, "about": each.about, "default": each.default, "allowed": each.allowed}
            for each in rule_set.options
        ],
    }
