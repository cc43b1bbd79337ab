"""The table's screen, from arriving to leaving: the felt above, and below it what there is to do."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from cli.model.deal_words import with_english
from cli.model.question import Question
from cli.session.session import Session
from cli.text.retiring import retirement_lines
from cli.text.table import countdown_line, void_line, votes_line, waiting_line
from cli.text.title import table_title
from cli.ui.tui.app import TuiApp
from cli.ui.tui.games.base import Scene
from cli.ui.tui.screens.dialogs import gauge, panel
from cli.ui.tui.screens.page import HELP_KEYS, Heading, Page, key
from cli.ui.tui.screens.table import menus, panels, seats
from cli.ui.tui.screens.table.chat import ChatPage
from cli.ui.tui.screens.table.state import ScreenState
from cli.ui.tui.widgets import choices, story
from cli.ui.tui.widgets.canvas import Canvas, Spot, wrapped
from cli.ui.tui.widgets.choices import Button
from cli.ui.tui.widgets.layout import Regions, lay_out
from cli.ui.tui.widgets.text import fit, minutes
from engine import rule_set_of, timed_claim
from engine.narration import told
from engine.text import Text, _, rules_name, shown
from engine.wording import joined
from p2p.snapshot import Snapshot
from protocol.records import Finished, Void

_HURRY = 10  # Seconds left at which the clock turns red.


async def sit_at(app: TuiApp, session: Session) -> None:
    topics: dict[str, Callable[..., None]] = {
        "scores": menus.show_scores,
        "people": menus.show_people,
        "lesson": menus.show_lesson,
    }
    state = ScreenState(app, session, topics)
    app.badge = state.badge
    app.open(page := TablePage(state))
    await state.follow()
    app.close(page)
    app.badge = str


class TablePage(Page):
    """A result stays up with its cards until the next deal, unless the player asks for the chairs."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key(HELP_KEYS, "help", Text("Help")),
        key("tab", "chat", Text("Chat")),
        key("escape", "menu", Text("Menu")),
    ]

    def __init__(self, state: ScreenState) -> None:
        super().__init__()
        self.state = state
        self._question: Question | None = None  # As last drawn, in place of the player's cards.
        self._moment: tuple[object, ...] = ()
        self._chairs_after: object = None  # The hand after which the chairs were asked for.

    def heading(self) -> Heading:
        table = self.state.table
        about = _("{rules} rules", rules=rules_name(table.terms.rules))
        if table.hand:
            about = _("{rules} rules, hand {number}", rules=rules_name(table.terms.rules), number=table.hand)
        title = shown(rule_set_of(table.terms).short).upper()
        if not (table.words and self.state.scene()):
            return Heading(title, about, table_title(table.title))
        # Friends compare the English words aloud, so those are the last to go.
        both, english = with_english(table.words), table.words
        shorter = [Heading(title, about, both), Heading(title, "", both), Heading(title, about, english)]
        return Heading(title, about, _("Deal checked: {words}", words=both), shorter)

    def action_help(self) -> None:
        menus.show_help(self.state)

    def action_chat(self) -> None:
        self.app.open(ChatPage(self.state, self))

    def action_menu(self) -> None:
        menus.show_menu(self.state)

    def badge(self) -> str:
        return ""

    def announcement(self) -> str:
        return self.state.announcement()

    def home(self, spots: list[Spot]) -> str | None:
        if self._question:
            return self._question.default
        scene = self.state.scene()
        return self.state.drawing.home(scene, spots) if scene else None

    def draw(self, canvas: Canvas) -> None:
        table, scene = self.state.table, self.state.scene()
        self._question = self.state.question()
        trouble = self._question.key if self._question and self._held_up else None
        moment = (table.phase, len(table.records), table.ask and table.ask.terms, trouble)
        # When the choices change under the cursor, it must not be left on one that nobody chose.
        if moment != self._moment:
            self._moment, self.steered = moment, False
        if table.phase == "joining":
            line = _("Catching up, and checking every hand that was played here.")
            gauge(panel(canvas, table_title(table.title), [line], 1), *table.progress or (0, 1))
            return
        if table.phase == "dealing" or table.remaking:
            regions = self._draw_dealing(canvas)
        elif scene and table.phase == "playing":
            regions = self._draw_hand(canvas, scene)
        else:
            regions = self._draw_between(canvas, scene)
        self._draw_talk(regions, scene)

    @property
    def _held_up(self) -> bool:
        return bool(self._question and self._question.holds_up)

    def _draw_hand(self, canvas: Canvas, scene: Scene) -> Regions:
        state, regions = self.state, lay_out(canvas)
        state.drawing.felt(regions.felt.fill("felt"), scene)
        story.draw_news(regions.news, told(scene.narrator, state.drawing.history(scene)[-12:]))
        if self._held_up:
            self._draw_question(regions, regions.news.height)
            return regions
        self._draw_advice(regions.advice, scene)
        if self._question:
            seats.draw_row(regions.hand, state)
            self._draw_question(regions, regions.below.height - regions.hand.height + 3)
        else:
            state.drawing.hand(regions.hand, scene)
        return regions

    def _draw_advice(self, canvas: Canvas, scene: Scene) -> None:
        state, end = self.state, canvas.width
        window = state.autoplay.window_left()
        if state.table.paused_by and state.table.clock:
            paused = _("paused by {name}", name=fit(state.table.paused_by, 10))
            end = canvas.right(0, f" {paused} ", "strong", "button") - 1
        elif (left := window or state.seconds_left()) is not None:
            state.tick(left)
            colours = ("white", "alarm") if left <= _HURRY and scene.moves else ("strong", "button")
            end = canvas.right(0, f" {minutes(left)} ", *colours) - 1
        text, advice = canvas.area(columns=end), state.drawing.advice(scene)
        if scene.moves:
            label = _("YOUR TURN")
            text.prose(0, advice, "strong", indent=text.write(0, 0, f" {label} ", "black", "lit") + 1)
        elif window is not None and (claim := timed_claim(scene.view)):
            sentences = [claim.wait] if claim.claim in scene.early else [claim.cannot, claim.wait]
            text.prose(0, " ".join(map(shown, sentences)))
        else:
            text.prose(0, advice)

    def _draw_dealing(self, canvas: Canvas) -> Regions:
        table, regions = self.state.table, lay_out(canvas, cards=self._held_up)
        panels.draw_dealing(seats.draw_table(regions.felt.fill("felt"), self.state), table)
        if self._question:
            self._draw_question(regions, 1)
        else:
            waiting = _("Waiting for {names}.", names=joined(table.awaited)) if table.awaited else ""
            regions.below.prose(
                1, waiting if table.remaking else " ".join([_("Dealing."), waiting]), "strong"
            )
        return regions

    def _draw_between(self, canvas: Canvas, scene: Scene | None) -> Regions:
        state, table = self.state, self.state.table
        record = table.records[-1] if table.records else None
        ended = scene if scene and scene.view.result and isinstance(record, Finished) else None
        lines = [void_line(record, table.me.name)] if isinstance(record, Void) else []
        if ended and isinstance(record, Finished):
            headline, *items = ended.narrator.outcome(record)
            lines += [headline, *retirement_lines(record, table.me.name), *items]
        cards = ended if state.last_hand else None  # A newcomer is shown the chairs, to pick one.
        if cards and self._chairs_after != record:
            regions = lay_out(canvas)
            state.drawing.felt(regions.felt.fill("felt"), cards)
        else:
            regions, lines = lay_out(canvas, cards=self._held_up or isinstance(record, Void)), lines[:1]
            panels.draw_between(seats.draw_table(regions.felt.fill("felt"), state), state)
        extra = [Button(_("Replay hand"), partial(menus.show_last_hand, state))] if state.last_hand else []
        if cards:
            label = _("Show cards") if self._chairs_after == record else _("Show chairs")
            extra.append(Button(label, partial(self._turn_over, record), key="turn over"))
        top = self._draw_question(regions, regions.below.height if lines else 1, extra)
        story.draw_outcome(
            regions.below.area(rows=top), lines, _("For the rest: Esc, then Story of this hand.")
        )
        if table.ask and table.ask.starts_at is not None:
            state.tick(table.ask.starts_at - time.monotonic())
        return regions

    def _turn_over(self, record: object) -> None:
        self._chairs_after = None if self._chairs_after == record else record

    def _draw_question(self, regions: Regions, top: int, extra: Sequence[Button] = ()) -> int:
        """At row `top` below the felt, or higher, since a price is never cut. Returns its first row."""
        if not self._question:
            return top
        offered = self.state.navigator.choices(self._question.answers)
        lines, below = self._question.lines, regions.below
        if self._held_up:
            text = [(line, "text" if index else "bad") for index, line in enumerate(lines)]
            draw, rows = choices.priced, choices.priced_rows(offered, below.width)
        else:
            offered[-1:] = [*extra, replace(offered[-1], label=_("Leave"))]  # Four short ones fit in a row.
            text = [(" ".join(lines), "strong")]
            draw, rows = choices.grid, choices.grid_rows(offered, below.width)
        rows += len(wrapped(text, below.width))
        top = min(top, below.height - rows)
        area = regions.column.area(0, regions.felt.height + top).fill("page")
        end = area.prose(0, text)
        draw(area.area(0, end + (area.height > rows)), offered)
        return top

    def _draw_talk(self, regions: Regions, scene: Scene | None) -> None:
        state, chat = self.state, self.state.chat()
        if regions.side:
            so_far = story.of_hand(scene, state.drawing.history(scene)[-60:]) if scene else []
            panels.draw_side(regions.side, state.table, so_far, chat)
        table, now = state.table, time.monotonic()
        for ends in table.countdowns.values():
            state.tick(ends - now)
        waiting = "" if self._question else waiting_line(table)
        if warning := countdown_line(table, now) or _vote(table) or waiting:
            regions.foot.prose(0, warning, "bad")
        elif chat and not regions.side and chat[-1][0] != state.announcement() and not state.has_old_news():
            regions.foot.write(0, 0, *chat[-1])


def _vote(table: Snapshot) -> str:
    """Somebody wants to go on without a player who is still heard. That is no reason to stop the game."""
    me = table.me.name
    for person in table.people:
        if person.dropped_by and me not in person.dropped_by and person.name not in {*table.waiting} - {me}:
            way = [] if person.name == me else [_("To agree: Esc, then People.")]
            return " ".join([votes_line(table, person), *way])
    return ""
