"""What every screen shares: a heading, a footer, a cursor, and the keys and clicks that move it.

A page keeps no widgets in step with its state. It draws itself whole, and only the rows that differ are
sent to the terminal.
"""

import time
import unicodedata
from typing import NamedTuple, TypeVar, cast

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from cli.room.app import Room
from cli.room.canvas import Act, Canvas, Run, Spot
from cli.room.choices import ARROWS, neighbour, numbered
from cli.room.lettering import width, wrap
from cli.room.palette import Palette, style
from p2p.errors import TableError

SMALLEST = (80, 24)
_SECOND_DIGIT = 1.0  # Seconds within which two digits make one number.

Answer = TypeVar("Answer")


class Heading(NamedTuple):
    title: str
    about: str = ""
    aside: str = ""


class Shortcut(NamedTuple):
    """A key in the footer. The cursor and the mouse reach it too."""

    key: str
    label: str
    act: Act


class Sheet(Widget):
    """Shows a canvas."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[Run]] = []
        self._palette: Palette | None = None

    def show(self, canvas: Canvas, palette: Palette | None) -> None:
        before, self.rows = self.rows, canvas.runs()
        if palette is not self._palette or len(before) != len(self.rows):
            self._palette = palette
            self.refresh()
        elif changed := [y for y, row in enumerate(self.rows) if row != before[y]]:
            self.refresh(*(Region(0, y, canvas.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        row = self.rows[y] if y < len(self.rows) else []
        return Strip([Segment(text, style(self._palette, ink, ground)) for text, ink, ground in row])


class Page(Screen[Answer | None]):
    AUTO_FOCUS = None
    guide = "Arrows or a number, then Enter. Mouse works too."

    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet()
        self.spots: list[Spot] = []
        self.cursor: str | None = None
        self.steered = False  # Until the player moves the cursor, it follows `home`.
        self.complaint = ""
        self._came_from: tuple[str, str, str] | None = None  # The last arrow, and the spots that it joined.
        self._digit: tuple[int, float] = (0, 0.0)
        self._alarm: Timer | None = None

    def heading(self) -> Heading:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        """Draws everything between the heading and the footer."""
        raise NotImplementedError

    def shortcuts(self) -> list[Shortcut]:
        return [Shortcut("Esc", "Back", self.back)]

    def home(self, spots: list[Spot]) -> str | None:
        """Where the cursor starts."""
        return min(spots, key=lambda spot: spot.number or 99).key if spots else None

    def badge(self) -> str:
        return self.room.badge()

    def turn_wheel(self, rows: int) -> None:
        """For a page that scrolls."""

    @property
    def room(self) -> Room:
        return cast(Room, self.app)

    def back(self) -> None:
        self.answer(None)

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # A key may have been pressed twice before the page went.
            self.dismiss(answer)

    def open(self, page: Screen[Answer]) -> None:
        self.room.push_screen(page)

    def wake(self, seconds: float) -> None:
        """Called while drawing: asks to be drawn again. Nothing ticks on a page that does not ask."""
        self._wait = min(self._wait or seconds, max(seconds, 0.02))

    def redraw(self) -> None:
        if not (self.is_attached and self.is_active):
            return
        if self._alarm:
            self._alarm.stop()
        self._wait: float | None = None
        canvas = self._drawn()
        reachable = self._reachable()
        self.steered = self.steered and any(spot.key == self.cursor for spot in reachable)
        if not self.steered and self.cursor != (home := self.home([s for s in reachable if s.number])):
            self.cursor = home
            canvas = self._drawn()
        self.sheet.show(canvas, self.room.palette)
        self._alarm = self.set_timer(self._wait, self.redraw) if self._wait else None

    def _drawn(self) -> Canvas:
        canvas = Canvas(*self.room.size, self.cursor)
        if self.cramped:
            _draw_cramped(canvas)
        else:
            self.draw(canvas.inset(0, 1))
            self._draw_heading(canvas.area(rows=1).fill("bar").inset(1))
            self._draw_footer(canvas.area(0, canvas.height - 1).fill("bar").inset(1))
            self._draw_complaint(canvas)
        self.spots = canvas.spots
        return canvas

    @property
    def cramped(self) -> bool:
        return self.room.size.width < SMALLEST[0] or self.room.size.height < SMALLEST[1]

    def _draw_heading(self, bar: Canvas) -> None:
        title, about, aside = self.heading()
        if badge := self.badge():
            self.wake(1)
            end = bar.right(0, f" {badge} ", "black", "lit")
        else:
            end = bar.width // 2 + bar.area(bar.width // 2).right(0, aside, "good")
        left = bar.area(columns=end - 1)
        left.text(left.text(0, 0, title, "gold") + 2, 0, about)

    def _draw_footer(self, bar: Canvas) -> None:
        shortcuts = self.shortcuts()
        x = bar.width - sum(width(f" {key} {label} ") for key, label, _ in shortcuts) + 1
        bar.area(columns=x).text(0, 0, self.guide, "dim")
        for key, label, act in shortcuts:
            place = bar.area(x - 1, 0, width(f" {key} {label} "))
            if place.spot(key, act, 0 if key == "Esc" else None):
                place.text(0, 0, f">{key} {label} ", "black", "lit")
            else:
                place.text(place.text(1, 0, key, "gold") + 1, 0, label)
            x += place.width

    def _draw_complaint(self, canvas: Canvas) -> None:
        if self.complaint:
            rows = min(len(wrap(self.complaint, canvas.width - 2)), 4)
            canvas.area(0, canvas.height - 1 - rows, rows=rows).fill("alarm").inset(1).prose(
                0, self.complaint, "white"
            )

    def attempt(self, act: Act) -> None:
        """Does what the player chose, or says why it can't be done."""
        try:
            act()
        except TableError as refusal:
            self.complaint = str(refusal)
        self.redraw()

    def _reachable(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.manner != "shortcut"]

    def _here(self) -> Spot | None:
        return next((spot for spot in self._reachable() if spot.key == self.cursor), None)

    def steer(self, key: str) -> None:
        self.cursor, self.steered = key, True

    def follow_arrow(self, arrow: str) -> None:
        spots, here = self._reachable(), self._here()
        if here is None:
            self.steer(spots[0].key)
            return
        there = neighbour(spots, here, arrow).key
        if self._came_from:
            last, start, end = self._came_from
            opposite = ARROWS[last] == tuple(-step for step in ARROWS[arrow])
            if opposite and end == here.key and any(spot.key == start for spot in spots):
                there = start
        self._came_from = (arrow, here.key, there)
        self.steer(there)

    def _follow_digit(self, digit: int) -> None:
        earlier, when = self._digit
        now = time.monotonic()
        spot = numbered(self._reachable(), earlier if now - when < _SECOND_DIGIT else None, digit)
        self._digit = (digit if spot is None or spot.number == digit else 0, now)
        if spot:
            self.steer(spot.key)

    def press(self, key: str, character: str) -> None:
        name = "?" if character in ("?", "؟") or key == "f1" else {"escape": "Esc", "tab": "Tab"}.get(key)
        if shortcut := next((each for each in self.shortcuts() if each.key == name), None):
            shortcut.act()
        elif key in ARROWS:
            self.follow_arrow(key)
        elif key in ("enter", "space") and (here := self._here()):
            self._digit = (0, 0.0)
            here.act()
        elif character.isdecimal():
            self._follow_digit(unicodedata.decimal(character))

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_key(self, event: events.Key) -> None:
        event.stop()
        if self.focused is None:
            event.prevent_default()
        if self.is_active and not self.cramped:
            self.complaint = ""
            self.attempt(lambda: self.press(event.key, event.character or ""))

    def on_click(self, event: events.Click) -> None:
        if self.is_active and event.button == 1:
            self.complaint = ""
            under = [spot for spot in self.spots if spot.region.contains(event.screen_x, event.screen_y)]
            self.attempt(lambda: under and self._click(under[-1], again=event.chain > 1))

    def _click(self, spot: Spot, again: bool) -> None:
        if again and spot.key != self.room.last_click:
            return  # The second half of a double click must not take whatever has appeared under it.
        self.room.last_click = spot.key
        if spot.manner != "shortcut" and spot.number:
            self.steer(spot.key)
        if again or spot.manner != "pick":
            spot.act()

    def on_mouse_scroll_down(self) -> None:
        self.attempt(lambda: self.turn_wheel(3))

    def on_mouse_scroll_up(self) -> None:
        self.attempt(lambda: self.turn_wheel(-3))

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()


def redraw(room: Room) -> None:
    """Draws the page on top again, after something has changed."""
    if room.screen_stack and isinstance(room.screen, Page):
        room.screen.redraw()


def _draw_cramped(canvas: Canvas) -> None:
    lines = [
        "This window is too small.",
        f"It is {canvas.width} by {canvas.height}, and the table needs {SMALLEST[0]} by {SMALLEST[1]}.",
        "Drag its corner, or make the letters smaller. Ctrl-C quits.",
    ]
    note = canvas.area(1, max(canvas.height // 2 - 4, 0), canvas.width - 2)
    note.prose(note.prose(0, lines[0], "gold"), lines[1:])
