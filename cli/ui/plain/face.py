"""`--ui plain` at a table: sentences out, and numbers, moves or words in."""

import asyncio
import sys
import time
from collections.abc import Hashable, Sequence
from dataclasses import replace

from cli.model.friends import Friends, recall_friends
from cli.model.move_tree import AMOUNT, MoveTree
from cli.model.prompts import Prompts
from cli.model.question import Outcome, Question, Topic
from cli.model.settings import Settings
from cli.model.typed_words import move_of
from cli.session.autoplay import Seen
from cli.session.session import Session
from cli.terminal import console
from cli.terminal.streams import Keyboard, Printer, typed
from cli.text.table import countdown_line, waiting_line
from cli.ui.line_face import LineFace
from cli.ui.plain.announce import Announcer
from cli.ui.plain.commands import Commands
from cli.ui.plain.dialogue import BACK, LESSON, Dialogue, question_lines, word_of
from cli.ui.plain.menu import menu
from engine import spelled
from engine.spelling import quoted
from engine.text import Text, _, ngettext, own_spelling, shown
from p2p.errors import Refused
from p2p.snapshot import Event, Snapshot

SLOW_MOVE = 3.0  # Seconds after which to say whose turn it is.
LAST_SECONDS = 10
BRIEF_WAIT = 1.0  # Seconds. The table waits less than this for a laptop that has nothing to decide.


class PlainFace(LineFace):
    def __init__(self, session: Session, printer: Printer) -> None:
        super().__init__(session, printer)
        self._settings = Settings(session.profile)
        self._prompts = Prompts(session)
        self._announcer = Announcer(session, self._settings)
        self._commands = Commands(self._prompts, self._settings)
        self._dialogue = Dialogue(self._say, self._look_at)
        self._seen = Seen(session.client.snapshot, (), None)
        self._asked: Hashable = None
        self._friends: Friends | None = None
        self._turn: int | None = None
        self._reminder: asyncio.TimerHandle | None = None
        self._warnings: list[asyncio.TimerHandle] = []

    async def run(self, keyboard: Keyboard, unattended: bool = False) -> None:
        recalling = asyncio.create_task(self._recall_friends())
        try:
            await super().run(keyboard, unattended)
        finally:
            recalling.cancel()
            for timer in filter(None, [self._reminder, *self._warnings]):
                timer.cancel()

    def show(self, event: Event) -> None:
        self._say(*(told := self._announcer.tell(event)))
        if not (isinstance(event, Seen) and self._announcer.begun):
            return
        if event.table.countdowns != self._seen.table.countdowns:
            self._count_down(event.table)
        self._seen = event
        self._recognise()
        question = self._due()
        question = None if self.session.autoplay.habits.auto else question
        if (asked := question and (question.key, question.needed)) != self._asked:
            self._asked, self._dialogue.standing = asked, None
            if question and question.needed:
                self._dialogue.opened = []
                self._ask(question, told)
        if self._settings.rings(event.table.view, event.choices):
            console.ring()
        self._remind(event)

    def is_ready_for(self, line: bytes | None) -> bool:
        """Lines from a file or a pipe come all at once, so each waits for the question that it answers."""
        if not self._announcer.begun:
            return False
        client, autoplay = self.session.client, self.session.autoplay
        if sys.stdin.isatty() or autoplay.habits.auto or self._dialogue.opened:
            return True
        if self._dialogue.standing and (self._seen.table, self._seen.choices) == (
            client.snapshot,
            autoplay.choices,
        ):
            return True
        # Other people may never bring a question about, so among them only numbers wait.
        word = word_of(typed(line or b""))
        return not client.local and (word == BACK or not word.isdecimal())

    async def obey(self, line: bytes) -> None:
        text, dialogue = typed(line), self._dialogue
        word, question = word_of(text), dialogue.current
        if dialogue.opened and word in (BACK, "back"):
            dialogue.back()
            self._repeat()
        elif not word and not (question and question.typed):
            self._repeat()
        elif word in (BACK, "menu"):
            await dialogue.follow(menu(self._seen.table, self._prompts, self._commands))
        elif (
            question
            and question.take
            and (word[:1].isdecimal() or (dialogue.opened and question.key != AMOUNT))
        ):
            await dialogue.follow(question.take(text))
            if question.key == LESSON and not dialogue.opened:
                self._repeat()  # The table's question has scrolled far away.
        elif word.isdecimal():
            await dialogue.follow(dialogue.choose(word))
        elif answer := dialogue.labelled(text):
            await dialogue.follow(answer.act())
        elif self._commands.knows(text) and not self._is_offered(text):
            await dialogue.follow(self._commands.obey(text), closes=False)
        else:
            self._move(text)

    def complain(self, reason: str) -> None:
        self._say(shown(reason))

    async def _recall_friends(self) -> None:
        if not self.session.client.local:
            self._friends = await recall_friends(self.session.profile, self._seen.table.table)
            self._recognise()

    def _recognise(self) -> None:
        if self._friends and self._announcer.begun:
            self._say(*self._announcer.recognise(self._friends, self._seen.table))

    def _due(self) -> Question | None:
        table, choices = self._seen.table, self._seen.choices
        if (question := self._prompts.due(table, choices)) or not (choices and table.view):
            return question
        teller = self._announcer.teller(table.view, table.roster)
        question = MoveTree.of(teller, choices).question(self.session.autoplay.move)
        return replace(
            question, key=("move", table.turn), lines=[*teller.briefing(), teller.advice(), *question.lines]
        )

    def _ask(self, question: Question, told: Sequence[str] = ()) -> None:
        self._dialogue.standing = question
        table, choices = self._seen.table, self._seen.choices
        if question.holds_up or not (choices and table.view):
            question, how = replace(question, lines=[*question.lines, _("What next?")]), _("Type a number.")
        else:
            example = self._announcer.teller(table.view, table.roster).ordered(choices)[0]
            how = _(
                'Type a number, or a move such as "{move}".', move=own_spelling(table.terms.game, example)
            )
            if (left := self.session.autoplay.seconds_left()) is not None:
                how += " " + ngettext("You have {count} second.", "You have {count} seconds.", round(left))
        self._say("", *question_lines(question, told), how)

    def _repeat(self) -> None:
        table = self._seen.table
        if self._dialogue.opened:
            self._dialogue.ask_opened()
        elif question := self._due():
            self._ask(question)
        elif table.phase == "playing" and table.view:
            self._say(waiting_line(table) or self._announcer.teller(table.view, table.roster).advice())
        else:
            self._say(waiting_line(table) or _("Waiting for the deal."))

    async def _look_at(self, topic: Topic) -> Outcome:
        return self._commands.look_at(topic)

    def _is_offered(self, text: str) -> bool:
        """In another language, a move and a command may start with the same word."""
        autoplay, move = self.session.autoplay, self._in_english(text)
        verbs = {each.split()[0] for each in (*autoplay.choices, *autoplay.early)}
        return move != text and move.partition(" ")[0] in verbs

    def _in_english(self, text: str) -> str:
        table = self.session.client.snapshot
        return move_of(text, self._announcer.teller(table.view, table.roster)) if table.view else text

    def _move(self, typed_move: str) -> None:
        text = self._in_english(typed_move)
        autoplay, table = self.session.autoplay, self.session.client.snapshot
        verb = spelled(table.view, text).partition(" ")[0] if table.view else ""
        known = table.view and verb in self._announcer.teller(table.view, table.roster).verbs
        if not (autoplay.choices or autoplay.early or known):
            raise Refused(
                Text(
                    "{typed} means nothing just now. Type help, or 0 for the menu.", typed=quoted(typed_move)
                )
            )
        autoplay.move(text)
        self._dialogue.opened = []

    def _remind(self, seen: Seen) -> None:
        """Says once that the player's time is short, or whom the table is waiting for."""
        table, left = seen.table, self.session.autoplay.seconds_left()
        view = table.view if table.phase == "playing" and not (table.paused_by or table.waiting) else None
        turn = table.turn if view and view.turn else None
        if turn == self._turn:
            return
        self._turn = turn
        if self._reminder:
            self._reminder.cancel()
        later = asyncio.get_running_loop().call_later
        if seen.choices and turn is not None and left and left > 2 * LAST_SECONDS:
            warning = _("You have {count} seconds left.", count=LAST_SECONDS)
            self._reminder = later(left - LAST_SECONDS, self._say, warning)
        elif view and view.turn not in (None, view.seat) and not self.session.autoplay.window_left():
            self._reminder = later(SLOW_MOVE, self._say, self._announcer.teller(view, table.roster).advice())

    def _count_down(self, table: Snapshot) -> None:
        """Once it has lasted a moment, and again to the player whom it names, as it nears its end."""
        for timer in self._warnings:
            timer.cancel()
        last = table.countdowns.get(table.me.name, 0) - time.monotonic() - LAST_SECONDS
        later = asyncio.get_running_loop().call_later
        self._warnings = [
            later(delay, lambda: self._say(countdown_line(table, time.monotonic())))
            for delay in (BRIEF_WAIT, last)
            if table.countdowns and delay >= BRIEF_WAIT
        ]

    def _say(self, *lines: str) -> None:
        self.printer.say(*lines)
