"""Friends on a network with nothing wrong with it."""

import json
import signal

import pytest

from tests.lan.players import agree, timed, until


def test_four_friends_find_the_table_and_play_three_fair_hands(lan, friends):
    """With no default route, no internet and no DNS."""
    laptops = lan.laptops("An Linh Minh Sara", ipv6="fe80::{}/64")
    assert laptops[0].sh("ip route show default; ip -6 route show default") == ""
    players = [friends.open(laptops[0], 4, hands=3), *(friends.join(each, hands=3) for each in laptops[1:])]
    last = agree(*players, hands=3)
    assert (len(last["tally"]), sum(last["tally"].values())) == (4, 0)
    for laptop in laptops:
        report = json.loads(friends.run(laptop, "verify", "--json").output)
        assert [report[key] for key in ("verdict", "hands", "head", "tally")] == [
            "fair",
            3,
            last["head"],
            last["tally"],
        ]


def test_two_profiles_on_one_laptop_are_two_players_and_one_profile_is_one(lan, friends):
    shared, other = lan.laptops("An Linh")
    opener = friends.open(shared, 3)
    refused = friends.run(shared, "open", "catte", "--ui", "json", status=2)
    assert "already in use" in refused.errors
    assert "DEALERLESS_HOME" in refused.errors
    second = friends.join(shared, profile="Minh")
    opener.sees(2)
    until(lambda: sorted(friends.listed(other, opener)["players"]) == ["An", "Minh"])
    agree(opener, second, friends.join(other))


@pytest.mark.soak
def test_two_tables_on_one_laptop_are_both_listed(lan, friends):
    shared, other = lan.laptops("An Linh")
    ids = {friends.open(shared, 2, profile=name).first("table")["id"] for name in ("An", "Minh")}
    for laptop in (shared, other):
        assert {table["id"] for table in json.loads(friends.run(laptop, "tables", "--json").output)} == ids


@pytest.mark.soak
def test_the_openers_bots_play_with_friends_on_other_laptops(lan, friends):
    an, linh = lan.laptops("An Linh")
    assert len(agree(friends.open(an, 4, "--bots", 2), friends.join(linh))["tally"]) == 4


def test_the_table_goes_on_and_is_listed_when_the_opener_has_left(lan, friends):
    an, linh, minh, sara = lan.laptops("An Linh Minh Sara")
    opener = friends.open(an, 3)
    held, other = friends.join(linh, hands=3, auto=False), friends.join(minh, hands=3)
    held.play_on(hands=1)
    assert opener.wait() == 0
    held.until(lambda: len(held.events("dealt")) == 2)
    until(lambda: sorted(friends.listed(sara, opener)["players"]) == ["Linh", "Minh"])
    newcomer = friends.join(sara, hands=9)
    held.sees(3)
    other.sees(3)
    held.play_on()
    last = agree(held, other)
    assert sorted(last["players"]) == ["Linh", "Minh", "Sara"]
    newcomer.until(lambda: last["head"] in [hand["head"] for hand in newcomer.events("hand")])


@pytest.mark.soak
def test_a_private_table_admits_by_its_code_alone(lan, friends):
    an, linh, sam = lan.laptops("An Linh Sam", ipv6="fe80::{}/64")
    opener = friends.open(an, 2, "--private")
    code = opener.first("table")["code"]
    table = friends.listed(sam, opener)
    assert (table["private"], table["players"]) == (True, [])
    for flags, sentence in (([], "is private"), (["--code", "not-the-right-code"], "not this table's code")):
        stranger = friends.join(sam, *flags)
        assert (stranger.wait(), stranger.lines) == (3, [])
        assert sentence in stranger.errors
    agree(opener, friends.join(linh, "--code", code.upper().replace("-", "  ")))


@pytest.mark.soak
def test_every_laptop_crashes_and_resumes_on_another_address(lan, friends):
    laptops = an, linh = lan.laptops("An Linh")
    opener = friends.open(an, 2, "--private")
    held = friends.join(linh, "--code", opener.first("table")["code"], auto=False)
    before = held.first("turn")
    for number, player in enumerate((opener, held), 50):
        player.signal(signal.SIGKILL)
        player.wait()
        player.laptop.assign(f"192.168.1.{number}/24")
    with timed("From `resume` to the same turn"):
        opener, held = (friends.sit(each, "resume", auto=each is an) for each in laptops)
        assert held.first("turn") == before
    held.play_on()
    agree(opener, held)
