"""Meeting another version. The old one's bytes are those that release 1.1.0 sends."""

import asyncio

import pytest
from msgspec.structs import replace

from cli.lobby.doctor import finding_lines
from cli.lobby.listing import table_line
from cli.table.invitation import read_invitation
from p2p import diagnose
from p2p.address import Address
from p2p.client import join_table, resume_table
from p2p.discovery import Browser
from p2p.errors import Unreachable
from p2p.net import version
from p2p.net.discovery.datagrams import Beacon, decode, encode
from p2p.net.links import first_contact
from p2p.net.links.handshake import MAX_FRAME
from p2p.snapshot import Notice
from p2p.storage.metadata import Notes, read_note, write_note
from tests.p2p.clients import deal
from tests.p2p.meshes import SUMMARY, Loudhailer, closed, identity, until

TABLE, KEY = b"T" * 32, b"K" * 32
OLD_BEACON = (
    b"dealerless\x01B" + TABLE + b"\xba\xc3\x93\xc4\x20" + KEY + b"\xc2\x99\xa6Friday\xa5catte\xa5house"
    b"\xb2Catte, house rules\x92\xa2An\xa4Linh\x00\x01\xc3\x3c"
)
OLD_KNOCK = b"dealerless\x01K" + TABLE + b"\xba\xc3\x92\xc4\x20" + KEY + b"\xc0"
OLD_GREETING = b"dealerless\x01\x93\xc4\x20" + b"N" * 32 + b"\xc4\x20" + TABLE + b"\xc2"
OLD_FAREWELL = b"dealerless\x01\xc0"  # A dialler's, once it has read our greeting.
OUR_FAREWELL = b"dealerless\x02\xc0"  # Release 1.1.0 makes "Upgrade yours" of this.
NEW_BEACON = b"dealerless\x03B" + TABLE + b"\xba\xc3 anything"
NEW_HELLO = b"dealerless\x03 Upgrade at evil.example"


def greeter(greeting, heard):
    async def greet(channel):
        channel.write([greeting])
        heard.append(await channel.read(MAX_FRAME))

    return greet


def listed(*datagrams):
    browser = Browser()
    for place, data in enumerate(datagrams):
        browser.heard(decode(data), Address(f"192.168.1.{7 + place}", 5000))
    return browser.listings


async def notices(client):
    await client.close()
    return [event.text async for event in client.events() if isinstance(event, Notice)]


@pytest.mark.parametrize(
    ("beacon", "title", "refusal", "advice"),
    [
        (OLD_BEACON, "Friday", "Its players must upgrade", "Ask its players to upgrade"),
        (NEW_BEACON, "A table of another version", "Upgrade yours", "Upgrade Dealerless on this laptop"),
    ],
    ids=["older", "newer"],
)
async def test_the_list_the_doctor_and_a_join_say_who_must_upgrade(friends, beacon, title, refusal, advice):
    (listing,) = listed(beacon)
    assert not listing.compatible
    assert [each.target for each in read_invitation(title).destinations([listing])] == [listing]
    assert table_line(listing).startswith(f"{title}, at 192.168.1.7:47811.")
    assert refusal in table_line(listing)
    assert advice in finding_lines(await diagnose._table(listing))[1]
    with pytest.raises(Unreachable, match=refusal):
        await join_table(friends.profile("Bo"), listing, name="Bo")


def test_a_table_can_be_joined_once_one_of_its_players_has_upgraded():
    (listing,) = listed(OLD_BEACON, encode(Beacon(TABLE, 1, KEY, False, SUMMARY)))
    assert (listing.compatible, listing.why_not) == (True, None)


@pytest.mark.parametrize(
    ("greeting", "refusal"),
    [(OLD_GREETING, "Its players must upgrade"), (NEW_HELLO, "Upgrade yours")],
    ids=["older", "newer"],
)
async def test_both_are_told_when_we_join_by_address(net, monkeypatch, greeting, refusal):
    monkeypatch.setattr(first_contact, "PATIENCE_IF_REFUSED", 0)
    linh, heard = await net.node("Linh", table=None), []
    with pytest.raises(Unreachable, match=refusal):
        await linh.mesh.reach([await net.impostor("Sam", greeter(greeting, heard))])
    await until(lambda: heard)
    assert heard == [OUR_FAREWELL]


async def test_an_open_table_is_told_once_of_each_kind_of_caller_in_words_of_its_own(net, friends):
    an = await friends.open("An", local=True)
    an.address = Address("127.0.0.1", an.port)
    for hello in [OLD_FAREWELL, NEW_HELLO] * 5:
        channel = await net.channel(an)
        assert (await channel.read(MAX_FRAME)).startswith(b"dealerless\x02")
        channel.write([hello])
        assert await closed(channel)
    assert await notices(an) == [
        "Someone with an older Dealerless can't join this table. They must upgrade.",
        "Someone with a newer Dealerless can't join this table. Upgrade yours to play with them.",
    ]


async def test_whoever_resumes_is_told_which_friend_must_upgrade(net, friends):
    table = await friends.seat("An", "Bo")
    await deal(table)
    await asyncio.gather(*(client.close() for client in table))
    bo, heard = friends.profile("Bo").identity, []
    address = await net.impostor(bo, greeter(OLD_GREETING, heard))
    folder = friends.profile("An").table(bytes.fromhex(table[0].snapshot.table))
    write_note(folder, replace(read_note(folder, Notes), peers={bo.key.hex(): [str(address)]}))
    an = friends.keep(await resume_table(friends.profile("An")))
    await until(lambda: len(heard) > 1)
    assert await notices(an) == ["Bo has an older Dealerless, and must upgrade to return to the table."]


@pytest.mark.parametrize("datagram", [OLD_BEACON, OLD_KNOCK], ids=["beacon", "knock"])
async def test_an_old_peer_that_is_only_heard_is_dialled_so_that_both_are_told(net, datagram):
    an, heard, sam = await net.node("An", local=False), [], identity("Sam").key
    port = (await net.impostor("Sam", greeter(OLD_GREETING, heard))).port.to_bytes(2, "big")
    data = datagram.replace(TABLE + b"\xba\xc3", net.table + port).replace(KEY, sam)
    an.mesh.announce(SUMMARY)
    with Loudhailer() as raw:
        await until(lambda: raw.broadcast(data) or heard, pause=0.2)
    assert (heard[0], an.mismatches[0], an.log) == (OUR_FAREWELL, (sam, "older"), [])


def test_a_notice_comes_again_only_after_a_while(monkeypatch):
    told = version.UpgradeNotices()
    assert [bool(told.due(name, "older")) for name in ("Bo", "Bo", None, "Cy")] == [True, False, False, True]
    monkeypatch.setattr(version, "REMIND_EVERY", 0)
    assert told.due("Bo", "older")
