"""Follows docs/scripts/adding-a-game.md: the game is built from the page's own blocks."""

import ast
import json
import runpy
import tomllib
from dataclasses import fields
from importlib import import_module
from random import Random

import pytest

import engine
from cli.main import main
from engine import PlainDealer, RuleSet, check_game, make_terms, rulebook
from engine.rules.narration import narrator
from engine.rules.packages import GROUP
from tests.engine.packages import BLOCKS, GUIDE, HIGH_CARD, changed, importable, install
from tests.engine.playing import ROOT
from tests.protocol.deal.dealing import Dealing

NAMES = ["An", "Bo", "Cy"]


@pytest.fixture
def high_card(tmp_path):
    for name, text in BLOCKS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    with importable(install(tmp_path / "highcard")):
        yield tmp_path / "highcard"


def played(*moves):
    dealer = PlainDealer(make_terms("highcard"), 3, deck=["4C", "AS", "TD"])
    for move in moves:
        dealer.play(move)
    return dealer


def test_its_entry_point_is_the_one_that_the_tests_install():
    project = tomllib.loads(BLOCKS["highcard/pyproject.toml"])["project"]
    assert project["entry-points"] == {GROUP: {"highcard": "highcard:RULE_SETS"}}


def test_its_own_tests_pass(high_card):
    tests = runpy.run_path(str(high_card / "test_highcard.py"))
    tests["test_the_contract"]()
    tests["test_a_folded_ace_wins_nothing"]()


def test_the_commands_know_it(high_card, capsys):
    assert main(["rules", "highcard"]) == 0
    assert capsys.readouterr().out.startswith("# High Card\n")
    assert main(["scenario", str(high_card / "folded-ace.toml")]) == 0
    assert "[-251, -1, 252]" in capsys.readouterr().out
    assert main(["games"]) == 0
    assert "highcard: High Card\n  standard rules: 2 to 6 players, version 1" in capsys.readouterr().out
    assert main(["games", "--json"]) == 0
    listed = {each["game"]: each for each in json.loads(capsys.readouterr().out)["games"]}
    assert list(listed)[:3] == ["catte", "ratatat", "cockroach"]
    assert (listed["highcard"]["default"], listed["highcard"]["rule_sets"][0]["seats"]) == (
        "standard",
        [2, 3, 4, 5, 6],
    )


def test_a_translated_rulebook_is_found_and_english_stands_in(high_card):
    (high_card / "highcard/standard.vi.md").write_text("# Bài cao\n", "utf-16", newline="\r\n")
    assert rulebook("highcard", language="vi") == "# Bài cao\n"
    assert (
        rulebook("highcard", language="fa") == rulebook("highcard") == BLOCKS["highcard/highcard/standard.md"]
    )


def test_with_no_sentences_it_is_told_in_general_words(high_card):
    teller = narrator(played("bet 250").view(2), NAMES)
    assert teller.table() == [
        "Pot: 3.",
        "Seat 1, An. Card: 1 unseen card.",
        "Seat 2, you. Card: the ace of spades.",
        "Seat 3, Cy. Card: 1 unseen card.",
    ]
    assert [*map(teller.label, teller.ordered(teller.view.legal))] == ["Call", "Fold"]
    teller = narrator(played("bet 250", "fold", "call").view(2), NAMES, symbols=True)
    assert [*map(teller.tell, teller.history()), *teller.ending(teller.view.result)] == [
        "An: bet 250.",
        "You: fold.",
        "Cy: call.",
        "An: showed 4♣.",
        "Cy: showed 10♦.",
        "Cy won the hand.",
        "This hand: An -251, you -1, Cy +252.",
    ]
    assert teller.look("TD") == ("10♦", "red")


def test_its_bot_and_sentences(tmp_path):
    source = changed("    scoring=Money(),\n", "    scoring=Money(), bot=bot, narrator=Sentences\n")
    site = install(
        tmp_path / "full", changed("\n\n@dataclass", "from .extras import Sentences, bot\n@dataclass", source)
    )
    (site / "highcard/extras.py").write_text(BLOCKS["highcard/highcard/extras.py"], "utf-8")
    with importable(site):
        check_game(import_module("highcard").RULE_SETS, hands=5)
        assert engine.best_move(played("bet 5").view(2), Random(0)) == "call"
        teller = narrator(played("bet 250", "fold", "fold").view(2), NAMES)
        assert [*map(teller.tell, teller.history())] == [
            "An bet 250.",
            "You threw your card away.",
            "Cy threw their card away.",
        ]
        assert teller.ending(teller.view.result)[0] == "An won, as nobody called."


def test_the_cryptographic_dealer_deals_it_and_a_folded_card_stays_secret(high_card):
    dealing = Dealing("highcard", "standard", seats=3).until("move")
    cards = [dealing.peek(card) for card in range(3)]
    dealing.play("bet 777").play("fold").play("call")
    assert [pile.cards for pile in dealing.view(None).table.piles] == [(cards[0],), (None,), (cards[2],)]
    assert sorted(dealing.deal.result.changes) == [-778, -1, 779]
    assert dealing.replay().result == dealing.deal.result


def imported(source):
    nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom))
    return [
        (node.module, each.name) for node in nodes for each in node.names if node.module.startswith("engine")
    ]


def test_the_guide_uses_public_names_and_describes_every_field():
    assert all(module == "engine" and name in engine.__all__ for module, name in imported(HIGH_CARD))
    guide = GUIDE.read_text("utf-8")
    assert [each.name for each in fields(RuleSet) if f"`{each.name}" not in guide] == ["checksum"]
    assert (ROOT / "engine/py.typed").exists()


@pytest.mark.parametrize(
    "path",
    sorted((ROOT / "engine/games").glob("*/[_rct]*.py")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_the_built_in_rules_use_only_what_an_outsider_can(path):
    outside = [name for module, name in imported(path.read_text("utf-8")) if path.parent.name not in module]
    assert set(outside) <= set(engine.__all__)
