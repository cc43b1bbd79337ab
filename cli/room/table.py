"""The table's screen, from arriving to leaving: the felt above, and below it what there is to do."""

import time
from collections.abc import Sequence
from functools import partial

from cli.narration.table import void_line
from cli.narration.words import joined
from cli.room import choices, cloth, menus, questions, seats, story
from cli.room.app import Room
from cli.room.canvas import Canvas, Spot
from cli.room.chat import Chat
from cli.room.choices import Choice
from cli.room.dialogs import gauge, panel
from cli.room.games.drawing import Scene
from cli.room.layout import Layout, lay_out
from cli.room.lettering import fit, minutes
from cli.room.page import Heading, Page, Shortcut
from cli.room.questions import Question
from cli.room.stay import Stay
from cli.sitting import Sitting
from engine import RULE_SETS
from protocol.records import Finished

_HURRY = 10  # Seconds left at which the clock turns red.
_YOUR_TURN = "Your turn."


async def sit_at(room: Room, sitting: Sitting) -> None:
    stay = Stay(room, sitting)
    room.badge = stay.badge
    room.open(page := TablePage(stay))
    await stay.follow()
    page.back()
    room.badge = str


class TablePage(Page):
    def __init__(self, stay: Stay) -> None:
        super().__init__()
        self.stay = stay
        self._question: Question | None = None  # As last drawn, in place of the player's cards.
        self._chairs_after = -1  # The chairs were asked for, when so many hands had ended.
        self._moment: tuple[object, ...] = ()

    def heading(self) -> Heading:
        table = self.stay.table
        game = RULE_SETS[table.terms.game, table.terms.rules].title.removesuffix(" Royal").upper()
        hand = f", hand {table.hand}" if table.hand else ""
        checked = table.words and self.stay.scene()
        return Heading(
            game,
            f"{table.terms.rules} rules{hand}",
            f"Deal checked: {table.words}" if checked else table.title,
        )

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("?", "Help", partial(menus.show_help, self.stay)),
            Shortcut("Tab", "Chat", lambda: self.room.open(Chat(self.stay, self.heading, self.draw))),
            Shortcut("Esc", "Menu", partial(menus.show_menu, self.stay)),
        ]

    def badge(self) -> str:
        return ""

    def home(self, spots: list[Spot]) -> str | None:
        if self._question:
            return self._question.choices[0].name if self._question.default else None
        scene = self.stay.scene()
        return self.stay.drawing.home(scene, spots) if scene else None

    def draw(self, canvas: Canvas) -> None:
        stay, table, scene = self.stay, self.stay.table, self.stay.scene()
        self._question = None
        if (moment := (table.phase, len(table.records), table.ask and table.ask.terms)) != self._moment:
            self._moment, self.steered = moment, False
        if table.phase == "joining":
            bar = panel(
                canvas, table.title, ["Catching up, and checking every hand that was played here."], 1
            )
            gauge(bar, *table.progress or (0, 1))
            return
        layout = lay_out(canvas)
        layout.felt.fill("felt")
        if table.phase == "between":
            self._draw_between(layout, scene)
        elif scene:
            self._draw_hand(layout, scene)
        else:
            cloth.draw_dealing(seats.draw_table(layout.felt, table, questions.sitter(stay)), table)
            waiting = f"Waiting for {joined(table.awaited)}." if table.awaited else ""
            self._ask(
                layout.below.area(0, 1),
                questions.trouble(stay) or Question(f"Dealing. {waiting}", [], default=False),
            )
        self._draw_talk(layout, scene)

    def _draw_hand(self, layout: Layout, scene: Scene) -> None:
        stay = self.stay
        stay.drawing.felt(layout.felt, scene)
        story.draw_news(layout.news, story.told(scene, stay.drawing.history(scene)[-12:]))
        if (trouble := questions.trouble(stay)) and (stay.table.apart or not scene.moves):
            self._ask(layout.below.area(0, layout.news.height), trouble)
            return
        self._draw_advice(layout.advice, scene)
        if scene.view.seat:
            stay.drawing.hand(layout.hand, scene)
        else:
            seats.draw_row(layout.hand, stay.table, questions.sitter(stay))
            self._ask(layout.hand.area(0, 3), questions.watching(stay))

    def _draw_advice(self, canvas: Canvas, scene: Scene) -> None:
        stay, end = self.stay, canvas.width
        window = stay.pilot.window_left()
        if stay.table.paused_by and stay.table.clock:
            end = canvas.right(0, f" paused by {fit(stay.table.paused_by, 10)} ", "strong", "button") - 1
        elif (left := window or stay.pilot.seconds_left()) is not None:
            self.room.pages[-1].wake(left % 1 or 1)
            colours = ("white", "alarm") if left <= _HURRY and scene.moves else ("strong", "button")
            end = canvas.right(0, f" {minutes(left)} ", *colours) - 1
        text, advice = canvas.area(columns=end), stay.drawing.advice(scene).removeprefix(_YOUR_TURN).strip()
        if scene.moves:
            text.prose(0, f"·YOUR·TURN· {advice}", "strong")
            text.text(0, 0, " YOUR TURN ", "black", "lit")
        elif window is not None:
            text.prose(
                0,
                "First, a rare hand may claim an instant win. All wait, so a quick no tells nothing.",
            )
        else:
            text.prose(0, advice)

    def _draw_between(self, layout: Layout, scene: Scene | None) -> None:
        stay, table = self.stay, self.stay.table
        record = table.records[-1] if table.records else None
        ended = scene if scene and scene.view.result and isinstance(record, Finished) else None
        chairs = (
            not ended
            or self._chairs_after == len(table.records)
            or (table.me.chair is None and not stay.last_hand)
        )
        if ended and not chairs:
            stay.drawing.felt(layout.felt, ended)
        else:
            cloth.draw_between(
                seats.draw_table(layout.felt, table, questions.sitter(stay)), stay.sitting, table
            )
        turn_over = Choice("Show cards" if chairs else "Show chairs", self._turn_over, key="turn over")
        question = questions.trouble(stay) or questions.between(
            stay, turn_over if ended and stay.last_hand else None
        )
        if table.ask and table.ask.starts_at is not None:
            self.room.pages[-1].wake((table.ask.starts_at - time.monotonic()) % 1 or 1)
        lines: Sequence[str] = []
        if isinstance(record, Finished) and ended:
            lines = ended.narrator.outcome(record)
        elif record and not isinstance(record, Finished):
            lines = [void_line(record, table.me.name)]
        top = layout.below.height - question.rows(layout.below.width) if lines else 1
        story.draw_outcome(layout.below.area(rows=top), lines, "For the rest: Esc, then Story of this hand.")
        self._ask(layout.below.area(0, top), question)

    def _turn_over(self) -> None:
        hands = len(self.stay.table.records)
        self._chairs_after = -1 if self._chairs_after == hands else hands

    def _ask(self, canvas: Canvas, question: Question) -> None:
        self._question = question
        rows = choices.grid_rows(question.choices, canvas.width)
        top = canvas.area(rows=canvas.height - rows).prose(0, question.text, question.ink)
        choices.grid(canvas.area(0, top + (canvas.height > top + rows)), question.choices)

    def _draw_talk(self, layout: Layout, scene: Scene | None) -> None:
        stay, chat = self.stay, self.stay.chat()
        if layout.side:
            cloth.draw_side(
                layout.side,
                stay.table,
                story.of_hand(scene, stay.drawing.history(scene)[-60:]) if scene else [],
                chat,
            )
        if rumour := questions.rumour(stay.table):
            layout.foot.text(0, 0, rumour, "bad")
        elif chat and not layout.side:
            layout.foot.text(0, 0, *chat[-1])
        text, left = stay.banner()
        if text:
            self.room.pages[-1].wake(left)
            layout.felt.banner(text, "black", "lit")
