"""Private tables: the code, its proof, and the limit on guesses."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p.common.rate_limit import MAX_SENDERS
from p2p.errors import NeedsCode, Unreachable
from p2p.net.links import first_contact as contact
from p2p.net.links.handshake import MAX_FRAME, Greeting, HandshakeMessage, Refusal, SignedClaim, read_hello
from p2p.net.links.table_code import ALL_TRIES, HOST_TRIES, Exchange, Tries, new_code, normal_code
from p2p.net.links.tls import Channel
from protocol.wire import Malformed, pack, unpack
from protocol.words import WORDS
from tests.p2p.meshes import exchange, hello, identity, until

CODE = "-".join(WORDS[number] for number in (3, 77, 140, 251))
WRONG = "-".join(WORDS[number] for number in (3, 77, 140, 250))
TABLE, AN, LINH, SAM = (bytes([number]) * 32 for number in range(4))


@pytest.fixture(autouse=True)
def _quick_refusals(monkeypatch):
    monkeypatch.setattr(contact, "PATIENCE_IF_REFUSED", 0)


def test_a_code_is_four_words_and_fresh():
    made = {new_code() for _ in range(20)}
    assert len(made) > 1
    assert all(re.fullmatch("[a-z]+(-[a-z]+){3}", code) and normal_code(code) == code for code in made)


@given(
    st.lists(st.sampled_from(WORDS), min_size=4, max_size=4),
    st.sampled_from(["-", " ", "  ", "", "_", ", ", " – ", "\t", "\u00a0"]),
    st.sampled_from([str.upper, str.title, str.lower]),
)
def test_a_code_is_read_in_any_case_and_spacing(words, gap, case):
    typed = f" {case(gap.join(words))}\r\n"
    assert normal_code(typed).replace("-", "") == "".join(words)


@given(st.text(st.characters(), max_size=300))
def test_anything_typed_can_be_tried_as_a_code(text):
    assert len(normal_code(text).encode()) < 10_000


def agree(dialler, listener):
    one, other = Exchange(*dialler, dialling=True), Exchange(*listener, dialling=False)
    return one.finish(other.offer) == other.finish(one.offer)[::-1]


def test_the_proof_is_bound_to_the_code_the_table_and_both_identities():
    ours = (CODE, TABLE, LINH, AN)
    assert agree(ours, ours)
    for theirs in (
        (WRONG, TABLE, LINH, AN),
        (CODE, SAM, LINH, AN),
        (CODE, TABLE, SAM, AN),
        (CODE, TABLE, LINH, SAM),
    ):
        assert not agree(ours, theirs)


def test_a_confirmation_cannot_be_echoed():
    one, other = (Exchange(CODE, TABLE, LINH, AN, dialling=role) for role in (True, False))
    sent, expected = one.finish(other.offer)
    assert sent != expected


@pytest.mark.parametrize(
    "spoil",
    [
        lambda offer: b"",
        lambda offer: offer + b"\0",
        lambda offer: b"A" + offer[1:],
        lambda offer: b"B" + bytes(32),
        lambda offer: b"B" + (1).to_bytes(32, "little"),
        lambda offer: b"B" + (2).to_bytes(32, "little"),
    ],
    ids=["empty", "trailing byte", "own side", "small order", "identity", "off the curve"],
)
def test_a_bad_offer_is_malformed(spoil):
    one, other = (Exchange(CODE, TABLE, LINH, AN, dialling=role) for role in (True, False))
    with pytest.raises(Malformed):
        one.finish(spoil(other.offer))


async def test_the_code_admits_a_friend_through_any_peer(net):
    an = await net.node("An", code=CODE)
    linh = await net.node("Linh", table=None, code=CODE.upper().replace("-", "  "))
    minh = await net.node("Minh", table=None, code=CODE.replace("-", ""))
    await linh.reach(an)
    await minh.reach(linh)
    assert await exchange(an, linh)
    assert await exchange(linh, minh)


@pytest.mark.parametrize(("code", "sentence"), [(None, "is private"), (WRONG, "not this table's code")])
async def test_without_the_code_there_is_no_link(net, code, sentence):
    an, sam = await net.node("An", code=CODE), await net.node("Sam", table=None, code=code)
    with pytest.raises(NeedsCode, match=sentence):
        await sam.mesh.reach([an.address])
    assert an.log == sam.log == []


async def test_a_wrong_code_is_sent_nothing_to_test_other_codes_against(net, monkeypatch):
    an = await net.node("An", code=CODE)
    heard, read = [], Channel.read

    async def spy(channel, limit):
        frame = await read(channel, limit)
        if channel.remote == an.address:
            heard.append(frame)
        return frame

    monkeypatch.setattr(Channel, "read", spy)
    with pytest.raises(Refusal):
        await net.guest(an, "Sam", WRONG)
    _, offer, last = heard
    assert len(unpack(offer, HandshakeMessage).data) == 33
    assert unpack(last, HandshakeMessage) == HandshakeMessage("wrong code", b"")


async def test_an_open_table_cannot_pose_as_a_private_one(net):
    sam, linh = await net.node("Sam"), await net.node("Linh", table=None, code=CODE)
    with pytest.raises(Unreachable, match="has no code"):
        await linh.mesh.reach([sam.address])
    assert linh.log == []


async def test_a_listener_that_takes_any_code_is_refused(net):
    async def pretend(channel):
        channel.write([hello(Greeting(bytes(32), net.table, True))])
        key = (await read_hello(channel, SignedClaim)).claim.key
        guess = Exchange(WRONG, net.table, key, identity("Sam").key, dialling=False)
        confirmation, _ = guess.finish(unpack(await channel.read(MAX_FRAME), HandshakeMessage).data)
        channel.write([pack(HandshakeMessage(None, data)) for data in (guess.offer, confirmation, b"")])
        while True:
            await channel.receive()

    linh = await net.node("Linh", table=None, code=CODE)
    with pytest.raises(NeedsCode):
        await linh.mesh.reach([await net.impostor("Sam", pretend)])
    assert (linh.log, linh.mesh.table) == ([], b"")


async def use_up_tries(net, node):
    reasons = []
    for number in range(HOST_TRIES[0] + 1):
        with pytest.raises(Refusal) as refusal:
            await net.guest(node, f"Stranger {number}", WRONG)
        reasons.append(refusal.value.reason)
    assert reasons == ["wrong code"] * HOST_TRIES[0] + ["tries"]


async def test_guesses_run_out_but_a_friend_who_waits_gets_in(net, clock):
    an, linh = await net.node("An", code=CODE), await net.node("Linh", table=None, code=CODE)
    await use_up_tries(net, an)
    with pytest.raises(Refusal, match="tries"):
        await net.guest(an, "Linh", CODE)
    clock.now += 1 / HOST_TRIES[1]
    assert await linh.reach(an) == an.key


async def test_a_joiner_waits_for_a_try_by_itself(net, clock, monkeypatch):
    an, linh = await net.node("An", code=CODE), await net.node("Linh", table=None, code=CODE)
    await use_up_tries(net, an)
    refused = contact.FirstContact.refused

    def time_passes(self, reason):
        refused(self, reason)
        clock.now += 1 / HOST_TRIES[1]

    monkeypatch.setattr(contact.FirstContact, "refused", time_passes)
    assert await linh.reach(an) == an.key


async def test_guesses_never_keep_out_those_who_have_been_in(net, clock):
    an = await net.node("An", code=CODE)
    (await net.guest(an, "Linh", CODE)).abort()
    await until(lambda: not an.links)
    an.mesh.know({}, {identity("Minh").key})
    await use_up_tries(net, an)
    await net.guest(an, "Linh", CODE)
    await net.guest(an, "Minh", CODE)
    await until(lambda: len(an.links) == 2)


def test_one_host_cannot_use_up_everyones_tries(clock):
    tries = Tries()
    assert sum(tries.take("stranger") for _ in range(1000)) == HOST_TRIES[0]
    assert tries.take("friend")


def test_many_hosts_share_one_limit_and_bounded_memory(clock):
    tries, seconds = Tries(), 1000
    taken = 0
    for number in range(10 * seconds):
        taken += tries.take(f"host {number}")
        clock.now += 0.1
    assert ALL_TRIES[1] * seconds <= taken <= ALL_TRIES[0] + ALL_TRIES[1] * seconds
    assert len(tries._rates._left) <= MAX_SENDERS


def test_the_right_code_costs_no_try(clock):
    tries = Tries()
    for _ in range(100):
        assert tries.take("friend")
        tries.refund("friend")
