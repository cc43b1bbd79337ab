"""Who is at the table, and what has changed there, in sentences."""

from collections.abc import Iterator

from cli.model.people import activity, bot_mark, marks
from cli.text.split import apart_news
from cli.text.table import ask_line, clock_line, remaking_line, votes_line, waiting_line
from engine.spelling import series
from engine.terms import describe
from engine.text import _, ngettext
from engine.wording import joined
from p2p.snapshot import Person, Snapshot, Then


def who_lines(table: Snapshot) -> list[str]:
    lines = []
    for person in table.people:
        who = series(
            [person.name, *([_("you")] if person.name == table.me.name else []), *marks(table, person)]
        )
        doing = activity(table, person).label
        if person.chair:
            lines.append(_("{name}: in chair {chair}, {doing}.", name=who, chair=person.chair, doing=doing))
        else:
            lines.append(_("{name}: {value}", name=who, value=doing) + ".")
    return lines


def news(before: Snapshot | None, now: Snapshot) -> list[str]:
    """All that a player needs to hear of the difference."""
    lines = [*_people(before, now), *_clock(before, now)] if before else []
    lines += apart_news(before, now)
    lines += [line(now) for line in (waiting_line, remaking_line) if not before or line(now) != line(before)]
    if before and before.waiting and not now.waiting and before.playing == now.playing:
        back = [p.name for p in now.people if p.name in before.waiting and p.silent_since is None]
        lines += [_("{name} is back.", name=name) for name in back]
    return [*filter(None, [*lines, *_deal(before, now)])]


def _people(before: Snapshot, now: Snapshot) -> Iterator[str]:
    known = {person.fingerprint: person for person in before.people}
    for person in now.people:
        old, name = known.pop(person.fingerprint, None), person.name
        if old is None:
            if person.bot:
                yield _("{name}, {bot}, came to the table.", name=name, bot=bot_mark(now, person))
            elif name in now.roster:
                yield _("{name} is back.", name=name)
            elif person.chair:
                yield _("{name} came to the table, and sat down.", name=name)
            else:
                yield _("{name} came to the table.", name=name)
            continue
        if person.host and person.host != old.host and person.host != now.me.name:
            # Translators: As in "Bot Ada is An's bot."
            yield _("{name} is {bot}.", name=name, bot=bot_mark(now, person))
        if name == now.me.name != old.name:
            yield _("Somebody here has your name, so you are {name}.", name=name)
        moved = (person.wish, person.chair is None) != (old.wish, old.chair is None)
        if moved and not (person.left_out or person.catching_up):
            mine, theirs = _wish(person, now)
            yield mine if name == now.me.name else theirs
        if person.left_out and not old.left_out and name != now.me.name:
            yield _("The table goes on without {name}.", name=name)
        if person.muted != old.muted:
            yield (
                _("{name} is now muted.", name=name)
                if person.muted
                else _("{name} is no longer muted.", name=name)
            )
        if _votes(now, person) - _votes(before, old):
            yield votes_line(now, person)
    gone = (
        person for person in known.values() if person.name not in now.retired or person.name in before.retired
    )
    yield from (_("{name} left.", name=person.name) for person in gone)


def _votes(table: Snapshot, person: Person) -> set[tuple[str, Then]]:
    return {(each.name, each.then) for each in table.people if each.name in person.dropped_by}


def _wish(person: Person, table: Snapshot) -> tuple[str, str]:
    """As it is told to that person, and to the others."""
    name, in_hand = person.name, table.phase != "between" and person.name in table.playing
    if person.wish == "watch" and in_hand:
        return _("You will stand up after this hand."), _("{name} will stand up after this hand.", name=name)
    if person.wish == "watch":
        return _("You stood up."), _("{name} stood up.", name=name)
    if person.chair is None:
        return _("You will have the next free chair."), _("{name} will have the next free chair.", name=name)
    if person.wish == "rest" and in_hand:
        return _("You will take a break after this hand."), _(
            "{name} will take a break after this hand.", name=name
        )
    if person.wish == "rest":
        return _("You took a break."), _("{name} took a break.", name=name)
    return _("You will play the next hand."), _("{name} will play the next hand.", name=name)


def _clock(before: Snapshot, now: Snapshot) -> Iterator[str]:
    if now.clock != before.clock:
        seconds = ngettext(
            "A move may now take {count} second.", "A move may now take {count} seconds.", now.clock
        )
        yield seconds if now.clock else _("The clock is off.")
    if now.next_clock != before.next_clock:
        yield clock_line(now)
    if now.paused_by == before.paused_by:
        return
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
