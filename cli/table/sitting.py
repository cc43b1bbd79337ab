"""What a ui shows of a hand, and what its player can do. A table feeds it, or a lesson does."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Literal

from cli.session.autoplay import Seen
from cli.session.session import Session
from cli.table.friends import recall_friends
from cli.table.news import News, NewsFinder, Remark
from cli.table.prompts import Prompts
from cli.table.question import Answer, Question
from cli.table.sentences import fair_lines
from cli.table.settings import Settings
from cli.table.title import table_title
from engine import Happening, Terms, View
from engine.rules.narration import narrator
from engine.rules.narrator import Narrator
from engine.words.text import Text, _, rules_name
from p2p.errors import Refused
from p2p.snapshot import Event

Ui = Literal["tui", "plain", "json"]
Shown = Event | News | Remark


class Sitting(ABC):
    terms: Terms  # Of the game whose rules the player would ask for.
    view: View | None
    roster: tuple[str, ...]
    turn = 0  # Differs for each decision.
    moves: tuple[str, ...] = ()  # To offer now.
    is_lesson = False
    lines: Sequence[str] = ()  # What a lesson says.
    news: Sequence[Happening] = ()  # What has happened since a lesson's last page.

    def __init__(self, settings: Settings, ui: Ui) -> None:
        self.settings, self.ui = settings, ui

    @property
    def teller(self) -> Narrator:
        if not self.view:
            raise Refused(Text("No cards have been dealt yet. To see who is here, type: who"))
        recall = self.settings["notes"] or self.ui == "json"
        return narrator(self.view, self.roster, symbols=self.ui == "tui", recall=recall)

    @property
    def early(self) -> tuple[str, ...]:
        """The moves that may be chosen before their time."""
        return ()

    def ways_back(self) -> list[Answer]:
        """Answers that stand beside the moves."""
        return []

    def fairness(self) -> list[str]:
        """What was checked of this deal."""
        return []

    @abstractmethod
    def caption(self) -> tuple[Terms, str, str]:
        """The game in sight, what this is, and where or how far on."""

    @abstractmethod
    def question(self) -> Question | None:
        """None while there is only a move to make, or a hand to follow."""

    @abstractmethod
    def play(self, move: str) -> None: ...

    @abstractmethod
    def hint(self) -> tuple[str, str]:
        """A move, and the advice to make it."""

    @abstractmethod
    def finish(self) -> None: ...


class TableSitting(Sitting):
    """It has the table as it was last shown, which may be behind the client's."""

    def __init__(self, session: Session, settings: Settings, ui: Ui) -> None:
        super().__init__(settings, ui)
        self.session, self.client, self.autoplay = session, session.client, session.autoplay
        self.prompts = Prompts(session)
        self.scripted = ui != "tui" and self.autoplay.habits.hurry  # Nobody is there to confirm anything.
        self._finder = NewsFinder(self.autoplay, None if ui == "json" else settings)
        self._see(Seen(self.client.snapshot, (), None))

    async def follow(self, show: Callable[[Shown], None]) -> None:
        """Hands `show` each event, and before a `Seen` all that is new in it, until the session is over."""

        async def recall() -> None:
            if not (self.client.local or self.ui == "json"):
                self._finder.friends = await recall_friends(self.session.profile, self.table.table)
                for remark in self._finder.recognise():
                    show(remark)

        recalling = asyncio.create_task(recall())
        try:
            async for event in self.session.events():
                for each in self.take(event):
                    show(each)
        finally:
            recalling.cancel()

    def take(self, event: Event) -> list[Shown]:
        if not isinstance(event, Seen):
            return [event]
        self._see(event)
        return [*self._finder.find(event), event]

    @property
    def is_up_to_date(self) -> bool:
        return (self.table, self.seen.choices) == (self.client.snapshot, self.autoplay.choices)

    @property
    def early(self) -> tuple[str, ...]:
        # Autoplay may be a step ahead, and know of cards that this view does not show yet.
        view = self.view
        return tuple(move for move in self.autoplay.early if view and move in view.early + view.legal)

    def fairness(self) -> list[str]:
        return fair_lines(self.table)

    def caption(self) -> tuple[Terms, str, str]:
        table, rules = self.table, rules_name(self.table.terms.rules)
        about = _("{rules} rules, hand {number}", rules=rules, number=table.hand)
        return table.terms, about if table.hand else _("{rules} rules", rules=rules), table_title(table.title)

    def question(self) -> Question | None:
        return self.prompts.due(self.table, self.moves)

    def play(self, move: str) -> None:
        self.autoplay.move(move)
        self.moves = ()  # At once, so that a second Enter finds nothing to repeat.

    def hint(self) -> tuple[str, str]:
        move = self.autoplay.hint()
        return move, self.teller.hint(move)

    def finish(self) -> None:
        self.session.finish()

    def _see(self, seen: Seen) -> None:
        self.seen, self.table = seen, (table := seen.table)
        self.terms, self.view = (table.ask or table).terms, table.view
        self.roster, self.turn = table.roster, table.turn
        self.moves = seen.choices if self.autoplay.choices else ()  # The player may have moved since.
