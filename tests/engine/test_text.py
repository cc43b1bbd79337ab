import copy
import pickle
from gettext import NullTranslations

import pytest

from engine.words.languages import use_language
from engine.words.text import Text, Verbatim, _, ngettext, rules_name, shown, use_catalogue


class Shouting(NullTranslations):
    def gettext(self, message):
        return f"{message}!"


@pytest.fixture
def _shouting():
    use_catalogue(Shouting())
    yield
    use_catalogue(NullTranslations())


@pytest.mark.usefixtures("_shouting")
def test_an_error_is_english_until_it_is_shown():
    error = ValueError(Text("{name} holds {card}", name="An", card=Text("a bat")))
    assert (str(error), shown(str(error))) == ("An holds a bat", "An holds a bat!!")


@pytest.mark.usefixtures("_shouting")
def test_a_players_text_is_never_a_template():
    assert (shown("{0} {x}"), _("{name} left", name="{x}")) == ("{0} {x}", "{x} left!")


def test_a_value_decides_how_it_is_shown_whatever_its_blank_is_called():
    values = {
        "port": 7,
        "count": Verbatim(7),
        "rules": "house",
        "x": rules_name("house"),
        "y": rules_name("{0}"),
    }
    use_language("fa")
    assert _("{port} {count} {rules} {x} {y}", **values) == "۷ 7 house خانگی {0}"


def test_a_count_picks_the_form():
    assert [ngettext("{count} hand", "{count} hands", count) for count in (1, 2)] == ["1 hand", "2 hands"]


@pytest.mark.usefixtures("_shouting")
@pytest.mark.parametrize("again", [copy.deepcopy, lambda text: pickle.loads(pickle.dumps(text))])
def test_a_copy_keeps_the_code_and_values(again):
    text = again(Text("{name} left", name="{x}"))
    assert (text, text.code, shown(text)) == ("{x} left", "{name} left", "{x} left!")
