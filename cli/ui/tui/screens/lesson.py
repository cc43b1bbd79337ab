"""A lesson, on the table's own felt and with its own controls. Its words lie between the two."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from cli.model.lesson import Tutor, tutor_for
from cli.model.question import Answer, Outcome, Question
from cli.ui.tui.app import TuiApp
from cli.ui.tui.games import drawing_for
from cli.ui.tui.games.base import Scene
from cli.ui.tui.screens.dialogs import Menu
from cli.ui.tui.screens.help import help_menu
from cli.ui.tui.screens.page import HELP_KEYS, Heading, Page, key
from cli.ui.tui.screens.question import Navigator
from cli.ui.tui.screens.reader import rules_of
from cli.ui.tui.screens.table.amount import AmountPage
from cli.ui.tui.widgets import choices, story
from cli.ui.tui.widgets.canvas import Canvas, Paragraph, Spot, wrapped
from cli.ui.tui.widgets.choices import Button
from cli.ui.tui.widgets.layout import lay_out
from cli.ui.tui.widgets.text import wrap
from engine import Terms, rule_set_of
from engine.narration import told
from engine.text import Text, _, rules_name, shown


def lesson_page(
    app: TuiApp, navigator: Navigator, practise: Callable[[Terms], Outcome] | None, terms: Terms
) -> Page:
    tutor = tutor_for(terms, practise, symbols=True, recall=app.settings["notes"])
    return navigator.page_for(tutor) if isinstance(tutor, Question) else LessonPage(tutor, navigator)


class LessonPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        key(HELP_KEYS, "help", Text("Help")),
        key("escape", "menu", Text("Menu")),
    ]

    def __init__(self, tutor: Tutor, navigator: Navigator) -> None:
        super().__init__()
        self.tutor, self._navigator = tutor, navigator
        self._drawing = drawing_for(rule_set_of(tutor.terms))
        self._page = self._hinted = 0

    def heading(self) -> Heading:
        terms = self.tutor.terms
        about = _("a lesson in the {rules} rules", rules=rules_name(terms.rules))
        return Heading(shown(rule_set_of(terms).short).upper(), about, self.tutor.progress)

    def announcement(self) -> str:
        return _("Hint: {advice}", advice=self.tutor.hint()) if self._hinted == self.tutor.page else ""

    def home(self, spots: list[Spot]) -> str | None:
        return super().home(spots) if self.tutor.answers else self._drawing.home(self._scene(), spots)

    def action_help(self) -> None:
        def hint() -> None:
            self.app.close(menu)
            self._hinted = self.tutor.page

        first = [Button(_("How to play this game"), lambda: self.app.open(rules_of(self.tutor.terms)))]
        first += [Button(_("Give me a hint"), hint)] if self.tutor.moves else []
        self.app.open(menu := help_menu(self.app, first))

    def action_menu(self) -> None:
        def offer(menu: Menu) -> list[Button]:
            ways = [replace(way, act=menu.then(way.act)) for way in map(self._button, self.tutor.ways_back())]
            return [menu.way_back(), *ways, Button(_("Leave the lesson"), self.action_back)]

        self._hinted = 0
        self.app.open(Menu(_("Menu"), offer))

    def draw(self, canvas: Canvas) -> None:
        tutor, scene, regions = self.tutor, self._scene(), lay_out(canvas)
        if self._page != tutor.page:
            self._page, self.steered = tutor.page, False
        self._drawing.felt(regions.felt.fill("felt"), scene)
        # A lesson has no chat, so the row for that is free.
        below = canvas.area(0, regions.felt.height, regions.felt.width).middle(regions.below.width)
        lines: list[Paragraph] = [(line, "gold") for line in tutor.lines]
        if tutor.answers:
            kept = choices.grid_rows(buttons := [*map(self._button, tutor.answers)], below.width)
            choices.grid(below.area(0, below.height - kept), buttons)
            kept += 1
        else:
            kept = regions.hand.height
            self._drawing.hand(below.area(0, below.height - kept), scene)
            if self._drawing.tree(scene).begun:
                lines.append((self._drawing.advice(scene), "strong"))
        # The lesson's words come first. They cover the foot of the felt before they are cut.
        rows, news = len(wrapped(lines, below.width)), told(scene.narrator, tutor.news)
        top = min(len(wrap(" ".join(news), below.width)) if news else 0, below.height - kept - rows)
        if top > 0:
            story.draw_news(below.area(rows=top), news)
        regions.column.area(0, regions.felt.height + top, rows=rows).fill("page").prose(0, lines)
        if regions.side:
            so_far = story.of_hand(scene, self._drawing.history(scene))
            story.draw_lines(regions.side.inset(1).frame(_("This hand")), so_far)

    def _button(self, answer: Answer) -> Button:
        def act() -> None:
            outcome = answer.act()
            if self.tutor.over:
                self.action_back()
            if outcome:
                self._navigator.follow(outcome)

        return Button(answer.label, act, key=answer.key)

    def _scene(self) -> Scene:
        tutor = self.tutor
        return Scene(
            tutor.view,
            tutor.roster,
            tutor.page,
            tutor.moves,
            notes=self.app.settings["notes"],
            now=time.monotonic(),
            play=tutor.play,
            wake=self.wake,
            ask=self._ask_amount,
        )

    def _ask_amount(self, question: Question) -> None:
        if question.take:
            asked = self.tutor.page
            self.app.open(AmountPage(question, question.take, self, lambda: self.tutor.page == asked))
