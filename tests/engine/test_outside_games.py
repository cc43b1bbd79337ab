"""What a game from outside may ask for, and what the contract check finds in one."""

import json
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

import pytest

from engine import (
    STANDARD_DECK,
    Amount,
    BrokenContract,
    Choice,
    Game,
    IllegalMove,
    Layout,
    Marker,
    Pile,
    PlainDealer,
    RuleSet,
    Scoring,
    best_move,
    check_game,
    games,
    make_terms,
    parts,
    spelled,
    timed_claim,
    why_not,
)
from engine.rules.bots import modest_move
from engine.rules.match import Match
from engine.rules.narration import narrator
from engine.rules.registry import registered
from engine.rules.view import as_json
from engine.tools.saved_file import BadFile
from engine.tools.scenario import run_scenario
from tests.engine.packages import changed, importable, install
from tests.engine.playing import moves_of
from tests.rule_sets import RULE_SETS

NAMES = ["An", "Bo", "Cy", "Di"]


@dataclass
class Barter(Game):
    """The starter makes one move of any kind, and its team takes a point, which is bad."""

    hands: dict = field(default_factory=dict)
    pile: list = field(default_factory=list)

    async def play(self):
        self.pile = await self.shuffle(STANDARD_DECK)
        self.hands = {seat: self.deal(self.pile, 5) for seat in self.seats}
        await self.show(self.hands)
        await self.reveal(self.pile[-1])
        hand = self.hands[self.first]
        await self.choose(
            self.first,
            Choice("decline"),
            Choice("pay", (1, 2, 3), (1, 2)),
            Choice("bid", (1, 2), ("H", "NT")),
            Choice("give", self.others(self.first), cards=hand, count=3),
            Choice("run", cards=hand, count=2, face_up=True, when=lambda low, high: low < high < "4"),
            Choice("raise", Amount(40, 10**15, 10)),
            Choice("lend", (2, 3), range(1, 5001)),
        )
        return self.result("over", self.team(self.next(self.first)), dict.fromkeys(self.team(self.first), 1))

    def table(self, seat, sight):
        hands = [Pile("Hand", tuple(map(sight, hand)), owner, "hand") for owner, hand in self.hands.items()]
        return Layout.of(
            [Pile("Pile", tuple(map(sight, self.pile)), kind="stack"), Marker("Trumps", "none"), *hands]
        )


class Penalties(Scoring):
    lowest_wins = True


BARTER = RuleSet(
    "barter",
    "plain",
    1,
    "Barter",
    "One move.",
    "points",
    STANDARD_DECK,
    Barter,
    scoring=Penalties(),
    seats=range(4, 5),
    teams=2,
    spellings={"raise to": "raise"},
)


@pytest.fixture
def dealer():
    with registered(BARTER):
        yield PlainDealer(make_terms("barter"), 4, deck=["3C", "2C", "TH", "AS", "9D"])


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("Decline", "decline"),
        ("pay 3 2", "pay 3 2"),
        ("PAY 3, 1", "pay 3 1"),
        ("bid 2 h", "bid 2 H"),
        ("bid 1 nt", "bid 1 NT"),
        ("give A♠10♥2♣ 3", "give 2C AS TH 3"),
        ("give TH 9D 3C 2", "give 3C 9D TH 2"),
        ("run 3c 2c", "run 2C 3C"),
        ("raise 150", "raise 150"),
        ("Raise to 1,250", "raise 1250"),
        ("raise 1.000.000", "raise 1000000"),
        ("raise ۱٬۲۵۰", "raise 1250"),
        ("raise 050", "raise 50"),
        ("lend 3 4,999", "lend 3 4999"),
    ],
)
def test_a_move_is_read_by_its_own_shape(dealer, typed, move):
    view = dealer.view(1)
    assert (spelled(view, typed), why_not(view, typed), timed_claim(view)) == (move, None, None)
    dealer.play(typed)
    assert dealer.view(1).history[-1].move == move


@pytest.mark.parametrize(
    "amount", ["", "30", "45", "-50", "1,25", "50.5", "5 0", "lots", "1e3", "9" * 30, "9" * 150]
)
def test_a_wrong_amount_is_refused_with_the_range(dealer, amount):
    with pytest.raises(
        IllegalMove, match="After 'raise' comes a multiple of 10 from 40 to 1,000,000,000,000,000"
    ):
        dealer.play(f"raise {amount}")


def test_an_amount_is_never_listed_and_has_one_name_in_the_log(dealer):
    view = dealer.view(1)
    ends = ["lend 2 1", "lend 2 5000", "lend 3 1", "lend 3 5000", f"raise {10**15}", "raise 40"]
    assert [move for move in view.legal if move.startswith(("raise", "lend"))] == ends
    assert as_json(view)["amounts"][0] == {"start": "raise", "least": 40, "most": 10**15, "step": 10}
    assert "amounts" not in as_json(dealer.view(2))
    assert len(moves_of(dealer.hand.request)) < 100
    assert dealer.hand.find("raise 5550").args == (5550,)
    for name in ("raise 05550", "raise +5550", "raise 5_550", "raise ۵۵۵۰", "raise 5555", "raise 30"):
        with pytest.raises(IllegalMove):
            dealer.hand.find(name)


def test_a_missing_bot_plays_at_random_and_a_time_out_risks_no_card_or_amount(dealer):
    view, rng = dealer.view(1), Random(0)
    moves = {best_move(view, rng) for _ in range(100)}
    assert not any(why_not(view, move) for move in moves)
    assert len([move for move in moves if move.startswith("raise")]) > 5
    assert {modest_move(view, rng).split()[0] for _ in range(100)} == {"decline", "pay", "bid"}


def test_a_menu_asks_for_cards_in_any_order_and_for_an_amount_by_typing(dealer):
    teller = narrator(dealer.view(1), NAMES, symbols=True)
    paths = teller.paths("give 2C AS TH 3")
    assert len(paths) == 6
    assert ["Give 3 cards", "10♥", "2♣", "A♠", "3"] in [[step.answer for step in path] for path in paths]
    assert parts(teller.view, "give 2C AS TH 3") == ("give", ("2C", "AS", "TH"), ("3",))
    [[_, _, last]] = teller.paths("lend 3 1")
    assert (last.question, last.amount.move(7)) == ("How much? Type a number from 1 to 5,000.", "lend 3 7")
    assert teller.ordered(teller.view.legal)[:2] == ["decline", "pay 1 1"]


def test_amounts_are_offered_by_size_also_where_the_narrator_lists_its_verbs(dealer):
    teller = narrator(dealer.view(1), NAMES)
    teller.verbs = ("raise", "decline")
    assert teller.ordered(["decline", "raise 100", "raise 40"]) == ["raise 40", "raise 100", "decline"]


def test_four_seats_in_two_teams_where_the_lowest_leads(dealer):
    assert narrator(dealer.view(3), NAMES, symbols=True).table() == [
        "Pile: 32 cards, with K♠ on top.",
        "Trumps: none.",
        "Seat 1, An. Hand: 5 unseen cards.",
        "Seat 2, Bo. Hand: 5 unseen cards.",
        "Seat 3, you. Hand: 9♣ 10♣ J♣ Q♣ K♣.",
        "Seat 4, Di. Hand: 5 unseen cards.",
        "You and An are partners.",
        "Bo and Di are partners.",
    ]
    dealer.play("decline")
    assert (dealer.result.winners, dealer.result.tally) == ((2, 4), (1, 0, 1, 0))
    assert [BARTER.seats_for(people) for people in (3, 4, 6)] == [0, 4, 4]
    assert Match(dealer.hand.terms).deal("abcd").void("abc", "d").tally == {"a": 0, "b": 0, "c": 0, "d": 1}
    with pytest.raises(BadFile, match="Barter is for exactly 4 players"):
        run_scenario(b'game = "barter"\nplayers = 3')
    outcome = run_scenario(b'game = "barter"\nplayers = 4').as_json()
    assert json.loads(json.dumps(outcome))["amounts"][1] == {
        "start": "lend 2",
        "least": 1,
        "most": 5000,
        "step": 1,
    }


def test_only_classic_catte_has_a_timed_claim():
    dealer = PlainDealer(make_terms("catte", "classic"), 2)
    assert timed_claim(dealer.view(1)).claim == timed_claim(dealer.view(2)).claim == "claim"
    dealer.play("decline")
    assert timed_claim(dealer.view(1)) is None


@pytest.mark.parametrize("game", ["catte", "ratatat", "cockroach"])
def test_the_built_in_games_pass_the_check(game):
    check_game(games()[game], hands=1)


@pytest.mark.soak
def test_the_built_in_games_pass_the_check_at_every_size():
    check_game(RULE_SETS.values(), hands=25)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            "bet, staying =",
            "while True: await self.choose(1, Choice('wait'))\n        bet, staying =",
            "does not end",
        ),
        ("Amount(1, ", "Amount(next(COUNT), ", "different play"),
        (
            "(sight(card),)",
            "(SEEN.setdefault((id(self), card), sight(card)) if sight(card) else SEEN.get((id(self),card)),)",
            "has not seen",
        ),
        ("(sight(card),)", "('AS',)", "is shown AS"),
        ('Choice("call"), Choice("fold")', 'Choice("call", when=lambda: False)', "no legal move"),
        ('Choice("call")', 'Choice("call", shows=[self.cards[self.first]])', "opens a card"),
        ('Choice("call")', 'Choice("go on")', "one word"),
        ("gains[winner] +=", "gains[winner] += 1 +", "Money was made"),
        ("version=1,", "version=1, bot=lambda view, rng: 'win',", "A bot chose 'win'"),
        ('rules="standard"', 'rules="other"', "no other.md"),
        ("version=1,", "version=0,", "version must"),
        ("    def wins", "    def early(self, seat): return [Choice('dance')]\n    def wins", "promised"),
    ],
    ids=lambda value: value[:20],
)
def test_the_check_finds_a_broken_promise(tmp_path, monkeypatch, old, new, fault):
    monkeypatch.setattr("engine.tools.game_check.MAX_REQUESTS", 50)
    with importable(install(tmp_path, changed(old, new))):
        import highcard

        highcard.COUNT, highcard.SEEN = count(1), {}
        with pytest.raises(BrokenContract, match=fault):
            check_game(highcard.RULE_SETS)
    assert "highcard" not in games()


def test_the_check_lets_an_exception_through_with_the_hand_that_raised_it(tmp_path):
    with importable(install(tmp_path, changed("if len(staying) == 1:", "if len(staying) == 1 / 0:"))):
        import highcard

        with pytest.raises(ZeroDivisionError) as raised:
            check_game(replace(highcard.STANDARD, seats=range(3, 4)))
    assert "with 3 seats and seed 0, after the moves: bet " in raised.value.__notes__[0]
