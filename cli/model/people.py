"""What each person at the table is doing, and who goes with whom."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from engine.rule_set import SEATS
from engine.text import _, pgettext
from p2p.snapshot import Person, Snapshot

CHAIRS = SEATS[-1]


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
        return Activity(_("playing") if person.wish == "play" else _("last hand"))
    if person.chair is None:
        return Activity(_("wants a chair") if person.wish == "play" else _("watching"))
    if person.out:
        return Activity(pgettext("of the match", "out"))
    if person.wish == "rest":
        return Activity(_("on a break"))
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


def has_free_chair(table: Snapshot) -> bool:
    return sum(person.chair is not None for person in table.people) < CHAIRS


def unwanted(table: Snapshot, names: Collection[str]) -> set[str]:
    """With those whom this player has already agreed to go on without, since one call drops them all."""
    return {*names, *(person.name for person in table.people if table.me.name in person.dropped_by)}
