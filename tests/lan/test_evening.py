"""Friends on a network with nothing wrong with it."""

import json
import signal
from collections import Counter

import pytest

from tests.lan.players import Player, agree, timed, until
from tests.lan.rooms import scenes


def four_friends_find_the_table_and_play_three_fair_hands(lan, friends):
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


def two_profiles_on_one_laptop_are_two_players_and_one_profile_is_one(lan, friends):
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


def the_table_goes_on_and_is_listed_when_the_opener_has_left(lan, friends):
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


def test_friends_come_and_go(rooms):
    rooms(
        scenes(
            four_friends_find_the_table_and_play_three_fair_hands,
            two_profiles_on_one_laptop_are_two_players_and_one_profile_is_one,
            the_table_goes_on_and_is_listed_when_the_opener_has_left,
        )
    )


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


class Evening:
    """Friends who answer every question themselves, and move only when the test lets them."""

    def __init__(self, friends, laptops):
        self.friends, self.players, self.hands = friends, {}, []
        opener, *others = laptops
        self.start(opener, "open", "catte", "--clock", 0, "--name", opener.name)
        for laptop in others:
            self.start(laptop, "join", "--name", laptop.name)

    def __getitem__(self, name):
        return self.players[name]

    def start(self, laptop, *arguments):
        player = self.players[laptop.name] = self.friends.start(laptop, *arguments, kind=Friend)
        player.first("table")
        return player

    def resume(self, name):
        self[name].wait()
        return self.start(self[name].laptop, "resume")

    def deal(self, *, seats, without=(), **terms):
        first, *others = players = self._but(without)
        for player in players:
            player.sees(seats)
        first.ask(do="deal", **terms)
        for player in others:
            player.next("asked")
            player.ask(do="deal")
        assert {len(player.next("dealt")["players"]) for player in players} == {seats}

    def finish(self, without=()):
        players = self._but(without)
        for player in players:
            player.play_hand()
        hands = [player.next("hand") for player in players]
        assert len({json.dumps([hand["head"], hand["money"]]) for hand in hands}) == 1
        self.hands.append(hands[0])
        return hands[0]

    def _but(self, names):
        return [player for name, player in self.players.items() if name not in names]


class Friend(Player):
    _place = 0

    def next(self, kind):
        """Reads on from the last that it returned."""
        events = self._events
        self._place = (
            1
            + self.until(
                lambda: [at for at in range(self._place, len(events)) if events[at]["event"] == kind]
            )[0]
        )
        return events[self._place - 1]

    def play_hand(self):
        self.play_on(1 + sum(each["event"] == "hand" for each in self._events[: self._place]))

    @property
    def is_to_move(self):
        return self._turn is not None

    def _move(self):
        if self._turn and "call" in self._turn["legal"]:
            self._turn = {"legal": ["call"]}  # Or Rat-a-Tat Cat would go on and on.
        super()._move()


@pytest.mark.soak
def test_a_whole_evening_of_tricks_and_accidents_ends_with_one_sum_of_money(lan, friends):
    evening = Evening(friends, lan.laptops("An Linh Minh Sara"))
    an = evening["An"]
    an.ask(do="bot")

    # Minh shortens the clock, and An and the bot would be rid of Sara.
    evening.deal(seats=5)
    an.ask(do="drop", name="Sara")
    evening["Minh"].ask(do="clock", seconds=1)
    assert evening["Sara"].next("clock") == {"event": "clock", "seconds": 0, "next": 1}
    evening.finish()
    an.ask(do="keep", name="Sara")
    an.ask(do="clock", seconds=600)
    for player in evening.players.values():
        player.until(lambda: player.events("clock")[-1]["seconds"] == 600)  # noqa: B023

    # Linh's laptop crashes, and damages its journal.
    evening.deal(seats=5, game="ratatat")
    evening["Linh"].signal(signal.SIGKILL)
    evening["Linh"].wait()
    (journal,) = evening["Linh"].home.glob("tables/*/journal")
    journal.write_bytes(journal.read_bytes()[: journal.stat().st_size // 3])
    evening.resume("Linh").next("dealt")
    evening.finish()

    # Minh's laptop sleeps until it is missed, and the host steps away with the bot.
    evening.deal(seats=5, game="cockroach")
    evening["Minh"].signal(signal.SIGSTOP)
    an.ask(do="quit")
    an = evening.resume("An")
    an.next("dealt")
    for name in ("An", "Linh", "Sara"):
        evening[name].play_hand()
    until(lambda: any("Minh" in each["for"] for each in an.events("waiting")) or an.events("hand"))
    evening["Minh"].signal(signal.SIGCONT)
    evening.finish()

    # Sara's battery dies at a higher stake. The others play on, and she comes back to the result.
    evening.deal(seats=5, game="catte", options={"stake": 100})
    until(lambda: any(player.is_to_move for player in evening.players.values()))
    evening["Sara"].signal(signal.SIGKILL)
    staying = [evening[name] for name in ("An", "Linh", "Minh")]
    for player in staying:
        player.play_hand()
    for player in staying:
        assert player.next("waiting")["for"] == ["Sara"]
    for player in staying:
        player.ask(do="drop", name="Sara", then="play")
    an.next("retired")
    missed = evening.finish(without=["Sara"])
    assert missed["unagreed"].keys() == {"Sara"}
    assert evening.resume("Sara").next("apart")["price"] == -missed["unagreed"]["Sara"]
    evening["Sara"].ask(do="rejoin")
    assert evening["Sara"].next("hand")["money"] == missed["money"]

    # Minh is voted out, and can't stop the others.
    for name in ("An", "Linh", "Sara"):
        evening[name].sees(5)
    for name in ("An", "Linh", "Sara"):
        evening[name].ask(do="drop", name="Minh")
    assert evening["Minh"].next("dropped")["changes"] == {}
    evening.deal(seats=4, without=["Minh"])
    evening["Minh"].next("dealt")  # It costs him nothing, so his laptop follows them unasked.
    evening["Minh"].ask(do="pause")
    assert "Only those who are playing" in evening["Minh"].next("error")["message"]
    last = evening.finish()

    money = Counter()
    for hand in evening.hands:
        if hand["game"] == "catte":
            money.update(dict(zip(hand["players"], hand["result"]["changes"], strict=True)))
    assert (len(money), money.total()) == (5, 0)
    for player in evening.players.values():
        player.ask(do="quit")
    for player in evening.players.values():
        assert (player.wait(), player.errors) == (0, "")
        verdict, scores = (
            json.loads(friends.run(player.laptop, command, "--json").output)
            for command in ("verify", "scores")
        )
        assert (verdict["verdict"], verdict["hands"], verdict["head"]) == ("fair", 5, last["head"])
        for told in (player.next("closed"), verdict, scores):
            assert (told["money"], told["payments"]) == (dict(money), last["payments"])
    for player in (each for each in friends.processes if isinstance(each, Friend)):
        assert [player.events(kind) for kind in ("void", "cheat", "paused")] == [[], [], []]
        assert not [each for each in player.events("notice") if "clock" in each["message"]]
