"""The model's questions as pages, and where each answer leads."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from cli.model.question import CHECKING, Answer, Article, Check, Outcome, Question, Topic, Work, trail_after
from cli.model.scores import Night
from cli.session.session import Session
from cli.ui.tui.app import TuiApp
from cli.ui.tui.games import drawing_for
from cli.ui.tui.screens.dialogs import LONGEST_MENU, Busy, TextDialog, panel
from cli.ui.tui.screens.page import Heading, Page
from cli.ui.tui.screens.reader import Reader, prose_rows, rules_of
from cli.ui.tui.screens.replay import ReplayPage
from cli.ui.tui.screens.scores import score_sheet
from cli.ui.tui.widgets import choices
from cli.ui.tui.widgets.canvas import Canvas, Spot
from cli.ui.tui.widgets.choices import Button
from cli.ui.tui.widgets.line_input import LineInput
from engine import find_rule_set
from engine.text import _
from p2p.archive import Replay

MOST_TILES = 3  # Games that are shown as cards, side by side.
_MOST_TYPED = 1000


def _nothing(_value: object) -> None:
    pass


class Navigator:
    """`topics` shows each Topic and its terms, `arrived` gets a new session, and `tell` shows a sentence."""

    def __init__(
        self,
        app: TuiApp,
        topics: Mapping[str, Callable[..., object]],
        arrived: Callable[[Session], object] = _nothing,
        tell: Callable[[str], object] = _nothing,
    ) -> None:
        self._app, self._topics, self._arrived, self._tell = app, topics, arrived, tell

    def choices(self, answers: Iterable[Answer]) -> list[Button]:
        return [Button(each.label, partial(self.take, each.act), each.note, each.key) for each in answers]

    def take(self, act: Callable[..., Outcome], *arguments: object) -> None:
        self.follow(act(*arguments))

    def follow(self, outcome: Outcome) -> None:
        app = self._app
        asking = [page for page in app.screen_stack if isinstance(page, ListQuestion | TypedQuestion)]
        match outcome:
            case Question():
                kept = len(trail_after([page.question for page in asking], outcome)) - 1
                self._ask(outcome, *asking[kept : kept + 1])
            case Topic("rules", terms) if terms:
                app.open(rules_of(terms))
            case Topic(name, terms):
                self._topics[name](*filter(None, [terms]))
            case Article(about, paragraphs):
                app.open(Reader(about, lambda width: prose_rows(paragraphs(width), width)))
            case Night():
                app.open(score_sheet(lambda: outcome))
            case Replay():
                app.open(ReplayPage(outcome))
            case Check(read):
                busy = Busy(_("Past nights"), CHECKING)
                busy.during(app, partial(asyncio.to_thread, read, busy.report), self.follow)
            case Work(title, run):
                Busy(title).during(app, run, self.follow)
            case Session():
                self._arrived(outcome)
            case _:
                for page in asking[:1]:
                    app.close(page)
                if outcome:
                    self._tell(outcome)

    def page_for(self, question: Question) -> Page:
        if question.take:
            return TypedQuestion(question, partial(self.take, question.take))
        tiles = question.key == "game" and len(question.answers) <= MOST_TILES and len(question.lines) < 2
        return (GamePicker if tiles else ListQuestion)(question, self)

    def _ask(self, question: Question, earlier: Page | None = None) -> None:
        if isinstance(earlier, ListQuestion):  # It is kept, and so is its cursor.
            earlier.question = question
            for page in self._app.screen_stack[self._app.screen_stack.index(earlier) + 1 :][:1]:
                self._app.close(page)
            return
        if earlier:
            self._app.close(earlier)
        self._app.open(self.page_for(question))


class TypedQuestion(TextDialog):
    def __init__(self, question: Question, submit: Callable[[str], object]) -> None:
        super().__init__(question.title, question.lines, LineInput(question.typed, _MOST_TYPED), submit)
        self.question = question


class ListQuestion(Page):
    def __init__(self, question: Question, navigator: Navigator) -> None:
        super().__init__()
        self.question, self._navigator = question, navigator

    def home(self, spots: list[Spot]) -> str | None:
        return self.question.default

    def draw(self, canvas: Canvas) -> None:
        question, answers = self.question, self.question.answers
        explained = any(answer.about for answer in answers)
        extra = 3 * explained + 4 * bool(question.warning)
        rows = min(len(answers), LONGEST_MENU + 1 - extra - bool(question.lines))
        inside = panel(canvas, question.title, question.lines, rows + extra)
        if question.warning:
            inside = inside.area(0, inside.area(rows=3).prose(0, question.warning, "bad") + 1)
        offered = self._navigator.choices(answers)
        choices.menu(inside.area(rows=rows), offered, ink="strong" if explained else "dim")
        inside.prose(rows + 1, [answer.about for answer in answers if answer.key == self.cursor], "dim")


class GamePicker(ListQuestion):
    def heading(self) -> Heading:
        return Heading(about=self.question.title)

    def draw(self, canvas: Canvas) -> None:
        area = canvas.fill("felt").middle(rows=18)
        area.prose(0, self.question.lines, "gold", centred=True)
        game_tiles(area.area(0, 2), self.question.answers, self._navigator)


def game_tiles(canvas: Canvas, games: Sequence[Answer], navigator: Navigator) -> None:
    """A card for each game, numbered from 1."""
    tall = 7 if canvas.height >= 13 else 5
    for index, (choice, tile) in enumerate(
        zip(navigator.choices(games), canvas.columns(len(games), 30), strict=True)
    ):
        card = tile.area(rows=tall).middle(11)
        card.spot(f"{choice.key} card", choice.act, manner="shortcut")
        drawing_for(find_rule_set(choice.key)).emblem(card)
        choices.button(tile.area(0, tall + 1).middle(choices.button_width(choice)), choice, index + 1)
        tile.inset(2).prose(tall + 2 + (tall > 5), games[index].about, "dim")
