"""What is new at a table. Only this file compares one snapshot with the next; a ui shows what it finds.

A new event is a row of `NewsFinder._states`, with `Fields` for scripts, and one of `_SENTENCES` for people.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cli.session.autoplay import Autoplay, Seen
from cli.table.friends import Friends
from cli.table.people import NO_PLACE, bot_mark
from cli.table.sentences import against_line, ask_line, clock_line, remaking_line, teams_line, waiting_line
from cli.table.settings import Settings
from cli.table.split import apart_news
from engine.rules.terms import describe
from engine.words.text import _, ngettext, shown
from engine.words.wording import joined
from p2p.snapshot import Person, Snapshot, Then


class News(NamedTuple):
    """One of `NewsFinder._states` has changed. Or the player has "arrived", or the "bell" rings."""

    kind: str
    state: Any = None  # As it is now.


class Fields(dict[str, object]):
    """A state that JSON gives as it is, in an event of its name. It is empty if all its values are."""

    def __bool__(self) -> bool:
        return any(self.values())


class Remark(NamedTuple):
    """News in sentences."""

    kind: str
    lines: Sequence[str]


class NewsFinder:
    """With no `settings` it serves a script, which needs no sentences and no bell."""

    def __init__(self, autoplay: Autoplay, settings: Settings | None) -> None:
        self.friends = Friends()
        self._autoplay, self._settings = autoplay, settings
        self._last: dict[str, object] = {}
        self._before: Snapshot | None = None
        self._known: dict[str, Person] = {}  # By fingerprint: those whom the player takes to be here.
        self._lost: set[str] = set()  # They left in silence, and so may have gone on along another line.
        self._recognised: set[str] = set()

    def find(self, seen: Seen) -> Iterator[News | Remark]:
        table, before = seen.table, self._before
        if table.phase == "joining":
            done, total = table.progress or (0, 1)
            yield from self._changes({"joining": table.progress, "tenths": 10 * done // max(total, 1)})
            return
        self._before = table
        if not before:
            self._last["clock"] = Fields(seconds=table.clock, next=None) or None  # Arriving tells that.
            yield News("arrived")
        changes = [*self._changes(self._states(seen))]
        if self._settings:
            remarks = self._remarks(before, table, {each.kind for each in changes})
            yield from (each for each in remarks if each.lines)
            if not before or before.people != table.people:
                yield from self.recognise()
            if self._settings.rings(table.view, seen.choices):
                yield News("bell")
        yield from changes

    def recognise(self) -> Iterator[Remark]:
        """What the past says of those who are here, each thing once."""
        people = self._before.people if self._before else ()
        for text, warning in self.friends.lines({each.name: each.key for each in people if each.key}):
            if text not in self._recognised:
                self._recognised.add(text)
                yield Remark("warning" if warning else "friend", [text])

    def _states(self, seen: Seen) -> dict[str, object]:
        """Each is news when it changes. It is on arrival too, unless it is empty or `find` has noted it."""
        table, people, ask, view = seen.table, seen.table.people, seen.table.ask, seen.table.view
        then = {person.name: person.then for person in people}
        votes = [{"by": by, "name": p.name, "then": then.get(by)} for p in people for by in p.dropped_by]
        live = view if table.phase == "playing" else None
        has_begun = live and (live.turn or any(each.kind == "move" for each in live.history))
        is_picked_up = has_begun or self._last.get("picked up") == table.words  # A forced move has no turn.
        must_move = view and view.legal and (seen.choices or self._autoplay.habits.auto)
        return {
            "seats": Fields(
                players=[person.name for person in people if person.wish == "play"],
                watchers=[person.name for person in people if person.wish != "play"],
                you=table.me.name,
                bots={person.name: person.host for person in people if person.bot},
                lacking=[person.name for person in people if person.lacks],
                kept=[*table.kept.values()],
            ),
            "asked": ask and (ask.by, ask.terms, len(table.records)),
            "waiting": table.waiting and (table.waiting, [each.name for each in people if each.has_quit]),
            "teams": Fields(teams=table.teams),
            "rebuy": table.me.rebuy and (table.me.rebuy, table.me.wish),
            "apart": table.apart,
            "votes": Fields(votes=votes),
            "countdown": dict(table.countdowns),
            "clock": Fields(seconds=table.clock, next=table.next_clock),
            "next clock": table.next_clock,
            "paused": Fields(by=table.paused_by),
            "records": (len(table.records), table.records[-1] if table.records else None),
            "deck": view and (table.hand, table.words, view.terms),
            "picked up": is_picked_up and table.words,
            "held": seen.held,
            "timed turn": live and live.turn and not (table.paused_by or table.waiting) and [table.turn],
            "turn": must_move and [table.turn],
        }

    def _changes(self, states: dict[str, object]) -> Iterator[News]:
        for kind, state in states.items():
            if (state or None) != self._last.get(kind):
                self._last[kind] = state or None
                yield News(kind, state)

    def _remarks(self, before: Snapshot | None, now: Snapshot, changed: set[str]) -> Iterator[Remark]:
        bots = {_came(each, now) for each in now.people if each.bot}
        yield from (Remark("bot" if line in bots else "people", [line]) for line in self._people(before, now))
        yield from (Remark(kind, [*say(before, now)]) for kind, say in _SENTENCES.items() if kind in changed)
        yield Remark("hand", [*filter(None, [*_held_up(before, now), *_deal(before, now)])])

    def _people(self, before: Snapshot | None, now: Snapshot) -> Iterator[str]:
        """As a split heals, people come and go until they are on this line. Nothing is said of that."""
        gone, self._known = self._known, {}
        for person in now.people:
            old = gone.pop(person.fingerprint, None)
            only_watches = person.wish == "watch" and person.name not in now.roster
            may_be_apart = person.catching_up or (only_watches and person.fingerprint in self._lost)
            if old or not may_be_apart or person.left_out or person.chair or person == now.me:
                self._known[person.fingerprint] = person
                self._lost.discard(person.fingerprint)
                if before:
                    yield from _changed(old, person, before, now) if old else [_came(person, now)]
                elif person.spare and person == now.me:
                    yield shown(NO_PLACE)
        self._lost.update(key for key, person in gone.items() if person.silent_since is not None)
        for person in gone.values():
            if now.apart and person.name in now.apart.players:
                self._known[person.fingerprint] = person
            elif person.name not in now.retired or (before and person.name in before.retired):
                yield _("{name} left.", name=person.name)


def _came(person: Person, now: Snapshot) -> str:
    if person.bot:
        return _("{name}, {bot}, came to the table.", name=person.name, bot=bot_mark(now, person))
    if person.name in now.roster:
        return _("{name} is back.", name=person.name)
    if person.chair and person.lacks:
        return _("{name} lacks this game's package, and sits it out.", name=person.name)
    if person.chair and not person.spare:
        return _("{name} came to the table, and sat down.", name=person.name)
    return _("{name} came to the table.", name=person.name)


def _changed(old: Person, person: Person, before: Snapshot, now: Snapshot) -> Iterator[str]:
    name = person.name
    if person.host and person.host != old.host and person.host != now.me.name:
        # Translators: As in "Bot Ada is An's bot."
        yield _("{name} is {bot}.", name=name, bot=bot_mark(now, person))
    if name == now.me.name != old.name:
        yield _("Somebody here has your name, so you are {name}.", name=name)
    moved = (person.wish, person.spare or not person.chair) != (old.wish, old.spare or not old.chair)
    if moved and not (person.left_out or person.catching_up or (old.spare and person.lacks)):
        mine, theirs = _wish(person, now)
        yield mine if name == now.me.name else theirs
    if person.left_out and not old.left_out and name != now.me.name:
        yield _("The table goes on without {name}.", name=name)
    if person.lacks and not old.lacks and person.chair and name != now.me.name:
        yield _("{name} lacks this game's package, and sits it out.", name=name)
    if person.has_quit and not old.has_quit and name in now.playing and now.phase != "between":
        # Where the table waits for them, that is the news.
        yield from [] if name in (*now.waiting, *now.leaving) else [_("{names} stepped away.", names=name)]
    if person.muted != old.muted:
        yield (
            _("{name} is now muted.", name=name)
            if person.muted
            else _("{name} is no longer muted.", name=name)
        )
    if _votes(now, person) - _votes(before, old):
        yield against_line(now, name)


def _held_up(before: Snapshot | None, now: Snapshot) -> Iterator[str]:
    yield from (
        line(now) for line in (waiting_line, remaking_line) if not before or line(now) != line(before)
    )
    if before and before.waiting and not now.waiting and before.playing == now.playing:
        back = [p.name for p in now.people if p.name in before.waiting and p.silent_since is None]
        yield from (_("{name} is back.", name=name) for name in back)


def _votes(table: Snapshot, person: Person) -> set[tuple[str, Then]]:
    return {(each.name, each.then) for each in table.people if each.name in person.dropped_by}


def _wish(person: Person, table: Snapshot) -> tuple[str, str]:
    """As it is told to that person, and to the others."""
    name, in_hand = person.name, table.phase != "between" and person.name in table.playing
    if person.wish == "watch" and in_hand:
        return _("You will stand up after this hand."), _("{name} will stand up after this hand.", name=name)
    if person.wish == "watch":
        return _("You stood up."), _("{name} stood up.", name=name)
    if person.spare or not person.chair:
        return shown(NO_PLACE), _("Waiting for a place: {names}.", names=name)
    if person.wish == "rest" and in_hand:
        return _("You will take a break after this hand."), _(
            "{name} will take a break after this hand.", name=name
        )
    if person.wish == "rest":
        return _("You took a break."), _("{name} took a break.", name=name)
    return _("You will play the next hand."), _("{name} will play the next hand.", name=name)


def _teams(before: Snapshot | None, now: Snapshot) -> Iterator[str]:
    sides = set(map(frozenset, now.teams))
    if sides and (sides != set(map(frozenset, before.teams)) if before else now.phase != "playing"):
        yield teams_line(now)


def _clock(before: Snapshot | None, now: Snapshot) -> Iterator[str]:
    if before and now.clock != before.clock:
        seconds = ngettext(
            "A move may now take {count} second.", "A move may now take {count} seconds.", now.clock
        )
        yield seconds if now.clock else _("The clock is off.")


def _paused(_before: Snapshot | None, now: Snapshot) -> Iterator[str]:
    if not now.paused_by:
        yield _("The clock is running again.")
    elif now.paused_by == now.me.name:
        yield _("You paused the clock. To restart it: unpause")
    else:
        yield _("{name} paused the clock. To restart it: unpause", name=now.paused_by)


def _deal(before: Snapshot | None, now: Snapshot) -> Iterator[str]:
    old = before.ask if before else None
    if now.ask and (not old or old.terms != now.ask.terms):
        yield ask_line(now)
    elif now.ask and old and now.ask.change and now.me.ready and now.ask.missing not in (old.missing, ()):
        yield _("Still to answer: {names}.", names=joined(now.ask.missing))
    elif (
        before and old and not now.ask and now.phase == "between" and len(now.records) == len(before.records)
    ):
        yield _("The deal is off. The game is still {terms}.", terms=describe(now.terms))


# For a state that has changed: each gets the table before, which is None on arrival, and the table now.
_SENTENCES: dict[str, Callable[[Snapshot | None, Snapshot], Iterable[str]]] = {
    "teams": _teams,
    "clock": _clock,
    "paused": _paused,
    "next clock": lambda _before, now: [clock_line(now)] if now.next_clock else [],
    "apart": apart_news,
}
