"""What a player is told on the way out."""

from pathlib import Path

from cli.session.session import Session
from cli.table.retiring import cost, retirement_lines
from cli.table.scores import last_result_lines
from cli.table.split import apart_lines
from cli.terminal.quoting import argument
from engine.words.text import _


def farewell_lines(session: Session, path: Path | None = None) -> list[str]:
    """For a session that is closed."""
    if session.kept:
        return [
            *parting_lines(session),
            _("Your seat is kept. To return to the same cards:"),
            "  dealerless resume",
        ]
    verify = f"  dealerless verify {argument(path)}" if path else "  dealerless verify"
    return [*parting_lines(session), _("You have left the table. To check that every hand was fair:"), verify]


def parting_lines(session: Session) -> list[str]:
    """The night's result and debts, and what the last hand may still cost."""
    last_hand, pending = _last_hand(session), session.client.pending
    paid = [*session.exit_price.values()] if last_hand and not session.client.snapshot.apart else []
    is_priced = pending is not None and paid == [-pending.most]
    result = last_result_lines(session, is_priced)
    return [*last_hand, *result] if pending else [*result, *last_hand]


def _last_hand(session: Session) -> list[str]:
    table, price = session.client.snapshot, session.exit_price
    me, paid = table.me.name, cost(price, table.terms, table.me.name)
    if table.apart and table.apart.needs_answer:
        return apart_lines(table)
    if session.kept and session.has_company:
        if not price:
            return [_("The others may play on without you.")]
        return [_("The others may play on without you, and then {cost}.", cost=paid)]
    if table.phase == "between":
        last = table.records[-1] if table.records else None
        return retirement_lines(last, me) if last and me in last.retired else []
    return [_("You left the hand, so {cost}.", cost=paid)] if session.leaving and price else []
