"""The first screen: the tables on this network, and every other way into a game."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from cli.lobby.listing import installed, outlook, places
from cli.lobby.lobby import Lobby
from cli.session.session import Session
from cli.table.question import Answer, Guard
from cli.table.terms_form import last_terms
from cli.table.title import table_title
from cli.ui.tui.app import TuiApp
from cli.ui.tui.screens.help import help_question
from cli.ui.tui.screens.page import HELP_KEYS, Heading, Page, key
from cli.ui.tui.screens.question import Navigator
from cli.ui.tui.screens.table.hand import lesson_page
from cli.ui.tui.widgets import cards, choices
from cli.ui.tui.widgets.canvas import Canvas
from cli.ui.tui.widgets.text import fit, is_mirrored
from engine import games
from engine.words.text import Text, _, rules_name, shown
from engine.words.wording import joined
from p2p.discovery import Listing

_DETAILS = 6  # Rows.
_TILE = 13  # Columns, for a game's card and its name.
_UNTYPED = -1  # The cursor stays only on a spot with a number, and no digits make this one.


def lobby_navigator(app: TuiApp, arrived: Callable[[Session], None], lobby: Lobby) -> Navigator:
    return Navigator(app, partial(lesson_page, practise=lobby.practise), arrived)


class LobbyPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [key(HELP_KEYS, "help", Text("Help"))]

    def __init__(self, lobby: Lobby, navigator: Navigator, listings: Callable[[], Sequence[Listing]]) -> None:
        super().__init__()
        self._lobby, self._navigator, self._listings = lobby, navigator, listings
        self._chosen = b""
        self._guard: Guard | None = None

    def heading(self) -> Heading:
        about = _("cards with friends, no dealer to trust")
        return Heading(about=about, aside=_("You are {name}", name=fit(self._lobby.name, 18)))

    def action_help(self) -> None:
        self._navigator.follow(help_question(self.app, ()))

    def home(self) -> str | None:
        if back := self._lobby.way_back():
            return back[0].key
        return "join" if self._listings() else "open"

    def draw(self, canvas: Canvas) -> None:
        lobby, felt = self._lobby, canvas.area(rows=canvas.height - 4).fill("felt")
        area = felt.middle(min(felt.width - 2, 104), min(felt.height, 26))
        if listings := self._listings():
            listing = self._draw_tables(area, listings)
            sit, *more = lobby.table_answers(listing)
            join = sit._replace(key="join", note=listing.table.hex())
            more = [each._replace(note=table_title(listing.summary.title)) for each in more]
        else:
            self._draw_games(area.middle(rows=11))
            join, more = Answer("join", _("Join"), lobby.no_table), []
        answers = [join, *lobby.ways(self.app.settings, more), *lobby.way_back()]
        self._guard = self._guard or Guard(known=answers)  # A table may appear just as Enter is pressed.
        below = canvas.area(0, felt.height + 1).middle(area.width)
        choices.row(below, self._navigator.choices(self._guard.over(answers)))

    def wheel(self, notches: int) -> None:
        if tables := [listing.table for listing in self._listings()]:
            place = tables.index(self._chosen) if self._chosen in tables else 0
            self.steer(tables[min(max(place + notches, 0), len(tables) - 1)].hex())

    def _draw_games(self, canvas: Canvas) -> None:
        """As many as fit. A click on one starts a practice."""

        def practise(game: str) -> None:
            self._navigator.follow(self._lobby.practise(last_terms(self._lobby.profile, game)))

        canvas.prose(0, _("No table on this network yet."), "strong", centred=True)
        tiles = canvas.area(0, 2).columns(min(len(games()), canvas.width // _TILE), 18)
        for (first, *_others), tile in zip(games().values(), tiles, strict=False):
            tile.spot(f"game {first.game}", partial(practise, first.game), manner="shortcut")
            card = tile.area(rows=5).middle(11)
            if first.emblem:
                cards.face(card, first.emblem.colour, first.emblem.text.splitlines())
            else:
                cards.back(card)
            tile.area(columns=tile.width - 1).prose(6, shown(first.short), centred=True)

    def _draw_tables(self, canvas: Canvas, listings: Sequence[Listing]) -> Listing:
        """Returns the chosen one."""
        keys = [listing.table.hex() for listing in listings]
        wanted = self.cursor if self.cursor in keys else self._chosen.hex()
        place = keys.index(wanted) if wanted in keys else 0
        self._chosen = listings[place].table
        rows = canvas.height - _DETAILS - 3
        # The next row is in sight, for the arrows to reach.
        top = max(min(place + 2, len(listings)) - rows, 0)
        in_sight = listings[top : top + rows]
        end = canvas.write(0, 1, _("Tables on this network"), "gold")
        if len(in_sight) < len(listings):
            canvas.write(end + 2, 1, _("({count} tables; arrows show more)", count=len(listings)), "dim")
        for y, listing in enumerate(in_sight, 2):
            self._draw_row(canvas.area(0, y, rows=1), listing)
        self._draw_details(canvas.area(0, canvas.height - _DETAILS), listings[place])
        return listings[place]

    def _draw_row(self, line: Canvas, listing: Listing) -> None:
        summary, chosen = listing.summary, listing.table == self._chosen
        join = partial(self._navigator.take, self._lobby.join, listing)
        lit = line.spot(listing.table.hex(), join, _UNTYPED, "pick")
        line.fill("lit" if lit else "page" if chosen else "felt")
        line.write(0, 0, "><"[is_mirrored()] if lit else "*" * chosen, "black" if lit else "gold")
        rule_set, game = installed(summary), summary.about
        if rule_set:
            game = _("{game}, {rules}", game=rule_set.short, rules=rules_name(summary.rules))
        taken = min(len(summary.players), chairs := places(summary))
        seats, now = _("{taken} of {chairs}", taken=taken, chairs=chairs), _("waiting")
        if not listing.compatible:
            seats, now = "", _("can't join")
        elif not rule_set:
            now = _("not installed")
        elif listing.private:
            seats, now = "", _("needs a code")
        elif summary.playing:
            now = _("hand {number}", number=summary.hand)
        x, ink = 2, "black" if lit else "strong" if chosen else "text"
        for text, room in (table_title(summary.title), line.width - 53), (game, 28), (seats, 9), (now, 14):
            line.part(x, 0, room - 1).write(0, 0, text, ink)
            x += room

    def _draw_details(self, canvas: Canvas, listing: Listing) -> None:
        summary, rule_set = listing.summary, installed(listing.summary)
        inside = canvas.fill("page").frame(fit(table_title(summary.title), canvas.width - 6)).inset(1)
        if listing.why_not:
            inside.prose(0, shown(listing.why_not))
            return
        if not rule_set:
            lacking = _("This table plays {game}, which is not installed on this laptop.", game=summary.game)
            inside.prose(0, [lacking, _("You can sit down, and ask for another game."), summary.about])
            return
        private = _("This table is private. Ask a friend who is there for its code.")
        seated = joined(summary.seated[: places(summary)])
        top = inside.area(rows=1).prose(0, private if listing.private else seated, "strong")
        inside.prose(top, [outlook(summary), (self._lobby.friends.listing_line(summary.players), "good")])
