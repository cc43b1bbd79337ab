"""A table splits, and its sides meet again."""

import time
from functools import partial

import pytest

from tests.cli.company import finish
from tests.lan.rooms import one_transcript

PAIRS = (("An", "Bo"), ("Cy", "Di"))


def nonzero(money):
    return {name: amount for name, amount in money.items() if amount}


def two_and_two(room):
    table = room.seat("An Bo Cy Di", "catte")
    table.deal()
    table.mover().hold()
    fault = room.split(*PAIRS)
    for pair, others in (PAIRS, PAIRS[::-1]):
        for name in pair:
            for other in others:
                table[name].send(do="drop", name=other, then="redeal")
    hands = {}
    for pair in PAIRS:
        peers = [table[name] for name in pair]
        for peer in peers:
            assert peer.expect("void", redealt=True)["tally"] == dict.fromkeys(table.peers, 0)
            peer.expect("dealt", players=list(pair))
        hands[pair] = finish(*peers)

    fault.mend()
    for peer in table.peers.values():
        table.sees(peer, *table.peers)
    assert table.deal()["number"] == 2
    last = finish(*table.peers.values())
    table.quit()
    one_transcript(*table.peers.values())
    found = room.ask("An", "verify")
    (kept,) = (pair for pair in PAIRS if hands[pair]["head"] == found["results"][0]["head"])
    assert (found["verdict"], found["head"], found["silences"]) == ("fair", last["head"], [])
    for pair in PAIRS:
        for name in pair:
            nights = [(night["hands"], nonzero(night["money"])) for night in room.ask(name, "history")]
            own = [] if pair == kept else [(1, nonzero(hands[pair]["money"]))]
            assert sorted(nights, key=lambda night: night[0]) == [*own, (2, nonzero(last["money"]))]
            assert bool(own) == any(
                "of their own" in each["message"] for each in table[name].events("notice")
            )


def a_rival_with_a_bot(room, flags, then):
    """Bo turns his own Wi-Fi off, and plays on without An."""
    an = room.start("An", "open", "catte", "--clock", 0, "--players", 3, "--patience", 3600, *flags)
    bo = room.start("Bo", "join", f"{room.laptops['An'].host}:{an.address.partition(':')[2]}")
    bo.expect("seats", players=["An", "Bo"])
    bo.send(do="bot")
    if not flags:
        an.play_on()
    bo.expect("turn")
    an.expect("dealt")
    fault = room.lan.isolate(room.laptops["Bo"])
    bo.send(do="drop", name="An")
    (price,) = bo.expect("retired", players=["An"])["prices"]
    hand = finish(bo)
    assert hand["tally"]["An"] == price < 0

    fault.mend()
    apart = an.expect("apart", needs_answer=True)
    assert (apart["price"], apart["changes"]["An"], apart["preferred"]) == (price, price, True)
    bo.expect("apart", players=["An"], preferred=False)
    time.sleep(2)  # A move that needs no answer comes after 0.3 s.
    assert [an.events(kind) for kind in ("retired", "hand", "void")] == [[], [], []]
    if then == "rejoin":
        an.send(do="rejoin")
        an.expect("hand", head=hand["head"])
    for peer in (an, bo):
        peer.send(do="quit")
        peer.exit()
    own = room.ask("An", "verify")
    assert (own["hands"], own["tally"]["An"]) == ((1, price) if then == "rejoin" else (0, 0))
    assert an.lines[-1]["money"].get("An", 0) == own["tally"]["An"]
    theirs = room.ask("Bo", "verify")
    assert (theirs["verdict"], len(theirs["silences"])) == ("fair", 1)


def test_no_split_takes_a_hand_from_anyones_books_or_puts_a_charge_in_them(rooms):
    rooms(
        {
            "two and two": two_and_two,
            "auto": partial(a_rival_with_a_bot, flags=["--auto"], then="quit"),
            "by hand": partial(a_rival_with_a_bot, flags=[], then="rejoin"),
        }
    )


@pytest.mark.soak
def test_whichever_pairs_line_is_preferred(rooms):
    rooms({f"table {number}": two_and_two for number in range(4)})
