"""The ways from the lobby to a table, and the questions that are asked on each."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cli.lobby.doctor import diagnosis
from cli.lobby.listing import places, table_line
from cli.lobby.past_nights import which_night
from cli.session import session
from cli.session.habits import Habits
from cli.table.deal_words import with_english_code
from cli.table.friends import Friends, recall_friends
from cli.table.invitation import Destination, Invitation, read_invitation
from cli.table.lesson import which_rules
from cli.table.question import Answer, LessonIn, Outcome, Question, Rulebook, Work
from cli.table.settings import Settings, language_label
from cli.table.terms_form import Setup, TermsForm, game_question, practice_bots
from cli.table.title import table_title
from engine import Terms, make_terms
from engine.rules.bots import LEVELS
from engine.words.text import Text, _, shown
from p2p.address import Address
from p2p.archive import PastNight
from p2p.client import join_table, open_table
from p2p.discovery import Listing, find_tables
from p2p.errors import NeedsCode, Refused
from p2p.names import checked_name
from p2p.profile import Profile

FIREWALL = Text("If this laptop asks about the local network, say yes.")

_RECENT = 1800  # Seconds.
_LISTENING = 2.0


class Lobby:
    """Each way ends in a Session, which the ui then shows and closes."""

    def __init__(self, profile: Profile, habits: Habits = session.PERSON) -> None:
        self.profile, self.habits = profile, habits
        self.name = session.usual_name(profile)
        self.returnable: Sequence[PastNight] = ()  # The ui looks them up, since that reads the disk.
        self.left_for_good = False  # The player left that table, and meant it.
        self.friends = Friends()

    async def recall_friends(self) -> None:
        self.friends = await asyncio.to_thread(recall_friends, self.profile)

    def ways(self, settings: Settings, more: Sequence[Answer]) -> list[Answer]:
        """The choices that follow the tables. A ui adds `more` of its own under More."""
        opening = partial(game_question, _("Open a table"), self.open_for_friends, self.profile)
        practice = partial(game_question, _("Practise with bots"), self.practise, self.profile)
        return [
            Answer("open", _("Open"), opening),
            Answer("practise", _("Practise"), practice),
            Answer("learn", _("Learn"), partial(which_rules, LessonIn, _("Teach me a game"))),
            Answer("more", _("More"), partial(self._more, settings, more)),
        ]

    def no_table(self) -> Question:
        """The advice, for one who means to join and sees nothing."""
        lines = [_("No table was found on this network."), shown(FIREWALL)]
        return Question("no table", lines, self._searches(), default="address")

    def _searches(self) -> list[Answer]:
        return [
            Answer("address", _("Join by address"), self.ask_address),
            Answer("doctor", _("I can't see the table"), partial(Work, _("Checking the network"), diagnosis)),
        ]

    def _more(self, settings: Settings, last: Sequence[Answer]) -> Question:
        past, read = partial(which_night, self.profile, self.return_to), _("Read the rules of a game")
        answers = [
            Answer("past", _("Past nights, scores"), partial(Work, _("Reading past nights"), past)),
            Answer("rules", read, partial(which_rules, Rulebook, read)),
            *self._searches(),
            Answer("name", _("Your name"), partial(self.ask_name, _("Your name"))),
            Answer("language", language_label(), settings.language_question),
            *last,
            *map(self.return_to, self.returnable),
        ]
        return Question("more", (), answers, title=_("More"), default="past")

    def way_back(self) -> list[Answer]:
        """It comes last, so that the others keep their numbers."""
        recent = bool(self.returnable) and time.time() - self.returnable[-1].when < _RECENT
        return [self.return_to(self.returnable[-1])] if recent and not self.left_for_good else []

    def return_to(self, past: PastNight) -> Answer:
        resume = partial(session.resume, self.profile, habits=self.habits, table=past.table)
        label = _("Return to {table}", table=table_title(past.title))
        return Answer(f"resume {past.table}", label, partial(Work, _("Returning to your table"), resume))

    def greeting(self) -> Question | None:
        """For a new player. It warns of the firewall, so ask it before any socket opens."""
        if self.profile.setting("name") is not None:
            return None
        return self.ask_name(_("Welcome"), shown(FIREWALL))

    def practise(self, terms: Terms) -> Question:
        def start(setup: Setup) -> Work:
            begin = partial(
                session.practise, self.profile, setup.terms, name=self.name, habits=self._habits(setup)
            )
            return Work(_("Calling the bots"), partial(begin, bots=setup.bots or 0, clock=setup.clock or 0))

        usual = Setup(terms, bots=practice_bots(terms), clock=0, level=self._level)
        return TermsForm(_("Start playing"), usual, start, self.profile).question()

    def open_for_friends(self, terms: Terms) -> Question:
        def start(setup: Setup) -> Work:
            title = None if setup.private and not setup.title else setup.shown_title
            opening = partial(open_table, self.profile, setup.terms, name=self.name, title=title)
            opening = partial(opening, clock=setup.clock or 0, private=bool(setup.private))
            habits, bots = self._habits(setup), setup.bots or 0
            return Work(
                _("Opening the table"), lambda: session.sit_down(self.profile, opening(), habits, bots)
            )

        usual = Setup(terms, 0, 60, title="", private=False, level=self._level, opener=self.name)
        return TermsForm(_("Open the table"), usual, start, self.profile).question()

    def table_answers(self, listing: Listing) -> list[Answer]:
        """What can be done about a table that is listed, and can be joined."""
        summary = listing.summary
        sit = _("Wait for a chair") if len(summary.players) >= places(summary) else _("Sit down")
        return [
            Answer("sit", sit, partial(self.join, listing)),
            Answer("watch", _("Just watch"), partial(self.join, listing, watch=True)),
            Answer("teach", _("Teach me"), lambda: LessonIn(make_terms(summary.game, summary.rules))),
        ]

    def join(
        self, target: Listing | Address, watch: bool = False, code: str | None = None
    ) -> Question | Work:
        async def connect() -> Outcome:
            try:
                joining = join_table(self.profile, target, name=self.name, code=code, watch=watch)
                return await session.sit_down(self.profile, joining, self.habits)
            except NeedsCode as refusal:
                return self._code_question(target, watch, shown(str(refusal)) if code else "")

        if isinstance(target, Listing) and target.private and code is None:
            return self._code_question(target, watch, "")
        where = table_title(target.summary.title) if isinstance(target, Listing) else str(target)
        return Work(_("Calling {table}", table=where), connect)

    def ask_address(self) -> Question:
        def call(text: str) -> Outcome:
            wanted = read_invitation(text)
            if not text.strip():
                raise Refused(_("Type the address first."))
            if wanted.is_exact:
                return self._join_one_of(wanted, wanted.destinations([]))
            return Work(_("Looking for the table"), partial(search, wanted))

        async def search(wanted: Invitation) -> Outcome:
            return self._join_one_of(wanted, wanted.destinations(await find_tables(_LISTENING)))

        lines = [_("Type the address that is on your friend's screen, such as 192.168.1.23:47811.")]
        return Question("address", lines, take=call, title=_("Join by address"))

    def look_for_tables(self) -> Work:
        """For a ui that keeps no list of them."""

        async def search() -> Outcome:
            recalling = asyncio.create_task(self.recall_friends())
            listings = await find_tables(_LISTENING)
            recalling.cancel()
            if listings:
                names = dict.fromkeys(name for listing in listings for name in listing.summary.players)
                known = self.friends.listing_line(names)
                tables = [(listing, partial(self._listed, listing)) for listing in listings]
                return _which(tables, *filter(None, [known]))
            return self.no_table()

        return Work(_("Looking for tables"), search)

    def _listed(self, listing: Listing) -> Outcome:
        if not listing.compatible:
            return self.join(listing)  # Which says why not.
        return Question("table", (), self.table_answers(listing), title=table_title(listing.summary.title))

    def _join_one_of(self, wanted: Invitation, found: Sequence[Destination]) -> Outcome:
        if not found:
            raise Refused(wanted.not_found())
        joins = [(target, partial(self.join, target, wanted.watch, code)) for target, code in found]
        if len(joins) == 1:
            return joins[0][1]()
        return _which([(target, join) for target, join in joins if isinstance(target, Listing)])

    @property
    def _level(self) -> str:
        return next((level for level in LEVELS if level == self.profile.setting("level")), self.habits.level)

    def _habits(self, setup: Setup) -> Habits:
        self.profile.set_setting("level", level := setup.level or self._level)
        return replace(self.habits, level=level)

    def _code_question(self, target: Listing | Address, watch: bool, trouble: str) -> Question:
        def try_it(code: str) -> Outcome:
            if not code.strip():
                raise Refused(_("Type the code first."))
            return self.join(target, watch, with_english_code(code))

        lines = [
            trouble or _("This table is private."),
            _("Its code is four words. Anyone at the table can tell you."),
        ]
        return Question("code", lines, take=try_it, title=_("The table's code"))

    def ask_name(self, title: str, *more: str) -> Question:
        def keep(text: str) -> None:
            if not (name := checked_name(text)):
                raise Refused(_("Type a name first."))
            self.profile.set_setting("name", name)
            self.name = name

        lines = [_("What should the others call you?"), *more]
        return Question("name", lines, take=keep, typed=self.name, title=title)


def _which(tables: Sequence[tuple[Listing, Callable[[], Outcome]]], *lines: str) -> Question:
    answers = [Answer(listing.table.hex(), table_line(listing), act) for listing, act in tables]
    return Question("tables", lines, answers, title=_("Which table?"))
