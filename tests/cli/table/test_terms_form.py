import pytest

from cli.table.question import trail_after
from cli.table.terms_form import Setup, TermsForm
from cli.table.typed_terms import typed_terms
from engine import BadTerms, make_terms
from tests.cli.table.test_prompts import answer


def form(terms):
    return TermsForm("Go", Setup(terms, bots=1, clock=0), lambda setup: setup).question()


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
