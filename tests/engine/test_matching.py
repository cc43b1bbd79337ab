"""Names as people type them: of tables, players, games and options."""

import unicodedata

import pytest

from engine import BadTerms, make_terms
from engine.words.languages import use_language
from engine.words.matching import leading, matching
from protocol.text import distinct, names_meant


def found(typed, *names, part=False):
    return matching(typed, [(name, name) for name in names], part)


@pytest.mark.parametrize(
    ("name", "typings"),
    [
        (
            "Nhà Thúy",
            ["Nhà Thuý", "nha thuy", "NHÀ THUY", "nhathuy", unicodedata.normalize("NFD", "Nhà Thúy")],
        ),
        ("Hòa", ["hoà", "hoa", " HOA\u200b"]),
        ("Đức Tiến", ["duc tien", "Ðức Tiên", "đưc tiến"]),
        ("علی‌آقا", ["علي اقا", "عَلی آقا"]),
        ("An’s table", ["an's table", "ans table"]),
        ("Call 1,000", ["call 1000", "Call 1.000", "call ۱٬۰۰۰"]),
        ("???", ["???"]),
    ],
)
def test_a_name_is_found_however_it_is_typed(name, typings):
    assert [found(typed, "Bo", name, "!") for typed in typings] == [[name]] * len(typings)


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Hà", "Hạ"), ("Lan", "Lân"), ("Hòa", "Ho"), ("Bet 15", "bet 1.5"), ("Bet 15", "bet -15"), ("!", "")],
)
def test_another_name_or_number_is_not_taken_for_it(name, typed):
    assert found(typed, name) == []


def test_the_closest_name_wins_and_a_tie_gives_them_all():
    assert found("hoa", "Hòa", "Hoa") == ["Hoa"]
    assert found("hoà", "Hòa", "Hoà", "Hoa") == ["Hoà"]
    assert found("hoà", "Hòa", "Hóa", "Hoa") == ["Hòa"]
    assert found("hoa", "Hòa", "Hóa") == ["Hòa", "Hóa"]
    assert found("thuy", "Nhà Thúy", "Nhà Hòa", part=True) == ["Nhà Thúy"]


def test_a_phrase_takes_no_sign_that_follows_it():
    assert leading(["say", "?"], [("say", 1)]) == ([1], 1)


def test_two_placings_of_a_tone_at_one_table_are_told_apart():
    names = ["Hòa", distinct("Hoà", ["Hòa"]), "An", "An 2", "Ali 7"]
    assert names[1] == "Hoà 2"
    typings = {"hòa": ["Hòa"], "Hoà": ["Hoà 2"], "hoa 2": ["Hoà 2"], "hoa": ["Hòa", "Hoà 2"]}
    typings |= {"an": ["An"], "an2": ["An 2"], "Ali": []}
    assert {typed: names_meant(typed, names) for typed in typings} == typings


def test_a_game_its_rules_and_its_options_go_by_the_names_that_are_shown():
    assert make_terms("Rat-a-Tat Cat") == make_terms("rat a tat") == make_terms("ratatat")
    assert make_terms("cockroach poker") == make_terms("cockroach")
    use_language("vi")
    assert make_terms("poker gian") == make_terms("cockroach")
    assert make_terms("Catte", "gốc", {"tien cuoc": "20.000", "thối Ách": "không"}) == make_terms(
        "catte", "classic", {"stake": 20_000, "rotten": False}
    )
    with pytest.raises(BadTerms, match="no game called 'cat'"):
        make_terms("cat")
