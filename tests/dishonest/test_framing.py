"""Mal, or a stranger, tries to have an honest player blamed or a hand voided."""

import pytest
from msgspec.structs import replace

from p2p.core.sync.frames import EvidenceFrame, Push, StatusFrame
from protocol.log.entries import entry_body, make_step, recall_entry
from protocol.log.transcript import EVIDENCE, SIDE, STEP, header
from protocol.wire import pack
from tests.dishonest.evening import Evening
from tests.protocol.log.cases import NEUTRAL
from tests.protocol.log.scribe import record, verify


@pytest.fixture
def evening():
    evening = Evening()
    evening.hold(evening.mal)
    return evening


def stranger(evening, name="Zed"):
    return evening.world.join(evening.world.add(name, wish="watch", honest=False))


def forged(evening):
    body = entry_body(evening.world.table, evening.line.tip, evening.bo.key, "move", b"")
    return [recall_entry(body + evening.mal.identity.sign("entry", body))]


def altered(evening):
    entry = evening.entries_of(evening.bo)[-1]
    body = entry.body[:-1] + bytes([entry.body[-1] ^ 1])
    return [entry, recall_entry(body + entry.data[len(body) :])]


def stale(evening):
    """Sound where it was made, and out of turn now."""
    return evening.entries_of(evening.bo)[-1:]


def of_two_steps(evening):
    return [entry for entry in evening.entries_of(evening.bo) if entry.kind == "shuffle"]


def repeated(evening):
    return stale(evening) * 2


def a_call(evening):
    return evening.entries_of(evening.bo)[:1]


@pytest.mark.parametrize("make", [forged, altered, stale, of_two_steps, repeated, a_call])
def test_what_proves_nothing_costs_its_sender_the_link(evening, make):
    entries = sorted(make(evening), key=lambda entry: entry.body)
    assert verify(evening.an.transcript() + record(EVIDENCE, entries)).verdict == "damaged"
    evening.allege(*entries)
    assert evening.hung_up_on(evening.mal)
    evening.nobody_is_named()


def test_every_entry_of_the_night_may_be_replayed(evening):
    evening.nobody_is_named()
    evening.hold(evening.mal)
    for laptop in evening.friends:
        laptop.kill()  # So that neither remembers having seen them.
        laptop.start()
        evening.world.run(2)
    evening.push(*evening.entries_of(evening.an), *evening.entries_of(evening.bo))
    evening.nobody_is_named()


def test_a_player_who_writes_a_step_again_after_a_crash_is_not_blamed():
    evening = Evening()
    world, bo = evening.world, evening.bo
    evening.hold(bo)
    world.network.taps.append(lose := lambda sender, receiver, data: [] if sender is bo else None)
    backup = bo.disk.backup()
    bo.do("move", "stay")
    sent = [bo.peer.signer.last_entry]
    bo.kill()
    world.network.taps.remove(lose)
    evening.referee.twinned.add(bo.key)
    evening.referee.excuse(bo)
    bo.disk = backup
    bo.start()
    world.until(lambda: evening.line.standing.call.number > sent[0].previous.number and bo.table.view.legal)
    bo.do("move", "fold")
    world.until(lambda: bo.peer.signer.last_entry.payload == pack(["fold", None]))
    evening.push(*sent)
    evening.allege(*sent, bo.peer.signer.last_entry)
    assert evening.hung_up_on(evening.mal)
    evening.nobody_is_named()


def test_a_players_entry_and_call_after_one_step_are_not_taken_for_two_entries():
    evening = Evening()
    an, zed = evening.an, stranger(evening)
    withhold = evening.stall_at_the_keys(evening.mal)
    an.kill()
    an.start()
    evening.world.until(lambda: an.peer.signer.opens)
    (call,) = an.peer.signer.opens.values()
    assert call.previous == evening.bo.peer.gossip.acceptor.pool.pending[an.key].previous
    evening.serve([evening.entry(zed), call])
    assert evening.hung_up_on(evening.mal)
    evening.world.network.taps.remove(withhold)
    evening.nobody_is_named()


def test_a_watchers_throwaway_key_cannot_void_a_hand(evening):
    zed = stranger(evening)
    one, other = evening.entry(zed), evening.entry(zed, "key")
    evening.push(one, other, by=zed)
    evening.allege(one, other, by=zed)
    assert evening.hung_up_on(zed)
    evening.nobody_is_named()


@pytest.mark.parametrize("way", ["as a path", "as a line"])
def test_a_stranger_cannot_cheat_on_a_line_of_their_own_under_a_friends_name(evening, way):
    yan, zed, start = stranger(evening, "Yan"), stranger(evening), evening.line.point(1)
    call = evening.call(yan, zed, names=["Yan", "Bo"], after=start)
    false = evening.entry(zed, after=make_step(call).point)
    if way == "as a path":
        evening.allege(false, path=[call], by=zed)
    else:
        evening.serve(call, proofs=[[false]], by=zed)
    evening.nobody_is_named()

    first, rest = header(3) + record(STEP, evening.line.step(1)), record(EVIDENCE, [false])
    assert verify(first + record(SIDE, call) + rest).verdict == "damaged"
    # As a file of its own it holds, but against the stranger's key.
    assert [charge.key for charge in verify(first + record(STEP, call) + rest).charges] == [zed.key]


@pytest.mark.parametrize("what", ["status", "entry", "evidence"])
def test_a_key_of_small_order_signs_nothing(evening, what):
    fits_all = NEUTRAL + bytes(32)
    status = pack(replace(evening.mal.peer.status(), author=NEUTRAL, counter=1)) + fits_all
    entry = entry_body(evening.world.table, evening.line.tip, NEUTRAL, "move", b"") + fits_all
    evening.mal.send(
        {
            "status": StatusFrame(status, 0),
            "entry": Push(entry),
            "evidence": EvidenceFrame((), pack([entry])),
        }[what]
    )
    evening.world.run(0.1)
    assert evening.hung_up_on(evening.mal)
    assert all(len(laptop.table.people) == 4 for laptop in evening.honest)
    evening.nobody_is_named()
