"""What Past nights opens: a score sheet, the standings, a chart, a replay, or the verdict."""

import asyncio
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from cli.model.past_nights import CHECKING
from cli.model.replay import hands_of
from cli.text.past import both_standings, chart_lines
from cli.text.title import table_title
from cli.ui.tui.app import TuiApp
from cli.ui.tui.screens.dialogs import Busy
from cli.ui.tui.screens.reader import Reader, article, prose_rows
from cli.ui.tui.screens.replay import ReplayPage
from cli.ui.tui.screens.scores import score_sheet
from cli.ui.tui.widgets.canvas_view import DrawRow
from engine.text import _
from p2p.archive import Archive, Progress, Replay

T = TypeVar("T")


def past_topics(app: TuiApp) -> dict[str, Callable[..., object]]:
    def standings(archive: Archive) -> None:
        @cache
        def rows(room: int) -> list[DrawRow]:
            lines = both_standings(archive, room)
            return prose_rows([(line, "text" if line[:1] == " " else "strong") for line in lines], room)

        app.open(Reader(_("the standings"), rows))

    def chart(money: dict[str, list[int]]) -> None:
        def rows(room: int) -> list[DrawRow]:
            return prose_rows([(line, "text") for line in chart_lines(money, room)], room)

        app.open(Reader(_("the money"), rows))

    def read(then: Callable[[T], object], work: Callable[[Progress], T]) -> None:
        busy = Busy(_("Past nights"), CHECKING)
        busy.during(app, partial(asyncio.to_thread, work, busy.report), then)

    def verdict(found: tuple[str, list[str]]) -> None:
        code, lines = found
        ink = {"fair": "good", "unfinished": "gold", "unchecked": "gold"}.get(code, "bad")
        app.open(article(_("was it fair?"), lines, ink))

    def watch(replay: Replay) -> None:
        app.open(ReplayPage(table_title(replay.title), hands_of(replay), replay.night))

    return {
        "standings": standings,
        "chart": chart,
        "scores": lambda night: app.open(score_sheet(lambda: night)),
        "verdict": partial(read, verdict),
        "replay": partial(read, watch),
    }
