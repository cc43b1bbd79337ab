"""What it costs to go on without somebody, or to leave: before it is done, and on the way out."""

from pathlib import Path

from cli.model.people import own_seats
from cli.model.scores import Night
from cli.terminal.quoting import argument
from cli.text.retiring import changes_text, retired_prices, retirement_lines
from cli.text.scores import result_lines
from cli.text.table import paragraph, void_line, went_on_line
from engine.text import _
from p2p.snapshot import Price, Snapshot, Then
from protocol.records import Void


def play_on_price(table: Snapshot, price: Price) -> str:
    if price.why_not:
        return _("You can't play on. {reason}", reason=price.why_not)
    if not price.changes:
        return _("Play on: you finish this hand without them, and they can't win it.")
    changes = changes_text(price.changes, table.me.name)
    return _("Play on: you finish this hand without them. Their price: {changes}.", changes=changes)


def redeal_price(table: Snapshot, price: Price) -> str:
    if not price.changes:
        return _("Deal again: this hand is void, and nobody pays.")
    changes = changes_text(price.changes, table.me.name)
    return _("Deal again: this hand is void, and only those who retired pay: {changes}.", changes=changes)


def leave_now_price(table: Snapshot, price: Price) -> str:
    if price.why_not:
        return _("The others can't play on without you. {reason}", reason=price.why_not)
    if not price.changes:
        return _("If you leave now, you can't win this hand.")
    return _(
        "If you leave now, your price is: {changes}.", changes=changes_text(price.changes, table.me.name)
    )


def farewell_lines(path: Path | None, kept: bool, table: Snapshot, then: Then) -> list[str]:
    """`table` is as it was last seen, and `then` is how the player asked to leave its hand."""
    lines = [*result_lines(Night(table.records)), *filter(None, [_exit_price(table, kept, then)])]
    if kept:
        return [*lines, _("Your seat is kept. To return to the same cards:"), "  dealerless resume"]
    verify = f"  dealerless verify {argument(path)}" if path else "  dealerless verify"
    return [*lines, _("You have left the table. To check that every hand was fair:"), verify]


def _exit_price(table: Snapshot, kept: bool, then: Then) -> str:
    me, last = table.me.name, table.records[-1] if table.records else None
    if apart := table.apart:
        return went_on_line(apart.players, apart.then, apart.changes, me)
    if table.phase == "playing" and table.view and me in table.retired:
        prices = retired_prices(table.view, table.roster)
        own = changes_text({name: prices[name] for name in own_seats(table) if name in prices}, me)
        if not own:
            return _("The others play on without you.")
        return _(
            "The others play on without you. When the hand ends, add your price: {changes}.", changes=own
        )
    if last and me in last.retired:
        return paragraph(*retirement_lines(last, me))
    return void_line(last, me, table.records) if isinstance(last, Void) and me in last.dropped else ""
