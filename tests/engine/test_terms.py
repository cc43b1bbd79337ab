import re
from dataclasses import replace

import pytest

from engine import BadTerms, make_terms, rulebook
from engine.rules.terms import check_terms, describe
from engine.words.languages import codes
from tests.rule_sets import RULE_SETS

# The lowest and highest value of every number, and what lies just outside.
TIENLEN_SWITCHES = ("ambush", "chops", "frozen", "instant", "twos")
NUMBERS = [
    ("tienlen", "south", "stake", [1, 10**9], [0, 10**9 + 1]),
    ("catte", "house", "stake", [4, 10**9], [0, -4, 6, 10**9 + 4]),
    ("catte", "house", "ace", [0, 10**9], [-1, 10**9 + 1]),
    ("catte", "classic", "stake", [4, 10**9], [0, 21]),
    ("ratatat", "house", "cats", [1, 99], [0, 100]),
    ("ratatat", "classic", "rounds", [1, 99], [0, 100]),
    ("ratatat", "classic", "limit", [20, 999], [19, 1000]),
    ("hokm", "standard", "points", [1, 99], [0, 100]),
    ("hokm", "standard", "kot", [2, 3], [1, 4]),
    ("holdem", "no-limit", "stack", [2, 1000], [1, 1001]),
    ("holdem", "no-limit", "blind", [2, 10**6], [0, 3, 10**6 + 2]),
    ("holdem", "no-limit", "ante", [0, 10**6], [-1, 10**6 + 1]),
    ("holdem", "tournament", "buyin", [1, 10**6], [0, 10**6 + 1]),
    ("holdem", "tournament", "chips", [10, 10**6], [9, 10**6 + 1]),
    ("holdem", "tournament", "blind", [2, 10**6], [0, 3, 10**6 + 2]),
    ("holdem", "tournament", "hands", [1, 100], [0, 101]),
    ("holdem", "tournament", "ante", [0, 10**6], [-1, 10**6 + 1]),
    ("holdem", "tournament", "prizes", [1, 3], [0, 4]),
]
SWITCHES = [("catte", "classic", "rotten"), ("ratatat", "house", "open"), ("ratatat", "classic", "young")]
SWITCHES += [("hokm", "standard", "notrumps")]
SWITCHES += [("tienlen", "south", name) for name in TIENLEN_SWITCHES]


def value_of(game, rules, name, given):
    terms = make_terms(game, rules, {name: given})
    check_terms(terms)
    return dict(terms.options)[name]


def test_the_defaults():
    assert {key: dict(make_terms(*key).options) for key in RULE_SETS} == {
        ("catte", "house"): {"ace": 5, "stake": 20},
        ("catte", "classic"): {"rotten": True, "stake": 20},
        ("ratatat", "house"): {"cats": 4, "open": True},
        ("ratatat", "classic"): {"rounds": 5, "young": False},
        ("cockroach", "house"): {},
        ("cockroach", "classic"): {},
        ("hokm", "standard"): {"kot": 3, "notrumps": False, "points": 7},
        ("tienlen", "south"): {"stake": 10} | dict.fromkeys(TIENLEN_SWITCHES, False),
        ("holdem", "no-limit"): {"ante": 0, "blind": 2, "stack": 100},
        ("holdem", "tournament"): {"ante": 0, "blind": 20, "buyin": 20, "chips": 1500, "hands": 10},
    }
    assert make_terms(" Catte ", options={"STAKE": 40, "ace": None}).options == (("ace", 10), ("stake", 40))


def test_every_option_is_tried_here():
    offered = {(*key, option.name) for key, rule_set in RULE_SETS.items() for option in rule_set.options}
    assert offered == {row[:3] for row in NUMBERS + SWITCHES}


@pytest.mark.parametrize(("game", "rules", "name", "good", "bad"), NUMBERS)
def test_a_number_is_refused_with_what_is_allowed(game, rules, name, good, bad):
    for value in good:
        assert value_of(game, rules, name, value) == value_of(game, rules, name, f" {value} ") == value
    for value in [
        *bad,
        *map(str, bad),
        True,
        "true",
        20.0,
        "20.0",
        "",
        "2 0",
        "9" * 5000,
        10**5000,
        [20],
        b"20",
    ]:
        with pytest.raises(BadTerms, match=f"{name} must be .* from {good[0]} to {good[1]:,}, not "):
            make_terms(game, rules, {name: value})


@pytest.mark.parametrize(("game", "rules", "name"), SWITCHES)
def test_a_switch_is_true_or_false(game, rules, name):
    assert all(value_of(game, rules, name, given) is True for given in (True, "true", "Yes", " ON"))
    assert all(value_of(game, rules, name, given) is False for given in (False, "FALSE", "no", "off"))
    for given in (0, 1, "1", "", "maybe"):
        with pytest.raises(BadTerms, match=f"{name} must be true or false"):
            make_terms(game, rules, {name: given})


@pytest.mark.parametrize("typed", ["۴۰", "٤٠", "４０", "+40", "040"])
def test_digits_of_any_script(typed):
    assert value_of("catte", "house", "stake", typed) == 40


def test_a_limit_replaces_the_rounds():
    assert make_terms("ratatat", "classic", {"limit": 100}).options == (("limit", 100), ("young", False))


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (["poker"], "no game called 'poker'. Choose catte, ratatat, cockroach"),
        (["catte", "wild"], "no 'wild' rules for catte. Choose house or classic."),
        (
            ["catte", "classic", {"ace": 5}],
            "no option 'ace'. Its options are: stake .*; rotten .true or false.",
        ),
        (["cockroach", "house", {"stake": 4}], "It has no options."),
        (["catte", "house", {"stake": 4, "Stake": 8}], "stake is set twice"),
        (["ratatat", "classic", {"limit": 100, "rounds": 5}], "either rounds or limit, not both"),
        (["\x1b[2J" + "x" * 99], r"no game called '\?\[2jx{36}\.\.\.'"),
    ],
)
def test_other_refusals(asked, message):
    with pytest.raises(BadTerms, match=message):
        make_terms(*asked)


@pytest.mark.parametrize(
    "options",
    [
        (),
        (("stake", 20),),
        (("stake", 20), ("rotten", True)),
        (("rotten", 1), ("stake", 20)),
        (("rotten", True), ("stake", "20")),
        (("rotten", True), ("stake", 20), ("stake", 20)),
        (("Rotten", True), ("stake", 20)),
        (("ace", 5), ("rotten", True), ("stake", 20)),
    ],
)
def test_a_peers_terms_have_one_form(options):
    with pytest.raises(BadTerms):
        check_terms(replace(make_terms("catte", "classic"), options=options))


@pytest.mark.parametrize("change", [{"version": 2}, {"version": 0}, {"game": "Catte"}, {"rules": "wild"}])
def test_rules_that_this_release_lacks_are_refused(change):
    with pytest.raises(BadTerms, match=r"install the same release|There (is|are) no"):
        check_terms(replace(make_terms("catte"), **change))


def test_terms_in_words():
    assert describe(make_terms("catte", options={"stake": 40})) == "Catte, house rules, stake 40"
    assert describe(make_terms("catte", options={"ace": 0})) == "Catte, house rules, stake 20, Ace bonus 0"
    assert describe(make_terms("cockroach", "classic")) == "Cockroach Poker Royal, classic rules"
    terms = make_terms("ratatat", "classic", {"limit": 50, "young": True})
    assert describe(terms) == "Rat-a-Tat Cat, classic rules, out at 50 points, two cards face up"
    assert describe(terms, typed=True) == "Rat-a-Tat Cat, classic rules, limit 50, young true"


@pytest.mark.parametrize(("game", "rules"), RULE_SETS)
def test_a_rulebook_fits_a_terminal_and_covers_its_options(game, rules):
    text, rule_set = rulebook(game, rules), RULE_SETS[game, rules]
    assert text.startswith(f"# {rule_set.title}: {rules} rules\n")
    assert text.replace(rule_set.title, "").isascii()
    assert max(map(len, text.splitlines())) <= 80
    assert "## An example" in text
    names = [option.name for option in rule_set.options]
    assert [name for name in names if f"\n    {name}  " in text.partition("## Options")[2]] == names
    for code in codes():
        assert [name for name in names if re.search(rf"\b{name}\b", rulebook(game, rules, code))] == names, (
            code
        )
    assert ("can all but force a win" in text) == ((game, rules) == ("cockroach", "house"))


def test_the_default_rules_of_each_game():
    defaults = {game: make_terms(game).rules for game in ("catte", "ratatat", "cockroach")}
    assert defaults == {"catte": "house", "ratatat": "house", "cockroach": "classic"}
