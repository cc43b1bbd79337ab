"""Scenarios and lessons read the same in every form that people save them in."""

from pathlib import Path

import pytest

from engine import make_terms
from engine.rules.registry import find_rule_set
from engine.tools.lesson import as_advised, read_lesson
from engine.tools.scenario import run_scenario
from tests.engine.forms import FORMS

ROOT = Path(__file__).parents[2]
CATTE = find_rule_set("catte", "house")
LESSON = (ROOT / "tests/stored/lesson-1.toml").read_text("utf-8")
SHORT = 'format = 1\nplayers = 2\ndeck = "AS"\nintro = [{}]\n[[step]]\nsay = ["Go."]\ngood = [{}]\n'


@pytest.mark.parametrize("form", FORMS)
def test_a_scenario(form):
    text = (ROOT / "seeds/catte/house-sweep.toml").read_text("utf-8")
    outcome = run_scenario(FORMS[form](text))
    assert outcome.ok
    assert outcome.as_json() == run_scenario(text.encode()).as_json()


@pytest.mark.parametrize("form", FORMS)
def test_a_lesson(form):
    lesson = read_lesson(FORMS[form](LESSON), CATTE)
    assert lesson == read_lesson(LESSON.encode(), CATTE)
    assert as_advised(lesson, make_terms("catte")).result.changes == (85, -60, -25)


@pytest.mark.parametrize("quotes", ['""', "''", "“”", ('"""', '"""')])
def test_a_lessons_sentences_stay_as_they_were_written(quotes):
    sentence = "An’s  #۱ – «Xì», می\u200cرود\u2028Yes"
    text = SHORT.format(sentence.join(quotes), '"play AS"').replace("players", "Players")
    assert read_lesson(text.encode(), CATTE).intro == (sentence,)


def test_a_lessons_moves_are_read_in_any_spelling_and_without_brackets():
    text = SHORT.format('"Hi."', '"PLAY  10♥"').replace('["Go."]', '"""\nGo.\nNow.\n"""')
    [step] = read_lesson(text.encode(), CATTE).step
    assert (step.good, step.say) == (("play TH",), ("Go.", "Now."))


def test_a_lesson_in_an_old_code_page_is_refused_at_its_line():
    with pytest.raises(ValueError, match="Line 4 is not readable text"):
        read_lesson(SHORT.format('"Card #1 is Thúy."', '"play AS"').encode("cp1252"), CATTE)
