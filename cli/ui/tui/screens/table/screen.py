"""The table's screen, from arriving to leaving: a hand, and round it the chairs, the clock and the talk."""

import time
from collections import deque
from dataclasses import replace
from typing import ClassVar, NamedTuple

from textual.binding import BindingType

from cli.session.session import Session
from cli.table.deal_words import with_english
from cli.table.news import News, Remark
from cli.table.night import Night
from cli.table.question import notice
from cli.table.requests import table_menu
from cli.table.retiring import retirement_lines
from cli.table.scores import score_after
from cli.table.sentences import (
    against_line,
    charge_line,
    countdown_line,
    paragraph,
    rebought_lines,
    void_line,
    waiting_line,
)
from cli.table.sitting import Shown, TableSitting
from cli.table.split import went_on_line
from cli.table.title import table_title
from cli.ui.tui.app import TuiApp
from cli.ui.tui.games import drawing_for
from cli.ui.tui.games.base import Scene
from cli.ui.tui.screens import story
from cli.ui.tui.screens.dialogs import ChatPage, ListQuestion, gauge, panel
from cli.ui.tui.screens.page import Heading, key
from cli.ui.tui.screens.question import Navigator
from cli.ui.tui.screens.reader import Reader, prose_rows
from cli.ui.tui.screens.replay import ReplayPage
from cli.ui.tui.screens.table import panels
from cli.ui.tui.screens.table.hand import HandPage, lesson_page
from cli.ui.tui.screens.table.pace import Pace
from cli.ui.tui.widgets.canvas import Canvas, Paragraph
from cli.ui.tui.widgets.layout import Regions, lay_out
from cli.ui.tui.widgets.text import fit, minutes
from engine import View, rule_set_of, timed_claim
from engine.rules.narration import told
from engine.words.text import Text, _, shown
from engine.words.wording import joined
from p2p.archive import PastHand, Replay
from p2p.errors import Refused
from p2p.snapshot import Caught, Dealt, Dropped, Ended, Happened, Said, Snapshot, Voided
from protocol.records import Finished, Void
from protocol.text import MAX_CHAT, clean

MAX_TALK = 200
_HURRY = 10  # Seconds left at which the clock turns red.
_SAID_ALREADY = ("people", "clock", "paused", "hand")  # Kinds of remark: by the chairs, or a question.


class Talk(NamedTuple):
    text: str
    by: str | None = None  # None for the table's own news.
    is_warning: bool = False


async def sit_at(app: TuiApp, session: Session) -> bool:
    """Returns whether the player has had enough for the night."""
    app.open(page := TablePage(app, TableSitting(session, app.settings, "tui")))
    app.badge = page.elsewhere
    await page.sitting.follow(page.show)
    app.close(page)
    app.badge = str
    return page.sitting.goes_home


class TablePage(HandPage):
    """A result stays up with its cards until the next deal, unless the player asks for the chairs."""

    BINDINGS: ClassVar[list[BindingType]] = [key("tab", "chat", Text("Chat"))]
    sitting: TableSitting

    def __init__(self, app: TuiApp, sitting: TableSitting) -> None:
        super().__init__(sitting, Navigator(app, lesson_page, scroll_back=self._scroll_back))
        sitting.prompts.menu = lambda: table_menu(sitting)
        self._night = Night.in_session(sitting.session)
        self._talk: deque[Talk] = deque(maxlen=MAX_TALK)
        self._views: list[View] = []
        self._last_hand: PastHand | None = None
        self._chairs_after: object = None  # The hand after which the chairs were asked for.
        self._warned = False
        self._pace = Pace()

    def show(self, event: Shown) -> None:
        table, app = self.sitting.table, self.navigator.app
        match event:
            case News("bell"):
                app.bell()
            case News("records"):
                self._night = Night.in_session(self.sitting.session)
            case News("deck") if table.view:
                self.drawing = drawing_for(rule_set_of(table.view.terms))
            case Remark(kind, lines):
                self._remark(kind, paragraph(*lines))
            case Dealt(rebought=rebought):
                self._views = []
                for line in rebought_lines(rebought, table.me.name):
                    self._note(line)
                self._pace.skip()
            case Happened(view=view):
                self._turn_to(view)
                self._views.append(view)
            case Ended(record, view):
                self._turn_to(view)
                views = [*(each for each in self._views if not each.result), view]
                self._last_hand, self._views = PastHand(record, (view.seat is not None,), lambda _: views), []
            case Said(name, text):
                self._talk.append(Talk(text, by=name))
            case Voided(record):
                self._note(void_line(record, table.me.name))
            case Dropped(by, then=then) if not self.sitting.client.snapshot.apart:  # Else that is the news.
                self._interrupt(_("You were left out"), went_on_line(by, then))
            case Caught(charge):
                after = _(
                    "The table goes on without them. The proof is in the transcript, for anyone to check."
                )
                self._interrupt(_("Cheating was found"), charge_line(charge), "", after)
        app.redraw_in(0)

    def heading(self) -> Heading:
        hand, english = self.sitting.table.hand, self.sitting.table.words
        plain = super().heading()._replace(brief=_("hand {number}", number=hand) if hand else "")
        if not (english and self.scene()):
            return plain
        return plain._replace(aside=_("Deal checked: {words}", words=with_english(english)), words=english)

    def action_chat(self) -> None:
        def say(text: str) -> None:
            if clean(text, MAX_CHAT):
                self.sitting.client.say(text)

        def frame(regions: Regions) -> Canvas:
            lines = self._chat() or [(_("Nobody has said anything yet."), "dim")]
            story.draw_lines(regions.below.fill("page").frame(_("Chat")), lines)
            return regions.foot.fill("page")

        self.app.open(ChatPage(self, MAX_CHAT, say, frame))

    def elsewhere(self) -> str:
        """The badge for a player who is on another page."""
        table = self.sitting.table
        if self.navigator.app.page is self and not self.cramped:
            return ""
        if self.sitting.moves:
            return _("YOUR TURN") + ("" if (left := self._seconds_left()) is None else f" {minutes(left)}")
        return _("A DEAL IS ASKED FOR") if table.ask and table.me.name in table.ask.missing else ""

    def scene(self) -> Scene | None:
        table, autoplay = self.sitting.table, self.sitting.autoplay
        if table.phase in ("joining", "dealing") or not (scene := super().scene()):
            return None
        carried = self._night.carried(scene.view.terms, table.tally)
        scene = replace(scene, held=autoplay.held, take_back=autoplay.take_back, carried=carried)
        return replace(scene, in_advance=self.sitting.in_advance(), paced=self._is_paced)

    def draw(self, canvas: Canvas) -> None:
        table, now = self.sitting.table, time.monotonic()
        if self.moment() != self._moment and self.steered and self.cursor != "deal":
            self.sitting.prompts.guard.forget()  # The cursor goes home, and the Enter was not for that.
        # Nothing is held back while a clock runs for this player, or the table waits for their answer.
        if (self.sitting.moves and table.clock) or table.waiting:
            self._pace.skip()
        if not (frame := self._pace.frame(now)):
            super().draw(canvas)
            return
        scene, seconds = frame
        self.app.redraw_in(seconds)
        self.asked, self.steered = None, False
        scene = replace(scene, now=now, carried=self._night.carried(scene.view.terms, table.tally))
        self.drawing.felt((regions := lay_out(canvas)).felt.fill("felt"), scene)
        self.drawing.hand(regions.hand, scene)
        story.draw_news(regions.news, told(scene.narrator, self.drawing.history(scene)[-12:]))
        self._draw_talk(regions, scene)

    def hurry(self) -> bool:
        return self._pace.skip()

    @property
    def _is_paced(self) -> bool:
        return self.sitting.settings["pace"] and not self.sitting.autoplay.habits.hurry

    def _turn_to(self, view: View) -> None:
        def scene(of: View) -> Scene:
            return Scene(replace(of, legal=()), self.sitting.roster, notes=self.sitting.settings["notes"])

        if self._is_paced and self._views and len(self._views[-1].history) < len(view.history):
            frames = self.drawing.turning(scene(replace(self._views[-1], turn=None)), scene(view))
            self._pace.add(frames, time.monotonic())

    def moment(self) -> object:
        table, trouble = self.sitting.table, self.asked and self._held_up and self.asked.key
        return table.phase, len(table.records), table.ask and table.ask.terms, trouble or None

    def draw_scene(self, canvas: Canvas, scene: Scene | None) -> None:
        table = self.sitting.table
        if table.phase == "joining":
            line = _("Catching up, and checking every hand that was played here.")
            gauge(panel(canvas, table_title(table.title), [line], 1), *table.progress or (0, 1))
            return
        if table.phase == "dealing" or table.remaking:
            regions = self._draw_dealing(canvas)
        elif scene and table.phase == "playing":
            regions = lay_out(canvas)
            if self.asked and not (self._held_up or any(each.note for each in self.asked.answers)):
                panels.draw_row(regions.hand, self.sitting, self._night)
            self.draw_hand(regions, scene)
        else:
            regions = self._draw_between(canvas, scene)
        self._draw_talk(regions, scene)

    @property
    def _held_up(self) -> bool:
        return bool(self.asked and self.asked.holds_up)

    def draw_advice(self, regions: Regions, scene: Scene) -> int:
        table, canvas, window = self.sitting.table, regions.advice, self.sitting.autoplay.window_left()
        end = canvas.width
        if table.paused_by and table.clock:
            paused = _("paused by {name}", name=fit(table.paused_by, 10))
            end = canvas.right(0, f" {paused} ", "strong", "button") - 1
        elif (left := window or self._seconds_left()) is not None:
            self._tick(left)
            colours = ("white", "alarm") if left <= _HURRY and scene.moves else ("strong", "button")
            end = canvas.right(0, f" {minutes(left)} ", *colours) - 1
        text, advice = canvas.area(columns=end), self.drawing.advice(scene)
        if scene.moves:
            label = _("YOUR TURN")
            text.prose(0, advice, "strong", indent=text.write(0, 0, f" {label} ", "black", "lit") + 1)
        elif window is not None and (claim := timed_claim(scene.view)):
            sentences = [claim.wait] if claim.claim in scene.early else [claim.cannot, claim.wait]
            text.prose(0, " ".join(map(shown, sentences)))
        else:
            text.prose(0, advice)
        return regions.news.height

    def _draw_chairs(self, regions: Regions) -> Canvas:
        return panels.draw_table(regions.felt.fill("felt"), self.sitting, self._night)

    def _draw_dealing(self, canvas: Canvas) -> Regions:
        table, regions = self.sitting.table, lay_out(canvas, cards=self._held_up)
        panels.draw_dealing(self._draw_chairs(regions), table)
        if self.asked:
            self.draw_question(regions, 1)
        else:
            waiting = _("Waiting for {names}.", names=joined(table.awaited)) if table.awaited else ""
            regions.below.prose(
                1, waiting if table.remaking else " ".join([_("Dealing."), waiting]), "strong"
            )
        return regions

    def _draw_between(self, canvas: Canvas, scene: Scene | None) -> Regions:
        table = self.sitting.table
        record = table.records[-1] if table.records else None
        ended = scene if scene and scene.view.result and isinstance(record, Finished) else None
        lines = [void_line(record, table.me.name)] if isinstance(record, Void) else []
        if ended and isinstance(record, Finished):
            headline, *items = ended.narrator.outcome(record)
            lines += [headline, *retirement_lines(record, table.me.name), *items]
            if record.entrants:  # The felt has no places or prizes, and nobody who is away.
                lines.append(score_after(table.records, record))
        cards = ended if self._last_hand else None  # A newcomer is shown the chairs, to pick one.
        if cards and self._chairs_after != record:
            regions = lay_out(canvas)
            self.drawing.felt(regions.felt.fill("felt"), cards)
        else:
            regions, lines = lay_out(canvas, cards=self._held_up or isinstance(record, Void)), lines[:1]
            panels.draw_between(self._draw_chairs(regions), self.sitting, self._night)
        top = self.draw_question(regions, regions.below.height if lines else 1)
        story.draw_outcome(regions.below.area(rows=top), lines, _("For the rest: Esc, then Look back."))
        if table.ask and table.ask.starts_at is not None:
            self._tick(table.ask.starts_at - time.monotonic())
        return regions

    def _draw_talk(self, regions: Regions, scene: Scene | None) -> None:
        """Chat, and warnings once their banner has gone. Other old news would be taken for new."""
        table, chat, now = self.sitting.table, self._chat(news=False), time.monotonic()
        if regions.side:
            panels.draw_side(regions.side, table, self.so_far(scene), chat)
        for ends in table.countdowns.values():
            self._tick(ends - now)
        waiting = "" if self.asked else waiting_line(table)
        if warning := countdown_line(table, now) or _vote(table) or waiting:
            regions.foot.prose(0, warning, "bad")
        elif chat and not regions.side:
            regions.foot.write(0, 0, *chat[-1])

    def _tick(self, left: float) -> None:
        """While drawing a countdown: asks to be drawn again when its second changes."""
        self.app.redraw_in(left % 1 or 1)

    def _seconds_left(self) -> float | None:
        """Of the seat to move, or until the hand goes on without this player."""
        table, left = self.sitting.table, self.sitting.autoplay.seconds_left()
        ends = table.countdowns.get(table.me.name)
        return max(ends - time.monotonic(), 0) if ends and left is None else left

    def _chat(self, news: bool = True) -> list[Paragraph]:
        muted = {person.name for person in self.sitting.table.people if person.muted}
        return [
            (_("{name}: {value}", name=name, value=text), "text") if name else (text, "gold")
            for text, name, is_warning in self._talk
            if name not in muted and (news or name or (is_warning and text != self.announcement()))
        ]

    def _all_said(self) -> list[Paragraph]:
        return self._chat() or [(_("Nobody has said anything. At the table, Tab opens the chat."), "text")]

    def _story(self) -> list[Paragraph]:
        scene = self.scene()
        told = story.of_hand(scene, self.drawing.history(scene)) if scene else []
        if scene and scene.view.result:
            told += [(line, "gold") for line in scene.narrator.ending(scene.view.result)]
        return told or [(_("Nothing has happened yet."), "text")]

    def _scroll_back(self, of: str) -> None:
        table, hand = self.sitting.table, self._last_hand
        if of in ("chat", "story"):
            about = _("everything said") if of == "chat" else _("the story of this hand")
            paragraphs = self._all_said if of == "chat" else self._story
            self.app.open(Reader(about, lambda room: prose_rows(paragraphs(), room), from_end=True))
        elif not hand:
            raise Refused(Text("That hand ended before you came. Past nights, in the lobby, replays it."))
        elif of == "replay":
            self.app.open(ReplayPage(Replay(table.title, [hand], table.records)))
        else:
            self._chairs_after = None if self._chairs_after == table.records[-1] else table.records[-1]

    def _remark(self, kind: str, text: str) -> None:
        table = self.sitting.table
        if kind in _SAID_ALREADY or (kind == "bot" and self.sitting.client.local and not table.hand):
            return
        is_asked = table.apart and table.apart.needs_answer and (table.waiting or not table.has_live_hand)
        # A warning takes the screen only once, and never in a hand: anyone can cause one.
        if kind == "warning" and not (self._warned or table.has_live_hand):
            self._interrupt(_("A name that you know"), text)
        elif kind == "friend" and self.announcement():
            self._talk.append(Talk(text))
        elif not (kind == "apart" and is_asked):  # A banner would lie over the answers to that question.
            self._note(text, is_warning=kind == "warning")
        self._warned |= kind == "warning"

    def _note(self, text: str, is_warning: bool = False) -> None:
        self._talk.append(Talk(text, is_warning=is_warning))
        self.announce(text)

    def _interrupt(self, title: str, news: str, *more: str) -> None:
        self._talk.append(Talk(news))
        self.navigator.app.open(ListQuestion(notice(title, news, *more)))


def _vote(table: Snapshot) -> str:
    """Somebody wants to go on without a player who is still heard. That is no reason to stop the game."""
    me = table.me.name
    for person in table.people:
        if person.dropped_by and me not in person.dropped_by and person.name not in {*table.waiting} - {me}:
            way = [] if person.name == me else [_("To agree: Esc, then People.")]
            return " ".join([against_line(table, person.name), *way])
    return ""
