"""What it would cost to go on without some of the running hand's players."""

from collections.abc import Set

from engine.terms import rule_set_of
from p2p.common.snapshot import Pending, Price
from p2p.core.log.store import Store
from p2p.core.table.requests import NO_REDEAL
from p2p.core.table.seating import Seating
from protocol.log.calls import Then


def price(seating: Seating, store: Store, missing: Set[bytes], then: Then) -> Price:
    """Cheats, and those who are already leaving, go too. If nobody stays, nobody pays."""
    going_on = set(seating.staying) - missing
    if then == "redeal" and not seating.may_deal_again:
        return Price(NO_REDEAL, {})
    if then == "redeal" or not going_on:
        return Price(None, {})
    prices = store.replica.prices(set(seating.standing.roster) - going_on)
    return Price(None, {seating.names[key]: change for key, change in prices.items() if change})


def pending(store: Store, key: bytes) -> Pending | None:
    """The most money that the running hand could cost `key`, if they played no further."""
    standing = store.standing
    if not (standing.playing and key in standing.seats and rule_set_of(standing.terms).money):
        return None
    if all(standing.hosts.get(other) for other in standing.seats if other != key):
        return None  # Nobody pays a bot.
    name = standing.names[key]
    paid = (
        each.prices[each.players.index(name)]
        for each in standing.retirements
        if name in each.players and each.prices
    )
    most = -next(paid, 0) if key not in standing.roster else -store.replica.prices([key])[key]
    return Pending(standing.hands + 1, most) if most > 0 else None
