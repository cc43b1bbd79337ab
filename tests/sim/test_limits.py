"""A stranger floods the table. The hand goes on, and what its players hold stops growing."""

import gc
import sys
from itertools import count
from types import FunctionType, MethodType, ModuleType

import pytest

from p2p.core.log.pending import MAX_PEOPLE
from p2p.core.sync import gossip
from p2p.core.sync.frames import ChatFrame, Push, Reply, StatusFrame, Want, read_frame
from p2p.core.sync.presence import FORGET_AFTER, STRANGERS_PER_LINK
from p2p.core.sync.serve import REPLIES
from p2p.core.sync.statements import AUTHORS_CHAT
from p2p.core.sync.status import Chat, Status, Wishes, sign_statement
from p2p.snapshot import Said
from protocol.identity import Identity
from protocol.log.calls import Call, PackedTerms, Place
from protocol.log.entries import CALL, START, Position, sign_entry
from protocol.wire import pack
from tests.sim.game import LOW_CARD
from tests.sim.scenes import person, play_on, sit_down, stop_in_mid_hand

FLOOD = 250
counters = count(10**15)


def throwaway(world):
    return Identity(world.random.randbytes(32))


def status_of(world, identity, head, name="Zed"):
    wishes = Wishes(name, "watch")
    status = Status(world.table, identity.key, next(counters), wishes, head, head, bytes(16), (), (), (), ())
    return StatusFrame(sign_statement(identity, status), 0)


def chat_of(world, identity):
    return ChatFrame(sign_statement(identity, Chat(world.table, identity.key, next(counters), "x" * 400)))


def proposal_of(world, identity, head):
    places = [
        Place(key, "Zed", world.random.randbytes(16), 0) for key in (identity.key, world.laptops[0].key)
    ]
    call = Call(tuple(places), PackedTerms.of(LOW_CARD))
    return Push(sign_entry(identity, world.table, head, CALL, pack(call)).data)


def early_entry_of(world, identity):
    return Push(
        sign_entry(identity, world.table, Position(next(counters), bytes(32)), "key", bytes(4000)).data
    )


FLOODS = {
    "statuses": lambda world, zed, head: status_of(world, zed, head, f"Zed {world.random.random():.9f}"),
    "statuses of throwaway keys": lambda world, zed, head: status_of(world, throwaway(world), head),
    "chat": lambda world, zed, head: chat_of(world, zed),
    "chat of throwaway keys": lambda world, zed, head: chat_of(world, throwaway(world)),
    "wants": lambda world, zed, head: Want((START,), ()),
    "replies": lambda world, zed, head: Reply((), (), (), head, Position(10**6, bytes(32)), ()),
    "early entries": lambda world, zed, head: early_entry_of(world, zed),
    "proposals": proposal_of,
    "proposals of throwaway keys": lambda world, zed, head: proposal_of(world, throwaway(world), head),
}


def size_of(root):
    """In bytes, of all that a peer holds but its disk, and the simulator's own memo of signatures."""
    seen, todo, size = {id(root.store.journal._folder), id(gossip.is_signed)}, [root], 0
    while todo:
        item = todo.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType | MethodType):
            seen.add(id(item))
            size += sys.getsizeof(item)
            todo += gc.get_referents(item)
    return size


def with_a_stranger(world, count=2):
    return sit_down(world, count), world.join(world.add("Zed", wish="watch", honest=False))


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_fills_neither_memory_nor_disk(world, kind, monkeypatch):
    monkeypatch.setattr("p2p.core.log.pending.MAX_SEEN", FLOOD // 2)
    (an, _), zed = with_a_stranger(world)
    sizes, written = [], an.disk.size("journal")
    for _ in range(2):
        for _ in range(FLOOD):
            zed.send(FLOODS[kind](world, zed.identity, an.peer.store.head), an)
        world.run(0.5)
        sizes.append(size_of(an.peer))
    assert sizes[1] - sizes[0] < 16 * FLOOD
    assert (an.disk.size("journal"), an.dropped) == (written, [])


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_holds_up_no_hand(world, kind):
    (an, bo), zed = with_a_stranger(world)
    world.network.cut([zed], [bo])  # So that An relays it, down the link that the hand needs.
    zed.kill()
    zed.start()
    world.run(10)

    def pour():
        for _ in range(4):
            zed.send(FLOODS[kind](world, zed.identity, an.peer.store.head))
        world.at(world.now + 0.005, pour)

    pour()
    world.run(0.05)
    world.play(among=[an, bo], within=0.5)


def test_a_strangers_proposals_do_not_push_out_a_friends(world):
    (an, bo), zed = with_a_stranger(world)
    world.network.taps.append(lambda sender, receiver, _: [] if (sender, receiver) == (bo, an) else None)
    an.do("deal")
    world.until(lambda: bo.table.me.ready)
    world.network.taps.clear()
    world.until(lambda: an.peer.signer.opens)
    bo.do("refuse_deal")
    world.until(lambda: bo.peer.gossip.acceptor.pool.proposals)
    for _ in range(40):
        an.send(proposal_of(world, zed.identity, an.peer.store.head), bo)
    world.run(1)
    world.play(among=[an, bo], within=2)


def test_a_link_speaks_for_only_a_few_strangers(world):
    (an, _), zed = with_a_stranger(world)
    for _ in range(20):
        zed.send(status_of(world, throwaway(world), an.peer.store.head), an)
    world.run(0.1)
    assert len(an.table.people) == 2 + STRANGERS_PER_LINK


def test_a_strangers_chat_is_cut_short_and_a_friends_still_arrives(world):
    (an, bo), zed = with_a_stranger(world)
    for _ in range(100):
        zed.send(chat_of(world, zed.identity))
    bo.do("say", "hello")
    world.run(0.1)
    assert [said.name for said in an.told(Said)] == ["Zed"] * AUTHORS_CHAT[0] + ["Bo"]


def test_guests_share_one_allowance_of_replies_and_players_have_their_own(world):
    (an, bo), zed = with_a_stranger(world)
    world.play(among=[an, bo])
    answered = []
    world.network.taps.append(
        lambda sender, to, frame: answered.append(to) if isinstance(read_frame(frame), Reply) else None
    )
    for _ in range(200):
        zed.send(Want((START,), ()), an)
    bo.send(Want((START,), ()), an)
    world.run(0.01)
    assert (answered.count(zed), answered.count(bo)) == (REPLIES[0], 1)


def test_a_relay_cannot_make_a_player_seem_silent(world):
    (an, bo), zed = with_a_stranger(world)

    def outrun(sender, receiver, data):
        if (sender, receiver) == (bo, an) and isinstance(frame := read_frame(data), StatusFrame):
            zed.send(StatusFrame(frame.status, 10**6), an)

    world.network.taps.append(outrun)
    world.run(20)
    assert person(an, "Bo").silent_since is None


@pytest.mark.parametrize(
    "junk", [b"", b"\xc1", pack(Push(b"x" * 99)), pack(StatusFrame(b"x" * 9000, 0))], ids=len
)
def test_junk_ends_its_link_and_nothing_else(world, junk):
    laptops, zed = with_a_stranger(world)
    stop_in_mid_hand(world, laptops)
    zed.send(junk)
    play_on(world, laptops)
    assert [(laptop.dropped, laptop.table.charges) for laptop in laptops] == [([zed.key], ())] * 2


def test_a_crowd_of_phantoms_keeps_no_friend_out_and_is_forgotten(world):
    (an,) = sit_down(world, 1)
    head = an.peer.store.head

    def bring(key, *identities):
        an.linked(key)
        for identity in identities:
            an.receive(key, pack(status_of(world, identity, head)))

    for _ in range(MAX_PEOPLE):
        bring(throwaway(world).key, *(throwaway(world) for _ in range(STRANGERS_PER_LINK)))
    assert len(an.table.people) == 1 + MAX_PEOPLE
    world.join(world.add("Bo"))
    world.play()
    world.run(FORGET_AFTER + 1)
    assert len(an.peer.gossip.presence.heard) == 1
