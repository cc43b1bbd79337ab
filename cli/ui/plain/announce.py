"""What the plain face says unasked. It only ever adds lines, so a screen reader meets each of them once."""

from collections.abc import Sequence

from cli.model.deal_words import with_english
from cli.model.friends import Friends
from cli.model.scores import Night
from cli.model.settings import Settings
from cli.session.autoplay import Seen
from cli.session.session import Session
from cli.text.friends import table_lines
from cli.text.retiring import retirement_line, retirement_lines
from cli.text.scores import ALREADY_PAID, score_after, score_line
from cli.text.split import went_on_line
from cli.text.table import charge_line, dealt_line, hand_line, no_network_line, void_line
from cli.text.title import table_title
from cli.ui.plain.news import news, who_lines
from engine import Terms, View, timed_claim
from engine.narration import narrator, told
from engine.narrator import Narrator
from engine.terms import describe, rule_set_of
from engine.text import _, ngettext, shown
from p2p.snapshot import (
    Caught,
    Dealt,
    Dropped,
    Ended,
    Event,
    Happened,
    Notice,
    Retired,
    Said,
    Snapshot,
    Voided,
)

LAST_LINES = 12


class Announcer:
    def __init__(self, session: Session, settings: Settings) -> None:
        self._session, self._settings = session, settings
        self._before: Snapshot | None = None
        self._held: str | None = None
        self._explained: set[tuple[str, str]] = set()
        self._picked_up: str | None = None  # The words of the last deal whose cards were read out.
        self._so_far: list[Event] = []  # What came before the welcome.
        self._tenths = 0
        self._recognised: set[str] = set()

    @property
    def begun(self) -> bool:
        return self._before is not None

    def teller(self, view: View, roster: Sequence[str]) -> Narrator:
        return narrator(view, roster, recall=self._settings["notes"])

    def tell(self, event: Event) -> list[str]:
        table = self._session.client.snapshot
        me, records = table.me.name, table.records
        match event:
            case Seen() if event.table.phase == "joining":
                return self._progress(event.table)
            case Seen():
                return self._seen(event)
            case _ if not self.begun:
                self._so_far.append(event)
            case Dealt(hand, terms, roster):
                return ["", hand_line(hand, terms, roster, me), *self._explain(terms), dealt_line(event)]
            case Happened(happenings, roster, view):
                return told(self.teller(view, roster), happenings)
            case Ended(record, view):
                outcome = self.teller(view, record.players).outcome(record)
                return ["", *outcome, *retirement_lines(record, me), score_after(records, record)]
            case Retired(retirement):
                return ["", retirement_line(retirement, me)]
            case Voided(record):
                return ["", void_line(record, me), score_after(records, record)]
            case Dropped(by, then=then) if not table.apart:  # Else the news of being apart says it.
                return ["", went_on_line(by, then)]
            case Caught(charge):
                return [
                    "",
                    _("CHEATING. {charge} The proof is in the transcript.", charge=charge_line(charge)),
                ]
            case Said(name, text) if name == me:
                return [_('You said: "{text}"', text=text)]
            case Said(name, text):
                return [_('{name} said: "{text}"', name=name, text=text)]
            case Notice(text):
                return [shown(text)]
        return []

    def recognise(self, friends: Friends, table: Snapshot) -> list[str]:
        """What the past says of those who are here, each thing once."""
        lines = [line.text for line in table_lines(friends, table) if line.text not in self._recognised]
        self._recognised.update(lines)
        return lines

    def _progress(self, table: Snapshot) -> list[str]:
        done, total = table.progress or (0, 1)
        before, self._tenths = self._tenths, 10 * done // max(total, 1)
        line = _("Checking the hands played so far: {percent}%.", percent=10 * self._tenths)
        return [line] if self._tenths > before else []

    def _seen(self, seen: Seen) -> list[str]:
        table, before = seen.table, self._before
        self._before = table
        lines = [] if before else [*self._welcome(table), *self._recap(table)]
        if table.hand or not self._session.client.local:  # Seating a practice table is not news.
            lines += news(before, table)
        if table.phase == "playing" and table.view and table.view.turn:
            lines += self._pick_up(seen, table.view)
            if seen.held and seen.held != self._held:
                label = self.teller(table.view, table.roster).label(seen.held)
                lines.append(
                    _("Chosen, and held until its time: {move}. To take it back, type: undo", move=label)
                )
        self._held = seen.held
        return lines

    def _welcome(self, table: Snapshot) -> list[str]:
        line = _(
            "{table}: {terms}. You are {name}.",
            table=table_title(table.title),
            terms=describe(table.terms),
            name=table.me.name,
        )
        if table.clock:
            line += " " + ngettext(
                "A move may take {count} second.", "A move may take {count} seconds.", table.clock
            )
        lines = [line, *self._explain(table.terms)]
        if not all(person.bot or person == table.me for person in table.people):
            lines += who_lines(table)
        elif not self._session.client.local:
            lines += invitation_lines(self._session)
            lines.append(_("If this computer asks whether Python may use the local network, say yes."))
        if table.records:
            lines.append(score_line(table.records, table.terms, table.tally))
        if Night.in_session(self._session).is_resumed:
            lines.append(shown(ALREADY_PAID))
        return [*lines, _("At any time, type help, or 0 for a menu.")]

    def _recap(self, table: Snapshot) -> list[str]:
        """One who arrives in mid-hand hears its last moves, and then the table."""
        lines = []
        for event in self._so_far:
            if isinstance(event, Happened):
                teller = self.teller(event.view, event.roster)
                lines += told(teller, teller.history()[-len(event.happenings) :])[-LAST_LINES:]
            else:
                lines += self.tell(event)
        if table.phase == "playing" and table.view and table.view.history:
            lines += ["", _("The hand is under way."), *self.teller(table.view, table.roster).table()]
        return lines

    def _explain(self, terms: Terms) -> list[str]:
        if (terms.game, terms.rules) in self._explained:
            return []
        self._explained.add((terms.game, terms.rules))
        rule_set = rule_set_of(terms)
        return [f"{shown(rule_set.summary)} {shown(rule_set.warning or '')}".strip()]

    def _pick_up(self, seen: Seen, view: View) -> list[str]:
        table = seen.table
        if self._picked_up == table.words:
            return []
        self._picked_up = table.words
        return [] if seen.choices else [*self.teller(view, table.roster).holding(), *self._claims(view)]

    def _claims(self, view: View) -> list[str]:
        claim, autoplay = timed_claim(view), self._session.autoplay
        if not claim or autoplay.habits.hurry:
            return []
        return [shown(claim.can if claim.claim in autoplay.early else claim.cannot), shown(claim.wait)]


def invitation_lines(session: Session, every: bool = False) -> list[str]:
    """With the best address, or with `every` one."""
    if session.is_on_no_network:
        return [no_network_line(), *(f"  {line}" for line in session.invitation()[:1])]
    code = f" --code {session.client.code}" if session.client.code else ""
    by_address = [f"  {line}" for line in session.invitation()[: None if every else 1]]
    lines = [_("Friends on this network can type:"), f"  dealerless join{code}"]
    if code and (both := with_english(session.client.code or "")) != session.client.code:
        lines.append(_("The code is {code}", code=both))
    return [*lines, _("If that finds nothing, they can type:"), *by_address]
