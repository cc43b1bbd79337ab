import pytest

from cli.table.question import trail_after
from cli.table.terms_form import Setup, TermsForm, game_question, last_terms, practice_bots
from cli.table.typed_terms import renewed, typed_terms
from engine import BadTerms, make_terms, rule_set_of
from p2p.profile import Profile
from tests.cli.table.test_prompts import answer, keys
from tests.rule_sets import RULE_SETS


def form(terms):
    return TermsForm("Go", Setup(terms, bots=1, clock=0), lambda setup: setup, Profile()).question()


def options(question):
    return dict(answer(question, "accept").terms.options)


def test_an_option_follows_its_default_until_it_is_set():
    question = answer(form(make_terms("catte")), "option stake").take("۴۰")
    assert options(question) == {"stake": 40, "ace": 10}
    question = answer(question, "option ace").take("10")
    question = answer(question, "option stake").take("80")
    assert options(question) == {"stake": 80, "ace": 10}
    assert options(answer(question, "option ace").take(" ")) == {"stake": 80, "ace": 20}
    with pytest.raises(BadTerms, match="multiple of 4"):
        answer(question, "option stake").take("5")


def test_an_option_replaces_its_rival():
    question = answer(form(make_terms("ratatat")), "rules")
    question = answer(question, "option limit").take("50")
    assert (options(question)["limit"], "rounds" in options(question)) == (50, False)
    question = answer(question, "option rounds").take("3")
    assert (options(question)["rounds"], "limit" in options(question)) == (3, False)


def test_each_game_remembers_what_was_last_accepted():
    question = answer(answer(form(make_terms("catte")), "rules"), "option stake").take("40")
    assert last_terms(Profile(), "catte") == make_terms("catte")
    answer(question, "accept")
    answer(answer(form(make_terms("ratatat")), "option open"), "accept")
    games = game_question("", lambda terms: terms, Profile())
    assert answer(games, "catte") == make_terms("catte", "classic", {"stake": 40})
    assert answer(games, "ratatat") == make_terms("ratatat", None, {"open": False})


@pytest.mark.parametrize(
    "stored",
    [7, {"rules": "gone", "options": {}}, {"rules": "house", "options": {"stake": [1]}}, {"rules": "house"}],
)
def test_remembered_terms_that_cannot_be_played_give_way_to_the_usual_ones(stored):
    Profile().set_setting("terms catte", stored)
    assert last_terms(Profile(), "catte") == make_terms("catte")


@pytest.mark.parametrize(("game", "rules"), RULE_SETS)
def test_every_option_says_what_it_means_and_the_bots_on_offer_fit_the_game(game, rules):
    terms = make_terms(game, rules)
    seats, values = rule_set_of(terms).seats, dict(terms.options)
    assert all(each.says(values) for each in rule_set_of(terms).options if each.name in values)
    assert practice_bots(terms) + 1 in seats
    assert keys(answer(form(terms), "bots")) == [str(count - 1) for count in seats]
    opening = TermsForm("Go", Setup(terms, bots=0, private=False), print, Profile()).question()
    assert sorted(map(int, keys(answer(opening, "bots")))) == [*range(seats[-1])]


def test_a_changed_form_takes_the_place_of_the_old_one():
    first = form(make_terms("catte"))
    bots = answer(first, "bots")
    changed = answer(bots, "4")
    assert trail_after(trail_after([first], bots), changed) == [changed]
    assert answer(changed, "accept").bots == 4


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("stake = 40", ("catte", "classic", {"stake": 40})),
        ("Cát Tê", ("catte", "house")),
        ("House", ("catte", "house")),
        ("ratatat", ("ratatat", "house")),
        ("ratatat classic rounds=3", ("ratatat", "classic", {"rounds": 3})),
    ],
)
def test_what_a_typed_change_leaves_out(typed, wanted):
    assert typed_terms(typed, make_terms("catte", "classic")) == make_terms(*wanted)


@pytest.mark.parametrize(
    ("now", "typed", "options"),
    [
        (("catte", "house", {"stake": 20000}), "ace=8", {"stake": 20000, "ace": 8}),
        (("catte", "house", {"stake": 20000}), "Stake=40", {"stake": 40, "ace": 10}),
        (("catte", "house", {"stake": 20000}), "house ace=8", {"stake": 20, "ace": 8}),
        (("ratatat", "classic", {"limit": 50}), "rounds=3", {"rounds": 3}),
    ],
)
def test_a_change_of_one_option_keeps_the_others(now, typed, options):
    assert typed_terms(typed, make_terms(*now)) == make_terms(*now[:2], options)
    assert renewed(terms := make_terms(*now[:2], options)) == terms


def test_a_table_at_an_old_version_is_offered_the_options_of_the_newest():
    old = make_terms("holdem", "no-limit", {"blind": 10}, version=1)
    assert renewed(old) == make_terms("holdem", "no-limit", {"blind": 10})
    assert typed_terms("ante=1", old) == make_terms("holdem", "no-limit", {"blind": 10, "ante": 1})
