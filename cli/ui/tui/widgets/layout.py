"""Where things lie on a table's screen, at any size."""

from dataclasses import dataclass

from cli.ui.tui.widgets.canvas import Canvas

_SIDE_FROM = 112  # Columns. A window this wide has room for the story of the hand and the chat.


@dataclass(frozen=True)
class Regions:
    felt: Canvas
    column: Canvas  # As wide as `below`, and reaching up over the felt.
    below: Canvas  # All of the next three.
    news: Canvas  # What just happened.
    advice: Canvas  # What to do next.
    hand: Canvas
    foot: Canvas  # One row.
    side: Canvas | None


def lay_out(canvas: Canvas, *, cards: bool = True, foot: bool = True) -> Regions:
    """With no `cards` to hold and no result to tell, the felt gets more of the window.

    With no `foot`, the news gets its row.
    """
    aside = min(canvas.width // 4 + 2, 56) if canvas.width >= _SIDE_FROM else 0
    main = canvas.area(0, 0, canvas.width - aside, canvas.height - foot)
    spare = max(canvas.height - 22, 0)
    news = (1 if aside or spare < 5 else 2) + (not foot)
    hand = (6 if cards else 3) + min(spare // 3, 4)
    felt = main.height - hand - news - 2
    below = main.middle(min(main.width - 2, 110))
    return Regions(
        felt=main.area(rows=felt),
        column=below,
        below=below.area(0, felt),
        news=below.area(0, felt, rows=news),
        advice=below.area(0, felt + news, rows=2),
        hand=below.area(0, felt + news + 2),
        foot=canvas.area(0, main.height, main.width).middle(below.width),
        side=canvas.area(main.width) if aside else None,
    )
