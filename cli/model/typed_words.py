"""What a player types in any language, turned into the one spelling that the rules and commands use."""

import re
from collections.abc import Iterable
from functools import lru_cache

from engine import RuleSet, spelled
from engine.cards import is_standard
from engine.languages import Language, codes, current_language, language
from engine.matching import leading, matching
from engine.narrator import Narrator
from engine.spelling import MAX_MOVE
from engine.text import TYPED, own_spellings, shown, spellings

# Each with a note for translators.
COMMANDS = {
    "help": "Lists the commands.",
    "menu": "Opens the menu.",
    "back": "Returns to the question before.",
    "table": "Describes what lies on the table.",
    "cards": "Names my cards.",
    "moves": "Lists the moves that I can type.",
    "last": "Tells the last moves.",
    "who": "Says who is here.",
    "scores": "Shows the score sheet.",
    "rules": "Shows the rulebook.",
    "learn": "Starts a lesson.",
    "hint": "Suggests a move.",
    "fair": "Says why this deal is fair.",
    "invite": "Says how a friend joins.",
    "settings": "Opens my settings.",
    "language": "Changes my language.",
    "say": "Sends the rest of the line as chat.",
    "mute": "Hides a person's chat.",
    "unmute": "Shows it again.",
    "deal": "Yes, deal.",
    "refuse": "No, don't deal.",
    "game": "Changes the game.",
    "sit": "Takes a chair.",
    "rest": "Sits out, and keeps the chair.",
    "stand": "Gives up the chair, and watches.",
    "pause": "Stops the clock.",
    "unpause": "Starts it again.",
    "clock": "Sets the seconds for a move.",
    "off": "After clock: no limit.",
    "bot": "Adds a bot. After leave: a bot finishes my hand.",
    "drop": "Goes on without a person.",
    "keep": "Takes back a drop.",
    "retire": "Finishes this hand without a person.",
    "redeal": "Deals again without a person.",
    "rejoin": "Returns to the others after a split.",
    "undo": "Takes back an early move.",
    "quit": "Exits, and keeps my seat.",
    "leave": "Exits, and the others play on.",
    "now": "After leave: the same as leave alone.",
}
REPLAY = {
    "next": "Goes one step on.",
    "back": "Goes one step back.",
    "table": "Describes what lies on the table.",
    "end": "Goes to the end of this hand.",
    "skip": "Goes to the next hand.",
    "previous": "Goes to the previous hand.",
    "view": "Switches between my view and the table's.",
    "all": "Tells all that is left.",
    "quit": "Ends the replay.",
    "hand": "Before a number: goes to that hand.",
    "help": "Lists these words.",
}
VERB = "The first word of a move."
PLAYING_CARDS = {"j": "Jack", "q": "Queen", "k": "King", "a": "Ace"}
PLAYING_CARDS |= {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}

_ALIASES = {"?": "help", "؟": "help", "hand": "cards", "score": "scores", "exit": "quit", "chat": "say"}
_ALIASES |= {"yes": "deal", "no": "refuse", "players": "who", "break": "rest", "watch": "stand"}


def command_of(line: str) -> tuple[str, str] | None:
    """The command that a line starts with, and the rest as it was typed."""
    found, count = leading(line.split(), _commands_in(current_language()))
    return (found[0], "".join(line.split(maxsplit=count)[count:])) if len(found) == 1 else None


@lru_cache(maxsize=1)
def _commands_in(_current: Language) -> list[tuple[str, str]]:
    return [*ways_to_type("command", COMMANDS), *_ALIASES.items()]


def move_of(line: str, teller: Narrator) -> str:
    """The move that has this label, or else the line with the rules' word for each of the player's."""
    view, rule_set = teller.view, teller.rule_set
    if len(line) > MAX_MOVE or view.menu.allows(spelled(view, line)):
        return line
    if len(found := matching(line, [(shown(teller.label(move)), move) for move in view.menu.legal])) == 1:
        return found[0]
    known = game_words(rule_set, teller.verbs)
    own, foreign = ways_to_type(rule_set.game, known), _in_any_language(rule_set.game, known)
    if not any(letter.isalpha() and not letter.isascii() for letter in line):
        foreign = [each for each in foreign if each[0].isascii()]  # The English `up` is not úp, face down.
    offered = {move.split()[0] for move in view.menu.legal}
    english: list[str] = []
    typed = re.split(r"\s+|(?<!\d)[,،]\s*|[,،](?!\d)\s*", line.strip())
    words = typed.copy()
    while words:
        found, count = max(leading(words, own), leading(words, foreign), key=lambda match: match[1])
        found = [word for word in found if word in offered] or found  # Two verbs may share a word.
        english += found if len(found) == 1 else words[: count or 1]
        del words[: count or 1]
    return " ".join(english) if english != typed else line


def ways_to_type(group: str, words: Iterable[str]) -> list[tuple[str, str]]:
    """Each spelling and its word: in English, and in the player's language."""
    return [(each, word) for word in words for each in (word, *own_spellings(group, word))]


def _in_any_language(game: str, words: Iterable[str]) -> list[tuple[str, str]]:
    """At a mixed table, people pick up each other's words."""
    return [
        (each, word)
        for word in words
        for code in codes()
        for each in spellings(language(code).catalogue.pgettext(TYPED.format(game), word))
    ]


def game_words(rule_set: RuleSet, verbs: Iterable[str]) -> dict[str, str]:
    """Those that a catalogue may translate, each with a note."""
    words = dict.fromkeys(verbs, VERB)
    for face in rule_set.deck:
        if is_standard(face):
            words |= {
                letter: f"{name}, as in 10 s: the rank, then the suit."
                for letter, name in PLAYING_CARDS.items()
            }
        elif not face.isdecimal():
            words = dict.fromkeys([face, *face.split("-")], "A card, or a claim about one.") | words
    return words
