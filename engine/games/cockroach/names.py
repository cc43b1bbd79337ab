"""What Cockroach Poker's cards are called: in a sentence, on a button, on a card, and when counted."""

from collections.abc import Callable

from engine import Face, Text, _, ngettext, shown
from engine.games.cockroach.cards import ROYALS, kind_of

_NAMES: dict[Face, tuple[Text, ...]] = {
    "ant": (Text("an ant"), Text("Ant"), Text("ant")),
    "bat": (Text("a bat"), Text("Bat"), Text("bat")),
    "beetle": (Text("a beetle"), Text("Beetle"), Text("beetle")),
    "cockroach": (Text("a cockroach"), Text("Cockroach"), Text("cockroach")),
    "fly": (Text("a fly"), Text("Fly"), Text("fly")),
    "moth": (Text("a moth"), Text("Moth"), Text("moth")),
    "rat": (Text("a rat"), Text("Rat"), Text("rat")),
    "scorpion": (Text("a scorpion"), Text("Scorpion"), Text("scorpion")),
    "spider": (Text("a spider"), Text("Spider"), Text("spider")),
    "stinkbug": (Text("a stink bug"), Text("Stink bug"), Text("stink bug")),
    "toad": (Text("a toad"), Text("Toad"), Text("toad")),
    "king": (Text("a King"), Text("King"), Text("King")),
    "joker": (Text("the joker"), Text("Joker"), Text("joker")),
    "blank": (Text("the blank"), Text("Blank"), Text("blank")),
    "royal": (Text("a royal"), Text("Royal"), Text("royal")),
    "royal-bat": (Text("the royal bat"), Text("Royal bat")),
    "royal-cockroach": (Text("the royal cockroach"), Text("Royal cockroach")),
    "royal-fly": (Text("the royal fly"), Text("Royal fly")),
    "royal-rat": (Text("the royal rat"), Text("Royal rat")),
    "royal-scorpion": (Text("the royal scorpion"), Text("Royal scorpion")),
    "royal-stinkbug": (Text("the royal stinkbug"), Text("Royal stinkbug")),
    "royal-toad": (Text("the royal toad"), Text("Royal toad")),
}
_COUNTED: dict[Face, Callable[[int], str]] = {
    "ant": lambda count: ngettext("{count} ant", "{count} ants", count),
    "bat": lambda count: ngettext("{count} bat", "{count} bats", count),
    "beetle": lambda count: ngettext("{count} beetle", "{count} beetles", count),
    "cockroach": lambda count: ngettext("{count} cockroach", "{count} cockroaches", count),
    "fly": lambda count: ngettext("{count} fly", "{count} flies", count),
    "moth": lambda count: ngettext("{count} moth", "{count} moths", count),
    "rat": lambda count: ngettext("{count} rat", "{count} rats", count),
    "scorpion": lambda count: ngettext("{count} scorpion", "{count} scorpions", count),
    "spider": lambda count: ngettext("{count} spider", "{count} spiders", count),
    "stinkbug": lambda count: ngettext("{count} stink bug", "{count} stink bugs", count),
    "toad": lambda count: ngettext("{count} toad", "{count} toads", count),
    "king": lambda count: ngettext("{count} King", "{count} Kings", count),
}


def in_sentence(face: Face) -> str:
    return shown(_NAMES[face][0])


def on_button(face: Face) -> str:
    return shown(_NAMES[face][1])


def on_card(face: Face) -> str:
    name = shown(_NAMES[kind_of(face)][2])
    return _("royal {creature}", creature=name) if face in ROYALS else name


def counted(face: Face, count: int) -> str:
    return _COUNTED[face](count)
