"""Finding the table from laptops, and through access points, that make it hard."""

import re
import subprocess
import sys

import pytest

from p2p.net.discovery.udp import PORTS
from p2p.net.links.listener import USUAL_PORTS
from tests.lan.players import agree, timed, until
from tests.lan.rooms import scenes

SQUAT = """
import socket, sys
held = [socket.socket(type=getattr(socket, f"SOCK_{each.split(':')[0]}")) for each in sys.argv[1:]]
for each, wanted in zip(held, sys.argv[1:]):
    each.bind(("", int(wanted.split(":")[1])))
    each.type == socket.SOCK_STREAM and each.listen()
print(flush=True)
sys.stdin.read()
"""


def squat(lan, laptop, *ports):
    """Another program holds these ports."""
    command = [*laptop.enter, sys.executable, "-c", SQUAT, *ports]
    holder = lan.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    assert holder.stdout.readline()


def is_found_and_played(friends, an, linh):
    opener = friends.open(an, 2)
    assert friends.listed(linh, opener)["address"] == f"{an.host}:{opener.first('table')['port']}"
    return agree(opener, friends.join(linh))


def the_default_route_leaves_by_a_dead_end(lan, friends):
    laptops = lan.laptops("An Linh", before={"tun0": "10.8.0.2/24"})
    for laptop in laptops:
        laptop.sh("ip route add default via 10.8.0.1")
    assert is_found_and_played(friends, *laptops)


def every_laptop_has_the_same_container_bridge(lan, friends):
    laptops = lan.laptops("An Linh Minh", before={"docker0": "172.17.0.1/16"})
    own_calls = [
        each.block("inet", "output", "ip daddr 172.17.0.1 tcp flags syn", verdict="accept")
        for each in laptops
    ]
    friends.play(*laptops)
    assert [each.hits for each in own_calls] == [0, 0, 0]


def the_lan_is_the_last_of_25_interfaces_and_one_fails_every_send(lan, friends):
    laptops = lan.laptops("An Linh", device="eth24", before={f"eth{n}": f"10.{n}.0.1/24" for n in range(24)})
    lan.drop_broadcast()  # Linux lets a socket join only 20 multicast groups.
    faults = [each.block("inet", "output", "oifname eth0") for each in laptops]
    assert is_found_and_played(friends, *laptops)
    assert all(fault.hits for fault in faults)


def with_multicast_dropped_broadcast_uses_the_real_netmask(
    lan, friends, addresses=("10.0.4.9/22", "10.0.6.9/22")
):
    fault = lan.drop_multicast()
    assert is_found_and_played(
        friends, lan.laptop("An", ipv4=addresses[0]), lan.laptop("Linh", ipv4=addresses[1])
    )
    assert fault.hits


def with_broadcast_dropped_too_the_line_on_the_openers_screen_works(lan, friends):
    an, linh, minh = lan.laptops("An Linh Minh", before={"docker0": "172.17.0.1/16"})
    faults = [lan.drop_multicast(), lan.drop_broadcast()]
    opener = friends.start(an, "open", "catte", "--players", 3, "--hands", 1, "--auto", "--ui", "plain")
    address = opener.until(lambda: re.search(r"dealerless join (\S+:\d+)", opener.output))[1]
    assert friends.run(linh, "tables", "--json", "--wait", 1).output == "[]"
    held, other = friends.join(linh, address, auto=False), friends.join(minh, address)
    until(lambda: linh.connections() == {an.host, minh.host})
    held.play_on()
    agree(held, other)
    assert opener.wait() == 0
    assert all(fault.hits for fault in faults)


def the_usual_ports_are_taken(lan, friends):
    an, linh = lan.laptops("An Linh")
    squat(lan, an, f"STREAM:{USUAL_PORTS[0]}", f"DGRAM:{PORTS[0]}")
    assert is_found_and_played(friends, an, linh)
    assert USUAL_PORTS[0] < friends.processes[0].first("table")["port"] < 49152


@pytest.mark.soak
def test_every_usual_port_is_taken_on_the_joiners_side_too(lan, friends):
    an, linh = lan.laptops("An Linh")
    squat(lan, an, *(f"STREAM:{port}" for port in USUAL_PORTS))
    squat(lan, linh, f"DGRAM:{PORTS[0]}")
    assert is_found_and_played(friends, an, linh)


@pytest.mark.soak
def test_a_forbidden_port_gives_way_to_another(lan, friends):
    an, linh = lan.laptops("An Linh")
    an.enter = [*an.enter, "setpriv", "--bounding-set=-net_bind_service"]
    opener = friends.open(an, 2, "--port", 80)
    assert friends.listed(linh, opener)["address"] == f"{an.host}:{USUAL_PORTS[0]}"
    assert (friends.join(linh).wait(), opener.wait()) == (0, 0)
    assert f"this table is on {USUAL_PORTS[0]}" in opener.errors


@pytest.mark.soak
def test_ipv6_is_broken(lan, friends, ipv6):
    fault = lan.drop("ether type ip6 meta l4proto tcp")  # Its beacons arrive, and its connections hang.
    an, linh = lan.laptops("An Linh", ipv6=ipv6)
    opener = friends.open(an, 2)
    assert len(friends.listed(linh, opener)["addresses"]) == 2
    assert friends.join(linh, "[fe80::1]:47811").wait() == 3
    agree(opener, friends.join(linh))
    assert fault.hits


@pytest.mark.soak
def test_ipv4_is_broken(lan, friends, ipv6):
    fault = lan.drop("ether type ip meta l4proto tcp")
    friends.play(*lan.laptops("An Linh", ipv6=ipv6))
    assert fault.hits


@pytest.mark.soak
def test_ipv6_is_off_on_one_laptop(lan, friends, ipv6):
    an, linh = lan.laptops("An Linh", ipv6=ipv6)
    if an.sh("echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6 || echo locked"):
        pytest.skip("/proc/sys is read-only here")
    assert an.sh("ip -6 address") == ""
    assert is_found_and_played(friends, an, linh)


def test_link_local_ipv6_is_all_there_is(lan, friends, ipv6):
    an, linh, minh = lan.laptops("An Linh Minh", ipv4=None, ipv6=ipv6)
    opener = friends.open(an, 3)
    agree(opener, friends.join(linh), friends.join(minh, opener.first("table")["addresses"][0]))


def a_table_that_cannot_be_reached_gets_its_likely_causes(lan, friends, cause="isolation"):
    an, linh = lan.laptop("An"), lan.laptop("Linh", before={"tun0": "10.8.0.2/24"})
    fault = lan.isolate(linh) if cause == "isolation" else linh.block("inet", "output", "oifname wlan0")
    address = friends.open(an, 2).first("table")["addresses"][0]
    with timed("From `join` to its message"):
        attempts = [friends.join(linh, profile="searching"), friends.join(linh, address, profile="typing")]
        assert [attempt.wait() for attempt in attempts] == [3, 3]
    for attempt in attempts:
        assert all(words in attempt.errors for words in ("VPN", "Wi-Fi", "each other", "dealerless doctor"))
    assert fault.hits


@pytest.mark.soak
def test_a_name_with_no_resolver_to_answer_gets_a_message(lan, friends):
    linh = lan.laptop("Linh", before={"tun0": "10.8.0.2/24"})
    linh.sh("ip link set dev tun0 arp off; ip route add default dev tun0")
    with timed("From `join` to its message"):
        attempt = friends.run(linh, "join", "ans-laptop.invalid:47811", status=3)
    assert "Use its address in numbers" in attempt.errors


def test_the_table_is_found_on_each_of_these_networks(rooms):
    networks = (
        the_default_route_leaves_by_a_dead_end,
        every_laptop_has_the_same_container_bridge,
        the_lan_is_the_last_of_25_interfaces_and_one_fails_every_send,
        with_multicast_dropped_broadcast_uses_the_real_netmask,
        with_broadcast_dropped_too_the_line_on_the_openers_screen_works,
        the_usual_ports_are_taken,
        a_table_that_cannot_be_reached_gets_its_likely_causes,
    )
    rooms(scenes(*networks))


@pytest.mark.soak
def test_broadcast_uses_a_small_netmask_too(lan, friends):
    with_multicast_dropped_broadcast_uses_the_real_netmask(lan, friends, ("10.0.0.17/28", "10.0.0.30/28"))


@pytest.mark.soak
def test_a_vpn_that_blocks_the_network_is_among_the_likely_causes(lan, friends):
    a_table_that_cannot_be_reached_gets_its_likely_causes(lan, friends, "vpn")
