"""The ways to go on without players who are in the running hand, and what each costs."""

from collections.abc import Collection
from typing import NamedTuple

from cli.model.people import unwanted
from cli.text.prices import play_on_price, redeal_price
from engine.text import Text, _
from engine.wording import joined
from p2p.client import Client
from p2p.errors import Refused
from p2p.snapshot import Price, Snapshot, Then


class Way(NamedTuple):
    then: Then
    label: str | None  # None for the only way, which needs no name of its own.
    line: str  # Its price, or why it is not open.
    is_open: bool = True


def ways(client: Client, table: Snapshot, names: Collection[str]) -> list[Way]:
    """The gentlest first."""
    without = _without(table, names)
    if not (table.in_hand and without):
        return [Way(None, None, _("That costs nobody anything."))]
    play, redeal = client.price(without, "play"), client.price(without, "redeal")
    return [_way(table, "play", play), *[_way(table, "redeal", redeal)] * (not redeal.why_not)]


def open_way(client: Client, table: Snapshot, names: Collection[str], then: Then) -> Way:
    """Playing on or dealing again, for one who asks for it by name. Raises `Refused` if it can't be done."""
    if not table.in_hand or set(names).isdisjoint(table.playing):
        raise Refused(Text("That is only for a hand that you and {names} are playing.", names=joined(names)))
    price = client.price(_without(table, {*names, *table.waiting}), then)
    if price.why_not:
        raise Refused(price.why_not)
    return _way(table, then, price)


def _way(table: Snapshot, then: Then, price: Price) -> Way:
    if then == "play":
        return Way(then, _("Play on"), play_on_price(table, price), not price.why_not)
    return Way(then, _("Deal again"), redeal_price(table, price))


def _without(table: Snapshot, names: Collection[str]) -> list[str]:
    return [name for name in table.playing if name in unwanted(table, names)]
