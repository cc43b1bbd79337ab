"""Whom you have played with before, and a warning when a friend's name comes under a new key."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cli.model.friends import Acquaintance, Friends
from engine.matching import appearance
from engine.text import _, ngettext
from engine.wording import joined
from p2p.snapshot import Snapshot
from protocol.identity import fingerprint


class FriendLine(NamedTuple):
    text: str
    warning: bool


def friend_lines(friends: Friends, players: Mapping[str, bytes]) -> list[FriendLine]:
    """One for each player of whom there is something to say, warnings first."""
    lines = [FriendLine(_line(friends, one), one.new_key) for one in friends.recognise(players)]
    return sorted(lines, key=lambda line: not line.warning)


def table_lines(friends: Friends, table: Snapshot) -> list[FriendLine]:
    return friend_lines(friends, {person.name: person.key for person in table.people if person.key})


def listing_line(friends: Friends, names: Iterable[str]) -> str:
    """Empty if no name is known."""
    if not (known := [name for name in names if friends.knows_name(name)]):
        return ""
    return _("Names that you know: {names}. Keys are checked when you join.", names=joined(known))


def _line(friends: Friends, one: Acquaintance) -> str:
    if one.old_key is None:
        if appearance(one.known_as or "") == appearance(one.name):
            return ngettext(
                "You have played with {name} on {count} other night, under the same key.",
                "You have played with {name} on {count} other nights, under the same key.",
                one.nights,
                name=one.name,
            )
        return _("You have played with {name} before, as {other}.", name=one.name, other=one.known_as)
    if one.old_key == friends.own_key:
        return _(
            "Take care: {name} has your name, under a key that is not yours ({key}).",
            name=one.name,
            key=fingerprint(one.key),
        )
    if one.known_as:
        return _(
            "Take care: {name} has a friend's name, but the key of the player you know as {other}.",
            name=one.name,
            other=one.known_as,
        )
    return _(
        "Take care: {name} has a new key ({key}), not the one that you played with before ({old}). "
        "It may be a new laptop, or somebody else. Ask them.",
        name=one.name,
        key=fingerprint(one.key),
        old=fingerprint(one.old_key),
    )
