"""Crashes, backups, copies and full disks."""

import pytest

from p2p.errors import ProfileError
from p2p.snapshot import Notice, Stopped, Voided
from p2p.storage.secrets import SECRETS, DiskVault
from tests.sim.disk import FULL, Crash
from tests.sim.scenes import add_bot, person, play_on, sit_down, stop_in_mid_hand, vote
from tests.sim.world import CATTE


def stage(laptop):
    deal = laptop.peer.store.line.replica.deal
    return "call" if laptop.peer.signer.opens else deal.kind if deal and deal.awaited else "between"


@pytest.mark.parametrize("everyone", [False, True], ids=["one", "everyone"])
@pytest.mark.parametrize("when", ["between", "call", "key", "shuffle", "proof", "show", "move", "reveal"])
def test_a_power_cut_at_any_stage_costs_no_hand(world, when, everyone):
    an, bo, cy = sit_down(world)
    an.habits.hands = 1
    world.until(lambda: stage(bo) == when)
    victims = (an, bo, cy) if everyone else (bo,)
    for laptop in victims:
        laptop.lose_power()
    world.run(1)
    for laptop in victims:
        laptop.start()
    world.until(lambda: all(each.table.records for each in (an, bo, cy)), within=5)
    assert [sorted(record.players) for record in bo.verdict().records] == [["An", "Bo", "Cy"]]
    assert not an.told(Voided)


@pytest.mark.parametrize("write", range(1, 40))
def test_a_crash_between_any_two_writes_costs_no_hand(world, write):
    an, bo = sit_down(world, 2, hands=1, think=0.5)
    bo.disk.crash_at = bo.disk.writes + write
    world.until(lambda: bo.peer is None)
    bo.start()
    world.until(lambda: an.table.records and bo.table.records, within=5)
    assert (an.verdict().verdict, an.verdict().hands, an.told(Voided)) == ("fair", 1, [])


def test_a_power_cut_that_keeps_a_secret_and_loses_its_call_is_no_damage(world, monkeypatch):
    an, bo = sit_down(world, 2)
    an.habits.hands, sync = 1, bo.disk.sync

    def fail_after_the_secret(name):
        sync(name)
        if name in SECRETS and bo.disk.secrets:
            bo.disk.files = dict(bo.disk.durable)
            raise Crash

    with monkeypatch.context() as patched:
        patched.setattr(bo.disk, "sync", fail_after_the_secret)
        world.until(lambda: bo.peer is None)
    assert (bool(bo.disk.secrets), bo.store().standing.playing) == (True, False)
    bo.start()
    world.until(lambda: an.table.records and bo.table.records, within=5)
    assert (bo.told(Notice), an.told(Voided)) == ([], [])


def test_quitting_during_a_deal_keeps_no_secret_of_the_hand_before(world):
    _, bo = sit_down(world, 2)
    world.play()
    (earlier,) = DiskVault(bo.disk.backup()).hands
    bo.do("deal")
    world.until(lambda: stage(bo) == "shuffle")
    bo.exit()
    world.until(lambda: bo.peer is None)
    (kept,) = DiskVault(bo.disk.backup()).hands
    assert kept != earlier


def test_a_player_returns_to_the_same_seat_and_cards(world):
    laptops = sit_down(world, terms=CATTE)
    mover = stop_in_mid_hand(world, laptops)
    before = mover.table
    mover.lose_power()
    world.run(20)
    mover.start()
    world.until(lambda: (mover.table.view, mover.table.words) == (before.view, before.words), within=5)
    play_on(world, laptops)
    assert mover.verdict().records[0].words == before.words


def test_a_move_made_before_the_others_are_back_is_held(world):
    laptops = sit_down(world)
    mover = stop_in_mid_hand(world, laptops)
    for laptop in laptops:
        laptop.kill()
    mover.start()
    mover.do("move", "fold")
    assert not mover.table.view.legal
    for laptop in laptops:
        if laptop is not mover:
            laptop.start()
    world.until(lambda: all(each.table.view.turn != mover.table.view.seat for each in laptops), within=5)
    assert laptops[0].table.view.history[-1].move == "fold"


@pytest.mark.parametrize("lost", [1, 9, 60])
def test_a_torn_last_record_is_repaired(world, lost):
    an, bo = laptops = sit_down(world, 2)
    stop_in_mid_hand(world, laptops)
    bo.kill()
    bo.disk.files["journal"] = bo.disk.files["journal"][:-lost]
    bo.start()
    play_on(world, laptops)
    assert bo.transcript() == an.transcript()
    assert not [name for name in bo.disk.files if name.endswith(".damaged")]


def test_damage_in_the_middle_of_a_journal_is_kept_aside_and_fetched_again(world):
    an, bo = sit_down(world, 2)
    world.play(2)
    bo.kill()
    journal = bytearray(bo.disk.files["journal"])
    journal[len(journal) // 2] ^= 1
    bo.disk.files["journal"] = bytes(journal)
    world.referee.note_damage(bo)
    bo.start()
    world.play()
    assert bo.transcript() == an.transcript()
    assert [name for name in bo.disk.files if name.endswith(".damaged")]


def test_a_journal_from_a_newer_release_is_refused_and_left_alone(world):
    (an,) = sit_down(world, 1)
    an.kill()
    newer = an.disk.files["journal"].replace(b"journal\n\0\1", b"journal\n\0\2")
    an.disk.files["journal"], an.honest = newer, False
    with pytest.raises(ProfileError, match="Upgrade"):
        an.start()
    assert an.disk.files["journal"] == newer


def restore(world, laptop, backup):
    laptop.kill()
    laptop.disk = backup
    world.referee.twinned.add(laptop.key)
    world.referee.excuse(laptop)
    laptop.start()


def test_a_backup_from_before_a_move_makes_no_cheat(world):
    laptops = sit_down(world)
    mover = stop_in_mid_hand(world, laptops)
    backup = mover.disk.backup()
    mover.do("move", "stay")
    world.run(1)
    restore(world, mover, backup)
    mover.do("move", "fold")
    play_on(world, laptops)
    assert {laptop.verdict().verdict for laptop in laptops} == {"fair"}
    assert next(line.move for line in mover.table.view.history if line.move) == "stay"


def test_a_backup_without_the_hands_secret_counts_as_silent_and_plays_the_next(world):
    an, bo, cy = laptops = sit_down(world)
    backup = bo.disk.backup()
    stop_in_mid_hand(world, laptops)
    restore(world, bo, backup)
    an.habits.moves = cy.habits.moves = True
    world.until(lambda: an.table.waiting == ("Bo",))
    world.run(3)
    assert ("lacks a secret" in bo.told(Notice)[0].text, an.table.retired) == (True, ())
    vote(world, [an, cy], "Bo", then="redeal")
    play_on(world, laptops)
    world.play()
    assert (bo.table.roster, bo.verdict().verdict) == (("An", "Bo", "Cy"), "fair")


def test_a_host_who_has_lost_a_secret_does_not_wait_for_their_own_bot(world):
    (an,) = sit_down(world, 1, terms=CATTE)
    bot, backup = add_bot(world, an), an.disk.backup()
    stop_in_mid_hand(world, [an, bot])
    assert an.peer.store.pending(an.key) is None
    restore(world, an, backup)
    world.until(lambda: an.told(Voided) and bot.table.records, within=10)
    assert an.table.records == bot.table.records


def test_a_leave_that_a_backup_has_undone_holds_nobody_up(world):
    an, bo, cy = laptops = sit_down(world)
    stop_in_mid_hand(world, laptops)
    backup = cy.disk.backup()
    bo.kill()
    cy.exit(leave=True)
    world.until(lambda: an.table.leaving)
    restore(world, cy, backup)
    world.run(1)
    bo.start()
    play_on(world, laptops)
    assert an.table.records[0].retired == ()


def test_two_copies_that_move_differently_make_no_cheat(world):
    laptops = sit_down(world)
    mover = stop_in_mid_hand(world, laptops)
    one, other = (laptop for laptop in laptops if laptop is not mover)
    copy = world.copy(mover)
    world.referee.twinned.add(mover.key)
    world.network.cut([copy], [one])
    world.network.cut([mover], [other])
    copy.start()
    mover.do("move", "stay")
    copy.do("move", "fold")
    world.run(20)
    copy.kill()
    world.network.heal()
    play_on(world, laptops)
    assert {laptop.verdict().verdict for laptop in laptops} == {"fair"}


def test_a_player_is_told_of_a_copy_that_keeps_taking_their_place(world):
    an, bo = sit_down(world, 2)
    copy = world.copy(bo)
    for _ in range(5):
        world.network.cut([bo], [an])
        copy.start()
        world.run(10)
        copy.kill()
        world.network.heal()
        world.run(2)
    assert [notice.text[:22] for notice in bo.told(Notice)] == ["A copy of this profile"]


def test_a_laptop_whose_clock_went_back_is_still_heard(world):
    an, bo = sit_down(world, 2)
    bo.kill()
    bo.skew, bo.wish = -900.0, "watch"
    bo.start()
    world.run(2)
    assert (person(an, "Bo").wish, bo.told(Notice)) == ("watch", [])


@pytest.mark.parametrize("write", range(1, 30, 2))
def test_a_full_disk_stops_its_peer_and_loses_nothing(world, write):
    an, bo = sit_down(world, 2, hands=1, think=0.5)
    bo.disk.full_at = bo.disk.writes + write
    world.until(lambda: bo.peer is None)
    assert bo.events[-1] == Stopped(FULL)
    bo.disk.full_at = None
    bo.start()
    world.until(lambda: an.table.records and bo.table.records, within=5)
    assert (bo.verdict().verdict, bo.verdict().hands) == ("fair", 1)


def test_secrets_last_until_the_next_hand_is_dealt(world):
    an, bo = sit_down(world, 2)
    world.play()
    first = bo.disk.secrets
    assert first
    an.do("deal")
    world.until(lambda: bo.table.phase == "playing")
    world.run(0.3)
    assert first[-32:] not in bo.disk.secrets
    assert bo.disk.durable["faces"]


def test_exiting_keeps_secrets_in_mid_hand_and_erases_them_between_hands(world):
    _, bo = laptops = sit_down(world, 2)
    stop_in_mid_hand(world, laptops)
    bo.exit()
    world.until(lambda: bo.peer is None)
    assert bo.disk.secrets
    bo.start()
    play_on(world, laptops)
    bo.exit()
    world.until(lambda: bo.peer is None)
    assert not bo.disk.secrets
