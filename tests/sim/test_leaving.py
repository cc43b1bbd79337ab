"""A seat that leaves or cheats retires at its price, and the rest finish the hand."""

import pytest
from msgspec.structs import replace

from engine import make_terms
from p2p.errors import Refused
from p2p.snapshot import Caught, Dealt, Ended, Voided
from protocol.identity import Identity
from protocol.log.calls import sign_leave
from tests.sim import crook
from tests.sim.game import KNOCKOUT
from tests.sim.scenes import add_bot, finish_alone, play_on, sit_down, stop_in_mid_hand, vote
from tests.sim.world import CATTE


@pytest.mark.parametrize(("seats", "price"), [(2, -50), (3, -100), (4, -100)])
def test_a_leaver_pays_the_price_that_they_were_shown_and_nobody_need_say_yes(world, seats, price):
    an, *rest = laptops = sit_down(world, seats, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    assert an.peer.price(["An"], "play").changes == {"An": price}
    pending = an.peer.store.pending(an.key)
    assert (pending.hand, pending.most) == (1, -price)
    an.exit(leave=True)
    world.until(lambda: an.peer is None, within=1)
    assert (an.kept, an.disk.secrets) == (False, b"")
    play_on(world, rest)
    report = rest[0].verdict()
    assert (report.verdict, report.unagreed, report.tally["An"]) == ("fair", (), price)
    assert [each.asked for each in report.records[0].retirements] == [("An",)]


def test_a_guest_who_leaves_with_a_bot_pays_as_any_other(world):
    an, bo = sit_down(world, 2, terms=CATTE)
    bot = add_bot(world, bo)
    stop_in_mid_hand(world, [an, bo, bot])
    for laptop in (bot, bo):
        laptop.exit(leave=True)
    world.until(lambda: an.told(Ended), within=2)
    assert (an.table.tally["Bo"], an.table.records[0].bots, an.table.unagreed) == (-100, ("Bot",), ())


def test_a_locked_pile_is_made_again_without_its_leaver(world):
    an, bo, cy = laptops = sit_down(world, terms=make_terms("ratatat"))
    stop_in_mid_hand(world, laptops)
    cy.exit(leave=True)
    world.until(lambda: an.table.remaking, within=1)
    play_on(world, [an, bo])
    assert (an.verdict().verdict, an.verdict().records[0].retired) == ("fair", ("Cy",))


def test_a_leave_that_a_crash_cuts_off_costs_its_price_on_resuming(world):
    an, bo, cy = laptops = sit_down(world, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    world.network.cut([cy], laptops)
    cy.exit(leave=True)
    cy.lose_power()
    world.network.heal()
    cy.start()
    play_on(world, [an, bo, cy])
    assert (cy.table.tally["Cy"], an.table.unagreed, an.told(Voided)) == (-100, (), [])


def test_two_leave_at_once_and_one_is_back_before_the_call_closes(world):
    an, bo, cy, di = laptops = sit_down(world, 4, terms=KNOCKOUT)
    stop_in_mid_hand(world, laptops)
    for laptop in (cy, di):
        laptop.exit(leave=True)
    di.kill()
    di.start()
    world.run(5)
    assert sorted(an.table.retired) == ["Cy", "Di"]
    play_on(world, [an, bo, di])
    assert (di.table.tally["Di"], an.told(Voided)) == (1, [])


def test_if_every_seat_leaves_nobody_pays_and_the_table_can_go_on(world):
    an, bo = laptops = sit_down(world, 2, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    for laptop in laptops:
        laptop.exit(leave=True)
    world.until(lambda: not world.running)
    for laptop in laptops:
        laptop.start()
    world.until(lambda: an.table.records and bo.table.records, within=10)
    assert (an.table.records[0].redealt, an.table.tally) == (True, {"An": 0, "Bo": 0})


def test_leaving_before_the_cards_are_dealt_is_free(world):
    an, bo, _ = sit_down(world, terms=CATTE)
    an.do("deal")
    world.until(lambda: bo.table.phase == "dealing")
    assert bo.peer.price(["Bo"], "play").changes == {}
    bo.exit(leave=True)
    world.until(lambda: an.told(Dealt), within=2)
    assert (an.told(Voided)[0].record.redealt, set(an.table.tally.values())) == (True, {0})
    assert an.table.roster == ("An", "Cy")


def test_a_hand_is_pending_from_the_moment_that_its_proofs_may_close(world):
    an, bo, _ = sit_down(world, terms=CATTE)
    an.do("deal")
    world.until(lambda: len(bo.table.shuffled) == 1)
    assert bo.store().pending(bo.key) is None
    world.until(lambda: len(bo.table.shuffled) == 3)
    assert (bo.table.words, bo.store().pending(bo.key).most) == (None, 100)


def test_a_leave_for_less_than_the_price_is_only_silence(world):
    an, bo = sit_down(world, 2, terms=CATTE)
    cy = world.join(world.add("Cy", honest=False))
    stop_in_mid_hand(world, [an, bo, cy])
    cy.peer.store.keep_leave(sign_leave(cy.identity, cy.peer.store.standing.began.hash, 30))
    world.run(10)
    assert (an.table.leaving, an.table.retired) == ((), ())
    vote(world, [an, bo], "Cy")
    assert (an.table.retired, an.table.unagreed) == (("Cy",), ("Cy",))
    world.until(lambda: cy.table.apart)
    assert (cy.table.apart.price, cy.table.retired) == (-100, ())


def test_a_leave_counts_even_if_its_status_shows_something_that_never_comes(world):
    an, bo, cy = laptops = sit_down(world)
    stop_in_mid_hand(world, laptops)
    status = cy.peer.status
    cy.peer.status = lambda: replace(status(), holds=(bytes(8),))
    cy.exit(leave=True)
    world.run(19)
    assert an.table.retired == ()
    world.run(3)
    assert (bo.table.retired, bo.table.unagreed) == (("Cy",), ())


def test_a_status_with_a_forged_leave_is_junk(world):
    (an,) = sit_down(world, 1)
    zed = world.join(world.add("Zed", honest=False))
    status, forged = zed.peer.status, sign_leave(Identity(bytes(32)), world.table, 0)
    zed.peer.status = lambda: replace(status(), wishes=replace(status().wishes, leave=forged))
    world.run(1)
    assert an.dropped == [zed.key]


def test_no_price_vanishes_in_a_new_deal(world):
    an, bo, cy, di = laptops = sit_down(world, 4, terms=CATTE)
    stop_in_mid_hand(world, laptops)
    cy.lose_power()
    an.do("drop", "Cy", True, "redeal")
    di.exit(leave=True)
    world.until(lambda: "Cy" in an.table.waiting)
    assert an.table.me.then is None  # So An is asked again.
    with pytest.raises(Refused, match="can't be dealt again"):
        an.do("drop", "Cy", True, "redeal")
    prices = an.peer.price(["Cy"], "play").changes
    vote(world, [an, bo], "Cy")
    play_on(world, [an, bo])
    assert {name: an.table.tally[name] for name in ("Cy", "Di")} == prices
    assert an.table.unagreed == ("Cy",)


def test_one_who_exits_with_the_last_step_pays_nothing(world):
    an, bo, cy = laptops = sit_down(world)
    finish_alone(world, laptops, an)
    an.exit(leave=True)
    world.run(1)
    world.network.taps.clear()
    world.until(lambda: an.peer is None)
    assert bo.table.records == cy.table.records == an.verdict().records


@pytest.mark.parametrize("leave", [False, True])
@pytest.mark.parametrize("closes", [False, True])
def test_one_who_exits_under_a_call_for_a_deal_is_dealt_out_for_nothing(world, closes, leave):
    an, bo, cy = sit_down(world, terms=CATTE, moves=False)
    late = cy if closes else None

    def hold_back(sender, receiver, frame):
        return [] if b"\xa4call" in frame and (sender is late or (not closes and receiver is cy)) else None

    world.network.taps.append(hold_back)
    an.do("deal")
    world.until(lambda: bo.peer.signer.opens)
    world.run(0.1)
    bo.exit(leave)
    world.run(0.1)
    world.network.taps.clear()
    world.run(20)
    assert (bo.peer, bo.kept, an.table.roster, an.table.phase) == (None, False, ("An", "Cy"), "playing")
    assert (set(an.table.tally.values()), len(an.told(Voided))) == ({0}, closes)


@pytest.mark.parametrize("kind", ["show", "move"])
def test_a_cheat_who_splits_the_others_is_retired_and_they_finish_one_hand(world, kind):
    an, bo = sit_down(world, 2)
    cy = world.add("Cy", honest=False)
    crook.sign_twice(world, cy, lambda signed: signed == kind)
    world.join(cy)
    world.play(among=[an, bo], within=5)
    assert (an.told(Voided), [each.cheats for each in an.table.records[0].retirements]) == ([], [("Cy",)])
    assert (an.table.records, bo.told(Caught)[0].charge.culprit) == (bo.table.records, "Cy")
