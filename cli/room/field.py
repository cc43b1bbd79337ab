"""One line of typing, laid over a page."""

from textual.widgets import Input

from cli.room.canvas import Canvas
from cli.room.lettering import cells


class Field(Input):
    def __init__(self, value: str, limit: int) -> None:
        super().__init__(value, max_length=limit)
        self.cursor_blink = False

    def replace(self, text: str, start: int, end: int) -> None:
        """Whatever is typed or pasted comes through here. Controls are dropped, and what is too long is cut."""
        room = (self.max_length or 0) - len(self.value) + abs(end - start)
        kept = (" " if each.isspace() else each for each in text[: 8 * room] if cells(f"a{each}") != ("a",))
        super().replace("".join(kept)[:room], start, end)

    def cover(self, canvas: Canvas) -> None:
        """Lies over the first row of `canvas`."""
        self.styles.offset = canvas.region.offset
        self.styles.width = canvas.width
