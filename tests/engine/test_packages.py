"""Games in packages: how they are found and told apart, and what a bad one can't harm."""

import json
import subprocess
import sys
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
from engine.bots import modest_move
from engine.match import Match
from engine.narration import narrator
from engine.scenario import run_scenario
from engine.terms import check_terms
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
WITH_DATA = changed("dict.fromkeys(self.seats, 1)", 'dict.fromkeys(self.seats, ante("low"))') + (
    'ANTES = {"low": 1, "kinds": {"a", "b", "c"}}\ndef ante(kind):\n    return ANTES[kind]\n'
)


def terms_of(site, source, **settings):
    with importable(install(site, source, **settings)):
        return make_terms("highcard")


def test_the_checksum_is_the_same_on_every_system_and_python(tmp_path):
    assert terms_of(tmp_path, HIGH_CARD).checksum == "664b8798"


@pytest.mark.parametrize(
    ("source", "newline"),
    [
        (HIGH_CARD, "\r\n"),
        (
            "\ufeff# A comment.\n\n"
            + changed("class HighCard(Game):\n", 'class HighCard(Game):\n    "Đ."\n'),
            "\n",
        ),
        (changed('Choice("call"), Choice("fold")', "Choice('call'),\n Choice('fold'),"), "\n"),
        (changed('title="High Card"', 'title="Higher Card", bot=lambda view, rng: "fold"'), "\n"),
    ],
    ids=["line ends", "comments", "layout", "title and bot"],
)
def test_what_can_not_change_the_play_leaves_the_checksum_alone(tmp_path, source, newline):
    assert terms_of(tmp_path / "one", source, newline=newline) == terms_of(tmp_path / "other", HIGH_CARD)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("max(staying", "min(staying"),
        ("1 + bet", "2 + bet"),
        ("deck=STANDARD_DECK", "deck=STANDARD_DECK[::-1]"),
        ("money = True", "money = True\n    def stake(self, options): return 5"),
        ("1_000_001", "1_000_002"),
        ("version=1,", "version=1, seats=range(2, 4),"),
        ('"low": 1', '"low": 2'),
        ("return ANTES[kind]", "return ANTES[kind] * 2"),
    ],
)
def test_a_package_that_plays_otherwise_is_told_apart(tmp_path, old, new):
    theirs = terms_of(tmp_path / "theirs", changed(old, new, WITH_DATA))
    with importable(install(tmp_path / "mine", WITH_DATA)):
        assert make_terms("highcard").checksum != theirs.checksum
        with pytest.raises(MissingGame, match=r"highcard \(standard rules, version 1.*a different package"):
            check_terms(theirs)


@pytest.mark.parametrize(
    "values",
    [("max", "min"), ("Choice('a', [1])", "Choice('a', [2])"), ("'a'.__eq__", "'b'.__eq__"), ("list", "set")],
)
def test_the_checksum_sees_what_a_global_name_stands_for(tmp_path, values):
    source = changed("1 + bet", "VALUE and 1 + bet")
    one, other = (terms_of(tmp_path / str(n), f"{source}VALUE = {each}") for n, each in enumerate(values))
    assert one != other


def test_the_checksum_follows_the_rules_into_other_modules(tmp_path):
    source = "from . import more\n" + changed("1 + bet", "more.ANTE + bet")
    sums = set()
    for ante in "12":
        (install(tmp_path / ante, source) / "highcard/more.py").write_text(f"ANTE = {ante}")
        sums.add(terms_of(tmp_path / ante, source).checksum)
    assert len(sums) == 2


def test_versions_stand_side_by_side(tmp_path):
    old = terms_of(tmp_path / "old", HIGH_CARD)
    with importable(install(tmp_path / "new", TWO_VERSIONS)):
        new = make_terms("highcard")
        assert (new.rules, new.version) == ("standard", 2)
        assert [(each.rules, each.version) for each in games()["highcard"]] == [("standard", 2), ("other", 1)]
        check_terms(old)
        assert make_terms("highcard", version=1) == old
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
        assert make_terms("highcard") != old
        check_terms(old)


def test_the_log_carries_the_checksum_and_a_built_in_game_has_none(tmp_path):
    terms = terms_of(tmp_path, HIGH_CARD)
    assert unpack(pack(PackedTerms.of(terms)), PackedTerms).unpacked() == terms
    catte = PackedTerms.of(make_terms("catte"))
    assert catte.options == (("ace", 5), ("stake", 20))
    with importable(tmp_path):
        for false in (
            PackedTerms("catte", "house", 1, (("-checksum", 7), *catte.options)),
            PackedTerms("highcard", "standard", 1, terms.options),
        ):
            with pytest.raises(BadTerms) as refusal:
                check_terms(false.unpacked())
            assert not isinstance(refusal.value, MissingGame)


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


def test_a_built_in_game_loads_no_package(tmp_path):
    install(tmp_path, "raise SystemExit(9)")
    script = (
        f"import sys; sys.path.append({str(tmp_path)!r}); from cli.main import main;"
        "main(['rules', 'catte']);"
        "assert not {'highcard', 'importlib.metadata', 'engine.checksum', 'engine.games.ratatat'}"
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


def test_a_package_of_release_1_1_0_may_give_its_time_out_move_as_modest(tmp_path):
    with importable(install(tmp_path, changed("version=1,", "version=1, modest=lambda view: 'bet 7',"))):
        assert modest_move(PlainDealer(make_terms("highcard"), 2).view(1)) == "bet 7"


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


def test_a_game_that_still_defines_wants_has_the_checksum_that_release_1_1_0_gave_it(tmp_path):
    source = changed("    def table(", "    def wants(self):\n        return ()\n\n    def table(")
    with importable(install(tmp_path, source)):
        terms = make_terms("highcard")
        assert (terms.checksum, bool(PlainDealer(terms, 2).turn)) == ("7f102fe6", True)
