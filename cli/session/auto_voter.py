"""Says yes and votes for a player: it asks for deals, agrees to them, and gives up on the silent."""

from collections.abc import Callable
from contextlib import suppress

from cli.session.habits import Habits
from engine import Terms, Text
from p2p.client import Client
from p2p.errors import Refused
from p2p.snapshot import Snapshot
from protocol.records import Finished, Record, Void

AUTO_PATIENCE = 60.0
RESULT_PAUSE = 3.0
KEEP_DEALING_PAUSE = 10.0  # The last cards may take 6 seconds to be shown.
SCRIPT_PAUSE = 0.2  # For a script to answer a result with a change of game, before a yes is said for it.


class AutoVoter:
    """A bot never asks for a deal. It has no vote of its own: its host's counts for it."""

    def __init__(self, client: Client, habits: Habits) -> None:
        self._client = client
        self.habits = habits
        self._first_deal = habits.players is not None
        self._between_since: float | None = None
        self._dropping: set[str] = set()
        self._change: Terms | None = None
        self.keeps_dealing = False
        self._called_off = 0  # A no that came before that was chosen does not stop it.

    def keep_dealing(self, yes: bool) -> None:
        table = self._client.snapshot
        if yes and (table.me.wish != "play" or not table.me.chair):
            raise Refused(Text("Only a player with a chair can do that. Sit down first."))
        self.keeps_dealing, self._called_off = yes, table.called_off

    def change_game(self, terms: Terms) -> None:
        """If a hand is running, or another deal gets in first, it is asked for when that hand ends."""
        table = self._client.snapshot
        if table.phase == "between" or not table.me.chair:
            self._client.deal(terms)
        self._change = terms

    def mind(self, table: Snapshot, now: float) -> list[float]:
        """Says what is due, and returns the times at which more may be."""
        if self.keeps_dealing and self._must_stop(table):
            self.keeps_dealing = False
        # It gives a tournament up only once all but one of its players have gone.
        seated = sum(each.name in table.entrants and each.chair is not None for each in table.people)
        if self.habits.auto and table.me.rebuy and table.me.wish == "play" and seated < 2:
            _attempt(self._client.rebuy)
        return self._mind_silence(table, now) + self._mind_deal(table, now)

    def _must_stop(self, table: Snapshot) -> bool:
        """Somebody has said no, or the next deal takes a yes that only the player may give."""
        if table.phase != "between":
            self._called_off = 0
        elif table.called_off > self._called_off or (self._between_since is None and _ends_a_run(table)):
            return True
        return bool(table.me.wish != "play" or table.me.rebuy or (table.ask and table.ask.change))

    def _mind_deal(self, table: Snapshot, now: float) -> list[float]:
        if table.phase != "between":
            self._between_since = None
            self._first_deal = False
            if self._change == table.terms:
                self._change = None
            return []
        if self._between_since is None:
            self._between_since = now
            if self._change and _attempt(self._client.deal, self._change):
                return []
        if not (table.ask and table.ask.terms == self._change):
            self._change = None  # Refused, withdrawn or outbid.
        able = sum(bool(each.chair) and each.wish == "play" and not each.lacks for each in table.people)
        sits_out = table.lacking and able > 1 and table.me.name not in table.entrants
        if table.me.wish != "play" or table.me.ready or sits_out:
            return []
        may_be_new = table.ask.change if table.ask else table.me.name not in table.roster
        eager = self.habits.auto or (self.habits.hands is not None and (self.habits.hurry or not may_be_new))
        eager |= self.keeps_dealing and bool(table.records) and not may_be_new
        # Without a number of hands to stop at, a broken game would be dealt for ever.
        asks = table.records and not table.me.bot and (self.habits.hands or not has_failed(table.records[-1]))
        if self._first_deal and self._enough(table) and (eager or not (table.ask and table.ask.change)):
            self._first_deal = not _attempt(self._client.deal)
        elif eager and (table.ask or asks):
            if now < (due := self._between_since + self._pause(table)):
                return [due]
            _attempt(self._client.deal)
        return []

    def _pause(self, table: Snapshot) -> float:
        if self.keeps_dealing:
            return KEEP_DEALING_PAUSE
        if any(each.rebuy and each.wish == "play" and each.name in table.roster for each in table.people):
            return RESULT_PAUSE  # Time for one who has just run out to buy in again.
        if not self.habits.hurry:
            return 0 if table.ask else RESULT_PAUSE
        return SCRIPT_PAUSE if table.records and not self.habits.auto else 0

    def _enough(self, table: Snapshot) -> bool:
        keen = (each for each in table.people if each.wish == "play" and each.silent_since is None)
        return sum(not each.lacks for each in keen) >= (self.habits.players or 0)

    def _mind_silence(self, table: Snapshot, now: float) -> list[float]:
        if not self._dropping and all(each.silent_since is None for each in table.people):
            return []
        deadlines = self._deadlines(table)
        unwanted = {name for name, deadline in deadlines.items() if deadline <= now}
        for person in table.people:
            agreed = table.me.name in person.dropped_by
            if person.name in unwanted and not agreed:
                _attempt(self._client.drop, person.name, True, table.me.then)
            elif person.name in self._dropping - unwanted and agreed:  # They came back in time.
                _attempt(self._client.drop, person.name, False)
        self._dropping = unwanted
        return [deadline for deadline in deadlines.values() if deadline > now]

    def _deadlines(self, table: Snapshot) -> dict[str, float]:
        """When patience ends with each silent player. Never with those whose charge awaits an answer."""
        patience = self.habits.patience
        if patience is None and self.habits.auto:
            patience = AUTO_PATIENCE
        if patience is None or table.me.bot:
            return {}
        roster = {*table.waiting, *(table.ask.roster if table.ask else ())}
        if table.phase != "between":
            roster.update(table.playing)
        if (apart := table.apart) and apart.preferred and (apart.unasked or apart.price is not None):
            roster.difference_update(apart.players)
        seated = (each for each in table.people if each.chair or each.name in roster)
        if not any(table.me.name in (each.name, each.host) for each in seated):
            return {}
        return {
            each.name: each.silent_since + patience
            for each in table.people
            if each.name in roster and each.name not in table.leaving and each.silent_since is not None
        }


def _ends_a_run(table: Snapshot) -> bool:
    last = table.records[-1] if table.records else None
    return bool(last.champions if isinstance(last, Finished) else last and has_failed(last))


def has_failed(record: Record) -> bool:
    """Whether the rules raised an exception."""
    return isinstance(record, Void) and record.error is not None


def _attempt(request: Callable[..., None], *arguments: object) -> bool:
    """The table may have moved on since the snapshot. Then another is on its way, and it is judged afresh."""
    with suppress(Refused):
        request(*arguments)
        return True
    return False
