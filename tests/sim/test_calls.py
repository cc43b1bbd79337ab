"""Calls that hang, pile up or can't be signed, and requests that make no sense."""

from dataclasses import replace

import pytest
from msgspec.structs import replace as changed

from p2p.core.log.acceptor import UPGRADE
from p2p.core.log.signer import MAX_OPEN
from p2p.core.sync.forks import UNEXPLAINED
from p2p.core.sync.frames import Reply, read_frame
from p2p.core.sync.status import Asking
from p2p.errors import Refused
from p2p.snapshot import Notice, Stopped, Voided
from protocol.log.calls import PackedTerms, first_step
from protocol.log.entries import pack_entries
from protocol.wire import pack
from tests.sim.game import LOW_CARD
from tests.sim.scenes import finish_alone, play_on, sit_down, stop_in_mid_hand, vote

NEWER = replace(LOW_CARD, version=2)


def lose_calls(sender, receiver, frame):
    return [] if b"\xa4call" in frame else None


def hang_a_call_over_the_last_step(world):
    """An signs a call to drop Cy, which reaches nobody. Then Cy's last entry arrives."""
    an, bo, cy = laptops = sit_down(world)
    finish_alone(world, laptops, cy)
    world.network.taps.append(lose_calls)
    world.network.cut([cy], laptops)
    an.do("drop", "Cy")
    bo.do("drop", "Cy")
    world.until(lambda: an.peer.signer.opens)
    world.network.heal()
    world.network.taps[:] = [lose_calls]
    return laptops


def test_a_result_is_shown_once_the_call_that_hung_over_it_cannot_close(world):
    an, _, cy = hang_a_call_over_the_last_step(world)
    world.until(lambda: an.table.records, within=10)
    assert an.table.records == cy.table.records


def test_a_result_under_an_open_call_is_hidden_until_its_missing_signer_is_dropped(world):
    an, bo, cy = hang_a_call_over_the_last_step(world)
    bo.lose_power()
    world.run(20)
    assert an.peer.store.line.tip == cy.peer.store.line.tip
    assert (an.table.records, an.table.waiting) == ((), ("Bo",))
    an.do("drop", "Bo")
    assert an.table.records == cy.table.records


def test_calls_that_never_close_do_not_pile_up(world):
    an, bo = laptops = sit_down(world, 2)
    stop_in_mid_hand(world, laptops)
    world.network.taps.append(lose_calls)
    for _ in range(MAX_OPEN + 4):
        an.kill()
        an.start()
        world.run(1)
    assert len(an.peer.signer.opens) == MAX_OPEN
    world.network.taps.clear()
    play_on(world, laptops)
    assert not bo.told(Voided)


@pytest.mark.parametrize(("seat", "name"), [(0, "BO"), (1, "Dunce")])
def test_nobody_signs_a_call_that_misnames_someone(world, seat, name):
    zed = world.open(world.add("Zed", honest=False), LOW_CARD)
    bo, cy = (world.join(world.add(each)) for each in ("Bo", "Cy"))
    write = zed.peer.proposer._write

    def misname(plan, seating):
        call = write(plan, seating)
        places = list(call.players)
        places[2 - seat] = changed(places[2 - seat], name=name)
        return changed(call, players=tuple(places))

    zed.peer.proposer._write = misname
    zed.do("deal")
    world.run(10)
    assert zed.peer.signer.opens
    assert (bo.peer.signer.opens, cy.table.roster) == ({}, ("Zed",))


def test_an_ask_for_rules_that_this_release_lacks_is_reported_once(world):
    (an,) = sit_down(world, 1)
    zed = world.join(world.add("Zed", honest=False))
    zed.peer.choices = zed.peer.choices.wishing(ask=Asking(1, PackedTerms.of(NEWER), own=True))
    world.run(10)
    assert an.table.ask is None
    assert ["Upgrade" in notice.text for notice in an.told(Notice)] == [True]


@pytest.mark.parametrize("is_the_tables", [True, False])
def test_a_first_step_is_refused_for_newer_rules_or_for_another_table(world, is_the_tables):
    zed = world.open(world.add("Zed", honest=False), LOW_CARD)
    first = first_step(
        zed.identity, "Zed", "Friday", NEWER if is_the_tables else LOW_CARD, world.random.randbytes
    )

    def swap(sender, receiver, data):
        frame = read_frame(data)
        return (
            [pack(changed(frame, steps=(pack_entries(first.entries),)))] if isinstance(frame, Reply) else None
        )

    an = world.add("An", honest=False)
    world.network.taps.append(swap)
    if is_the_tables:
        zed.peer.gossip._table = zed.peer.gossip.statements._table = world.table = first.point.hash
        world.run(3)
    an.start(door=zed)
    world.run(3)
    assert (an.table, an.told(Stopped), an.dropped) == (
        (None, [Stopped(UPGRADE)], []) if is_the_tables else (None, [], [zed.key])
    )


def test_players_whose_line_nobody_sends_count_as_silent(world):
    an, bo, cy = laptops = sit_down(world)
    stop_in_mid_hand(world, laptops)
    world.network.taps.append(
        lambda _, to, data: [] if to is cy and isinstance(read_frame(data), Reply) else None
    )
    cy.sleep()
    vote(world, [an, bo], "Cy")
    cy.wake()
    world.run(UNEXPLAINED + 3)
    assert (cy.table.apart, [each.name for each in cy.table.people if each.silent_since]) == (
        None,
        ["An", "Bo"],
    )


def test_a_move_is_refused_out_of_turn_or_twice(world):
    laptops = sit_down(world, 2)
    with pytest.raises(Refused, match="No cards"):
        laptops[0].do("move", "stay")
    mover = stop_in_mid_hand(world, laptops)
    (other,) = (laptop for laptop in laptops if laptop is not mover)
    with pytest.raises(Refused, match="not your turn"):
        other.do("move", "stay")
    other.kill()
    mover.kill()
    mover.start()
    mover.do("move", "stay")
    with pytest.raises(Refused, match="Your move is made"):
        mover.do("move", "fold")
