"""What `doctor` tells a friend."""

import pytest


def problems(friends, laptop):
    return friends.run(laptop, "doctor").output.split("Problem: ")[1:]


@pytest.mark.soak
@pytest.mark.parametrize("device", ["wlan0", "bridge0"])
def test_a_sound_network_has_no_problem_whatever_its_name(lan, friends, device):
    an, linh = lan.laptops("An Linh", device=device, before={"docker0": "172.17.0.1/16"})
    friends.open(an, 2, "--title", "Friday")
    report = friends.run(linh, "doctor").output
    assert f'"Friday" is heard, and answers at {an.host}:47811' in report
    assert f"heard on other laptops: {an.host}." in report
    assert "Problem" not in report


@pytest.mark.soak
def test_the_openers_firewall_is_named(lan, friends):
    an, linh = lan.laptops("An Linh")
    an.firewall()
    friends.open(an, 2)
    [problem] = problems(friends, linh)
    assert f"does not answer at {an.host}:47811. Its firewall" in problem


def test_this_laptops_own_firewall_is_named(lan, friends):
    an = lan.laptop("An")
    an.firewall("tcp, udp")
    [problem] = problems(friends, an)
    assert "its firewall is the likely cause" in problem
    assert "ufw allow 47810/udp" in problem


@pytest.mark.soak
def test_a_vpn_that_blocks_the_lan_is_named(lan, friends):
    an = lan.laptop("An", before={"tun0": "10.8.0.2/24"})
    an.block("inet", "output", "oifname wlan0")
    [problem] = problems(friends, an)
    assert "1. Turn the VPN off" in problem


@pytest.mark.soak
def test_isolation_is_among_the_causes_when_nobody_is_heard(lan, friends):
    an, linh = lan.laptops("An Linh")
    lan.isolate(linh)
    friends.open(an, 2)
    [problem] = problems(friends, linh)
    assert "isolates laptops from each other. Try a phone's hotspot" in problem


@pytest.mark.soak
def test_a_laptop_with_no_network_is_told_so(lan, friends):
    [problem] = problems(friends, lan.laptop("An", ipv4=None))
    assert "Join the same Wi-Fi" in problem
