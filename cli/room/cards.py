"""Playing cards, drawn. Each fills the area that it is given, and may be overlapped by the next."""

from collections.abc import Sequence

from cli.room.canvas import DASHED, DOUBLE, ROUND, Canvas


def face(
    canvas: Canvas,
    ink: str,
    picture: Sequence[str] = (),
    corner: str = "",
    *,
    lit: bool = False,
    spent: bool = False,
) -> None:
    """A card face up. `corner` stands in the top edge, where it shows from under another card."""
    canvas.fill("lit" if lit else "spent" if spent else "card")
    inside = canvas.frame(ink="black" if lit else "edge", lines=DOUBLE if lit else ROUND)
    canvas.inset(1).text(0, 0, corner, ink)
    for y, line in enumerate(picture[: inside.height], max(inside.height - len(picture) + 1, 0) // 2):
        inside.centre(y, line, ink)


def back(canvas: Canvas, corner: str = "", *, lit: bool = False) -> None:
    """A card face down. `corner` is for what its owner alone knows of it."""
    canvas.fill("back")
    inside = canvas.frame(ink="white" if lit else "pattern", lines=DOUBLE if lit else ROUND)
    for y in range(inside.height):
        inside.text(0, y, "░" * inside.width, "pattern")
    canvas.inset(1).text(0, 0, corner, "white")


def outline(canvas: Canvas, ink: str = "line") -> Canvas:
    """The place where a card would lie. Returns what it encloses."""
    return canvas.frame(ink=ink, lines=DASHED)
