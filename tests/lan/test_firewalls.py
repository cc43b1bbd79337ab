"""Laptops that take no calls."""

import pytest

from tests.lan.players import agree

REJECT = "reject with tcp reset"


@pytest.mark.parametrize("verdict", ["drop", pytest.param(REJECT, marks=pytest.mark.soak)])
def test_a_firewalled_opener_dials_back(lan, friends, verdict):
    an, linh = lan.laptops("An Linh")
    firewall = an.firewall(verdict=verdict)
    friends.play(an, linh)
    assert firewall.hits


@pytest.mark.soak
def test_a_firewalled_opener_dials_back_to_a_typed_address_with_no_multicast_or_broadcast(lan, friends):
    an, linh = lan.laptops("An Linh")
    faults = [an.firewall(), lan.drop_multicast(), lan.drop_broadcast()]
    opener = friends.open(an, 2, "--private")
    table = opener.first("table")
    agree(opener, friends.join(linh, table["addresses"][0], "--code", table["code"]))
    assert all(fault.hits for fault in faults)


def test_the_opener_relays_between_two_firewalled_players(lan, friends):
    an, linh, minh = lan.laptops("An Linh Minh")
    firewalls = [linh.firewall(), minh.firewall()]
    opener, held, other = friends.open(an, 3), friends.join(linh, auto=False), friends.join(minh)
    held.first("turn")
    held.ask(say="good luck")
    assert other.first("chat")["text"] == "good luck"
    assert linh.connections() == minh.connections() == {an.host}
    held.play_on()
    agree(opener, held, other)
    assert any(firewall.hits for firewall in firewalls)


@pytest.mark.soak
def test_a_joiner_relays_between_a_firewalled_opener_and_a_firewalled_joiner(lan, friends):
    an, linh, minh = lan.laptops("An Linh Minh")
    firewalls = [an.firewall(), minh.firewall()]
    opener, relay = friends.open(an, 3), friends.join(linh)
    relay.sees(2)
    agree(opener, relay, friends.join(minh))
    assert firewalls[0].hits


@pytest.mark.soak
def test_players_who_let_in_no_datagram_either_join_by_address(lan, friends):
    an, *others = lan.laptops("An Linh Minh")
    firewalls = [each.firewall("tcp, udp") for each in others]
    opener = friends.open(an, 3)
    agree(opener, *(friends.join(each, opener.first("table")["addresses"][0]) for each in others))
    assert all(firewall.hits for firewall in firewalls)


@pytest.mark.soak
def test_two_firewalled_laptops_alone_are_told_the_cause(lan, friends):
    an, linh = lan.laptops("An Linh")
    an.firewall(), linh.firewall()
    friends.open(an, 2)
    attempt = friends.join(linh)
    assert attempt.wait() == 3
    assert "firewall" in attempt.errors
