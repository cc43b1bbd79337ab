import pytest

from engine import Result, make_terms
from engine.rules.match import Match


def match_of(game, rules="house", **options):
    return Match(make_terms(game, rules, options))


def played(match, players, gains=None, *, winner=None, lot=1):
    """After one more hand. Each letter of `players` is a player, and `lot` starts it if a lot is needed."""
    match = match.deal(players)
    tally = [
        match.tally[player] + gain for player, gain in zip(players, gains or [0] * len(players), strict=True)
    ]
    winners = (players.index(winner) + 1,) if winner else ()
    return match.finish(Result(tuple(tally), winners), match.first or lot)


def starter(match, players):
    first = match.deal(players).first
    return first and players[first - 1]


def test_a_tally_stays_with_its_player_and_a_newcomer_starts_at_zero():
    match = played(match_of("catte"), "AB", [35, -35])
    assert match.deal("CB").tally == {"A": 35, "B": -35, "C": 0}
    match = played(played(match, "CB", [20, -20]), "BA", [5, -5])
    assert (match.tally, match.hands, match.champions) == ({"A": 30, "B": -50, "C": 20}, 3, ())


@pytest.mark.parametrize("game", ["catte", "ratatat", "cockroach"])
def test_a_lot_starts_the_first_hand_and_the_one_after_a_void(game):
    assert starter(match_of(game), "ABC") is None
    match = played(match_of(game), "ABC", winner="B")
    assert starter(match, "ABC") == "B"
    assert starter(match.deal("ABC").void("AB", ""), "AB") is None


@pytest.mark.parametrize(
    ("players", "first"), [("ABCD", "C"), ("CA", "C"), ("ABD", "B"), ("BDA", "B"), ("BD", None)]
)
def test_in_catte_the_winner_starts_or_else_the_seat_after_the_last_starter(players, first):
    assert starter(played(match_of("catte"), "ABCD", winner="C", lot=1), players) == first


@pytest.mark.parametrize("rules", ["house", "classic"])
@pytest.mark.parametrize("game", ["ratatat", "cockroach"])
def test_elsewhere_the_start_rotates_whoever_wins(game, rules):
    match, starters = played(match_of(game, rules), "ABC", winner="A", lot=2), []
    assert starter(match, "AC") is None
    assert starter(match, "ABDC") == "D"
    for _ in range(6):
        starters.append(starter(match, "ABC"))
        match = played(match, "ABC", winner="A")
    assert starters == list("CABCAB")


@pytest.mark.parametrize(
    ("match", "forfeits", "after"),
    [
        (match_of("catte"), "", [2, 0, 1, 0]),
        (match_of("catte"), "D", [22, 20, 21, -60]),
        (match_of("catte", "classic", stake=8), "CD", [18, 16, -15, -16]),
        (match_of("ratatat"), "CD", [2, 0, 0, 0]),
        (match_of("ratatat", "classic"), "CD", [2, 0, 37, 36]),
        (match_of("cockroach"), "", [2, 0, 1, 0]),
        (match_of("cockroach"), "D", [3, 1, 2, 0]),
        (match_of("cockroach", "classic"), "CD", [3, 1, 1, 0]),
    ],
)
def test_forfeits(match, forfeits, after):
    going_on = [player for player in "ABCD" if player not in forfeits]
    match = played(match, "ABCD", [2, 0, 1, 0]).deal("ABCD").void(going_on, forfeits)
    assert ([match.tally[player] for player in "ABCD"], match.hands) == (after, 1)


def test_the_first_to_so_many_cats_wins_and_the_next_hand_starts_afresh():
    match = played(played(match_of("ratatat", cats=2), "ABC", [0, 0, 1]), "AB", [1, 0])
    assert match.champions == ()
    match = played(match, "AB", [1, 0])
    assert (match.champions, match.tally) == (("A",), {"A": 2, "B": 0, "C": 1})
    match = match.deal("AB")
    assert (match.champions, match.tally, match.hands) == ((), dict.fromkeys("ABC", 0), 0)


@pytest.mark.parametrize(("last", "champions"), [([9, 1, 9], ("B",)), ([0, 1, 9], ("A", "B"))])
def test_the_lowest_after_the_rounds_wins_and_ties_share(last, champions):
    match = played(match_of("ratatat", "classic", rounds=2), "ABC", [6, 5, 7])
    match = match.deal("ABC").void("ABC", "")
    assert match.champions == ()
    assert played(match, "ABC", last).champions == champions


def test_only_the_players_of_the_last_hand_can_win():
    match = played(match_of("ratatat", "classic", rounds=2), "ABC", [1, 20, 30])
    assert played(match, "BC", [5, 5]).champions == ("B",)


def test_a_latecomer_enters_on_the_highest_tally_or_their_own():
    match = played(match_of("ratatat", "classic"), "ABCD", [5, 10, 30, 2])
    assert match.deal("ABCE").tally["E"] == 30
    match = played(match, "AB", [1, 1])
    assert match.deal("ABCDE").tally == {"A": 6, "B": 11, "C": 30, "D": 11, "E": 11}


def test_a_latecomer_catches_up_once():
    match = played(match_of("ratatat", "classic"), "AB", [5, 10]).deal("ABC").void("AC", "B")
    assert match.deal("AC").tally == {"A": 5, "B": 46, "C": 10}


def test_a_match_with_no_finished_hand_has_no_latecomers():
    match = match_of("ratatat", "classic").deal("AB").void("A", "B")
    assert match.deal("ABC").tally == {"A": 0, "B": 36, "C": 0}


def test_a_void_hand_is_not_one_that_a_player_missed():
    match = played(match_of("ratatat", "classic"), "ABC", [13, 9, 4]).deal("AB").void("A", "")
    assert match.deal("ABC").tally == {"A": 13, "B": 9, "C": 4}


def test_a_player_at_the_limit_sits_out_and_the_last_one_in_wins():
    match = played(match_of("ratatat", "classic", limit=20), "ABC", [20, 19, 3])
    assert (match.out, match.champions) == ({"A"}, ())
    assert match.deal("BCD").tally["D"] == 19
    for _ in range(6):
        match = played(match, "BC")
    assert (match.out, match.champions) == ({"A"}, ())
    match = played(match, "BC", [1, 16])
    assert (match.out, match.champions) == (set(), ("C",))


@pytest.mark.parametrize(("gains", "champions"), [([30, 21, 22], ("B",)), ([21, 21, 22], ("A", "B"))])
def test_if_all_go_out_together_the_lowest_wins(gains, champions):
    assert played(match_of("ratatat", "classic", limit=20), "ABC", gains).champions == champions


def test_dealing_in_a_player_who_is_out_starts_a_new_match():
    match = played(match_of("ratatat", "classic", limit=20), "ABC", [25, 9, 3]).deal("AB")
    assert (match.tally, match.out, match.hands) == (dict.fromkeys("ABC", 0), set(), 0)


def test_a_forfeit_can_put_a_player_out():
    match = match_of("ratatat", "classic", limit=30).deal("ABC").void("AB", "C")
    assert (match.out, match.champions) == ({"C"}, ())


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        (match_of("catte"), match_of("catte"), True),
        (match_of("catte"), match_of("catte", stake=40), True),
        (match_of("catte", ace=7), match_of("catte", stake=40, ace=7), True),
        (match_of("catte"), match_of("catte", stake=40, ace=5), True),
        (match_of("catte", "classic"), match_of("catte", "classic", stake=4), True),
        (match_of("ratatat"), match_of("ratatat"), True),
        (match_of("catte"), match_of("catte", ace=6), False),
        (match_of("catte", ace=7), match_of("catte", stake=40), False),
        (match_of("catte"), match_of("catte", "classic"), False),
        (match_of("catte", "classic"), match_of("catte", "classic", rotten=False), False),
        (match_of("catte"), match_of("cockroach"), False),
        (match_of("cockroach"), match_of("cockroach", "classic"), False),
        (match_of("ratatat"), match_of("ratatat", cats=5), False),
        (match_of("ratatat", "classic"), match_of("ratatat", "classic", limit=100), False),
    ],
)
def test_a_change_of_terms_starts_a_new_tally_unless_only_the_stake_changes(old, new, kept):
    match = played(old, "AB", [0, 1], winner="B").change(new.terms)
    assert match.terms == new.terms
    assert (match.deal("AB").tally["B"], starter(match, "AB")) == ((1, "B") if kept else (0, None))
