"""What each person at the table is doing, and who goes with whom."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from engine import rule_set_of
from engine.rules.rule_set import SEATS
from engine.words.spelling import quoted, series, several_fit
from engine.words.text import Text, _, pgettext
from engine.words.wording import joined
from p2p.errors import Refused
from p2p.snapshot import Person, Snapshot
from protocol.text import names_meant

CHAIRS = SEATS[-1]
NO_PLACE = Text("The game is full, so you wait for a place.")


class Activity(NamedTuple):
    label: str  # A word or two.
    tone: Literal["good", "bad", "awaited", "quiet"] = "quiet"


def activity(table: Snapshot, person: Person) -> Activity:
    if person.cheat:
        return Activity(_("cheated"), "bad")
    if person.left_out:
        return Activity(_("left out"), "bad")
    if table.apart and person.name in table.apart.players:
        # Translators: said of a player on the other side of a table that has split.
        return Activity(_("apart"), "bad")
    if person.has_quit:
        # Translators: said of a player who closed the program, and may come back to their cards.
        return Activity(_("stepped away"), "bad")
    if person.silent_since is not None:
        return Activity(_("silent"), "bad")
    if table.phase == "playing" and person.name in table.retired:
        # Translators: said of a player without whom the hand goes on.
        return Activity(_("retired"))
    if (table.phase == "dealing" or table.remaking) and person.name in table.playing:
        done = person.name not in table.awaited if table.remaking else person.name in table.shuffled
        return Activity(_("shuffled"), "good") if done else Activity(_("shuffling"), "awaited")
    if table.phase == "playing" and person.name in table.playing:
        # Translators: "last hand" is said of a player who will not play the next one.
        return Activity(_("playing") if person.wish == "play" and not person.spare else _("last hand"))
    if person.chair is None:
        return Activity(_("wants a chair") if person.wish == "play" else _("watching"))
    if person.lacks:
        # Translators: said of a player who has not installed the game that the others play.
        return Activity(_("lacks the game"), "bad")
    if person.out:
        return Activity(pgettext("of the match", "out"))
    if person.wish == "rest":
        return Activity(_("on a break"))
    if person.spare:
        return Activity(pgettext("for a place", "waiting"))
    if person.rebuy:
        # Translators: said of a player who has yet to say whether they buy in again.
        return Activity(_("buying in?"), "awaited")
    if table.ask:
        return Activity(_("ready"), "good") if person.ready else Activity(_("choosing"), "awaited")
    # Translators: "next hand" is said of a player who waits for it.
    return Activity(_("seated") if table.phase == "between" else _("next hand"))


def marks(table: Snapshot, person: Person) -> list[str]:
    """What else there is to know about somebody."""
    return [*([bot_mark(table, person)] if person.bot else []), *([_("muted")] if person.muted else [])]


def bot_mark(table: Snapshot, bot: Person) -> str:
    """A bot is its host's second seat, so the others should know whose it is."""
    if bot.host == table.me.name:
        return _("your bot")
    return _("{host}'s bot", host=bot.host) if bot.host else _("a bot")


def who_lines(table: Snapshot) -> list[str]:
    lines, kept = [], {name: chair for chair, name in table.kept.items()}
    for person in table.people:
        who = series(
            [person.name, *([_("you")] if person.name == table.me.name else []), *marks(table, person)]
        )
        doing = activity(table, person).label
        if chair := kept.get(person.name):
            lines.append(_("{name}: {doing}. Chair {chair} is kept.", name=who, chair=chair, doing=doing))
        elif person.chair:
            lines.append(_("{name}: in chair {chair}, {doing}.", name=who, chair=person.chair, doing=doing))
        else:
            lines.append(_("{name}: {value}", name=who, value=doing) + ".")
    return lines


def named(table: Snapshot, typed: str) -> str:
    """The name as the table spells it."""
    found = names_meant(typed, [person.name for person in table.people])
    if len(found) > 1:
        raise Refused(several_fit(typed, found))
    if found:
        return found[0]
    others = joined(person.name for person in table.people if person.name != table.me.name)
    raise Refused(
        Text("Nobody here is called {name}. You are with {others}.", name=quoted(typed), others=others)
    )


def count_keen(table: Snapshot) -> int:
    return sum(each.wish == "play" and each.chair is not None and not each.lacks for each in table.people)


def chairs(table: Snapshot) -> dict[int, Person | None]:
    """Who has each, in order. Only as many are free as the next game could deal in."""
    kept = {name: chair for chair, name in table.kept.items()}
    taken = {chair: each for each in table.people if (chair := each.chair or kept.get(each.name))}
    room = max(rule_set_of((table.ask or table).terms).seats[-1] - count_keen(table), 0)
    free = [chair for chair in range(1, CHAIRS + 1) if chair not in taken][:room]
    return {chair: taken.get(chair) for chair in sorted([*taken, *free])}


def unwanted(table: Snapshot, names: Collection[str]) -> set[str]:
    """With those whom this player has already agreed to go on without, since one call drops them all."""
    return {*names, *(person.name for person in table.people if table.me.name in person.dropped_by)}
