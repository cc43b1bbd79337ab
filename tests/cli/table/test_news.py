"""What is found to be new at a table, once for every ui."""

from dataclasses import replace
from types import SimpleNamespace

from cli.session.autoplay import Seen
from cli.session.habits import Habits
from cli.table.news import News, NewsFinder, Remark
from cli.table.sentences import teams_line
from cli.table.settings import Settings
from engine import STANDARD_DECK, make_terms
from engine.rules.hand import Hand
from engine.words.languages import use_language
from p2p.profile import Profile
from p2p.snapshot import Apart
from tests.cli.fakes import person, snapshot

BAO, CY, AN = map(person, ("Bao", "Cy", "An"))
HERE = snapshot(BAO, CY)
SPLIT = replace(HERE, apart=Apart(("An",), False, make_terms("catte")))


def found(*tables):
    """In each table after the first."""
    finder = NewsFinder(SimpleNamespace(habits=Habits()), Settings(Profile()))
    return [[*finder.find(Seen(table, (), None))] for table in tables][1:]


def of_people(*tables):
    remarks = (each for news in found(*tables) for each in news if isinstance(each, Remark))
    return [line for each in remarks if each.kind == "people" for line in each.lines]


def with_an(table, **changes):
    return replace(table, people=(BAO, CY, replace(AN, **changes)))


def test_each_change_is_found_once():
    paused = replace(HERE, paused_by="Cy")
    assert found(HERE, HERE, paused, paused, HERE) == [
        [],
        [Remark("paused", ["Cy paused the clock. To restart it: unpause"]), News("paused", {"by": "Cy"})],
        [],
        [Remark("paused", ["The clock is running again."]), News("paused", {"by": None})],
    ]


def test_one_who_arrives_is_told_of_a_pause_but_not_again_of_the_clock():
    (news,) = found(replace(HERE, phase="joining"), replace(HERE, clock=30, paused_by="Cy"))
    assert [type(each) for each in news if each.kind in ("clock", "paused")] == [Remark, News]
    assert Remark("paused", ["Cy paused the clock. To restart it: unpause"]) in news


def test_forced_moves_bring_no_turn_and_no_news_of_the_cards_again():
    hand, faces, tables = Hand(make_terms("tienlen"), 2, 2, [0, 0]), dict(enumerate(STANDARD_DECK)), []
    hand.done(), hand.done()
    faces |= {0: "2H", 1: "2S", 14: "AS"}  # Nobody holds a three.
    while hand.forced(faces):
        tables.append(
            replace(HERE, phase="playing", words="a b c", view=hand.view(1, faces), turn=len(tables))
        )
        hand.play(hand.find("lack"), [])
    kinds = [each.kind for news in found(HERE, *tables) for each in news]
    assert (len(tables) > 7, kinds.count("picked up"), kinds.count("turn")) == (True, 1, 0)


def test_one_who_flickers_back_in_as_a_split_heals_comes_once():
    heard = with_an(HERE, chair=None, wish="watch", catching_up=True)
    assert of_people(HERE, heard, HERE, heard, SPLIT, heard, with_an(HERE)) == [
        "An came to the table, and sat down."
    ]


def test_one_for_whom_the_game_has_no_seat_is_said_to_wait_and_then_to_play():
    spare = with_an(HERE, spare=True)
    assert of_people(HERE, spare, spare, with_an(HERE), spare) == [
        "An came to the table.",
        "An will play the next hand.",
        "Waiting for a place: An.",
    ]
    mine, joining = snapshot(replace(AN, spare=True), BAO), replace(HERE, phase="joining")
    assert of_people(joining, mine, mine) == ["The game is full, so you wait for a place."]


def test_a_watcher_on_the_other_side_of_a_split_has_not_left():
    watching = with_an(HERE, chair=None, wish="watch")
    assert of_people(watching, SPLIT, watching) == []
    assert of_people(watching, HERE, watching) == ["An left.", "An came to the table."]


def test_one_who_stood_up_and_went_silent_does_not_flicker_either():
    silent, heard = with_an(HERE, silent_since=1.0), with_an(HERE, chair=None, wish="watch")
    back = replace(heard, roster=("An", "Bao", "Cy"))
    assert of_people(silent, HERE, heard, HERE, SPLIT, back) == ["An left.", "An is back."]


def test_partners_are_named_in_the_players_language():
    use_language("vi")
    table = snapshot(AN, BAO, CY, person("Dara"), teams=(("An", "Cy"), ("Bao", "Dara")))
    assert teams_line(table).endswith(": bạn và Cy; Bao và Dara.")
