"""The manual is held to the code. test_json.py also holds every real event to it."""

import json
import re
from dataclasses import fields, is_dataclass
from importlib import import_module
from types import SimpleNamespace

import pytest

from cli.main import main
from cli.table.requests import REQUESTS, TYPED, help_text
from cli.ui.json.requests import ACTIONS
from engine import Happening, Result, View
from engine.rules.view import Payment
from tests.cli.fakes import random_views
from tests.cli.manual import EVENTS, PAGE, SECTIONS, terms_in
from tests.cli.peers import ROOT
from tests.rule_sets import RULE_SETS

COMMANDS = (ROOT / "docs/players/commands.md").read_text(encoding="utf-8")


def names(*kinds):
    return {field.name for kind in kinds for field in fields(kind) if field.compare}


def help_of(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return capsys.readouterr().out


def test_every_command_and_flag_is_described(capsys):
    commands = re.findall(r"^    ([a-z]+) ", help_of(capsys), re.M)
    assert set(commands) == set(re.findall(r"^\| `dealerless ([a-z]+)", COMMANDS, re.M))
    helps = help_of(capsys) + "".join(help_of(capsys, command) for command in commands)
    assert set(re.findall("--[a-z]+", helps)) == set(re.findall("--[a-z]+", COMMANDS))


def test_every_event_is_described():
    source = (ROOT / "cli/ui/json/table.py").read_text(encoding="utf-8")
    states = re.findall(r'"(\w+)": Fields\(', (ROOT / "cli/table/news.py").read_text(encoding="utf-8"))
    assert {*re.findall(r'_emit\(\s*"(\w+)"', source), *states, "closed"} == set(EVENTS)


def test_every_request_is_described():
    requests = map(json.loads, re.findall(r"^\| `(\{.*\})` \|", SECTIONS["Requests"], re.M))
    (listed,) = re.findall(r"`do` may also be (.*?)\.", SECTIONS["Requests"], re.S)
    described = {request["do"] for request in requests if "do" in request} | terms_in(listed) - {"name"}
    assert described == set(ACTIONS)


def test_the_plain_help_and_the_manual_name_the_same_words():
    section = COMMANDS.split("## Plain lines")[1].split("##")[0]
    cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.M))
    words = {term.split()[0] for term in terms_in(cells)}
    assert words | {"retire", "language"} == {word for word, each in REQUESTS.items() if TYPED in each.where}
    assert words <= set(re.findall(r"\w+", help_text(SimpleNamespace(is_lesson=False))))


def test_the_view_is_described():
    assert names(View) <= terms_in(SECTIONS["The view"])
    assert names(Result, Payment) <= terms_in(SECTIONS["Result"])
    assert names(Happening) <= terms_in(SECTIONS["History"])


@pytest.mark.parametrize(("game", "rules"), RULE_SETS)
def test_each_games_table_is_described(game, rules):
    described = terms_in(SECTIONS[RULE_SETS[game, rules].title])
    assert (
        names(*filter(is_dataclass, vars(import_module(f"engine.games.{game}.table")).values())) <= described
    )
    for seed in range(5):
        *_, end = random_views(game, rules, 3, seed)
        assert {line.kind for line in end.history} - {"move"} <= described
        assert end.result.ending in described


def test_the_quoted_loop_is_the_example_bots():
    (quoted,) = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    source = (ROOT / "docs/scripts/example_bot.py").read_text(encoding="utf-8")
    assert "".join(f"    {line}\n" for line in quoted.splitlines()) in source
