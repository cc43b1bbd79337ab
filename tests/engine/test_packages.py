"""Games in packages: how they are found and told apart, and what a bad one can't harm."""

import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from dataclasses import replace
from importlib import import_module
from random import Random

import pytest

from cli.main import main
from engine import (
    BadTerms,
    MissingGame,
    PlainDealer,
    best_move,
    games,
    make_terms,
    package_problems,
    rule_set_of,
)
from engine.rules.bots import modest_move
from engine.rules.match import Match
from engine.rules.narration import narrator
from engine.rules.terms import check_terms, is_same_code, own_terms
from engine.tools.scenario import run_scenario
from protocol.log.calls import PackedTerms
from protocol.wire import pack, unpack
from tests.engine.packages import HIGH_CARD, changed, importable, install
from tests.engine.playing import ROOT

TWO_VERSIONS = (
    HIGH_CARD
    + """
from dataclasses import replace

class HighCard2(HighCard):
    def wins(self, ending, winner):
        return self.result(ending, [winner], {})

RULE_SETS = (STANDARD, replace(STANDARD, version=2, play=HighCard2), replace(STANDARD, rules="other"))
"""
)


def terms_of(site, source, **settings):
    with importable(install(site, source, **settings)):
        return make_terms("highcard")


def test_the_checksum_is_the_same_on_every_system_and_python(tmp_path):
    hashed = b"highcard/__init__.py\0" + HIGH_CARD.rstrip("\n").encode() + b"\0"
    assert terms_of(tmp_path, HIGH_CARD).checksum == f"{zlib.crc32(hashed):08x}"


@pytest.mark.parametrize("seed", ["0", "1"])
def test_the_checksum_is_the_same_under_any_hash_seed(tmp_path, seed):
    terms = terms_of(tmp_path, HIGH_CARD + "KINDS = {'a', 'b', 'c'}")
    script = "import engine; print(engine.make_terms('highcard').checksum)"
    settings = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}"}
    done = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, check=True)
    assert done.stdout.decode().strip() == terms.checksum


@pytest.mark.parametrize(("start", "newline"), [("", "\r\n"), ("", "\r"), ("\ufeff", "\n")])
def test_the_checksum_is_the_same_however_an_editor_saves_the_files(tmp_path, start, newline):
    saved = terms_of(tmp_path / "one", start + HIGH_CARD, newline=newline)
    assert saved == terms_of(tmp_path / "other", HIGH_CARD)


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        *((path, True) for path in ("more.py", "deck.json", "data/antes.txt")),
        *((path, False) for path in ("standard.vi.md", "locale/de.po", "__pycache__/x.txt", ".DS_Store")),
        *((path, False) for path in ("__init__.py~", "Thumbs.db", ".git/config")),
    ],
)
def test_the_checksum_covers_every_file_but_words_and_litter(tmp_path, path, counts):
    file = tmp_path / "one/highcard" / path
    file.parent.mkdir(parents=True)
    file.write_text("")
    assert (terms_of(tmp_path / "one", HIGH_CARD) != terms_of(tmp_path / "other", HIGH_CARD)) == counts


def test_a_lone_module_or_a_zipped_package_has_a_checksum(tmp_path):
    usual = terms_of(tmp_path / "site", HIGH_CARD)
    with importable(shutil.make_archive(tmp_path / "zipped", "zip", tmp_path / "site")):
        assert make_terms("highcard") == usual
    (tmp_path / "site/highcard/__init__.py").rename(tmp_path / "site/highcard.py")
    with importable(tmp_path / "site"):
        lone = make_terms("highcard")
    (tmp_path / "site/neighbour.py").write_text("")
    with importable(tmp_path / "site"):
        assert make_terms("highcard") == lone


def test_other_code_reads_the_terms_but_plays_under_its_own(tmp_path):
    theirs = terms_of(tmp_path / "theirs", HIGH_CARD.replace("staying", "left_in"))
    with importable(install(tmp_path / "mine")):
        check_terms(theirs)
        assert not is_same_code(theirs)
        assert own_terms(theirs) == make_terms("highcard") != theirs
    with importable(install(tmp_path / "other", changed('Option("limit"', 'Option("most"'))):  # noqa: SIM117
        with pytest.raises(MissingGame, match=r"highcard \(standard rules, version 1.*a different package"):
            check_terms(theirs)


def test_versions_stand_side_by_side(tmp_path):
    old = terms_of(tmp_path / "old", HIGH_CARD)
    with importable(install(tmp_path / "new", TWO_VERSIONS)):
        new = make_terms("highcard")
        assert (new.rules, new.version) == ("standard", 2)
        assert [(each.rules, each.version) for each in games()["highcard"]] == [("standard", 2), ("other", 1)]
        check_terms(old)
        assert make_terms("highcard", version=1) == own_terms(old)
        assert rule_set_of(old).play is import_module("highcard").HighCard
        scenario = b'game = "highcard"\nplayers = 2\nmoves = ["bet 5", "fold"]\n'
        assert run_scenario(scenario).as_json()["tally"] == [0, 0]
        assert run_scenario(scenario + b"version = 1").as_json()["tally"] == [1, -1]
    with importable(tmp_path / "old"), pytest.raises(MissingGame, match=r"version 2.*lacks that version"):
        check_terms(new)
    with pytest.raises(MissingGame, match=r"highcard \(standard rules, version 1.*not installed"):
        check_terms(old)


def test_an_author_can_vouch_for_earlier_code(tmp_path):
    old = terms_of(tmp_path / "old", HIGH_CARD)
    tidied = changed(
        "1 + bet", "bet + 1", changed("version=1,", f"version=1, plays_like=({old.checksum!r},),")
    )
    with importable(install(tmp_path / "new", tidied)):
        assert make_terms("highcard") != old == own_terms(old)


def test_the_log_carries_the_checksum_and_a_built_in_game_has_none(tmp_path):
    terms = terms_of(tmp_path, HIGH_CARD)
    assert unpack(pack(PackedTerms.of(terms)), PackedTerms).unpacked() == terms
    catte = PackedTerms.of(make_terms("catte"))
    assert catte.options == (("ace", 5), ("stake", 20))
    with importable(tmp_path):
        with pytest.raises(BadTerms) as refusal:
            check_terms(PackedTerms("highcard", "standard", 1, terms.options).unpacked())
        assert not isinstance(refusal.value, MissingGame)


@pytest.mark.parametrize(("game", "version"), [("catte", 1), ("holdem", 2)])
def test_a_package_whose_name_a_built_in_game_has_taken_is_missing_and_no_damage(game, version):
    with pytest.raises(MissingGame, match="A built-in game has taken its name"):
        check_terms(replace(make_terms(game, version=version), checksum="00000007"))


def test_holdem_is_replayed_under_any_checksum_that_its_package_had():
    terms = make_terms("holdem", version=1)
    released, edited = replace(terms, checksum="a2492338"), replace(terms, checksum="00000007")
    check_terms(released)
    check_terms(edited)
    assert (own_terms(released), own_terms(edited)) == (released, terms)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_module", "No module named 'absent_module'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(1)", "SystemExit"),
        ("raise ValueError('two\\nlines \\x1b[2J')", "two lines ?[2J"),
        ("", "RULE_SETS"),
        ("RULE_SETS = ()", "at least one"),
        ("RULE_SETS = 'highcard'", "a sequence of RuleSet"),
        (HIGH_CARD + "RULE_SETS *= 2", "only once"),
        (changed('game="highcard"', 'game="catte"'), "already a game called catte"),
        (HIGH_CARD, "already a game called highcard"),
        (changed('game="highcard"', 'game="High Card"'), "a-z"),
        (changed("version=1,", "version=1, seats=range(2, 10),"), "seats must"),
        (changed("version=1,", "version=1, teams=2,"), "teams must"),
        (changed("deck=STANDARD_DECK", "deck=STANDARD_DECK * 3"), "deck must"),
        (changed('bet.", 1000,', 'bet.", 0,'), "default must"),
        (changed("scoring=Money()", "scoring=Money"), "instance of Scoring"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_package_gets_one_sentence_and_harms_nothing_else(tmp_path, capsys, source, cause):
    with importable(install(install(tmp_path), source, "wrong")):
        assert main(["games", "--json"]) == 0
        [problem] = json.loads(capsys.readouterr().out)["problems"]
        assert problem.startswith("The package wrong is left out")
        assert cause in problem
        assert problem.isprintable()
        assert "highcard" in games()
        assert games()["catte"][0].title == "Catte"
        assert main(["rules", "wrong"]) == 2
        assert "is left out" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("helper", "place"),
    [
        ("import json\n\njson.loads('{')", "helper.py:3: JSONDecodeError"),
        ("def deal():\n    return hands\n\ndeal()", "helper.py:2: NameError: name 'hands'"),
        ("\nif True print()", "helper.py:2: SyntaxError"),
        ("from engine import Chioce", "helper.py:1: ImportError: cannot import name 'Chioce'"),
        ("from engine import Option\nOption('limit')", "helper.py:2: TypeError"),
    ],
)
def test_a_package_that_fails_to_load_is_told_its_own_file_and_line(tmp_path, helper, place):
    (install(tmp_path, "import highcard.helper") / "highcard/helper.py").write_text(helper)
    with importable(tmp_path), pytest.raises(BadTerms) as refusal:
        make_terms("highcard")
    assert f"{tmp_path / 'highcard' / place}" in str(refusal.value)


def test_a_built_in_game_loads_no_package(tmp_path):
    install(tmp_path, "raise SystemExit(9)")
    script = (
        f"import sys; sys.path.append({str(tmp_path)!r}); from cli.main import main;"
        "main(['rules', 'catte']);"
        "assert not {'highcard', 'importlib.metadata', 'engine.rules.checksum', 'engine.games.ratatat'}"
        " & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)


@pytest.mark.parametrize(
    ("old", "new", "moves"),
    [
        ("    cards: dict", "    def __post_init__(self): 1 / 0\n    cards: dict", []),
        ("await self.shuffle(STANDARD_DECK)", "1 / 0", []),
        ("await self.shuffle(STANDARD_DECK)", "await self.shuffle(['no', 'cards', 'of', 'mine'])", []),
        ("{seat: [card] for", "{seat: [99] for", []),
        (
            "await self.show(",
            "await self.reveal(*[c for _ in '12345678' for c in await self.shuffle(STANDARD_DECK)]); (",
            [],
        ),
        ("self.choose(self.first,", "self.choose(9,", []),
        ("Amount(1, ", "Amount(5000, ", []),
        ("bet, staying =", "self.face(0)\n        bet, staying =", ["bet 1"]),
        ("bet, staying =", "raise SystemExit\n        bet, staying =", ["bet 1"]),
        ('Choice("fold")', 'Choice("fold", when=lambda: 1 / 0)', ["bet 1", "fold"]),
        ("return self.result(", "self.result(", ["bet 1", "fold"]),
        ("-amount for", "-amount / 2 for", ["bet 1", "fold"]),
        ("ending, [winner]", "ending, [0]", ["bet 1", "fold"]),
    ],
)
def test_rules_that_fail_void_the_hand(tmp_path, old, new, moves):
    with importable(install(tmp_path, changed(old, new))):
        dealer = PlainDealer(make_terms("highcard"), 2, tally=[5, -5], strict=False)
        for move in moves:
            dealer.play(move)
        result = dealer.view(1).result
        assert (result.tally, result.winners) == ((5, -5), ())
        assert result.error.endswith("so the hand is void. Nobody is to blame.")
        scenario = f'game = "highcard"\nplayers = 2\nmoves = {json.dumps(moves)}'
        assert run_scenario(scenario.encode()).error == result.error


def test_a_sentence_that_cannot_be_filled_in_gives_way_to_the_general_one(tmp_path):
    faulty = """
from dataclasses import replace
from engine import Narrator

class Words(Narrator):
    sentences = {"bet": "{nme} bet.", "fold": "{name} folded.", "all folded": "{name} won {pot}."}
RULE_SETS = (replace(STANDARD, narrator=Words),)
"""
    with importable(install(tmp_path, HIGH_CARD + faulty)):
        dealer = PlainDealer(make_terms("highcard"), 2)
        for move in ("bet 5", "fold"):
            dealer.play(move)
        teller = narrator(dealer.view(2), ["An", "Bo"])
        told = [*map(teller.tell, teller.history()), teller.ending(dealer.result)[0]]
        assert told == ["An: bet 5.", "You folded.", "An won the hand."]


def test_a_fault_outside_the_rules_leaves_the_hand_going(tmp_path):
    faulty = """
from dataclasses import replace
from engine import Narrator

def fail(*_): raise KeyError
class Words(Narrator):
    tell = layout = fail
    def task(self): return "Mine."
HighCard.table = HighCard.early = Money.forfeit = Money.champions = Money.is_out = fail
RULE_SETS = (replace(STANDARD, bot=lambda view, rng: "cheat", on_timeout=fail, narrator=Words),)
"""
    with importable(install(tmp_path, HIGH_CARD + faulty)):
        assert not package_problems()
        terms = make_terms("highcard")
        dealer = PlainDealer(terms, 2, strict=False)
        dealer.play(best_move(dealer.view(1), Random(0)))
        teller = narrator(dealer.view(2), ["An", "Bo"])
        assert teller.tell(teller.history()[0]).startswith("An: bet 1")
        assert (teller.advice(), teller.table()) == ("Your turn. Mine.", [])
        dealer.play(modest_move(dealer.view(2), Random(0)))
        match = Match(terms).deal("ab")
        assert match.void("a", "b").tally == {"a": 0, "b": 0}
        assert tuple(match.finish(dealer.result, 1).deal("ab").tally.values()) == dealer.result.tally


def test_a_package_that_still_gives_modest_is_told_so(tmp_path):
    with importable(install(tmp_path, changed("version=1,", "version=1, modest=lambda view: 'bet 7',"))):
        (problem,) = package_problems()
    assert re.search(r"\.py:\d+: TypeError: .*'modest'", problem)


def test_a_game_may_have_fields_named_like_the_engines_helpers(tmp_path):
    source = changed(
        "    paid: dict",
        "    active: list = field(default_factory=list)\n    price: int = 0\n"
        "    teams: int = 7\n    paid: dict",
    )
    with importable(
        install(tmp_path, changed("bet, staying =", "assert self.teams == 7\n        bet, staying =", source))
    ):
        dealer = PlainDealer(make_terms("highcard"), 2)
        dealer.play("bet 1")
        assert dealer.view(2).legal == ("call", "fold")


def test_the_package_that_holdem_once_was_is_not_even_imported(tmp_path):
    install(tmp_path, "raise SystemError", "holdem")
    (tmp_path / "holdem-1.0.dist-info/METADATA").write_text("Name: dealerless-holdem\nVersion: 1.0\n")
    with importable(tmp_path):
        assert (package_problems(), games()["holdem"][0].checksum) == ([], None)
