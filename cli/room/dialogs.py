"""Small pages that ask one thing or show one text."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult

from cli.room import choices
from cli.room.canvas import Act, Canvas
from cli.room.choices import Choice
from cli.room.field import Field
from cli.room.lettering import wrap
from cli.room.page import Heading, Page, Shortcut
from p2p.errors import Refused

_PANEL = 72


def panel(canvas: Canvas, title: str, lines: Sequence[str], rows: int) -> Canvas:
    """A box on the felt that holds `lines` and then `rows` more. Returns those rows."""
    text = sum(len(wrap(line, _PANEL - 6)) for line in lines)
    text = min(text + bool(text and rows), canvas.height - rows - 4)
    inside = canvas.fill("felt").middle(_PANEL, text + rows + 4).fill("page").frame(title).inset(2, 1)
    inside.area(rows=text).prose(0, [line or " " for line in lines])
    return inside.area(0, text)


class Menu(Page[None]):
    """`offer` is asked at each drawing, so the menu stays true while it is open."""

    def __init__(self, title: str, offer: Callable[["Menu"], Sequence[Choice]], lines: Sequence[str] = ()) -> None:
        super().__init__()
        self._heading, self._offer, self._lines = title, offer, lines

    def then(self, act: Act) -> Act:
        """`act`, for a choice that also closes the menu."""

        def both() -> None:
            act()
            self.back()

        return both

    def instead(self, act: Act) -> Act:
        """`act`, for a choice that opens another page in the menu's place."""

        def both() -> None:
            self.back()
            act()

        return both

    def heading(self) -> Heading:
        return Heading("DEALERLESS")

    def draw(self, canvas: Canvas) -> None:
        offered = self._offer(self)
        choices.menu(panel(canvas, self._heading, self._lines, min(len(offered), 15)), offered)


def notice(title: str, *lines: str) -> Menu:
    return Menu(title, lambda menu: [Choice("All right", menu.back)], lines)


class Prompt(Page[str]):
    """Asks for a line of text. `check` gives it as it is to be kept, or raises Refused."""

    guide = "Type, then press Enter."

    def __init__(
        self, title: str, lines: Sequence[str], check: Callable[[str], str], limit: int, value: str = ""
    ) -> None:
        super().__init__()
        self._heading, self._lines, self._check = title, lines, check
        self.field = Field(value, limit)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.field

    def heading(self) -> Heading:
        return Heading("DEALERLESS", "cards with friends, no dealer to trust")

    def draw(self, canvas: Canvas) -> None:
        line = panel(canvas, self._heading, self._lines, 1)
        self.field.cover(line.area(columns=line.width - 10))
        done = line.area(line.width - 8)
        done.spot("done", self._submit, manner="shortcut")
        done.fill("lit").centre(0, "Enter", "black")

    def redraw(self) -> None:
        super().redraw()
        if self.is_attached and self.is_active:
            self.field.display = not self.cramped
            self.set_focus(None if self.cramped else self.field)

    def press(self, key: str, character: str) -> None:
        if key == "enter":
            self._submit()
        elif key == "escape":
            self.back()

    def _submit(self) -> None:
        self.answer(self._check(self.field.value))


def required(tidy: Callable[[str], str], complaint: str) -> Callable[[str], str]:
    """A check for `Prompt` that refuses whatever `tidy` leaves nothing of."""

    def check(text: str) -> str:
        if kept := tidy(text):
            return kept
        raise Refused(complaint)

    return check


class Busy(Page[None]):
    """Stays up while something slow goes on. Esc gives it up."""

    guide = ""

    def __init__(self, title: str, *lines: str, give_up: Act | None = None) -> None:
        super().__init__()
        self._heading, self._lines, self._give_up = title, lines, give_up
        self.progress: tuple[int, int] | None = None

    def heading(self) -> Heading:
        return Heading("DEALERLESS")

    def shortcuts(self) -> list[Shortcut]:
        return [Shortcut("Esc", "Cancel", self._give_up)] if self._give_up else []

    def follow_arrow(self, arrow: str) -> None:
        self.steer("Esc")

    def draw(self, canvas: Canvas) -> None:
        self.wake(0.2)
        bar = panel(canvas, self._heading, self._lines, 1 if self.progress else 0)
        if self.progress:
            gauge(bar, *self.progress)


def gauge(canvas: Canvas, done: int, total: int) -> None:
    share, length = min(done / max(total, 1), 1), canvas.width - 5
    canvas.text(0, 0, "░" * length, "line")
    canvas.text(0, 0, "█" * round(share * length), "gold")
    canvas.right(0, f"{int(share * 100)}%")


Line = tuple[str, str]  # Text and ink.


class Reader(Page[None]):
    """A text to scroll through. `lines` is given the width."""

    guide = "Up and Down scroll, as does the mouse wheel."

    def __init__(self, title: str, lines: Callable[[int], Sequence[Line]], *, from_end: bool = False) -> None:
        super().__init__()
        self._heading, self._lines = title, lines
        self._top, self._rows = 10**9 if from_end else 0, 1

    def heading(self) -> Heading:
        return Heading("DEALERLESS", self._heading)

    def draw(self, canvas: Canvas) -> None:
        text = canvas.middle(min(canvas.width - 2, 100)).area(0, 1, rows=canvas.height - 3)
        lines, self._rows = self._lines(text.width), text.height
        self._top = max(min(self._top, len(lines) - text.height), 0)
        for y, (line, ink) in enumerate(lines[self._top : self._top + text.height]):
            text.text(0, y, line, ink)
        buttons = canvas.middle(text.width).area(0, canvas.height - 1)
        offered = [Choice("Back", self.back)]
        if len(lines) > text.height:
            offered += [
                Choice("Page down", partial(self.turn_wheel, text.height - 1)),
                Choice("Page up", partial(self.turn_wheel, 1 - text.height)),
            ]
            buttons.right(0, f"lines {self._top + 1} to {self._top + text.height} of {len(lines)}", "dim")
        choices.row(buttons, offered)

    def turn_wheel(self, rows: int) -> None:
        self._top += rows

    def press(self, key: str, character: str) -> None:
        steps = {"up": -1, "down": 1, "pageup": -self._rows, "pagedown": self._rows, "home": -(10**9), "end": 10**9}
        if key in steps:
            self.turn_wheel(steps[key])
        else:
            super().press(key, character)


def wrapped(paragraphs: Sequence[str], room: int, ink: str = "text") -> list[Line]:
    return [(line, ink) for paragraph in paragraphs for line in wrap(paragraph, room)]


def report(title: str, paragraphs: Sequence[str]) -> Reader:
    """A text whose first paragraph is its headline."""
    return Reader(title, lambda room: wrapped(paragraphs[:1], room, "gold") + wrapped(paragraphs[1:], room))
