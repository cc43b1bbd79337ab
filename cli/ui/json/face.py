"""`--ui json`: one object on each line, each way. docs/scripts/json.md describes them all."""

import math
import time
from dataclasses import asdict
from functools import partial
from typing import Any

from cli.model.actions import Actions
from cli.model.scores import Night
from cli.session.autoplay import Seen
from cli.session.session import Session
from cli.terminal import console
from cli.terminal.streams import Keyboard, Printer
from cli.text.score_data import charge_json, night_json, record_json, terms_json
from cli.ui.json import requests
from cli.ui.line_face import LineFace
from engine.view import as_json
from p2p.snapshot import (
    Apart,
    Caught,
    Dealt,
    Dropped,
    Ended,
    Event,
    Happened,
    Notice,
    Retired,
    Said,
    Snapshot,
    Stopped,
    Voided,
)
from protocol.records import Record

Fields = dict[str, Any]

QUIET_JOIN = 2.0  # Seconds. After a shorter wait, "table" tells of the table as it is now.


class ScriptFace(LineFace):
    def __init__(self, session: Session, printer: Printer) -> None:
        super().__init__(session, printer)
        self._early: list[str] | None = []  # Lines that wait for "table", which must come first.
        self._states: dict[str, object] = {}
        self._actions = Actions(session)
        self._began, self._arrived = time.monotonic(), False

    async def run(self, keyboard: Keyboard, unattended: bool = False) -> None:
        await super().run(keyboard, unattended)
        if not self._arrived:
            self._introduce(self.session.client.snapshot)
        async for event in self.session.last_events():
            self.show(event)

    def is_ready_for(self, line: bytes | None) -> bool:
        return self._arrived

    async def obey(self, line: bytes) -> None:
        if line.strip():
            await requests.obey(self._actions, line)

    def complain(self, reason: str) -> None:
        self._emit("error", {"message": reason})

    def show(self, event: Event) -> None:
        match event:
            case Seen() if event.table.progress:
                self._tell_progress(event.table, *event.table.progress)
            case Seen():
                if not self._arrived:
                    self._arrived = True
                    self._introduce(event.table)
                self._report(event.table)
                self._prompt(event)
            case Dealt(hand, terms, roster, words):
                self._emit("dealt", {"number": hand, **terms_json(terms), "players": roster, "words": words})
            case Happened(happenings):
                for each in happenings:
                    if each.kind == "move":
                        self._emit("move", {"seat": each.seat, "move": each.move, "faces": each.faces})
                    else:
                        self._emit("happened", as_json(each))
            case Ended(record, view):
                self._emit("hand", self._record(record) | {"view": as_json(view)})
            case Voided(record):
                self._emit("void", self._record(record))
            case Retired(retirement):
                self._emit("retired", asdict(retirement))
            case Dropped(by, changes, then):
                self._emit("dropped", {"by": by, "changes": dict(changes), "then": then})
            case Caught(charge):
                self._emit("cheat", charge_json(charge))
            case Said(name, text):
                self._emit("chat", {"name": name, "text": text})
            case Notice(text):
                self._emit("notice", {"message": text})
            case Stopped(reason):
                self._emit("stopped", {"message": reason})

    def _record(self, record: Record) -> Fields:
        return record_json(record) | night_json(Night.at(self.session.client.snapshot, record))

    def _tell_progress(self, table: Snapshot, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._began >= QUIET_JOIN:
            if self._early is not None:
                self._introduce(table)
            if self._changed("joining", done):
                self._emit("joining", {"done": done, "total": total})

    def _introduce(self, table: Snapshot) -> None:
        """Again after a long catching up, if the game, the clock or one's name turns out to have changed."""
        early, self._early = self._early or [], None
        client = self.session.client
        fields = {"id": table.table, **terms_json(table.terms), "port": client.port, "code": client.code}
        more = {"name": table.title, "you": table.me.name, "addresses": [*map(str, client.addresses)]}
        if self._changed("table", (table.terms, table.me.name, table.clock)):
            self._emit("table", fields | more | {"clock": table.clock})
        self._states["clock"] = (table.clock, None)
        self.printer.say(*early)

    def _report(self, table: Snapshot) -> None:
        """Each of these is sent when it changes."""
        players = [person.name for person in table.people if person.wish == "play"]
        watchers = [person.name for person in table.people if person.wish != "play"]
        bots = {person.name: person.host for person in table.people if person.bot}
        seats = {"players": players, "watchers": watchers, "you": table.me.name, "bots": bots}
        if self._changed("seats", seats):
            self._emit("seats", seats)
        self._actions.show(table)
        ask = table.ask
        if (
            self._changed("ask", ask and (ask.by, ask.terms, len(table.records)))
            and ask
            and ask.by != table.me.name
        ):
            self._emit(
                "asked", {"by": ask.by, **terms_json(ask.terms), "change": ask.change, "players": ask.roster}
            )
        if self._changed("waiting", table.waiting or None):
            if table.waiting:
                ways = self._ways(table)
                changes = ways["play"]["changes"] if ways else {}
                self._emit("waiting", {"for": table.waiting, "changes": changes, "ways": ways})
            else:
                self._emit("continuing", {})
        if self._changed("apart", table.apart) and table.apart:
            self._emit("apart", _apart_json(table.apart))
        then = {person.name: person.then for person in table.people}
        votes = [
            {"by": by, "name": p.name, "then": then.get(by)} for p in table.people for by in p.dropped_by
        ]
        if self._changed("votes", votes or None):
            self._emit("votes", {"votes": votes})
        if self._changed("countdown", dict(table.countdowns) or None):
            left = {name: max(math.ceil(at - time.monotonic()), 0) for name, at in table.countdowns.items()}
            self._emit("countdown", {"seconds": left})
        if self._changed("clock", (table.clock, table.next_clock)):
            self._emit("clock", {"seconds": table.clock, "next": table.next_clock})
        if self._changed("paused", table.paused_by):
            self._emit("paused", {"by": table.paused_by})

    def _ways(self, table: Snapshot) -> Fields:
        missing = [name for name in table.waiting if name in table.playing]
        if not (table.in_hand and missing):
            return {}
        price = partial(self.session.client.price, missing)
        return {"play": asdict(price("play")), "redeal": asdict(price("redeal"))}

    def _prompt(self, seen: Seen) -> None:
        if self._changed("held", seen.held) and seen.held:
            self._emit("held", {"move": seen.held})
        view = seen.table.view
        asked = view and view.legal and (seen.choices or self.session.autoplay.habits.auto)
        if self._changed("turn", seen.table.turn if asked else None) and view and asked:
            self._emit("turn", {"seat": view.seat, "legal": view.legal, "view": as_json(view)})

    def _changed(self, name: str, state: object) -> bool:
        before, self._states[name] = self._states.get(name), state
        return before != state

    def _emit(self, event: str, fields: Fields) -> None:
        line = console.as_line({"event": event, **fields})
        if self._early is None:
            self.printer.say(line)
        else:
            self._early.append(line)


def _apart_json(apart: Apart) -> Fields:
    same = ("players", "majority", "then", "preferred", "needs_answer", "price", "replaces", "split_off")
    return {name: getattr(apart, name) for name in same} | {"changes": dict(apart.changes)}
