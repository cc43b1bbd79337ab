"""What a player can ask of the table, on every face alike."""

import time
from collections.abc import Callable

from cli.model.question import Outcome, Work
from cli.session.session import Session
from engine import Terms
from engine.spelling import quoted, several_fit
from engine.terms import describe
from engine.text import Text, _
from engine.wording import joined
from p2p.client import Client
from p2p.errors import Refused
from p2p.snapshot import Snapshot
from protocol.text import names_meant

READING_TIME = 1.5  # Seconds. A person's yes that comes sooner was meant for the question before.


class Actions:
    """A yes holds only for the terms that the player was shown, so the face must say what it shows."""

    def __init__(self, session: Session, now: Callable[[], float] = time.monotonic) -> None:
        self.session, self.client = session, session.client
        self._now = now
        self._shown = _on_offer(self.client.snapshot)
        self._shown_at = now()
        self._was_in_sight = False  # Terms that are new to this player.

    def show(self, table: Snapshot, covered: bool = False) -> None:
        """`covered` says that another question hides the terms."""
        news = bool(table.ask and table.ask.change)
        if _on_offer(table) != self._shown or (news and not self._was_in_sight):
            self._shown, self._shown_at = _on_offer(table), self._now()
        self._was_in_sight = news and not covered

    def deal(self) -> None:
        """Asks for a deal, or says yes to the one that is asked for."""
        table = self.client.snapshot
        ask, terms = table.ask, _on_offer(table)
        is_read = self._was_in_sight and self._now() >= self._shown_at + READING_TIME
        unread = ask and ask.change and ask.by != table.me.name and not is_read
        if terms != self._shown or (unread and not self.session.autoplay.habits.hurry):
            raise Refused(
                Text(
                    "The terms have just changed to {terms}, so you have agreed to nothing. Answer again.",
                    terms=describe(terms),
                )
            )
        self.client.deal()

    def change_game(self, terms: Terms) -> str | None:
        self.session.autoplay.change_game(terms)
        if self.client.snapshot.phase == "between":
            return None
        return _("When this hand ends, you will ask for {terms}.", terms=describe(terms))

    def leave(self, with_a_bot: bool = False) -> None:
        """A bot on this laptop may finish the hand first."""
        if with_a_bot and self.client.snapshot.has_live_hand:
            self.session.autoplay.finish_with_a_bot()
        else:
            self.session.finish(leave=True)

    def add_bot(self) -> Work:
        return Work(_("Calling a bot"), self.session.add_bot)


BARE: dict[str, Callable[[Actions], Outcome]] = {
    "deal": Actions.deal,
    "refuse": lambda it: it.client.refuse_deal(),
    "sit": lambda it: it.client.sit(),
    "rest": lambda it: it.client.rest(),
    "stand": lambda it: it.client.stand(),
    "pause": lambda it: it.client.pause(),
    "unpause": lambda it: it.client.pause(False),
    "rejoin": lambda it: it.client.rejoin(),
    "undo": lambda it: it.session.autoplay.take_back(),
    "bot": Actions.add_bot,
    "quit": lambda it: it.session.finish(),
    "leave": Actions.leave,
}

NAMED: dict[str, Callable[[Client, str], None]] = {
    "drop": lambda client, name: client.drop(name),
    "keep": lambda client, name: client.drop(name, False),
    "mute": lambda client, name: client.mute(name),
    "unmute": lambda client, name: client.mute(name, False),
}


def named(table: Snapshot, typed: str) -> str:
    """The name as the table spells it."""
    found = names_meant(typed, [person.name for person in table.people])
    if len(found) > 1:
        raise Refused(several_fit(typed, found))
    if found:
        return found[0]
    others = joined(person.name for person in table.people if person.name != table.me.name)
    raise Refused(
        Text("Nobody here is called {name}. You are with {others}.", name=quoted(typed), others=others)
    )


def _on_offer(table: Snapshot) -> Terms:
    return table.ask.terms if table.ask else table.terms
