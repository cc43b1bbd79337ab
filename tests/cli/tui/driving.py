"""A player's eyes and fingers. They see only the letters on the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Region

from cli.session.session import sit_down
from cli.ui.tui.run import make_app
from cli.ui.tui.screens.table.screen import sit_at
from cli.ui.tui.widgets.text import cells, width
from p2p.client import open_table
from p2p.profile import Profile

PATIENCE = 120  # Seconds, on a machine that may be very busy.
_KEYS = {"?": "question_mark", "؟": "arabic_question_mark", " ": "space", "+": "plus"}
_CHARACTERS = {"enter": "\r", "escape": "\x1b", "tab": "\t", "space": " ", "backspace": "\x7f"}


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        """The page's canvas, which is up to date at once, with the widgets that lie over it."""
        if not (page := self.app.page):
            return []
        lines = ["".join(text for text, _, _ in row) for row in page.view.rows]
        for widget in page.children[1:] if lines else ():
            for part in widget.children or [widget]:
                x, y, columns, rows = part.region
                strips = part.render_lines(Region(0, 0, columns, rows)) if part.visible else []
                for row, strip in enumerate(strips[: max(len(lines) - y, 0)], y):
                    under = cells(lines[row])
                    lines[row] = "".join([*under[:x], strip.text, *under[x + columns :]])
        return lines

    @property
    def screen(self):
        return "\n".join(self.lines)

    def sees(self, text):
        """Also when it is broken over two lines."""
        screen = self.screen
        return text in screen or text in " ".join(screen.replace("│", " ").split())

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise AssertionError(f"It never came. The screen:\n{self.screen}") from None

    async def see(self, *texts):
        await self.until(lambda: all(map(self.sees, texts)))

    async def press(self, *keys):
        for key in keys:
            await self._send(events.Key(_KEYS.get(key, key), key if len(key) == 1 else _CHARACTERS.get(key)))

    async def type(self, text):
        await self.press(*text, "enter")

    async def paste(self, text):
        await self._send(events.Paste(text))

    async def choose(self, label):
        """Types the number that stands before `label`, and Enter."""
        await self.see(label)
        before = next(
            line.partition(f" {label}")[0] for line in reversed(self.lines) if _numbers(line, label)
        )
        await self.type(before.split()[-1].lstrip(">│"))

    async def click(self, text, times=1):
        await self.see(text)
        await self.until(lambda: self.app.page.view.size.area)
        y, line = next((y, line) for y, line in reversed([*enumerate(self.lines)]) if text in line)
        await self.pilot.click(offset=(width(line[: line.index(text)]), y), times=times)

    async def settle(self):
        """Lets the screen take in what it has been told."""
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        self.app.redraw()

    async def _send(self, event):
        # The pilot's own `press` waits for an idle processor, which a table with peers never is.
        self.app.post_message(event)
        handled = asyncio.Event()
        if self.app.call_later(handled.set):
            await asyncio.sleep(0)
            await self.until(lambda: handled.is_set() or not self.app.is_running)


def _numbers(line, label):
    before, found, _ = line.partition(f" {label}")
    return found and before[-1:].isdigit()


@asynccontextmanager
async def in_app(flow, size=(80, 24), profile=None):
    app = make_app(profile or Profile(), flow)
    async with app.run_test(size=size) as pilot:
        player = Player(app, pilot)
        try:
            await player.until(lambda: player.lines or app.fault)
            yield player
        finally:
            if app.fault:
                raise app.fault


@asynccontextmanager
async def closing(arrival):
    session = await arrival
    try:
        yield session
    finally:
        await session.close()


def open_for_friends(profile, terms, **more):
    return sit_down(profile, open_table(profile, terms, **more))


def at_table(session, size=(80, 24)):
    return in_app(lambda app: sit_at(app, session), size, session.profile)
