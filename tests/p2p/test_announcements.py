"""What strangers hear of a table."""

import pytest

from engine import make_terms
from p2p.client import open_table
from p2p.net.discovery import datagrams
from tests.p2p.clients import Friends, until


@pytest.fixture
async def friends(tmp_path):
    friends = Friends(tmp_path)
    yield friends
    await friends.close()


@pytest.fixture
def beacons(monkeypatch):
    """As they go on the wire."""
    sent = []

    def broadcast(_, message):
        if isinstance(message, datagrams.Beacon) and message.summary:
            sent.append(datagrams.encode(message))

    monkeypatch.setattr("p2p.net.discovery.udp.Sockets.broadcast", broadcast)
    return sent


@pytest.mark.parametrize(
    ("title", "announced"),
    [
        (None, "Private table"),
        (" ", "Private table"),
        ("Linh's table", "Private table"),  # These three are what release 1.1.0 stored.
        ("Bàn của Linh", "Private table"),
        ("میز Linh", "Private table"),
        ("Captain's table", "Captain's table"),
    ],
)
async def test_no_laptop_at_a_private_table_announces_a_name_or_the_stake(friends, beacons, title, announced):
    terms = make_terms("catte", options={"stake": 2000})
    linh = friends.keep(
        await open_table(friends.profile("Linh"), terms, name="Linh", title=title, private=True, port=0)
    )
    await friends.join("Mina", linh, code=linh.code)
    await until(lambda: len({datagrams.decode(each).key for each in beacons}) == 2)
    heard = {(each.summary.title, each.summary.about) for each in map(datagrams.decode, beacons)}
    assert heard == {(announced, "Catte, house rules")}
    assert not [each for each in beacons if b"Linh" in each or b"Mina" in each]


async def test_an_open_table_says_whose_it_is(friends, beacons):
    await friends.open("Linh")
    await until(lambda: beacons)
    summary = datagrams.decode(beacons[0]).summary
    assert (summary.title, summary.about) == ("Linh's table", "Catte, house rules, stake 20")
