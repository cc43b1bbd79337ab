"""What keeps a table quick, as counts: syncs, checks and replies. Times are for benchmarks/."""

from collections import Counter
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import pytest

from p2p.core.sync.frames import Push, StatusFrame, Want, read_frame
from p2p.core.sync.gossip import SharedChecks
from p2p.snapshot import Caught, Notice, Voided
from p2p.storage.secrets import DiskVault
from protocol.deal.deal import Deal
from protocol.identity import Identity
from protocol.wire import pack
from tests.sim.crook import break_the_deal
from tests.sim.scenes import play_on, sit_down, stop_in_mid_hand
from tests.sim.world import CATTE, World

SHUFFLED = Path(__file__).parent.parent / "stored" / "1" / "shuffled"


def share_checks(laptops):
    checks = SharedChecks()
    for laptop in laptops:
        laptop.make_peer = partial(laptop.make_peer, checks=checks)


def test_a_seat_syncs_once_for_each_entry_of_a_deal_and_once_for_its_secrets(world):
    _, bo, _ = laptops = sit_down(world, terms=CATTE)
    world.play()
    with patch.object(bo.disk, "sync", wraps=bo.disk.sync) as sync, patch.object(bo.disk, "erase") as erase:
        for laptop in laptops:
            laptop.habits.moves = False
        bo.do("deal")
        world.until(lambda: bo.table.awaited == ("An",) and bo.table.phase == "dealing")
        world.until(lambda: bo.peer.signer.last_entry.kind == "show")
    # The call, the key, the shuffle, its proof and the show.
    assert Counter(call.args[0] for call in sync.call_args_list) == {"journal": 5, "secrets-2": 1}
    assert not erase.called


def test_a_restart_with_two_hands_secrets_keeps_the_new_and_erases_the_old(world):
    an, bo = laptops = sit_down(world, 2, terms=CATTE)
    world.play()
    an.do("deal")
    world.until(lambda: bo.peer.signer.last_entry.kind == "shuffle")
    bo.kill()
    bo.disk.lose_power()
    assert len(DiskVault(bo.disk.backup()).hands) == 2
    bo.start()
    world.until(lambda: bo.table.phase == "playing")
    world.run(0.5)
    assert DiskVault(bo.disk.backup()).hands == {bo.peer.store.standing.began.hash}
    play_on(world, laptops)
    assert (bo.told(Voided), bo.told(Notice)) == ([], [])


def test_a_table_that_release_1_0_0_left_between_a_shuffle_and_its_proof_plays_on():
    world = World()
    world.table = (SHUFFLED / "table").read_bytes()
    for number in (1, 2):
        laptop = world.add(str(number))
        laptop.identity = Identity(bytes([number]) * 32)
        laptop.key = laptop.identity.key
        laptop.disk.files = {path.name: path.read_bytes() for path in (SHUFFLED / str(number)).iterdir()}
        laptop.start()
    line = laptop.peer.store.line
    stopped_at = line.tip
    assert (line.replica.deal.kind, laptop.table.hand) == ("proof", 2)
    world.network.dial()
    play_on(world, world.laptops)
    assert line.holds(stopped_at)
    for laptop in world.laptops:
        assert (laptop.verdict().verdict, laptop.verdict().hands, laptop.told(Voided)) == ("fair", 2, [])


@pytest.mark.parametrize(("sharing", "times"), [(True, 1), (False, 3)])
def test_only_peers_that_share_their_checks_check_an_entry_once(world, sharing, times):
    an, *others = laptops = [world.add(name) for name in ("An", "Bo", "Cy")]
    share_checks(laptops if sharing else [])
    world.open(an)
    for laptop in others:
        world.join(laptop)
    with patch.object(Deal, "_read", autospec=True, side_effect=Deal._read) as read:
        stop_in_mid_hand(world, laptops)
    assert set(Counter(call.args[2] for call in read.call_args_list).values()) == {times}


@pytest.mark.parametrize("sharers", [3, 2], ids=["the cheat too", "the others"])
def test_sharing_checks_hides_no_cheat(sharers):
    world = World(seed=1)
    an, bo, mal = laptops = [world.add("An"), world.add("Bo"), world.add("Mal", honest=False)]
    break_the_deal(world, mal, fault="duplicated card")
    share_checks(laptops[:sharers])
    world.open(an)
    for laptop in (bo, mal):
        world.join(laptop)
    an.do("deal")
    world.until(lambda: an.told(Caught) and bo.told(Caught))
    assert {each.told(Caught)[0].charge.culprit for each in (an, bo)} == {"Mal"}


def behind(world):
    """A watcher has missed a deal, and hears of it from four players. Gives the Wants that it sends."""
    players, wants = sit_down(world, 4), []
    wu = world.join(world.add("Wu", wish="watch"))
    world.play()

    def tap(sender, receiver, data):
        frame = read_frame(data)
        wants.extend([(world.now, receiver)] if sender is wu and isinstance(frame, Want) else [])
        return [] if (receiver is wu and isinstance(frame, Push)) or (sender is wu and wants) else None

    world.network.taps.append(tap)
    stop_in_mid_hand(world, players)
    return wu, wants


def test_a_peer_that_is_behind_asks_one_neighbour_at_a_time_and_then_the_next(world):
    wu, wants = behind(world)
    world.until(lambda: len({receiver for _, receiver in wants}) == 3)
    firsts = sorted({receiver: at for at, receiver in reversed(wants)}.values())
    assert all(1.9 < later - earlier < 2.5 for earlier, later in pairwise(firsts))
    world.network.taps.clear()
    world.until(lambda: wu.table.phase == "playing", within=5)


def test_a_peer_asks_for_nothing_while_frames_wait_to_be_read_unless_they_never_end(world):
    wu, _ = behind(world)
    world.until(lambda: any(each.due for each in wu.peer.gossip.fetcher._neighbours.values()))
    peer, an, now = wu.peer, world.laptops[0], world.now + 2
    frames = []
    for turn in range(100):
        peer.receive(an.key, status_of(an), now)
        peer.tick(now)
        frames += [turn for _, data, _ in peer.frames() if isinstance(read_frame(data), Want)]
    assert frames[0] > 60
    wu.kill()  # Its clock is ahead of the world's now.


def status_of(laptop):
    return pack(StatusFrame(laptop.peer.gossip.statements._data, 0))
