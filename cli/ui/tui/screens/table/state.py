"""What the screen remembers of a session: the table as last seen, the talk, and the running hand."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial

from cli.model.friends import Friends, recall_friends
from cli.model.prompts import Prompts
from cli.model.question import Question
from cli.model.scores import Night
from cli.session.autoplay import Seen
from cli.session.session import Session
from cli.text.friends import FriendLine, table_lines
from cli.text.retiring import retirement_line
from cli.text.split import apart_news, went_on_line
from cli.text.table import charge_line, clock_line, paragraph, void_line
from cli.ui.tui.app import TuiApp
from cli.ui.tui.games import drawing_for
from cli.ui.tui.games.base import Scene
from cli.ui.tui.screens.dialogs import notice
from cli.ui.tui.screens.page import Page
from cli.ui.tui.screens.question import Navigator
from cli.ui.tui.screens.table.amount import AmountPage
from cli.ui.tui.widgets.canvas import Paragraph
from cli.ui.tui.widgets.text import minutes
from engine import View, rule_set_of
from engine.text import _, shown
from p2p.archive import PastHand
from p2p.snapshot import Caught, Dealt, Dropped, Ended, Event, Happened, Notice, Retired, Said, Voided

MAX_TALK = 200
ANNOUNCE_FOR = 8.0  # Seconds.


class ScreenState:
    """`topics` shows each of the model's topics, by name."""

    def __init__(self, app: TuiApp, session: Session, topics: Mapping[str, Callable[..., None]]) -> None:
        self.app, self.session, self.client, self.autoplay = app, session, session.client, session.autoplay
        self.prompts = Prompts(session)
        self.navigator = Navigator(
            app, {name: partial(show, self) for name, show in topics.items()}, tell=self._note
        )
        self.table = session.client.snapshot
        self.night = Night.in_session(session)
        self.moves: tuple[str, ...] = ()
        self.drawing = drawing_for(rule_set_of((self.table.view or self.table).terms))
        self.talk: deque[tuple[str | None, str]] = deque(maxlen=MAX_TALK)  # No name for the table's own news.
        self.last_hand: PastHand | None = None
        self._views: list[View] = []
        self._deal: object = None
        self._announced = ("", 0.0)
        self._before_deal: tuple[str | None, str] | None = None
        self._friends: Friends | None = None
        self._recognised: set[FriendLine] = set()

    async def follow(self) -> None:
        recalling = self.app.start(self._recall_friends())
        try:
            async for event in self.session.events():
                self._take(event)
                self.app.redraw_in(0)
        finally:
            recalling.cancel()

    def announce(self, text: str) -> None:
        self._announced = (text, time.monotonic() + ANNOUNCE_FOR)

    def announcement(self) -> str:
        """While drawing: what was last announced, if it is still up."""
        text, until = self._announced
        if (left := until - time.monotonic()) <= 0:
            return ""
        self.wake(left)
        return text

    def wake(self, seconds: float) -> None:
        """While drawing. The table is also drawn beneath the chat, so it asks the page on top."""
        if isinstance(page := self.app.page, Page):
            page.wake(seconds)

    def tick(self, left: float) -> None:
        """While drawing a countdown: asks to be drawn again when its second changes."""
        self.wake(left % 1 or 1)

    def question(self) -> Question | None:
        return self.prompts.due(self.table, self.moves)

    def scene(self) -> Scene | None:
        table = self.table
        if table.view is None or table.phase in ("joining", "dealing"):
            return None
        # Autoplay may be a step ahead, and know of cards that this view does not show yet.
        early = tuple(move for move in self.autoplay.early if move in table.view.early + table.view.legal)
        return Scene(
            table.view,
            table.roster,
            table.turn,
            self.moves,
            early,
            self.autoplay.held,
            self.app.settings["notes"],
            time.monotonic(),
            self._play,
            self.autoplay.take_back,
            self.wake,
            self._ask,
            self.night.carried(table.view.terms, table.tally),
        )

    def chat(self) -> list[Paragraph]:
        muted = {person.name for person in self.table.people if person.muted}
        return [
            (text, "gold") if name is None else (_("{name}: {value}", name=name, value=text), "text")
            for name, text in self.talk
            if name not in muted
        ]

    def has_old_news(self) -> bool:
        """The chat ends in news from before this deal, which would be taken for news of this hand."""
        return bool(self.talk) and self.talk[-1] is self._before_deal and self.talk[-1][0] is None

    def seconds_left(self) -> float | None:
        """Of the seat to move, or until the hand goes on without this player."""
        ends, left = self.table.countdowns.get(self.table.me.name), self.autoplay.seconds_left()
        return max(ends - time.monotonic(), 0) if ends and left is None else left

    def badge(self) -> str:
        """For a player who is on another page."""
        if self.moves:
            left = self.seconds_left()
            return _("YOUR TURN") + ("" if left is None else f" {minutes(left)}")
        asked = self.table.ask and self.table.me.name in self.table.ask.missing
        return _("A DEAL IS ASKED FOR") if asked else ""

    def _ask(self, question: Question) -> None:
        if question.take and isinstance(table := self.app.page, Page):
            submit = partial(self.navigator.take, question.take)
            self.app.open(AmountPage(question, submit, table, lambda: bool(self.moves)))
        else:
            self.navigator.follow(question)

    def _play(self, move: str) -> None:
        self.autoplay.move(move)
        self.moves = ()  # At once, so that a second Enter finds nothing to repeat.
        self._announced = ("", 0.0)

    def _take(self, event: Event) -> None:
        me = self.table.me.name
        match event:
            case Seen():
                self._see(event)
            case Dealt():
                self._views, self._before_deal = [], self.talk[-1] if self.talk else None
            case Happened(view=view):
                self._views.append(view)
            case Ended(record, view):
                views = [*(each for each in self._views if not each.result), view]
                self.last_hand, self._views = PastHand(record, (view.seat is not None,), lambda _: views), []
            case Said(name, text):
                self.talk.append((name, text))
            case Notice(text):
                self._note(shown(text))
            case Voided(record):
                self._note(void_line(record, me))
            case Retired(retirement):
                self._note(retirement_line(retirement, me))
            case Dropped(by, then=then) if not self.client.snapshot.apart:  # Else the news of that says it.
                self._interrupt(_("You were left out"), went_on_line(by, then))
            case Caught(charge):
                after = _(
                    "The table goes on without them. The proof is in the transcript, for anyone to check."
                )
                self._interrupt(_("Cheating was found"), charge_line(charge), "", after)

    def _see(self, seen: Seen) -> None:
        before, table = self.table, seen.table
        # The player may have moved since this was seen.
        self.table, self.moves = table, seen.choices if self.autoplay.choices else ()
        if table.records != before.records:
            self.night = Night.in_session(self.session)
        if table.view and (deal := (table.hand, table.words, table.view.terms)) != self._deal:
            self._deal, self.drawing = deal, drawing_for(rule_set_of(table.view.terms))
        if table.next_clock != before.next_clock and (line := clock_line(table)):
            self._note(line)
        # A banner would lie over the answers to a question that says the same.
        is_asked = table.apart and table.apart.needs_answer and (table.waiting or not table.has_live_hand)
        if (news := apart_news(before, table)) and not is_asked:
            self._note(paragraph(*news))
        if self.app.settings.rings(table.view, self.moves):
            self.app.bell()
        if table.people != before.people:
            self._recognise()

    async def _recall_friends(self) -> None:
        if not self.client.local:
            self._friends = await recall_friends(self.session.profile, self.table.table)
            self._recognise()
            self.app.redraw_in(0)

    def _recognise(self) -> None:
        """A warning takes the screen only once, and never in a hand: anyone can cause one."""
        lines = table_lines(self._friends, self.table) if self._friends else []
        for line in (line for line in reversed(lines) if line not in self._recognised):
            first = not any(each.warning for each in self._recognised)
            self._recognised.add(line)
            if line.warning and first and not self.table.has_live_hand:
                self._interrupt(_("A name that you know"), line.text)
            elif line.warning or not self.announcement():
                self._note(line.text)
            else:
                self.talk.append((None, line.text))

    def _note(self, text: str) -> None:
        self.talk.append((None, text))
        self.announce(text)

    def _interrupt(self, title: str, news: str, *more: str) -> None:
        self.talk.append((None, news))
        self.app.open(notice(title, news, *more))
