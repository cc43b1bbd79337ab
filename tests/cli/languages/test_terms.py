"""A table's terms and its moves are kept in English, and reach the screen in the player's language."""

from random import Random
from types import SimpleNamespace

import pytest

from cli.model.typed_words import move_of
from cli.text.listing import terms_line
from cli.ui.tui.widgets.canvas import wrapped
from engine import BadTerms, PlainDealer, make_terms, spelled, why_not
from engine.languages import codes, use_language
from engine.narration import narrator
from engine.registry import RULE_SETS
from engine.terms import describe
from engine.text import own_spelling, shown


def test_terms_are_translated_before_they_are_wrapped():
    use_language("vi")
    paragraph = (describe(make_terms("catte")), "strong")
    assert wrapped([paragraph], 78) == [("Catte, luật nhà, tiền cược 20", "strong")]


@pytest.mark.parametrize(
    ("game", "about", "line"),
    [
        ("catte", "Catte, house rules, stake 2000, ace 7", "Catte, luật nhà, tiền cược 2000, thưởng Ách 7"),
        (
            "ratatat",
            "Rat-a-Tat Cat, house rules, cats 4, open false",
            "Rat-a-Tat Cat, luật nhà, số mèo 4, bài ngửa không",
        ),
        ("catte", "Catte, house rules, stake 20, jokers 2", None),
        ("catte", "Catte, house rules, stake " + "9" * 90, None),
        ("haggle", "Haggle, house rules, stake 20", None),
    ],
)
def test_another_table_s_terms_are_translated_if_they_can_be_played_here(game, about, line):
    use_language("vi")
    assert terms_line(SimpleNamespace(game=game, rules="house", about=about)) == (line or about)


@pytest.mark.parametrize("code", codes()[1:])
@pytest.mark.parametrize(("game", "rules"), RULE_SETS)
def test_a_move_is_suggested_in_the_player_s_words_and_can_be_typed_so(code, game, rules):
    use_language(code)
    dealer = PlainDealer(make_terms(game, rules), 3, rng=(rng := Random(2)))
    while not dealer.result:
        view = dealer.view(dealer.turn)
        for move in rng.sample(view.legal, min(len(view.legal), 12)):
            typed = own_spelling(game, move)
            assert not {word for word in move.split() if word.islower()} & set(typed.split())
            assert spelled(view, move_of(typed, narrator(view, ("An", "Bo", "Cy")))) == move
        dealer.play(rng.choice(view.legal))


def test_a_refusal_names_the_player_s_own_verbs():
    use_language("vi")
    reason = why_not(PlainDealer(make_terms("cockroach"), 2, rng=Random(1)).view(1), "believe")
    assert "You can offer" in reason
    assert shown(reason) == "Lúc này bạn không đi 'tin' được. Bạn có thể gõ đưa."


def test_a_refused_option_has_the_name_that_its_form_shows():
    use_language("vi")
    with pytest.raises(BadTerms, match="The option stake must") as caught:
        make_terms("catte", options={"stake": 21})
    assert shown(str(caught.value)).startswith("Tùy chọn tiền cược phải là")
