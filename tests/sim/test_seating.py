"""Between hands: chairs, the queue, deals, changes of game, names, clocks and chat."""

import pytest

from cli.lobby.listing import outlook
from engine import Terms, make_terms
from p2p.core.sync.statements import OWN_CHAT
from p2p.core.table.proposer import COUNTDOWN
from p2p.driver import _summary
from p2p.errors import Refused
from p2p.snapshot import Ended, Said
from protocol.text import MAX_CHAT
from tests.sim.game import KNOCKOUT, LOW_CARD
from tests.sim.scenes import chairs, person, play_on, sit_down, stop_in_mid_hand
from tests.sim.world import CATTE


def test_seats_follow_the_chairs_that_people_choose(world):
    an, bo, cy = sit_down(world)
    an.do("sit", 5)
    with pytest.raises(Refused, match="Bo has that chair"):
        cy.do("sit", 2)
    with pytest.raises(Refused, match="1 to 6"):
        cy.do("sit", 7)
    world.run(1)
    assert chairs(bo) == {"Bo": 2, "Cy": 3, "An": 5}
    world.play()
    assert an.table.roster == ("Bo", "Cy", "An")


def test_two_who_take_one_chair_at_once_agree_who_has_it(world):
    an, bo, cy = sit_down(world)
    bo.do("sit", 6)
    cy.do("sit", 6)
    world.run(1)
    assert chairs(an) == chairs(bo) == chairs(cy)
    assert (chairs(an)["Bo"], len(set(chairs(an).values()))) == (6, 3)


def test_a_seventh_waits_and_takes_the_first_chair_to_come_free(world):
    an, bo, *_, gus = sit_down(world, 7)
    world.play()
    assert (gus.table.me.chair, gus.table.me.wish, len(gus.told(Ended))) == (None, "play", 1)
    with pytest.raises(Refused, match="waiting for one"):
        gus.do("deal")
    bo.do("stand")
    world.run(1)
    world.play()
    assert an.table.roster == ("An", "Gus", "Cy", "Di", "Ed", "Flo")


def test_those_beyond_the_games_seats_are_spare_until_a_place_is_free(world):
    def spare():
        world.run(1)
        return [each.name for each in an.table.people if each.spare]

    an, bo, *_ = sit_down(world, 6, terms=make_terms("hokm"))
    assert spare() == ["Ed", "Flo"]
    bo.do("rest")
    assert spare() == ["Flo"]
    an.do("deal", CATTE)
    assert spare() == []


@pytest.mark.parametrize("hands", [0, 1])
def test_a_newcomer_in_a_lower_chair_takes_no_place_from_one_who_waited_or_played(world, hands):
    an, bo, *_ = sit_down(world, 5, terms=make_terms("hokm"))
    bo.do("stand")
    world.run(1)
    for _ in range(hands):
        world.play()
    world.join(world.add("Gus"))
    world.run(2)
    assert [(each.name, each.chair) for each in an.table.people if each.spare] == [("Gus", 2)]
    assert "Waiting for a place: Gus." in outlook(_summary(an.table, "An", private=False))


def test_one_who_rests_keeps_chair_and_tally_and_follows_the_hand(world):
    an, bo, _ = sit_down(world, terms=CATTE)
    world.play()
    tally = bo.table.tally["Bo"]
    bo.do("rest")
    world.run(1)
    world.play()
    assert (an.table.roster, chairs(an)["Bo"], bo.table.view.seat) == (("An", "Cy"), 2, None)
    assert an.table.tally["Bo"] == tally != 0
    bo.do("sit")
    world.run(1)
    world.play()
    assert an.table.roster == ("An", "Bo", "Cy")


def test_standing_in_mid_hand_takes_effect_after_it(world):
    an, bo, _ = laptops = sit_down(world)
    stop_in_mid_hand(world, laptops)
    bo.do("stand")
    play_on(world, laptops)
    world.play()
    assert [record.players for record in bo.table.records] == [("An", "Bo", "Cy"), ("An", "Cy")]
    assert "Bo" not in chairs(an)


def test_the_rules_sit_a_player_out_and_they_watch(world):
    laptops = sit_down(world, terms=KNOCKOUT)
    while not (out := [laptop for laptop in laptops if laptop.table.me.out]):
        world.play()
    world.play()
    assert out[0].name not in out[0].table.roster
    assert out[0].table.me.chair


def test_one_who_is_out_is_dealt_a_new_match_when_too_few_are_left(world):
    laptops = sit_down(world, terms=KNOCKOUT, patience=6)
    while not any(laptop.table.me.out for laptop in laptops):
        world.play()
    gone, *left = sorted(laptops, key=lambda laptop: laptop.table.me.out)
    gone.lose_power()
    world.play(among=left)
    assert set(left[0].table.roster) == {laptop.name for laptop in left}


def test_a_newcomer_in_mid_hand_watches_and_is_dealt_into_the_next(world):
    laptops = sit_down(world, 2)
    stop_in_mid_hand(world, laptops)
    cy = world.join(world.add("Cy"))
    assert (cy.table.phase, cy.table.view.seat, cy.table.view.table) == ("playing", None, (None, None))
    with pytest.raises(Refused, match="A hand is being played"):
        cy.do("deal")
    play_on(world, [*laptops, cy])
    world.play()
    assert cy.table.roster == ("An", "Bo", "Cy")


def test_newcomers_deal_when_no_seated_player_wants_to_play(world):
    (an,) = sit_down(world, 1)
    an.do("stand")
    bo, cy = (world.join(world.add(name)) for name in ("Bo", "Cy"))
    bo.habits.hands = 1
    world.until(lambda: an.table.records)
    assert an.table.roster == cy.table.roster == ("Bo", "Cy")


def test_a_late_watcher_catches_up_with_progress_and_is_told_no_old_news(world):
    an, _ = sit_down(world, 2, terms=CATTE)
    world.play(6)
    cy, progress = world.add("Cy", wish="watch"), []
    world.watchers.append(lambda *_: cy.table and progress.append(cy.table.progress))
    world.join(cy)
    done, total = next(filter(None, progress))
    assert 0 < done < total == an.peer.store.head.number
    assert (cy.table.records, cy.told(Ended)) == (an.table.records, [])


def test_a_deal_starts_when_its_countdown_ends_or_when_all_say_yes(world):
    an, bo, cy = sit_down(world, agrees=False)
    an.do("deal")
    world.run(COUNTDOWN - 1)
    assert (bo.table.phase, bo.table.ask.by, bo.table.ask.missing) == ("between", "An", ("Bo", "Cy"))
    world.until(lambda: cy.table.records, within=2)
    world.run(0.1)
    for laptop in (cy, bo, an):
        laptop.do("deal")
    world.until(lambda: len(cy.table.records) == 2, within=1)


def test_a_refusal_stops_the_countdown(world):
    an, bo, _ = sit_down(world, agrees=False)
    an.do("deal")
    world.run(1)
    bo.do("refuse_deal")
    world.run(2 * COUNTDOWN)
    assert (an.table.hand, an.table.ask) == (0, None)
    with pytest.raises(Refused, match="Nobody has asked"):
        bo.do("refuse_deal")


def test_a_change_of_game_needs_every_yes_and_starts_a_new_tally(world):
    an, bo, cy = sit_down(world, terms=CATTE)
    world.play()
    cy.habits.agrees = False
    bo.do("deal", LOW_CARD)
    world.run(3 * COUNTDOWN)
    assert (an.table.ask.change, an.table.ask.missing, an.table.ask.starts_at) == (True, ("Cy",), None)
    cy.do("deal")
    world.until(lambda: an.table.phase != "between")
    assert (an.table.terms, set(an.table.tally.values())) == (LOW_CARD, {0})


def test_a_change_of_stake_keeps_the_tally(world):
    an, _ = sit_down(world, 2, terms=CATTE)
    world.play()
    tally, dearer = an.table.tally, make_terms("catte", options={"stake": 40})
    an.do("deal", dearer)
    world.until(lambda: an.table.phase != "between")
    assert (an.table.terms, an.table.tally) == (dearer, tally)


def test_deals_that_race_begin_one_hand(world):
    an, bo, cy = sit_down(world)
    an.do("deal")
    bo.do("deal", KNOCKOUT)
    cy.do("deal")
    world.run(3 * COUNTDOWN)
    assert [record.terms for record in an.table.records] == [KNOCKOUT]


def test_a_deal_is_refused_alone_or_for_unknown_rules(world):
    (an,) = sit_down(world, 1)
    with pytest.raises(Refused, match="two players"):
        an.do("deal")
    world.join(world.add("Bo"))
    with pytest.raises(Refused, match="no game called"):
        an.do("deal", Terms("snap", "house", 1, ()))


def test_equal_names_are_made_distinct_and_stay_with_their_keys(world):
    laptops = world.gather("An", "an", "An", terms=LOW_CARD)
    world.play()
    assert [laptop.table.me.name for laptop in laptops] == ["An", "an 2", "An 3"]
    laptops[0].exit()
    world.until(lambda: laptops[0].peer is None)
    assert world.join(world.add("An")).table.me.name == "An 4"


def test_names_that_differ_in_where_the_tone_lies_are_told_apart(world):
    an, *_others = world.gather("An", "Hòa", "Hoà", terms=LOW_CARD)
    world.play()
    with pytest.raises(Refused, match="could be Hòa or Hoà 2"):
        an.do("mute", "hoa")
    an.do("mute", "hoà")
    world.run(1)
    assert [each.name for each in an.table.people if each.muted] == ["Hoà 2"]


def test_any_player_sets_or_pauses_the_clock_for_all_and_no_watcher_can(world):
    an, bo = sit_down(world, 2)
    cy = world.join(world.add("Cy", wish="watch"))
    assert cy.table.clock == 60
    bo.do("set_clock", 15)
    bo.do("pause")
    world.run(1)
    assert {(laptop.table.clock, laptop.table.paused_by) for laptop in (an, bo, cy)} == {(15, "Bo")}
    an.do("pause", False)
    world.run(1)
    assert bo.table.paused_by is None
    with pytest.raises(Refused, match="Only those who are playing"):
        cy.do("pause")
    with pytest.raises(Refused, match="86400"):
        an.do("set_clock", -1)


def test_chat_is_cleaned_and_limited_and_no_line_is_lost_unnoticed(world):
    an, bo = sit_down(world, 2)
    for text, why in ((" \x1b ", "nothing to say"), ("x" * (MAX_CHAT + 1), "in two")):
        with pytest.raises(Refused, match=why):
            an.do("say", text)
    for _ in range(OWN_CHAT[0]):
        an.do("say", "good\nluck")
    with pytest.raises(Refused, match="a lot of chat"):
        an.do("say", "again")
    world.run(1)
    assert bo.told(Said) == an.told(Said) == [Said("An", "good luck")] * OWN_CHAT[0]


def test_muting_silences_one_person_for_one_player(world):
    an, bo, cy = sit_down(world)
    an.do("mute", "cy")
    cy.do("say", "hello")
    world.run(1)
    assert (an.told(Said), bo.told(Said), person(an, "Cy").muted) == ([], [Said("Cy", "hello")], True)
    for name, why in (("An", "yourself"), ("Zed", "Nobody of that name")):
        with pytest.raises(Refused, match=why):
            an.do("mute", name)
