"""Networks that change or fail while a hand is being played."""

import signal
import time

import pytest

from p2p.net.links.pool import SILENT_TICKS
from tests.lan.players import agree, timed
from tests.lan.rooms import scenes

FRAGMENTS = ("ip frag-off & 0x3fff != 0", "ip6 nexthdr ipv6-frag")


def in_mid_hand(friends, an, linh, *others):
    """Linh holds her first turn."""
    opener = friends.open(an, 2 + len(others))
    held, *rest = friends.join(linh, auto=False), *map(friends.join, others)
    held.first("turn")
    return opener, held, *rest


def sleep_and_wake(sleeper, witness, address, seconds):
    turn, moves = sleeper.events("turn")[-1], len(witness.events("move"))
    sleeper.signal(signal.SIGSTOP)
    sleeper.laptop.assign(None)
    time.sleep(seconds)
    sleeper.laptop.assign(address)
    with timed("From waking until the others have the sleeper's move"):
        sleeper.signal(signal.SIGCONT)
        sleeper.play_on()
        witness.until(lambda: any(move["seat"] == turn["seat"] for move in witness.events("move")[moves:]))


def a_laptop_wakes_with_another_address_to_the_same_seat_and_cards(lan, friends, seconds=0):
    opener, sleeper = in_mid_hand(friends, *lan.laptops("An Linh"))
    sleep_and_wake(sleeper, opener, "192.168.1.77/24", seconds)
    agree(opener, sleeper)
    assert (len(sleeper.events("dealt")), len({turn["seat"] for turn in sleeper.events("turn")})) == (1, 1)


@pytest.mark.soak
def test_a_laptop_wakes_with_another_address_where_no_beacon_passes(lan, friends):
    an, linh = lan.laptops("An Linh")
    lan.drop_multicast(), lan.drop_broadcast()
    sleeper = friends.open(an, 2, auto=False)
    other = friends.join(linh, sleeper.first("table")["addresses"][0])
    sleeper.first("turn")
    sleep_and_wake(sleeper, other, "192.168.1.77/24", 1)
    agree(sleeper, other)


@pytest.mark.soak
def test_the_only_laptop_that_takes_calls_wakes_with_another_address(lan, friends):
    an, linh, minh = lan.laptops("An Linh Minh")
    an.firewall(), minh.firewall()
    opener, sleeper = friends.open(an, 3), friends.join(linh, auto=False)
    opener.sees(2)
    other = friends.join(minh)
    sleeper.first("turn")
    sleep_and_wake(sleeper, other, "192.168.1.77/24", 1)
    agree(opener, sleeper, other)


def a_small_mtu_with_fragments_dropped(lan, friends):
    laptops = an, linh = lan.laptops("An Linh", ipv6="fe80::{}/64")
    for laptop in laptops:
        laptop.sh("ip link set dev wlan0 mtu 1280")
    too_large = lan.drop(*FRAGMENTS, "udp length > 1208")
    opener = friends.open(an, 6, "--bots", 4, "--title", "🂡" * 48)
    assert friends.listed(linh, opener)["name"] == "🂡" * 48
    agree(opener, friends.join(linh))
    assert too_large.hits == 0


def test_a_hand_is_finished_through_each_of_these(rooms):
    rooms(
        scenes(
            a_laptop_wakes_with_another_address_to_the_same_seat_and_cards, a_small_mtu_with_fragments_dropped
        )
    )


@pytest.mark.soak
def test_a_laptop_wakes_after_its_links_have_ended(lan, friends):
    a_laptop_wakes_with_another_address_to_the_same_seat_and_cards(lan, friends, SILENT_TICKS + 7)


@pytest.mark.soak
def test_a_fifth_of_all_packets_are_lost(lan, friends):
    laptops, fault = lan.laptops("An Linh Minh Sara"), lan.lose(20)
    with timed("Finding the table and playing a hand"):
        friends.play(*laptops)
    assert fault.hits


@pytest.mark.soak
def test_a_partition_of_30_seconds_heals(lan, friends):
    an, linh, minh, sara = lan.laptops("An Linh Minh Sara")
    players = opener, held, *_ = in_mid_hand(friends, an, linh, minh, sara)
    sides = [f"{{ {one.port}, {other.port} }}" for one, other in ((an, minh), (linh, sara))]
    partition = lan.drop(*(f"iifname {one} oifname {other}" for one, other in (sides, sides[::-1])))
    held.play_on()
    time.sleep(30)
    assert "Linh" in opener.events("waiting")[-1]["for"]
    assert not opener.events("hand")
    with timed("From the healing to the end of the hand"):
        partition.mend()
        opener.first("hand")
    agree(*players)


@pytest.mark.soak
def test_many_faults_at_once(lan, friends):
    """VPNs, container bridges, a /21, no multicast, a small MTU, loss, two firewalls, and then a sleep."""
    extras = {"tun0": "10.8.0.2/24", "docker0": "172.17.0.1/16"}
    laptops = an, linh, minh, sara = lan.laptops(
        "An Linh Minh Sara", ipv4="10.0.{}.9/21", ipv6="fe80::{}/64", before=extras
    )
    for laptop in laptops:
        laptop.sh("ip route add default via 10.8.0.1; ip link set dev wlan0 mtu 1280")
    faults = [lan.drop_multicast(), lan.lose(10), an.firewall(), sara.firewall()]
    lan.drop(*FRAGMENTS)
    players = opener, sleeper, *_ = in_mid_hand(friends, an, linh, minh, sara)
    sleep_and_wake(sleeper, opener, "10.0.7.77/21", SILENT_TICKS + 2)
    agree(*players)
    assert all(fault.hits for fault in faults)
