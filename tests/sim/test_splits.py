"""Two lines: who is told, who moves, and what stays in the books."""

import pytest

from p2p.core.events import SPLIT_OFF
from p2p.core.sync import forks
from p2p.errors import Refused
from p2p.snapshot import Dropped, Ended, Notice
from tests.sim.disk import Disk
from tests.sim.scenes import add_bot, chairs, finish_alone, play_on, sit_down, stop_in_mid_hand, vote
from tests.sim.world import CATTE


def go_separate_ways(world, one, other, then):
    world.network.cut(one, other)
    for side, rest in ((one, other), (other, one)):
        vote(world, side, *(laptop.name for laptop in rest), then=then)
        play_on(world, side)


def split_off(laptop):
    return [night.records for night in laptop.store().left_lines.nights()]


def retire_cy(world, terms=CATTE):
    an, bo, cy = laptops = sit_down(world, terms=terms)
    stop_in_mid_hand(world, laptops)
    cy.lose_power()
    vote(world, [an, bo], "Cy")
    play_on(world, [an, bo])
    return laptops


def test_pairs_that_each_dealt_again_meet_unasked_and_no_hand_is_lost(world):
    an, bo, cy, di = laptops = sit_down(world, 4, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    go_separate_ways(world, [an, bo], [cy, di], "redeal")
    played = {laptop: laptop.table.records[-1] for laptop in laptops}
    transcripts = {laptop: laptop.transcript() for laptop in laptops}
    world.network.heal()
    world.until(lambda: all(len(chairs(laptop)) == 4 for laptop in laptops), within=10)
    moved = [laptop for laptop in laptops if played[laptop] not in laptop.table.records]
    assert moved in ([an, bo], [cy, di])
    for laptop in moved:
        assert (split_off(laptop), laptop.told(Notice)) == ([(played[laptop],)], [Notice(SPLIT_OFF)])
        (night,) = laptop.store().left_lines.nights()
        assert (laptop.disk.read(night.transcript), laptop.table.split_off) == (
            transcripts[laptop],
            (night.id.hex(),),
        )
    assert moved[0].table.split_off == moved[1].table.split_off
    world.play()
    assert len({laptop.transcript() for laptop in laptops}) == 1


def test_pairs_that_each_played_on_are_both_told_and_the_hand_is_replaced_only_on_a_yes(world):
    an, bo, cy, di = laptops = sit_down(world, 4, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    go_separate_ways(world, [an, bo], [cy, di], "play")
    ends = [laptop.verdict().end for laptop in laptops]
    world.network.heal()
    world.run(20)
    assert [laptop.verdict().end for laptop in laptops] == ends
    assert (an.table.apart.players, cy.table.apart.players) == (("Cy", "Di"), ("An", "Bo"))
    asked = [laptop for laptop in laptops if laptop.table.apart.needs_answer]
    assert asked in ([an, bo], [cy, di])
    for laptop in asked:
        apart, before = laptop.table.apart, laptop.table.tally
        assert (apart.price, apart.replaces, apart.split_off) == (-100, 1, 0)
        laptop.do("rejoin")
        assert {name: laptop.table.tally[name] - before[name] for name in before} == apart.changes
        assert split_off(laptop) == []
    world.until(lambda: all(len(chairs(laptop)) == 4 for laptop in laptops))
    world.play()
    assert (len({laptop.transcript() for laptop in laptops}), an.table.unagreed) == (1, ())


def test_a_rival_with_a_bot_who_cuts_his_own_link_charges_nobody_unasked(world):
    an, bo = sit_down(world, 2, terms=CATTE, auto=True, patience=600)
    bot = add_bot(world, bo)
    stop_in_mid_hand(world, [an, bo, bot])
    bo.habits.auto = False
    world.network.cut([an], [bo, bot])
    vote(world, [bo], "An")
    play_on(world, [bo, bot])
    world.network.heal()
    world.run(20)
    assert (an.table.tally["An"], an.table.records, an.table.apart.price) == (0, (), -100)
    assert an.told(Dropped) == [Dropped(("Bo", "Bot"), {"An": -100}, "play")]
    assert (bo.table.unagreed, bo.table.apart.players, bo.table.apart.preferred) == (("An",), ("An",), False)
    with pytest.raises(Refused, match="would undo hand 1"):
        bo.do("rejoin")


def test_a_loser_who_deals_again_alone_cannot_take_those_who_waited_along_unasked(world):
    an, bo, cy = laptops = sit_down(world)
    stop_in_mid_hand(world, laptops)
    world.network.cut([cy], laptops)
    vote(world, [cy], "An", "Bo", then="redeal")
    world.network.heal()
    world.run(10)
    assert (an.table.phase, an.table.apart.needs_answer, an.table.apart.price) == ("playing", True, None)
    vote(world, [an, bo], "Cy")
    world.until(lambda: cy.table.apart.needs_answer)
    assert cy.table.apart.price == 1


def test_one_who_was_dealt_out_for_nothing_comes_back_unasked(world):
    an, bo, cy = laptops = sit_down(world)
    stop_in_mid_hand(world, laptops)
    cy.lose_power()
    vote(world, [an, bo], "Cy", then="redeal")
    play_on(world, [an, bo])
    cy.start()
    world.until(lambda: chairs(an).get("Cy") and cy.table.records == an.table.records, within=3)
    assert (cy.told(Dropped), cy.told(Ended)) == ([Dropped(("An", "Bo"), {}, "redeal")], [])


def test_one_who_was_retired_sees_the_price_and_then_the_result(world):
    an, _, cy = retire_cy(world)
    with pytest.raises(Refused, match="nobody to rejoin"):
        an.do("rejoin")
    cy.start()
    world.run(30)
    assert (cy.table.apart.changes, cy.table.apart.then) == (an.table.tally, "play")
    assert (cy.table.phase, chairs(an).get("Cy")) == ("playing", None)
    own, cy.habits.moves = cy.transcript(), True
    cy.do("rejoin")
    assert [(each.record, each.view.seat) for each in cy.told(Ended)] == [(an.table.records[0], 3)]
    world.until(lambda: chairs(an).get("Cy"))
    world.play()
    assert (cy.transcript(), an.verdict().unagreed) == (an.transcript(), ())
    assert cy.transcript().startswith(own)


@pytest.mark.parametrize("has_agreed", [False, True])
def test_one_who_comes_back_with_no_journal_is_asked_unless_they_have_signed_since(world, has_agreed):
    an, _, cy = retire_cy(world)
    if has_agreed:
        cy.habits.rejoins = cy.habits.moves = True
        cy.start()
        world.until(lambda: chairs(an).get("Cy"))
        world.play()
        cy.kill()
    cy.disk, cy.habits.rejoins = Disk(cy.random), False
    world.referee.note_damage(cy)
    world.referee.twinned.add(cy.key)
    cy.start(door=an)
    world.run(10)
    assert (cy.table.records == an.table.records, bool(chairs(an).get("Cy"))) == (has_agreed, has_agreed)
    assert (cy.table.apart and cy.table.apart.price) == (None if has_agreed else -100)


def test_a_walkover_forged_at_an_old_step_replaces_nothing(world):
    an, bo = laptops = sit_down(world, 2, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    forger = world.copy(bo)
    play_on(world, laptops)
    bo.kill()
    world.network.cut([forger], [an])
    forger.start()
    world.run(6)
    vote(world, [forger], "An")
    assert forger.table.tally == {"An": -50, "Bo": 50}
    records = an.table.records
    forger.skew, forger.peer.gossip.statements._counter = 900.0, 10**9
    world.network.heal()
    world.run(20)
    assert (an.table.records, an.table.apart.preferred, forger.table.apart.preferred) == (
        records,
        False,
        True,
    )
    with pytest.raises(Refused, match="would undo hand 1"):
        an.do("rejoin")


def test_the_line_on_which_the_hand_was_played_out_is_preferred_to_more_signatures(world):
    an, bo, cy = laptops = sit_down(world)
    finish_alone(world, laptops, cy)
    cy.do("stand")
    world.network.cut([cy], laptops)
    vote(world, [an, bo], "Cy", then="redeal")
    play_on(world, [an, bo])
    theirs = an.table.records[-1]
    world.network.taps.clear()
    world.network.heal()
    world.until(lambda: an.table.records == bo.table.records == cy.table.records, within=15)
    assert (len(cy.table.records[0].players), split_off(an), split_off(cy)) == (3, [(theirs,)], [])


@pytest.mark.parametrize("how", ["reopened", "restored"])
def test_hands_played_apart_between_hands_are_all_kept(world, how):
    an, bo, cy, di = laptops = sit_down(world, 4)
    world.play()
    backups = {laptop: laptop.disk.backup() for laptop in (cy, di)}
    if how == "restored":
        world.play()
    for laptop in laptops:
        laptop.kill()
        laptop.habits.patience = 6
    for laptop, backup in backups.items():
        laptop.disk = backup
        world.referee.twinned.add(laptop.key)
        world.referee.excuse(laptop)
    world.network.cut([an, bo], [cy, di])
    for side in ([an, bo], [cy, di]):
        for laptop in side:
            laptop.start()
        world.play(among=side)
    books = {laptop: laptop.table.records for laptop in laptops}
    world.network.heal()
    world.until(lambda: all(laptop.table.records == an.table.records for laptop in laptops), within=15)
    for laptop in laptops:
        kept = [*laptop.table.records, *(each for night in split_off(laptop) for each in night)]
        assert all(kept.count(record) == 1 for record in books[laptop])
    assert sum(bool(split_off(laptop)) for laptop in laptops) == 2


def test_one_who_resumes_onto_a_split_is_told_before_they_move(world):
    an, bo, cy, di = laptops = sit_down(world, 4, patience=6)
    world.play()
    world.network.cut([an, bo], [cy, di])
    for side in ([an, bo], [cy, di]):
        world.play(among=side)
    for laptop in laptops:
        laptop.exit()
    world.until(lambda: not world.running)
    world.network.heal()
    told = set()
    world.watchers.append(lambda laptop, *_: laptop.table and laptop.table.apart and told.add(laptop))
    for laptop in laptops:
        laptop.start()
    world.until(lambda: all(laptop.table.records == an.table.records for laptop in laptops), within=15)
    moved = {laptop for laptop in laptops if split_off(laptop)}
    assert len(moved) == 2
    assert moved <= told


def test_whoever_rejoins_the_other_line_is_not_taken_back_and_their_bot_goes_too(world):
    an, bo, cy = sit_down(world)
    bot = add_bot(world, cy)
    stop_in_mid_hand(world, [an, bo, cy, bot])
    world.network.cut([an, bo], [cy, bot])
    for side, others in (([an, bo], ("Cy", "Bot")), ([cy], ("An", "Bo"))):
        vote(world, side, *others)
    play_on(world, [an, bo, cy, bot])
    world.network.heal()
    world.run(10)
    assert (bot.table.records, an.table.apart.preferred) == (cy.table.records, False)
    an.do("rejoin")
    world.run(20)
    assert (an.table.records, bo.table.apart.players) == (cy.table.records, ("An", "Bot", "Cy"))
    cy.do("rejoin")
    world.until(lambda: bot.table.records == bo.table.records, within=5)


def test_a_bot_goes_with_its_host_to_a_line_that_only_waited(world):
    an, bo, cy = sit_down(world, terms=CATTE)
    bot = add_bot(world, an)
    laptops = [an, bo, cy, bot]
    mover = stop_in_mid_hand(world, laptops)
    while mover not in (bo, cy):
        mover.do("move", mover.table.view.legal[0])
        world.run(0.1)
        mover = next(laptop for laptop in laptops if laptop.table.view.legal)
    world.network.cut([an, bot], [bo, cy])
    mover.do("move", mover.table.view.legal[0])
    vote(world, [an], "Bo", "Cy")
    world.network.heal()
    world.until(lambda: an.table.apart and not an.table.apart.why_not)
    an.do("rejoin")
    play_on(world, laptops)
    assert (bot.table.records, bo.table.records[0].retired) == (bo.table.records, ())


def test_a_newcomer_takes_the_line_of_whoever_let_them_in_and_is_told(world):
    an, bo, cy = retire_cy(world)
    cy.start()
    world.until(lambda: cy.table.apart)
    di = world.add("Di")
    world.network.cut([di], [an, bo])
    world.join(di, door=cy)
    world.network.heal()
    world.run(20)
    assert (di.table.records, di.table.apart.players, di.table.apart.needs_answer) == (
        (),
        ("An", "Bo"),
        False,
    )
    cy.do("rejoin")
    world.until(lambda: di.table.records == an.table.records, within=10)


def test_an_opener_whom_newcomers_went_on_without_joins_them(world):
    an, bo, cy = sit_down(world)
    an.sleep()
    bo.habits.patience = cy.habits.patience = 6
    world.play(among=[bo, cy])
    an.wake()
    world.until(lambda: chairs(bo).get("An") and an.table.records)
    world.play()
    assert len(an.table.roster) == 3


def test_strangers_who_deal_by_themselves_move_nobody(world):
    an, bo = sit_down(world, 2)
    world.play()
    strangers = [world.join(world.add(name, honest=False, patience=6)) for name in ("Yan", "Zed")]
    world.network.cut(strangers, [an, bo])
    world.play(among=strangers)
    world.network.heal()
    world.run(20)
    assert (len(an.table.records), an.table.apart.players, an.table.apart.preferred) == (
        1,
        ("Yan", "Zed"),
        False,
    )


def test_no_more_of_another_line_is_held_than_its_limit(world, monkeypatch):
    an, bo, cy = retire_cy(world)
    world.play(2, among=[an, bo])
    monkeypatch.setattr(forks, "MAX_BYTES", 4000)
    cy.start()
    world.run(10)
    assert 4000 < max(each.other.draft.size for each in cy.peer.gossip.forks.reached.values()) < 20_000
    assert cy.table.apart.price == -100
    cy.do("rejoin")
    world.until(lambda: cy.table.records == an.table.records, within=10)
