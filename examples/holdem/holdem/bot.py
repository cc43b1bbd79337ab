"""A modest player. It weighs its chance against the price, and knows nothing of its rivals' habits."""

from random import Random

from engine import STANDARD_DECK, Face, View
from holdem.ranking import strength
from holdem.table import HoldemTable

DEALS = 60  # Enough to judge a chance to about a tenth. The error keeps it from being predictable.
BLUFFS = 0.1


def modest(view: View, rng: Random) -> str:
    """It depends on no card, so it tells nothing."""
    return next(move for move in ("check", "fold", "muck") if move in view.legal)


def best(view: View, rng: Random) -> str:
    table: HoldemTable = view.table
    assert view.seat
    if "show" in view.legal:
        return "muck" if is_beaten(view) else "show"

    me = table.players[view.seat - 1]
    rivals = sum(player.is_in for player in table.players) - 1
    chance = _chance([*filter(None, me.cards)], [*table.board], rivals, rng)
    price = table.to_call / (table.pot + table.to_call)
    if table.to_call > dict(view.terms.options)["blind"]:
        chance **= 1 + 2 * price  # Whoever bets much seldom holds just any two cards.

    fair_share = 1 / (rivals + 1)
    bluffs = bool(table.board) and not table.to_call and rng.random() < BLUFFS
    if view.amounts and (bluffs or chance > fair_share + 0.15):
        (amounts,) = view.amounts
        wanted = me.bet + table.to_call + (table.pot + table.to_call) * rng.randint(2, 4) // 4
        return amounts.move(min(max(wanted, amounts.least), amounts.most))
    if not table.to_call:
        return "check"
    return "call" if chance >= price * (1 if table.board else 0.75) else "fold"  # A flop may change much.


def is_beaten(view: View) -> bool:
    """By a hand that has been shown."""
    table: HoldemTable = view.table
    hands = {
        seat: strength([*filter(None, player.cards), *table.board])
        for seat, player in enumerate(table.players, 1)
        if player.is_in and all(player.cards)
    }
    return hands[view.seat or 0] < max(hands.values())


def _chance(hole: list[Face], board: list[Face], rivals: int, rng: Random) -> float:
    """Its share of the pot against random hands."""
    unseen = [face for face in STANDARD_DECK if face not in hole + board]
    won = 0.0
    for _ in range(DEALS):
        cards = rng.sample(unseen, 2 * rivals + 5 - len(board))
        whole = board + cards[2 * rivals :]
        mine = strength(hole + whole)
        theirs = [strength(cards[2 * rival : 2 * rival + 2] + whole) for rival in range(rivals)]
        if mine >= max(theirs):
            won += 1 / (1 + theirs.count(mine))
    return won / DEALS
