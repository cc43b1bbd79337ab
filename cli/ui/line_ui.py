"""What the two uis that read and write lines share."""

import asyncio
from abc import ABC, abstractmethod

from cli.session.session import Session
from cli.table.settings import Settings
from cli.table.sitting import Shown, TableSitting, Ui
from cli.terminal.streams import MAX_LINE, Keyboard, Printer
from engine import BadTerms
from engine.words.text import Text
from p2p.errors import Refused, TableError


class LineUi(ABC):
    def __init__(self, session: Session, printer: Printer, ui: Ui) -> None:
        self.session, self.say = session, printer.say
        self.sitting = TableSitting(session, Settings(session.profile), ui)
        self.arrived = False
        self._shown = asyncio.Event()

    async def run(self, keyboard: Keyboard, unattended: bool = False) -> None:
        """Returns when the session is over. The end of the input ends it, if anyone attends it."""

        def show(event: Shown) -> None:
            self.show(event)
            self._shown.set()

        reading = asyncio.create_task(self._read(keyboard, unattended))
        reading.add_done_callback(self._stop_at_fault)
        try:
            await self.sitting.follow(show)
            if reading.done():
                reading.result()
        finally:
            reading.cancel()

    @abstractmethod
    def show(self, event: Shown) -> None: ...

    def is_ready_for(self, line: bytes | None) -> bool:
        """False while a line, or the end of the input, has come too early to make sense."""
        return self.arrived

    @abstractmethod
    async def obey(self, line: bytes) -> None:
        """Raises TableError or BadTerms."""

    @abstractmethod
    def complain(self, reason: str) -> None: ...

    def _stop_at_fault(self, reading: asyncio.Task[None]) -> None:
        if not reading.cancelled() and reading.exception():
            self.session.finish()

    async def _read(self, keyboard: Keyboard, unattended: bool) -> None:
        while not self.session.over:
            line = await keyboard.line()
            while not self.is_ready_for(line):
                self._shown.clear()
                await self._shown.wait()
            if line is None:
                if not (unattended or self.session.autoplay.habits.auto):
                    self.session.finish()
                return
            try:
                await self.obey(whole(line))
            except (TableError, BadTerms) as error:
                self.complain(str(error))


def whole(line: bytes) -> bytes:
    if len(line) > MAX_LINE:
        raise Refused(Text("That line is longer than {limit:,} bytes, so it was ignored.", limit=MAX_LINE))
    return line
