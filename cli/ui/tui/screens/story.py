"""A hand's history and the table's talk, as lines on the screen."""

from collections.abc import Sequence

from cli.ui.tui.games.base import Scene
from cli.ui.tui.widgets.canvas import Canvas, Paragraph, wrapped
from cli.ui.tui.widgets.text import wrap
from engine import Happening
from engine.rules.narration import told


def of_hand(scene: Scene, history: Sequence[Happening]) -> list[Paragraph]:
    """The newest sentence stands out."""
    sentences = told(scene.narrator, history)
    return [
        (sentence, "text" if index < len(sentences) else "strong")
        for index, sentence in enumerate(sentences, 1)
    ]


def draw_lines(canvas: Canvas, lines: Sequence[Paragraph]) -> None:
    """As many of the last ones as fit."""
    text = canvas.inset(1)
    text.prose(0, wrapped(lines[-text.height :], text.width)[-text.height :])


def draw_news(canvas: Canvas, sentences: Sequence[str]) -> None:
    """The last sentence, after as many earlier ones as fit."""
    news = sentences[-1] if sentences else ""
    for sentence in reversed(sentences[:-1]):
        if len(wrap(f"{sentence} {news}", canvas.width)) > canvas.height:
            break
        news = f"{sentence} {news}"
    canvas.prose(0, news, "dim")


def draw_outcome(canvas: Canvas, lines: Sequence[str], rest: str = "") -> None:
    """The headline, then the items, on a line each if there is room. `rest` says where to read any more."""
    top = canvas.prose(0, lines[:1], "gold")
    for items in (lines[1:], [" ".join(lines[1:])]):
        if sum(len(wrap(item, canvas.width)) for item in items) <= canvas.height - top:
            canvas.prose(top, items)
            return
    canvas.area(rows=canvas.height - bool(rest)).prose(top, items)
    if rest and canvas.height > top:
        canvas.prose(canvas.height - 1, rest, "dim")
