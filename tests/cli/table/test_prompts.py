"""Which question is due, what it says it costs, and what its answers do."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from cli.session.habits import Habits
from cli.session.session import Session
from cli.table.people import named, who_lines
from cli.table.prompts import Prompts
from cli.table.retiring import retirement_lines
from cli.table.sentences import countdown_line, void_line
from cli.table.split import apart_news
from engine import PlainDealer, make_terms
from p2p.errors import Refused
from p2p.profile import Profile
from p2p.snapshot import Apart, Ask, Price
from protocol.records import Retirement, Void
from tests.cli.fakes import FakeClient, person, snapshot

PEOPLE = tuple(map(person, ("An", "Bao", "Cy")))
ROSTER = ("An", "Bao", "Cy")
IN_HAND = {"phase": "playing", "words": "otter lamp owl"}
CATTE, POINTS = make_terms("catte"), make_terms("ratatat", "classic")
LEFT_BEHIND = Apart(
    ("Bao", "Cy"), True, CATTE, changes={"An": -100}, then="play", price=-100, left_behind=True
)


@pytest.fixture
def guarded(monkeypatch):
    monkeypatch.setattr("cli.table.question.TOO_SOON", 1)


class Table:
    """An's, with a clock that the test moves."""

    def __init__(self, people=PEOPLE, hurry=False, **changes):
        self.client, self.now = FakeClient(), 0.0
        self.client.snapshot, self.client.local = snapshot(*people, **changes), False
        for request in ("sit", "rest", "refuse_deal", "rebuy"):
            setattr(self.client, request, None)
        autoplay = SimpleNamespace(
            habits=Habits(hurry=hurry),
            keeps_dealing=False,
            finish_with_a_bot=lambda: self.asked.append("bot"),
        )
        self.session = SimpleNamespace(
            client=self.client, autoplay=autoplay, finish=self.finish, has_company=True
        )
        self.session.price_of_leaving = lambda: Session.price_of_leaving(self.session)
        self.prompts, self.asked = Prompts(self.session, lambda: self.now), self.client.asked

    def finish(self, leave=False):
        self.asked.append("leave" if leave else "quit")

    def due(self, choices=()):
        return self.prompts.due(self.client.snapshot, choices)

    def bao_asks(self, stake):
        terms = make_terms("catte", options={"stake": stake})
        self.client.change(ask=Ask("Bao", terms, stake != 20, ROSTER, ("An",), None))


def keys(question):
    return [each.key for each in question.answers]


def notes(question):
    return {each.key: each.note for each in question.answers}


def answer(question, key):
    return next(each for each in question.answers if each.key == key).act()


@pytest.mark.parametrize("hurry", [False, True])
@pytest.mark.parametrize("shown", [None, 20, 40])
def test_a_yes_does_not_reach_terms_that_were_not_shown(shown, hurry):
    table = Table(hurry=hurry)
    if shown:
        table.bao_asks(shown)
    question = table.due()
    table.now += 60
    table.bao_asks(4000)
    with pytest.raises(Refused, match=r"stake 4,?000"):
        question.answers[0].act()
    assert table.asked == []


def test_a_persons_yes_waits_until_a_change_could_have_been_read(guarded):
    table = Table()
    table.now += 60
    table.bao_asks(4000)
    assert table.due().default is None
    for yes in (table.due().answers[0].act, table.prompts.deal):
        with pytest.raises(Refused):
            yes()
    table.now += 1
    table.bao_asks(8000)
    with pytest.raises(Refused):
        answer(table.due(), "yes")
    table.now += 1
    answer(table.due(), "yes")
    assert table.asked == ["deal"]


@pytest.mark.parametrize(
    "changes",
    [{}, {"ask": Ask("Bao", CATTE, False, ROSTER[1:], (), None)}, {"roster": ROSTER[1:], **IN_HAND}],
)
def test_one_for_whom_the_game_has_no_seat_is_told_so(changes):
    table = Table((person("An", chair=5, spare=True), *PEOPLE[1:]), **changes)
    assert table.due().lines == ["The game is full, so you wait for a place."]
    assert keys(table.due()) == ["teach", "leave", "scores"]
    assert who_lines(table.client.snapshot)[0] == "An, you: in chair 5, waiting."


def test_one_whom_a_change_of_game_would_leave_waiting_is_warned_and_may_refuse():
    ask = Ask("Bao", make_terms("hokm"), True, ROSTER[1:], (), None)
    table = Table((person("An", chair=5, spare=True), *PEOPLE[1:]), ask=ask)
    assert notes(table.due()) == {"yes": "you would wait for a place", "refuse": "", "rest": ""}


def test_the_form_for_a_change_has_the_options_of_the_newest_version():
    table = Table(terms=make_terms("holdem", "no-limit", version=1))
    prompts = Prompts(SimpleNamespace(**vars(table.session), profile=Profile()))
    assert "option ante" in keys(answer(prompts.change_game(), "holdem"))


def test_terms_that_another_question_covered_count_as_unread(guarded):
    table = Table(waiting=("Cy",))
    table.bao_asks(4000)
    assert table.due().answers[0].key == "wait"
    table.now += 60
    table.client.change(waiting=())
    with pytest.raises(Refused):
        table.prompts.deal()
    with pytest.raises(Refused):
        answer(table.due(), "yes")


@pytest.mark.parametrize(("hurry", "stake"), [(True, 4000), (False, 20)])
def test_a_script_or_a_yes_to_the_same_game_need_not_wait(hurry, stake):
    table = Table(hurry=hurry)
    table.bao_asks(stake)
    table.due().answers[0].act()
    assert table.asked == ["deal"]


def test_one_who_is_back_from_a_break_is_shown_the_stake_and_no_stray_key_accepts_it(guarded):
    terms = make_terms("catte", options={"stake": 4000})
    played = Void(1, terms, ROSTER[1:], (), ROSTER[1:], (), (), {})
    table = Table(terms=terms, records=(played,))
    assert "stake 4" in table.due().lines[0]
    table.now += 60
    table.bao_asks(4000)
    question = table.due()
    assert ("stake 4" in question.lines[0], question.default, keys(question)[:2]) == (
        True,
        None,
        ["yes", "refuse"],
    )
    with pytest.raises(Refused):
        answer(question, "yes")


def test_a_change_of_game_starts_from_the_game_that_is_played():
    table = Table(terms=make_terms("holdem"))
    table.session.profile = None
    assert table.prompts.change_game().default == "holdem"


def test_a_move_comes_before_silence_and_being_left_behind_before_both():
    table = Table(waiting=("Cy",), **IN_HAND)
    assert table.due(("play KS",)) is None
    assert keys(table.due())[0] == "wait"
    table.client.change(apart=LEFT_BEHIND)
    assert keys(table.due(("play KS",))) == ["no", "rejoin"]


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({}, "you pay 100"),
        ({"price": None, "changes": {}}, "your score stays"),
        ({"terms": POINTS, "price": 36, "changes": {"An": 36}}, "you score +36"),
        ({"price": None, "changes": {"An": -60, "Bao": 60}}, "your score changes by -60"),
        (
            {"replaces": 3, "split_off": 2},
            "you pay 100; their hand 3 replaces yours; your last 2 hands are scored apart",
        ),
    ],
)
def test_the_question_of_rejoining_says_all_that_it_does_and_has_no_default(changes, told):
    question = Table(apart=replace(LEFT_BEHIND, **changes), **IN_HAND).due()
    assert question.lines == ["Bao and Cy played on without you."]
    assert (notes(question)["rejoin"], question.default) == (told, None)


def test_a_yes_to_rejoining_holds_only_for_the_charge_that_was_shown():
    table = Table(apart=LEFT_BEHIND, **IN_HAND)
    question = table.due()
    table.client.change(apart=replace(LEFT_BEHIND, price=-500, changes={"An": -500}))
    again = answer(question, "rejoin")
    assert (table.asked, notes(again)["rejoin"]) == ([], "you pay 500")
    answer(again, "rejoin")
    assert table.asked == ["rejoin"]


def test_a_no_to_rejoining_stands_until_the_charge_changes():
    table = Table(apart=LEFT_BEHIND)
    answer(table.due(), "no")
    table.client.change(apart=replace(LEFT_BEHIND, changes={"An": -100, "Bao": 20, "Cy": 80}))
    assert keys(table.due())[0] == "deal"
    table.client.change(apart=replace(LEFT_BEHIND, replaces=1))
    assert "rejoin" in keys(table.due())


@pytest.mark.parametrize(
    ("changes", "news"),
    [
        ({"preferred": False}, "They can rejoin you."),
        ({"unasked": True}, "You are rejoining them."),
        ({"why_not": "It would undo hand 1."}, "It would undo hand 1."),
        ({}, "If you rejoin them: your score stays."),
    ],
)
def test_a_split_is_only_news_to_one_who_has_a_hand_to_play(changes, news):
    table = Table(apart=replace(Apart(("Cy",), True, CATTE), **changes), **IN_HAND)
    now = table.client.snapshot
    assert (table.due(), table.due(("play KS",))) == (None, None)
    assert apart_news(None, now) == ["The table has split. On the other side: Cy.", news]
    assert apart_news(now, replace(now, apart=replace(now.apart, changes={"Cy": 20}))) == []
    assert apart_news(now, replace(now, apart=None)) == ["The table is together again."]
    assert apart_news(now, replace(now, apart=None, people=PEOPLE[:2])) == []
    assert notes(table.prompts.leave())["now"] == "you pay 80"
    table.client.change(phase="between")
    assert ("rejoin" in keys(table.due())) == (not changes)


@pytest.mark.parametrize(
    ("changes", "ways"),
    [
        (IN_HAND, {"play": "Cy pays 80", "redeal": "nobody pays"}),
        ({**IN_HAND, "waiting": ("Bao", "Cy")}, {"play": "money: Bao -80, Cy -80", "redeal": "nobody pays"}),
        ({"phase": "dealing"}, {"drop": "nobody pays"}),
        ({}, {"drop": "nobody pays"}),
    ],
)
def test_each_way_past_a_silent_player_has_its_price_on_it(changes, ways):
    question = Table(**{"waiting": ("Cy",)} | changes).due()
    assert (notes(question), len(question.lines), question.default) == ({"wait": ""} | ways, 1, None)


@pytest.mark.parametrize(("waiting", "told"), [(("Cy",), False), (("Bao", "Cy"), True)])
def test_a_watcher_is_told_when_nobody_is_left_to_end_the_hand(waiting, told):
    table = Table(waiting=waiting, roster=("Bao", "Cy"), **IN_HAND)
    assert ("open a new table" in table.due().lines[-1]) == told


def test_dealing_again_is_not_offered_once_it_is_closed():
    table = Table(waiting=("Cy",), **IN_HAND)
    question = table.due()
    table.client.closed = {"redeal": "Dara has retired."}
    assert (keys(table.due()), keys(answer(question, "redeal"))) == (
        ["wait", "play"],
        ["no", "play"],
    )
    answer(question, "play")
    assert table.asked == ["drop Cy play"]


def test_a_vote_is_told_without_its_bots_and_can_be_taken_back():
    voters = person("An", then="play"), person("Bao", then="redeal"), person("Dara", bot=True, host="An")
    people = (*voters, person("Cy", dropped_by=("An", "Bao", "Dara")), person("Emil"))
    table = Table(people, waiting=("Cy",), **IN_HAND)
    question = table.due()
    assert (question.lines[-1], question.needed) == ("Play on: you. Deal again: Bao.", False)
    assert question.more[-1] == "Still to answer: Emil."
    answer(question, "keep")
    assert table.asked == ["keep Cy"]


def test_a_countdown_is_told_to_everyone_and_ones_own_comes_first():
    table = snapshot(*PEOPLE, countdowns={"Bao": 130, "Cy": 110}, **IN_HAND)
    assert countdown_line(table, 100) == "In 10 seconds, the hand goes on without Cy."
    table = replace(table, countdowns={"An": 400, "Cy": 110})
    assert countdown_line(table, 100) == "Play within 300 seconds, or the hand goes on without you."


@pytest.mark.parametrize(
    ("silent", "changes", "told"),
    [(None, IN_HAND, "when the hand ends, for free"), (1.0, IN_HAND, "are away"), (None, {}, "next hand")],
)
def test_a_drop_says_when_it_takes_effect(silent, changes, told):
    table = Table((*PEOPLE[:2], person("Cy", silent_since=silent)), **changes)
    question = table.prompts.missing.drop(table.client.snapshot, ["Cy"])
    assert (told in question.lines[0], question.default) == (True, "no")


def test_a_free_yes_while_the_cards_are_dealt_can_never_become_a_charge():
    table = Table(waiting=("Cy",), phase="dealing")
    answer(table.due(), "drop")
    assert table.asked == ["drop Cy redeal"]


def test_in_a_game_of_teams_the_price_is_the_hand():
    terms, people = make_terms("hokm"), (*PEOPLE, person("Dara"))
    table = Table(people, terms=terms, view=PlainDealer(terms, 4).view(1), waiting=("Bao",), **IN_HAND)
    table.client.price = lambda *_: Price(None, {})
    assert notes(table.due())["play"] == "Bao's team loses the hand"
    assert notes(table.prompts.leave())["now"] == "your team loses the hand"
    table.client.change(waiting=("Bao", "Cy"))
    assert notes(table.due())["play"] == "nobody pays"
    table.client.change(apart=replace(LEFT_BEHIND, terms=terms, price=0, changes={"Bao": 3, "Dara": 3}))
    assert notes(table.due())["rejoin"] == "your team loses the hand"


def test_one_who_quit_is_told_from_a_dead_laptop():
    people = (PEOPLE[0], person("Bao", has_quit=True), PEOPLE[2])
    question = Table(people, waiting=("Bao", "Cy"), **IN_HAND).due()
    assert question.lines == ["Bao stepped away. Cy's laptop has gone quiet."]


@pytest.mark.parametrize(
    ("before", "after", "key"),
    [
        (IN_HAND, {"phase": "between"}, "deal"),
        ({}, {"waiting": ("Cy",)}, "drop"),
        (IN_HAND, {"apart": LEFT_BEHIND}, "rejoin"),
    ],
)
def test_a_key_on_its_way_does_not_answer_a_question_that_has_just_appeared(guarded, before, after, key):
    table = Table(**before)
    table.due()
    table.now += 60
    table.client.change(**after)
    question = table.due()
    with pytest.raises(Refused, match="only just appeared"):
        answer(question, key)
    assert table.asked == []
    table.now += 1
    answer(question, key)
    assert len(table.asked) == 1


def test_two_who_press_deal_again_together_are_both_heard(guarded):
    table = Table()
    table.due()
    table.now += 60
    table.bao_asks(20)
    answer(table.due(), "deal")
    with pytest.raises(Refused):
        answer(table.due(), "rest")


def test_a_drop_that_was_free_is_asked_again_once_it_is_not():
    table = Table()
    free = table.prompts.missing.drop(table.client.snapshot, ["Cy"])
    table.client.change(**IN_HAND)
    priced = answer(free, "drop")
    assert (table.asked, notes(priced)["play"]) == ([], "Cy pays 80")
    answer(priced, "play")
    assert table.asked == ["drop Cy play"]


def test_leaving_has_three_answers_and_a_bot_is_under_the_first():
    table = Table(**IN_HAND)
    question = table.prompts.leave()
    away = "if the others play on, you pay 80"
    assert notes(question) == {"after": "for free", "now": "you pay 80", "quit": away}
    for key in ("stand", "bot"):
        answer(answer(question, question.default), key)
    for key in ("now", "quit"):
        answer(question, key)
    assert table.asked == ["stand", "bot", "leave", "quit"]


def test_leaving_is_free_with_only_ones_bots_and_is_asked_again_if_its_price_rises():
    table = Table(**IN_HAND)
    table.session.has_company = False
    free = table.prompts.leave()
    assert notes(free)["now"] == "for free"
    table.session.has_company = True
    assert (notes(answer(free, "now"))["now"], table.asked) == ("you pay 80", [])


def test_leaving_between_hands_is_free_even_if_a_hand_has_just_begun():
    table = Table()
    table.due()
    table.prompts.leave()
    table.client.change(**IN_HAND)
    assert table.prompts.leave().default == "after"
    table.prompts.leave(confirm=False)
    assert table.asked == ["quit", "quit"]
    table.due()
    table.prompts.leave(confirm=False)
    assert table.asked[-1] == "leave"


def test_a_host_who_sits_out_is_asked_for_their_bots_vote_at_the_real_price():
    people = (person("An", seat=None), person("Bao", bot=True, host="An"), person("Cy"))
    question = Table(people, roster=("Bao", "Cy"), waiting=("Cy",), **IN_HAND).due()
    assert (question.needed, notes(question)["play"]) == (True, "Cy pays 80")


def test_a_retired_player_has_no_vote_and_nothing_to_give_up():
    table = Table(retired=("An",), waiting=("Cy",), **IN_HAND)
    assert keys(table.due()) == []
    assert (table.prompts.leave(), table.asked) == (None, ["quit"])


def test_a_void_hand_says_who_paid_what_and_nobody_is_said_to_have_played_on():
    stop = Retirement(("An",), ("Bao", "Cy"), ("An",), (), (-40,))
    void = Void(1, CATTE, ROSTER, ("An",), stop.by, ("An",), (), {}, False, (stop,), changes=(-40, 20, 20))
    assert void_line(void, "Bao").endswith("without An. That changed the scores: you +20, An -40, Cy +20.")
    assert retirement_lines(void) == []
    assert void_line(replace(void, changes=())).endswith("without An. An forfeited.")


def test_a_name_may_be_typed_with_letters_that_look_the_same_but_never_in_part():
    table = snapshot(person("An"), replace(person("Bao"), name="م\u06ccنا"))
    assert named(table, "م\u064aنا") == "م\u06ccنا"
    with pytest.raises(Refused, match="Nobody here is called"):
        named(table, "A")


def test_partners_are_offered_before_the_first_hand_and_a_later_change_is_warned_of():
    terms, people = make_terms("hokm"), (*PEOPLE, person("Dara"))
    table = Table(people, terms=terms, teams=(("An", "Cy"), ("Bao", "Dara")))
    table.client.partner = table.asked.append
    question = answer(table.due(), "partner")
    assert (notes(question), question.lines) == ({"Cy": "your partner now", "Bao": "", "Dara": ""}, [])
    answer(question, "Dara")
    assert table.asked == ["Dara"]
    table.client.change(view=PlainDealer(terms, 4).view(1), **IN_HAND)
    assert table.prompts.choose_partner().lines == ["A change of partners may start a new match."]


def test_a_deal_that_waits_for_players_says_who_is_on_a_break():
    terms, people = make_terms("hokm"), (*PEOPLE, person("Dara", wish="rest"))
    table = Table(people, terms=terms, ask=Ask("Dara", terms, False, ROSTER, (), None))
    assert table.due().lines[-1].startswith("On a break: Dara. A hand needs 4 players.")
