"""Mal signs twice, writes false calls and replays statuses."""

from functools import partial

import pytest
from msgspec.structs import replace

from engine import make_terms
from p2p.core.sync.frames import Push, StatusFrame, read_frame
from p2p.snapshot import Notice
from protocol.log.entries import make_step
from protocol.log.transcript import SIDE, STEP
from protocol.records import TWO_ENTRIES
from protocol.wire import pack
from tests.dishonest.evening import Evening, status_in
from tests.p2p.meshes import identity
from tests.protocol.log.scribe import record, verify
from tests.sim.crook import sign_twice

CATTE = make_terms("catte")


def other_move(evening, entry):
    """Sound, as the one that Mal made there was."""
    moves = {pack([verb, None]) for verb in ("stay", "fold")} - {entry.payload}
    return evening.entry(evening.mal, "move", moves.pop(), entry.previous)


def mals_move(evening):
    return next(entry for entry in evening.entries_of(evening.mal) if entry.kind == "move")


@pytest.mark.parametrize("kind", ["key", "shuffle", "proof", "reveal", "show", "move"])
def test_two_entries_sent_to_different_peers_are_found(kind):
    evening = Evening(bend=partial(sign_twice, chosen=kind.__eq__))
    evening.an.habits.hands = 1
    report = evening.only_mal_is_named(TWO_ENTRIES)
    outcome = evening.mal_was_retired if kind in ("show", "move") else evening.was_dealt_again_for_nothing
    assert outcome(report.records[0])


def test_a_second_entry_sent_hands_later_to_one_peer_leaves_the_finished_hands_standing():
    evening = Evening()
    evening.play(hands=2)
    before = evening.line.records
    evening.hold(evening.mal)
    evening.world.network.cut([evening.mal], [evening.an, evening.wu])
    evening.push(other_move(evening, mals_move(evening)))
    report = evening.only_mal_is_named(TWO_ENTRIES)
    assert (report.records[:2], report.charges[0].hand) == (before, 1)
    assert evening.mal_was_retired(report.records[2])


@pytest.mark.parametrize("erased", [False, True], ids=["secrets held", "secrets erased"])
def test_a_second_entry_before_the_next_call_takes_no_finished_hand_back(erased):
    evening = Evening()
    an, world = evening.an, evening.world
    evening.play()
    (ended,), twin = evening.line.records, other_move(evening, mals_move(evening))
    if erased:
        an.exit()
        world.until(lambda: not an.peer)
        assert not an.disk.secrets
        an.start()
        world.run(3)
    evening.push(twin)
    first, second = evening.only_mal_is_named(TWO_ENTRIES).records
    assert (first, second.players, an.told(Notice)) == (ended, ("An", "Bo"), [])


def test_a_cheat_who_is_caught_just_as_a_call_closes_splits_nobody():
    evening = Evening()
    an, bo, world = evening.an, evening.bo, evening.world
    bo.do("stand")
    world.run(1)
    evening.play()
    twin, before = other_move(evening, mals_move(evening)), evening.line.tip
    bo.do("sit")
    world.run(1)

    def keep_the_call_from_an(sender, receiver, frame):
        return [] if receiver is an and an.peer.signer.opens and frame != pack(Push(twin.data)) else None

    world.network.taps.append(keep_the_call_from_an)
    an.do("deal")
    world.until(lambda: bo.peer.store.standing.playing)
    assert evening.line.tip == before
    evening.push(twin)
    world.network.taps.remove(keep_the_call_from_an)
    evening.play()
    assert an.transcript() == bo.transcript()
    assert [charge.culprit for charge in bo.verdict().charges] == ["Mal"]
    assert bo.verdict().records[-1].players == ("An", "Bo")
    assert [laptop.table.split_off for laptop in evening.honest] == [()] * 3


def test_evidence_off_the_line_is_kept_with_the_steps_that_lead_to_it():
    evening = Evening()
    evening.play()
    evening.hold(evening.mal)
    side = make_step([other_move(evening, mals_move(evening))])
    evening.allege(evening.entry(evening.mal, "key", after=side.point), path=[side.entries])
    evening.world.run(1)
    evening.only_mal_is_named(evening.an.table.charges[0].reason)
    assert record(SIDE, side) in evening.wu.transcript()


def test_a_flood_of_evidence_leaves_one_piece_in_each_transcript():
    evening = Evening()
    evening.hold(evening.bo)
    evening.push(*(evening.entry(evening.mal, "move", bytes([number])) for number in range(50)))
    evening.bo.habits.moves = True
    evening.only_mal_is_named("an entry out of turn")
    assert len(evening.an.peer.store.evidence.hashes) < 10


def test_a_second_entry_for_another_table_does_not_spoil_the_transcript():
    evening = Evening()
    withhold = evening.stall_at_the_keys(evening.bo)
    evening.serve([evening.entry(evening.mal, "key", table=bytes(32))])
    assert evening.hung_up_on(evening.mal)
    evening.world.network.taps.remove(withhold)
    evening.nobody_is_named()


@pytest.mark.parametrize(
    ("lie", "signed"),
    [
        ({}, True),
        ({"tallies": [0, 5, 0]}, False),
        ({"names": ["An", "ＡN", "Bo"]}, False),
        ({"hosts": (None, None, identity("Zed").key)}, False),
    ],
    ids=["no lie", "a wrong tally", "a friend's name", "a friend as a bot"],
)
def test_nobody_signs_a_false_call(lie, signed):
    evening = Evening()
    (entry,) = evening.call(evening.an, evening.mal, evening.bo, **lie)
    evening.push(entry)
    evening.nobody_is_named()
    assert [entry.payload in laptop.disk.read("journal") for laptop in evening.friends] == [signed] * 2


@pytest.mark.parametrize("way", ["deals again", "plays on", "invents a price"])
def test_one_who_goes_on_alone_moves_nobodys_line(way):
    evening = Evening(CATTE)
    evening.hold(evening.mal)
    outcome = evening.line.replica.outcome([evening.mal.key], way != "deals again", {})
    if way == "invents a price":
        outcome = replace(outcome, stops=tuple(replace(stop, price=stop.price - 1) for stop in outcome.stops))
    call, head = evening.call(evening.mal, outcome=outcome), evening.line.tip
    own = verify(evening.an.transcript() + record(STEP, call))
    evening.push(*call)
    evening.serve(call)
    evening.world.run(10)
    assert {laptop.peer.store.head for laptop in evening.honest} == {head}
    for laptop in evening.friends:
        laptop.do("drop", "Mal")
    evening.mal.kill()
    evening.play()
    for report in (laptop.verdict() for laptop in evening.honest):
        assert (report.verdict, report.records[0].retired) == ("fair", ("Mal",))
    if way == "invents a price":
        assert (own.verdict, own.charges) == ("damaged", ())
    elif way == "plays on":
        assert (own.verdict, sorted(own.unagreed)) == ("fair", ["An", "Bo"])
    else:
        (void,) = own.records
        assert (void.dropped, void.by, set(void.tally.values())) == (("An", "Bo"), ("Mal",), {0})


def test_an_old_wish_to_leave_does_not_put_a_player_out():
    evening, heard = Evening(), []
    world, an, bo, mal = evening.world, evening.an, evening.bo, evening.mal

    def overhear(sender, receiver, data):
        if (sender, receiver) == (bo, mal) and isinstance(frame := read_frame(data), StatusFrame):
            heard.append(frame)

    evening.hold(bo)
    world.network.taps.append(overhear)
    bo.exit(leave=True)
    world.until(lambda: bo.peer is None and an.table.phase == "between")
    world.network.taps.remove(overhear)
    world.join(bo)
    evening.hold(bo)

    # An has forgotten every counter, and hears of Bo only what Mal chooses.
    an.kill()
    world.network.cut([an], [bo, evening.wu])
    world.network.taps.append(mute := lambda sender, receiver, data: [] if sender is bo else None)
    world.network.taps.append(old := partial(only_the_old, bo, heard))
    an.start()
    world.until(lambda: mal.key in an.links)
    for frame in heard:
        mal.send(frame, an)
    world.run(3)
    assert an.peer.gossip.presence.status(bo.key).wishes.leave
    assert an.table.roster == ("An", "Mal", "Bo")
    assert all(bo.key in entry.payload for entry in an.peer.signer.opens.values())

    world.network.heal()
    world.network.taps[:] = [tap for tap in world.network.taps if tap not in (mute, old)]
    evening.nobody_is_named()


def only_the_old(laptop, heard, sender, receiver, data):
    frame = read_frame(data)
    is_new = isinstance(frame, StatusFrame) and status_in(frame).author == laptop.key and frame not in heard
    return [] if is_new else None
