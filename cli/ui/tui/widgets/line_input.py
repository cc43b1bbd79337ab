"""One line of typing."""

from dataclasses import replace
from itertools import islice
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widgets import Input

from cli.right_to_left import SHAPED, arrange, carry, current_order, unmarked
from cli.ui.tui.widgets.text import cells
from engine.words.text import Text, has_right_to_left, runs_backwards
from p2p.errors import Refused


class LineInput(Input):
    """Typing replaces the suggested `text`, and an arrow keeps it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)
    ]

    def __init__(self, text: str, limit: int) -> None:
        super().__init__(text, max_length=limit, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.select_all()

    def render_line(self, y: int) -> Strip:
        """Input by itself draws in the order typed. It still holds the text and the caret."""
        if y or not has_right_to_left(self.value):
            return super().render_line(y)
        room, row = self.size.width, [*cells(self.value), " "]
        first, last, caret = (
            len(cells(self.value[:at])) for at in (*sorted(self.selection), self.cursor_position)
        )
        start = max(caret + 1 - room, 0)
        start += not row[start]
        in_sight = cells(carry(self.value, ["".join(row[start : start + room])])[0])
        plain, segments = self.rich_style, []
        for index, text in arrange(in_sight, current_order() or SHAPED):
            part = "cursor" if start + index == caret else "selection" * (first <= start + index < last)
            own = self.get_component_rich_style(f"input--{part}") if part else None
            segments.append(Segment(text, plain + own))
        gap = [Segment(" " * (room - len(segments)), plain)]
        return Strip(gap + segments if runs_backwards(self.value) else segments + gap).simplify()

    def action_cursor_left(self, select: bool = False) -> None:
        (Input.action_cursor_right if runs_backwards(self.value) else Input.action_cursor_left)(self, select)

    def action_cursor_right(self, select: bool = False) -> None:
        (Input.action_cursor_left if runs_backwards(self.value) else Input.action_cursor_right)(self, select)

    def take(self, event: events.Key | events.Paste) -> bool:
        """False for a key that is not text. Controls are dropped, and what does not fit is `Refused`.

        Input by itself drops Persian's half space, all but the first line of a paste, and a long paste whole.
        """
        text = event.text if isinstance(event, events.Paste) else event.character or ""
        if isinstance(event, events.Key) and (text < " " or text == "\x7f" or "+" in event.key):
            return False
        room = (self.max_length or 0) - len(self.value) + len(self.selected_text)
        letters = (" " if each.isspace() else each for each in unmarked(text) if cells(f"a{each}") != ("a",))
        if len(kept := "".join(islice(letters, room + 1))) > room:
            raise Refused(
                Text("That is too long. Up to {limit:,} characters fit here.", limit=self.max_length)
            )
        self.replace(kept, *self.selection)
        return True
