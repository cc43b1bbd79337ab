"""Pins every version of each rule set. A change that fails here breaks old transcripts: add a version.

For a new one, save what playthrough.py prints in playthroughs/, and add the digest that its failure shows.
"""

import re
from hashlib import sha256
from pathlib import Path

import pytest

from engine import make_terms
from tests.engine.playing import label, sizes_of, thrown
from tests.engine.playthrough import page, written_out
from tests.rule_sets import EVERY_VERSION

# Hands that chance seldom deals.
STACKED = {
    "catte-classic": ["2C 2D 2H 2S 9C 9D 3S 4S 5S 6S 7S 8S"],
    "tienlen-south": ["2H 2S 3S 3C 4S 4C 5S 5C 9S 9C 9D 9H KS 2C 2D 3D 3H 4D 4H 5D 5H 6D 6H 7S 7C 8S"],
    "ratatat-classic": ["peek 1 swap 2 3 drawtwo 4 5 peek swap 6"],
    "cockroach-classic": [
        " ".join(["bat"] * 8 + ["rat"] * 8 + ["fly"] * 8 + ["royal-bat", "royal-rat", "royal-fly"])
        + " ".join(["", *["toad"] * 8, *["scorpion"] * 8, *["stinkbug"] * 6, "royal-toad", "joker", "blank"])
    ],
}

DIGESTS = {
    ("catte-house", 1): "a489c02d08fe19f3",
    ("catte-classic", 1): "b977abd11b57131d",
    ("catte-classic-rotten=false", 1): "a42d182fb4efabc5",
    ("ratatat-house", 1): "b72d3e7a1c8e5316",
    ("ratatat-house-open=false", 1): "87ac8e20d5315ed3",
    ("ratatat-classic", 1): "6a856699aa2b779c",
    ("ratatat-classic-young=true", 1): "75e8e729d5afc885",
    ("cockroach-house", 1): "07086684b5f8e6a2",
    ("cockroach-classic", 1): "3fd33e41da08f0a4",
    ("hokm-standard", 1): "340678cd6aca2b4d",
    ("hokm-standard-notrumps=true", 1): "f628343e7ad47d72",
    ("tienlen-south", 1): "2905e44cd6cfc48a",
    ("tienlen-south-ambush=true-chops=true-frozen=true-instant=true-twos=true", 1): "7f683480e82d8066",
    ("holdem-no-limit", 1): "3d0915e58c287e79",
    ("holdem-no-limit", 2): "3d0915e58c287e79",
    ("holdem-tournament", 1): "10fcf4820ac8cfa3",
}


def digest_of(terms):
    hands = [
        written_out(terms, seats, seed, offers=seed == 0) for seats in sizes_of(terms) for seed in range(12)
    ]
    hands.append(written_out(terms, 4, 0, patient=True))
    for deck in STACKED.get(f"{terms.game}-{terms.rules}", ()):
        hands += [written_out(terms, 2, seed, deck=deck.split()) for seed in range(8)]
    # The first line is a heading for people, which may be reworded.
    return sha256("\n".join(line for lines in hands for line in lines[1:]).encode()).hexdigest()[:16]


def named(terms):
    return f"{label(terms)}-{terms.version}"


@pytest.mark.parametrize(
    "terms", [make_terms(each.game, each.rules, version=each.version) for each in EVERY_VERSION], ids=named
)
def test_one_hand_in_full(terms):
    pinned = (Path(__file__).parent / f"playthroughs/{named(terms)}.txt").read_text("utf-8")
    seats, seed = map(int, re.search(r"(\d) seats, starter \d, seed (\d+)", pinned).groups())
    assert page(terms, seats, seed) == pinned


@pytest.mark.parametrize(
    "terms",
    [
        make_terms(each.game, each.rules, options, each.version)
        for each in EVERY_VERSION
        for options in [{}, *thrown(each)]
    ],
    ids=named,
)
def test_many_hands_by_their_digest(terms):
    assert digest_of(terms) == DIGESTS.get((label(terms), terms.version))
