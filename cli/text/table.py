"""Sentences about the table, which are the same for every game. Each is empty if there is nothing to say."""

from collections.abc import Mapping, Sequence

from cli.model.deal_words import with_english
from cli.model.people import unwanted
from cli.model.scores import Night
from cli.text.retiring import changes_text
from engine import Terms
from engine.spelling import series
from engine.terms import describe
from engine.text import _, ngettext, shown
from engine.wording import company, joined
from p2p.snapshot import Dealt, Dropped, Person, Snapshot, Then
from protocol.records import Charge, Record, Void


def dealt_line(dealt: Dealt) -> str:
    if len(dealt.roster) == 2:
        who = _("Both players shuffled, and every proof holds.")
    else:
        who = _("All {count} players shuffled, and every proof holds.", count=len(dealt.roster))
    return paragraph(
        who, _("Deal words, the same on every screen: {words}.", words=with_english(dealt.words))
    )


def hand_line(number: int, terms: Terms, roster: Sequence[str], me: str | None) -> str:
    seats = series(
        [_("{seat} {name}", seat=seat, name=company([name], me)) for seat, name in enumerate(roster, 1)]
    )
    return _("Hand {number}: {terms}. Seats: {seats}.", number=number, terms=describe(terms), seats=seats)


def clock_line(table: Snapshot) -> str:
    if table.next_clock is None:
        return ""
    return ngettext(
        "From the next hand, a move may take {count} second.",
        "From the next hand, a move may take {count} seconds.",
        table.next_clock,
    )


def void_line(record: Void, me: str | None = None, night: Sequence[Record] = ()) -> str:
    """With the amounts, if that hand is among those of the `night`."""
    if record.error:
        return shown(record.error)
    rows = (row for row in Night(night).rows if row.record == record)
    changes = {name: gain for row in rows for name, gain in row.gains.items() if gain}
    by, dropped = company(record.by, me), company(record.dropped, me)
    cheats, forfeits = company(record.cheats, me, first=True), company(record.forfeits, me, first=True)
    values = {"number": record.number, "by": by, "dropped": dropped}
    return paragraph(
        _("Hand {number} is void: {by} chose to deal again without {dropped}.", **values)
        if record.redealt
        else _("Hand {number} is void: {by} went on without {dropped}.", **values),
        _("{names} had broken the protocol.", names=cheats) if record.cheats else "",
        _("{names} forfeited.", names=forfeits) if record.forfeits else _("Nobody forfeited."),
        _paid(changes, me) if changes else "",
        _("That costs nobody anything.") if record.forfeits and record in night and not changes else "",
    )


def dropped_line(event: Dropped, me: str) -> str:
    return went_on_line(event.by, event.then, event.changes, me)


def charge_line(charge: Charge) -> str:
    # Translators: {charge} is a sentence that starts with a name, as in "An signed a false hand-over."
    return _("In hand {number}, {charge}", number=charge.hand, charge=charge.sentence)


def waiting_line(table: Snapshot) -> str:
    if not table.waiting:
        return ""
    return ngettext(
        "Waiting for {names}, who has gone silent.",
        "Waiting for {names}, who have gone silent.",
        len(table.waiting),
        names=joined(table.waiting),
    )


def votes_line(table: Snapshot, person: Person) -> str:
    """Who would go on without that person, and how."""
    me, voters = table.me.name, dict[Then, list[str]]()
    chosen = {each.name: each.then for each in table.people if person.name in table.playing}
    for name in person.dropped_by:
        voters.setdefault(chosen.get(name), []).append(name)
    lines = []
    for then, names in voters.items():
        values = {"names": company(names, me, first=True), "name": company([person.name], me)}
        if then == "play":
            lines.append(_("{names} would play on without {name}.", **values))
        elif then == "redeal":
            lines.append(_("{names} would deal again without {name}.", **values))
        else:
            lines.append(_("{names} would go on without {name}.", **values))
    if table.in_hand and me in person.dropped_by and person.name in table.playing:
        answered = {*person.dropped_by, *unwanted(table, table.waiting)}
        if missing := [
            p.name for p in table.people if p.name in table.playing and not (p.name in answered or p.bot)
        ]:
            lines.append(_("Still to answer: {names}.", names=joined(missing)))
    return paragraph(*lines)


def ask_line(table: Snapshot) -> str:
    if not table.ask:
        return ""
    ask, me = table.ask, table.me.name
    mine, terms, roster = ask.by == me, describe(ask.terms), company(ask.roster, me)
    if ask.change and mine:
        return _("You asked to change to {terms}. Everyone must agree.", terms=terms)
    if ask.change:
        return _("{name} asked to change to {terms}. Everyone must agree.", name=ask.by, terms=terms)
    if len(ask.roster) < 2:
        who = _("You asked for a deal.") if mine else _("{name} asked for a deal.", name=ask.by)
        return paragraph(who, _("It starts when a second player sits down."))
    if mine:
        return _("You asked for a deal, for {players}.", players=roster)
    return _("{name} asked for a deal, for {players}.", name=ask.by, players=roster)


def apart_line(table: Snapshot) -> str:
    if not (apart := table.apart):
        return ""
    if apart.then and apart.majority:  # The session rejoins them by itself.
        return went_on_line(apart.players, apart.then, apart.changes, table.me.name)
    if apart.then == "play":
        return _(
            "{names} played on without you. If you rejoin them, you pay the price of retiring.",
            names=joined(apart.players),
        )
    if apart.changes:
        changes = changes_text(apart.changes, table.me.name)
        price = _("If you rejoin them, you accept what that did to the scores: {changes}.", changes=changes)
    else:
        price = _("You can rejoin them, and keep your score.")
    return paragraph(_("{names} went on without you.", names=joined(apart.players)), price)


def went_on_line(by: Sequence[str], then: Then, changes: Mapping[str, int], me: str) -> str:
    if then == "play":
        return _("{names} played on without you, so you retired from that hand.", names=joined(by))
    if then == "redeal":
        return paragraph(_("{names} chose to deal again without you.", names=joined(by)), _paid(changes, me))
    return paragraph(_("{names} went on without you.", names=joined(by)), _paid(changes, me))


def _paid(changes: Mapping[str, int], me: str | None) -> str:
    if not changes:
        return _("Nobody forfeited.")
    return _("That changed the scores: {changes}.", changes=changes_text(changes, me))


def paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
