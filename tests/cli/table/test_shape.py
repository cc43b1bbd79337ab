"""Every question has two lines and at most three answers, in each language at 80 columns.

More is a fourth answer only between hands and for buying in.
"""

from dataclasses import replace

import pytest

from cli.lobby.lobby import Lobby
from cli.table.question import Question
from cli.table.requests import _NUMBERS, MENU, REQUESTS
from cli.ui.tui.widgets import choices
from cli.ui.tui.widgets.text import wrap
from engine import make_terms, rule_set_of
from engine.words.languages import codes, use_language
from p2p.address import Address
from p2p.profile import Profile
from p2p.snapshot import Ask
from protocol.records import Void
from tests.cli.fakes import NAMES, person
from tests.cli.table.test_prompts import CATTE, IN_HAND, LEFT_BEHIND, Table, answer
from tests.rule_sets import RULE_SETS

ROOM = 70  # Inside a panel. Below the felt there is more.
COSTLY = {"play", "redeal", "drop", "rejoin", "now", "quit", "rebuy"}  # Each must show its price.
GIVES_UP = COSTLY | {"leave", "stand", "rest", "yes"}
PLAYED = {"records": (Void(1, CATTE, NAMES, (), NAMES, (), (), {}),)}
SPLIT = replace(
    LEFT_BEHIND, players=NAMES[1:], changes=dict.fromkeys(NAMES, -2000), replaces=12, split_off=11
)


def at(changes=None, **table):
    """A full table. `changes` are to its people, by name."""
    return Table([person(name, **(changes or {}).get(name, {})) for name in NAMES], **table)


def asked(terms=CATTE, by="Bao", roster=NAMES, starts_at=5.0):
    return Ask(by, terms, terms != CATTE, roster, NAMES[1:], starts_at)


def unusual_terms():
    """Each rule set as it comes, and with each option changed."""
    for game, rules in RULE_SETS:
        yield (usual := make_terms(game, rules))
        for option in rule_set_of(usual).options:
            value = option.values[:50][-1] if option.values else not option.default
            yield make_terms(game, rules, {option.name: value})


VOTES = {name: {"then": "play" if name < "C" else "redeal"} for name in NAMES[:4]}
VOTES |= {"Emil": {"has_quit": True}, "Fay": {"dropped_by": NAMES[:4], "silent_since": 1.0}}
CASES = {
    "silent": lambda: at(waiting=("Fay",), **IN_HAND).due(),
    "silent and quit, with votes": lambda: at(VOTES, waiting=NAMES[4:], **IN_HAND).due(),
    "all silent": lambda: at(waiting=NAMES[1:], **IN_HAND).due(),
    "silent while dealing": lambda: at(VOTES, waiting=("Fay",), phase="dealing").due(),
    "silent between hands": lambda: at(VOTES, waiting=("Fay",)).due(),
    "a vote on one who plays": lambda: vote(at(VOTES, **IN_HAND), "Cy"),
    "a vote on one who is silent": lambda: vote(at(VOTES, **IN_HAND), "Fay"),
    "a vote between hands": lambda: vote(at(VOTES), "Fay"),
    "an unagreed charge": lambda: at(apart=LEFT_BEHIND, **IN_HAND).due(),
    "left behind by all": lambda: at(apart=replace(SPLIT, then="redeal"), **IN_HAND).due(),
    "a split": lambda: at(apart=replace(SPLIT, left_behind=False)).due(),
    "before the first hand": lambda: at().due(),
    "after a hand": lambda: at(**PLAYED).due(),
    "a deal": lambda: at(ask=asked()).due(),
    "a deal for others": lambda: at(ask=asked(roster=NAMES[1:])).due(),
    "a yes that was given": lambda: at({"An": {"ready": True}}, ask=asked(starts_at=None)).due(),
    "a break": lambda: at({"An": {"wish": "rest"}}).due(),
    "watching": lambda: at({"An": {"wish": "watch", "chair": None}}).due(),
    "lacking the game": lambda: at(lacking="Install it.").due(),
    "lacking it in a tournament": lambda: at(lacking="Install it.", entrants=NAMES).due(),
    "a tournament given up": lambda: at(apart=replace(SPLIT, left_behind=False, gives_up=True)).due(),
    "no chair": lambda: at({"An": {"chair": None}}).due(),
    "no place": lambda: at({"An": {"spare": True}}).due(),
    "left out": lambda: at({"An": {"left_out": True}}, retired=("An",), **IN_HAND).due(),
    "out of the match": lambda: at({"An": {"out": True}}, roster=NAMES[1:], **IN_HAND).due(),
    "a re-buy": lambda: at({"An": {"rebuy": 20000}}).due(),
    "another tournament": lambda: at(
        {"An": {"rebuy": 20000}}, terms=make_terms("holdem", "tournament")
    ).due(),
    "a tournament that waits": lambda: at({"An": {"rebuy": 20000}}, entrants=("An", "Gil", "Hana")).due(),
    "a game that is lacking": lambda: at({"An": {"lacks": True}}, lacking="Install it.").due(),
    "leaving": lambda: at(**IN_HAND).prompts.leave(),
    "after this hand": lambda: answer(at(**IN_HAND).prompts.leave(), "after"),
    "a name": lambda: Lobby(Profile()).greeting(),
    "no table": lambda: Lobby(Profile()).no_table(),
    "an address": lambda: Lobby(Profile()).ask_address(),
    "a code": lambda: Lobby(Profile())._code_question(Address("127.0.0.1", 1), False, ""),
}
BETWEEN_HANDS = {"before the first hand", "after a hand"}
BUYING_IN = {"a re-buy", "another tournament", "a tournament that waits"}


def vote(table, name):
    return table.prompts.missing.drop(table.client.snapshot, [name])


def check(question: Question, has_more=False):
    lines = [part for line in filter(None, question.lines) for part in wrap(line, ROOM)]
    assert len(lines) <= 2, lines
    assert [each.key for each in question.answers[3:]] == ["more"] * has_more
    assert choices.height(choices.menu, question.answers, ROOM) <= len(question.answers) + 2
    assert all(each.note for each in question.answers if each.key in COSTLY)
    assert question.default not in GIVES_UP or question.key == "after"  # There the player has chosen to go.


@pytest.mark.parametrize("code", codes())
@pytest.mark.parametrize("case", CASES)
def test_a_question(code, case):
    use_language(code)
    check(CASES[case](), has_more=case in BETWEEN_HANDS | BUYING_IN)


@pytest.mark.parametrize("code", codes())
def test_a_change_of_terms_is_told_whole_and_has_no_default(code):
    use_language(code)
    for terms in set(unusual_terms()) - {CATTE}:
        for spare in {False, rule_set_of(terms).seats[-1] < len(NAMES)}:
            check(question := at({"An": {"spare": spare}}, ask=asked(terms, starts_at=None)).due())
            assert question.default is None


@pytest.mark.parametrize("code", codes())
def test_after_a_hand_there_are_four_choices(code):
    use_language(code)
    assert [each.key for each in at(**PLAYED).due().answers] == ["deal", "game", "scores", "more"]


def test_every_row_of_the_menu_has_a_number():
    assert {word for word, each in REQUESTS.items() if MENU in each.where} == {*_NUMBERS, "end"}
