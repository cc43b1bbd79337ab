"""`--ui json`: one object on each line, each way. docs/scripts/json.md describes them all."""

import math
import time
from dataclasses import asdict
from functools import partial
from typing import Any

from cli.json_fields import fields_of
from cli.session.autoplay import Seen
from cli.session.session import Session
from cli.table.news import Fields, News
from cli.table.night import Night
from cli.table.score_data import charge_json, night_json, record_json, terms_json
from cli.table.sitting import Shown
from cli.terminal import console
from cli.terminal.streams import Keyboard, Printer
from cli.ui.json import requests
from cli.ui.line_ui import LineUi
from engine.rules.view import as_json
from p2p.snapshot import (
    Caught,
    Dealt,
    Dropped,
    Ended,
    Happened,
    Notice,
    Retired,
    Said,
    Showed,
    Snapshot,
    Stopped,
    Voided,
)
from protocol.records import Record

QUIET_JOIN = 2.0  # Seconds. After a shorter wait, "table" tells of the table as it is now.
_APART = ("players", "majority", "then", "preferred", "needs_answer")
_REJOINING = ("price", "replaces", "split_off", "gives_up", "changes")


class JsonTable(LineUi):
    def __init__(self, session: Session, printer: Printer) -> None:
        super().__init__(session, printer, "json")
        self._early: list[str] | None = []  # Lines that wait for "table", which must come first.
        self._introduced: object = None
        self._began = time.monotonic()

    async def run(self, keyboard: Keyboard, unattended: bool = False) -> None:
        await super().run(keyboard, unattended)
        if not self.arrived:
            self._introduce(self.session.client.snapshot)
        async for event in self.session.last_events():
            self.show(event)

    async def obey(self, line: bytes) -> None:
        if line.strip():
            await requests.obey(self.sitting, line)

    def complain(self, reason: str) -> None:
        self._emit("error", {"message": reason})

    def show(self, event: Shown) -> None:
        match event:
            case News():
                self._show_news(event, self.sitting.table)
            case Seen(table):
                self.sitting.prompts.show(table)
            case Dealt(hand, terms, roster, words, rebought):
                for name, amount in rebought.items():
                    self._emit("rebought", {"name": name, "hand": hand, "amount": amount})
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
            case Showed(name, hand, faces):
                self._emit("showed", {"name": name, "hand": hand, "faces": faces})
            case Notice(text):
                self._emit("notice", {"message": text})
            case Stopped(reason):
                self._emit("stopped", {"message": reason})

    def _show_news(self, news: News, table: Snapshot) -> None:
        match news:
            case "joining", (done, total) if done < total and time.monotonic() - self._began >= QUIET_JOIN:
                if not self._introduced:
                    self._introduce(table)
                self._emit("joining", {"done": done, "total": total})
            case "arrived", _:
                self.arrived = True
                self._introduce(table)
            case kind, Fields() as fields:
                self._emit(kind, fields)
            case "asked", _ if (ask := table.ask) and ask.by != table.me.name:
                asked = {"by": ask.by, **terms_json(ask.terms), "change": ask.change, "players": ask.roster}
                self._emit("asked", asked)
            case "rebuy", (amount, "play") if not table.entrants:  # Else a routine yes would give one up.
                self._emit("rebuy", {"amount": amount})
            case "waiting", ():
                self._emit("continuing", {})
            case "waiting", (names, have_quit):
                ways = self._ways(table)
                changes = ways and ways["play"]["changes"]
                self._emit("waiting", {"for": names, "quit": have_quit, "changes": changes, "ways": ways})
            case "apart", apart if apart:
                self._emit("apart", fields_of(apart, *_APART, *_REJOINING))
            case "countdown", _:
                left = {
                    name: max(math.ceil(at - time.monotonic()), 0) for name, at in table.countdowns.items()
                }
                self._emit("countdown", {"seconds": left})
            case "held", move if move:
                self._emit("held", {"move": move})
            case "turn", turn if turn and (view := table.view):
                self._emit("turn", {"seat": view.seat, "legal": view.legal, "view": as_json(view)})

    def _record(self, record: Record) -> dict[str, Any]:
        return record_json(record) | night_json(Night.at(self.session.client.snapshot, record))

    def _introduce(self, table: Snapshot) -> None:
        """Again after a long catching up, if the game, the clock or one's name turns out to be another."""
        early, self._early = self._early or [], None
        client = self.session.client
        fields = {"id": table.table, **terms_json(table.terms), "port": client.port, "code": client.code}
        more = {"name": table.title, "you": table.me.name, "addresses": [*map(str, client.addresses)]}
        if self._introduced != (told := (table.terms, table.me.name, table.clock)):
            self._introduced = told
            self._emit("table", fields | more | {"clock": table.clock})
        self.say(*early)

    def _ways(self, table: Snapshot) -> dict[str, Any]:
        missing = [name for name in table.waiting if name in table.playing]
        if not (table.has_vote and missing):
            return {}
        price = partial(self.session.client.price, missing)
        return {"play": asdict(price("play")), "redeal": asdict(price("redeal"))}

    def _emit(self, event: str, fields: dict[str, Any]) -> None:
        line = console.as_line({"event": event, **fields})
        if self._early is None:
            self.say(line)
        else:
            self._early.append(line)
