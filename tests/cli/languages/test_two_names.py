"""A terminal that orders Persian by itself swaps Latin names, but never takes one out of its brackets."""

import re
from pathlib import Path

import polib
import pytest
from bidi import get_display

from engine import Happening
from engine.rules.narration import narrator
from engine.words.languages import FOLDER, codes, language, use_language
from engine.words.text import has_right_to_left, shown
from tests.cli.tui.staging import Staged
from tests.rule_sets import RULE_SETS

RIGHT_TO_LEFT = [code for code in codes() if language(code).right_to_left]
PEOPLE = r"\{(?:names?|other|host|players|payers?|payee|by|dropped|seat[0-9])\}"
NAMES = ("An", "Bo", "Cy", "Di")
# Several names in a row, each with its score or none, have one role.
LIST = r"(?:{0})(?: [-+]?\d+)?(?:(?:،| و) (?:{0})(?: [-+]?\d+)?)+".format("|".join([*NAMES, "شما"]))


def rests_on_order(text, person):
    """Whether two people share a pair of brackets, or the open text. Only brackets with a word count."""
    for found in re.finditer(r"\([^()]*\)|\[[^][()]*\]", text):
        if has_right_to_left(found[0]) and re.search(person, found[0]):
            rest = text[: found.start()] + text[found.end() :]
            return len(set(re.findall(person, found[0]))) > 1 or rests_on_order(rest, person)
    return len(set(re.findall(person, text))) > 1


@pytest.mark.parametrize(
    ("text", "unsafe"),
    [
        ("{name} به {other} داد.", True),
        ("{name} داد ({other}).", True),
        ("({name} به {other}) داد.", True),
        ("{name} داد (گیرنده: {other}).", False),
        ("[{name} گفت (گیرنده: {other})]؛ {host}", False),
    ],
)
def test_the_rule(text, unsafe):
    assert rests_on_order(text, PEOPLE) == unsafe


@pytest.mark.parametrize("code", RIGHT_TO_LEFT)
def test_no_message_tells_two_people_apart_by_order_alone(code):
    unsafe = [
        entry.msgid
        for path in Path(FOLDER).parent.rglob(f"{code}.po")
        for entry in polib.pofile(str(path))
        if any(rests_on_order(form, PEOPLE) for form in (entry.msgstr, *entry.msgstr_plural.values()))
    ]
    assert not unsafe, "Put all but one in brackets, with a word for the role."


@pytest.mark.parametrize(("game", "rules"), RULE_SETS)
def test_nor_does_a_line_that_is_made_of_several_messages(game, rules):
    use_language("fa")
    lines = set()

    def listen(view):
        teller = narrator(view, NAMES)
        ending = teller.ending(view.result) if view.result else []
        told = [*map(teller.tell, view.history[-8:]), *teller.table(), *teller.briefing(), teller.advice()]
        lines.update(map(shown, told + ending))

    for seed in range(4):
        listen(Staged(game, rules, NAMES, seed=seed).play_until(listen).dealer.view(1))
    assert any(len(set(re.findall("Bo|Cy|Di", line))) > 1 for line in lines)
    assert [line for line in lines if rests_on_order(re.sub(LIST, "An", line), "|".join(NAMES))] == []


@pytest.mark.parametrize("start", ["L", "R"])
def test_a_role_stays_with_its_name_on_whichever_side_the_terminal_starts(start):
    use_language("fa")
    teller = narrator(Staged("cockroach", names=NAMES, me=3).dealer.view(3), NAMES)
    line = teller.tell(Happening("move", 1, "pass 2 fly"))
    (bracketed,) = re.findall(r"[()](.*)[()]", get_display(line, base_dir=start))
    assert set(re.findall(r"\w+", bracketed)) == {"Bo", "گیرنده"[::-1]}
