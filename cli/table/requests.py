"""All that a player can ask for, besides a move. Typed words, help, menus and JSON come from these rows."""

from collections.abc import Callable, Mapping
from enum import Flag, auto
from functools import lru_cache, partial
from typing import Any, NamedTuple

from cli.table import handlers
from cli.table.people_menu import people_menu
from cli.table.question import Answer, LessonIn, Outcome, Question, Rulebook, Scrollback
from cli.table.settings import language_label
from cli.table.sitting import Sitting
from cli.table.typed_words import ALIASES, WORDS, ways_to_type
from engine.words.languages import Language, current_language
from engine.words.matching import leading
from engine.words.spelling import plain_text, quoted, series
from engine.words.text import Text, _, own_spelling, pgettext, shown
from p2p.errors import Refused


class Where(Flag):
    TYPED = auto()  # In plain lines: its word, the help, and the menu if it has a label.
    JSON = auto()
    MENU = auto()  # In the full screen's menu, under Esc or More.
    LOOK = auto()  # Under Look back, in that menu.
    PEOPLE = auto()  # Under People and bots. What is done to one person there is in people_menu.py.
    CLOCK = auto()  # Under The turn clock.
    HELP = auto()  # In the full screen's help menu.
    LESSON = auto()  # In a lesson too, so its handler needs no table.


TYPED, JSON, MENU, LOOK, PEOPLE, CLOCK, HELP, LESSON = Where


class Action(NamedTuple):
    """A request: how it is asked for, and what it does."""

    word: str
    where: Where
    act: Callable[..., Outcome]  # It gets the sitting, and then the rest of a typed line or JSON's fields.
    label: str | Callable[[], str] = ""
    note: str = ""  # Beside the label, and in the help.
    when: Callable[[Any], object] = bool  # Whether a menu offers it to this sitting.
    takes: str = ""  # What may be typed after the word.
    fields: Mapping[str, type | tuple[str, ...]] = {}  # In JSON: each one's type, or its values.

    def obey(self, sitting: Sitting, rest: str = "") -> Outcome:
        """A word that lacks its name, number or text asks for it."""
        if rest and not self.takes:
            raise Refused(Text("Type {word} by itself, without {rest}.", word=self.word, rest=quoted(rest)))
        return self.act(sitting, rest) if self.takes else self.act(sitting)


def _about_somebody(
    word: str, where: Where, act: Any, label: str = "", note: str = "", **more: Any
) -> Action:
    act = partial(handlers.about_somebody, act)
    return Action(word, where, act, label, note, takes=Text("NAME"), fields={"name": str, **more})


_LINES = TYPED | JSON
_LOOK = [
    Action("look", MENU, lambda it: _submenu(it, LOOK, _("Look back")), Text("Look back")),
    Action("table", TYPED | LESSON, handlers.table, Text("The table")),
    Action("cards", TYPED | LESSON, handlers.cards, Text("Your cards")),
    Action("last", TYPED | LESSON, handlers.last, Text("The last moves")),
    Action("moves", TYPED | LESSON, handlers.moves, note=Text("those that you can type now")),
    Action("who", TYPED, handlers.who, Text("Who is here")),
    Action("scores", TYPED | LOOK, lambda it: it.prompts.score_sheet(), Text("Score sheet")),
    Action("story", LOOK, lambda _it: Scrollback("story"), Text("Story of this hand")),
    Action("chat", LOOK, lambda _it: Scrollback("chat"), Text("Everything said")),
    Action("replay", LOOK, lambda _it: Scrollback("replay"), Text("Replay hand"), when=handlers.has_result),
    Action(
        "chairs", LOOK, lambda _it: Scrollback("chairs"), Text("Chairs or cards"), when=handlers.has_result
    ),
    Action("rules", TYPED | HELP | LESSON, lambda it: Rulebook(it.terms), Text("The rules")),
    Action("fair", TYPED, handlers.fair, Text("Why this deal is fair")),
    Action("learn", TYPED | HELP, lambda it: LessonIn(it.terms), Text("Teach me"), when=handlers.has_time),
]
_COMPANY = [
    Action("people", MENU, lambda it: people_menu(it, offered(it, PEOPLE)), Text("People and bots")),
    Action("say", TYPED, handlers.say, Text("Say something"), takes=Text("TEXT")),
    _about_somebody("mute", _LINES, lambda it, name: it.client.mute(name), Text("Mute someone")),
    _about_somebody("unmute", _LINES, lambda it, name: it.client.mute(name, False), Text("Unmute someone")),
    Action(
        "invite",
        TYPED | PEOPLE,
        handlers.invite,
        Text("Invite a friend"),
        when=lambda it: not it.client.local,
    ),
    Action("bot", _LINES | PEOPLE, lambda it: it.prompts.add_bot(), Text("Add a bot")),
    _about_somebody("drop", _LINES, handlers.drop, Text("Go on without someone"), then=("play", "redeal")),
    _about_somebody(
        "keep", _LINES, lambda it, name: it.client.drop(name, False), Text("Keep someone after all")
    ),
    _about_somebody("retire", TYPED, handlers.drop, note=Text("this hand goes on without them")),
    _about_somebody("redeal", TYPED, partial(handlers.drop, then="redeal"), note=Text("nobody pays")),
    Action("rejoin", _LINES | MENU, handlers.rejoin, Text("Rejoin them"), when=handlers.may_rejoin),
]
_PLAY = [
    Action("deal", _LINES, handlers.deal, Text("Deal"), fields={"game": str, "rules": str, "options": dict}),
    Action("game", TYPED, handlers.game, Text("Change the game"), takes=Text("GAME RULES OPTION=VALUE")),
    Action("refuse", _LINES, handlers.refuse, Text("Call off the deal")),
    Action(
        "nonstop",
        TYPED | MENU,
        handlers.keep_dealing,
        Text("Keep dealing"),
        when=lambda it: not it.autoplay.keeps_dealing,
    ),
    Action("stop", MENU, handlers.refuse, Text("Stop dealing"), when=lambda it: it.autoplay.keeps_dealing),
    Action("clocks", MENU, lambda it: _submenu(it, CLOCK, _("The turn clock")), Text("The turn clock")),
    Action(
        "show",
        _LINES | MENU,
        handlers.show,
        Text("Show my cards"),
        Text("after a hand"),
        lambda it: it.table.may_show,
        Text("CARDS"),
        {"cards": list},
    ),
    Action("undo", _LINES, lambda it: it.autoplay.take_back(), Text("Take back an early move")),
    Action(
        "pause",
        _LINES | CLOCK,
        lambda it: it.client.pause(True),
        Text("Pause the clocks"),
        Text("for everyone"),
        lambda it: it.table.me.chair and it.table.clock and not it.table.paused_by,
    ),
    Action(
        "unpause",
        _LINES | CLOCK,
        lambda it: it.client.pause(False),
        Text("Start the clocks again"),
        when=lambda it: it.table.me.chair and it.table.paused_by,
    ),
    Action(
        "clock",
        _LINES | CLOCK,
        handlers.clock,
        Text("Set the turn clock"),
        takes=Text("SECONDS"),
        fields={"seconds": int},
    ),
]
_CHAIR = [
    Action(
        "sit",
        _LINES | MENU,
        handlers.sit,
        Text("Play the next hand"),
        when=lambda it: it.table.me.wish != "play",
        takes=Text("CHAIR"),
    ),
    Action(
        "rebuy",
        _LINES | MENU,
        lambda it: it.client.rebuy(),
        Text("Buy in again"),
        when=lambda it: it.table.me.rebuy,
    ),
    _about_somebody(
        "partner", _LINES, lambda it, name: it.client.partner(name), Text("Choose your partner")
    )._replace(when=handlers.has_team),
    Action(
        "partners",
        MENU,
        lambda it: it.prompts.choose_partner(),
        Text("Choose your partner"),
        when=handlers.has_team,
    ),
    Action(
        "rest",
        _LINES | MENU,
        lambda it: it.client.rest(),
        Text("Take a break"),
        when=lambda it: it.table.me.wish == "play",
    ),
    Action(
        "stand",
        _LINES | PEOPLE,
        lambda it: it.client.stand(),
        Text("Stand up, and watch"),
        Text("from the next hand"),
        lambda it: it.table.me.wish != "watch",
    ),
    Action(
        "leave",
        _LINES | MENU,
        handlers.leave,
        Text("Leave the table"),
        takes="[bot]",
        fields={"then": ("play", "bot")},
    ),
    Action("home", MENU, handlers.go_home, Text("Quit"), when=handlers.has_time),
    Action("quit", _LINES | LESSON, lambda it: it.finish(), note=Text("your seat is kept")),
    Action(
        "end", MENU | LESSON, lambda it: it.finish(), Text("Leave the lesson"), when=lambda it: it.is_lesson
    ),
]
_MORE = [
    Action(
        "hint",
        TYPED | HELP | LESSON,
        handlers.hint,
        Text("Give me a hint"),
        Text("what a bot would do in your place"),
        lambda it: it.moves,
    ),
    Action("help", TYPED | LESSON, lambda it: help_text(it), Text("Help")),
    Action("settings", TYPED, lambda it: it.settings.question(colours=False), Text("Your settings")),
    Action("language", TYPED, lambda it: it.settings.language_question(), language_label),
]
REQUESTS = {each.word: each for each in (*_LOOK, *_COMPANY, *_PLAY, *_CHAIR, *_MORE)}
# The rows of MENU, in order. Those that share a place are never offered together.
_PLACES = "nonstop,stop look people clocks sit,rest leave home show partners rebuy rejoin"
_NUMBERS = {word: number for number, words in enumerate(_PLACES.split(), 1) for word in words.split(",")}
# Each word that can be typed, with a note for translators.
COMMANDS = WORDS | {
    word: each.label if isinstance(each.label, Text) else each.note or word
    for word, each in REQUESTS.items()
    if TYPED in each.where
}


def offered(sitting: Sitting, where: Where, among: list[Action] | None = None) -> list[Answer]:
    """A menu's answers."""
    return [
        Answer(
            each.word,
            each.label() if callable(each.label) else shown(each.label),
            partial(each.obey, sitting),
            shown(each.note),
        )
        for each in among or REQUESTS.values()
        if each.label and _is_open(each, sitting, where) and each.when(sitting)
    ]


def table_menu(sitting: Sitting) -> Question:
    """What Esc opens. At a table each row has a number of its own, whichever others are offered."""
    answers = [*sitting.ways_back(), *offered(sitting, MENU)]
    if not sitting.is_lesson:
        answers = sorted((it._replace(number=_NUMBERS[it.key]) for it in answers), key=lambda it: it.number)
    return Question("menu", (), answers, title=_("Menu"), renew=partial(table_menu, sitting), stays=False)


def typed_menu(sitting: Sitting) -> Question:
    """What 0 opens in plain lines."""
    groups = [
        Answer(title, title, partial(Question, title, (), answers, title=title))
        for title, group in _groups().items()
        if (answers := offered(sitting, TYPED, group))
    ]
    return Question("menu", (), [*groups, *offered(sitting, TYPED, _MORE)], title=_("Menu"))


def help_text(sitting: Sitting) -> str:
    def usage(each: Action) -> str:
        words = " / ".join(dict.fromkeys([own_spelling("command", each.word), each.word]))
        return " ".join(filter(None, [words, shown(each.takes), each.note and f"({shown(each.note)})"]))

    if sitting.is_lesson:
        return _("At any time you can type hint, table, rules or quit.")
    lines = [
        _(
            "Type the number of an answer, or a move in the rulebook's spelling. Some moves can be typed "
            "before your turn. Enter alone repeats the question, and 0 opens a menu of everything below."
        )
    ]
    for title, group in (_groups() | {_("More"): _MORE}).items():
        words = series([usage(each) for each in group if TYPED in each.where])
        lines.append(_("{name}: {value}", name=title, value=words) + ".")
    return "\n".join(lines)


def typed_request(sitting: Sitting, line: str) -> Callable[[], Outcome] | None:
    word, rest = command_of(line) or ("", "")
    request = REQUESTS.get(word)
    return partial(request.obey, sitting, rest) if request and _is_open(request, sitting, TYPED) else None


def command_of(line: str) -> tuple[str, str] | None:
    """The command that a line starts with, in any spelling, and the rest as it was typed."""
    found, count = leading(line.split(), _commands_in(current_language()))
    return (found[0], "".join(line.split(maxsplit=count)[count:])) if len(found) == 1 else None


def word_of(text: str) -> str:
    """A command that stands alone, in English, or else the text in its plain form."""
    command, rest = command_of(text.removesuffix(".")) or ("", "")
    return command if command and not rest else plain_text(text).removesuffix(".")


@lru_cache(maxsize=1)
def _commands_in(_current: Language) -> list[tuple[str, str]]:
    return [*ways_to_type("command", COMMANDS), *ALIASES.items()]


def _submenu(sitting: Sitting, where: Where, title: str) -> Question:
    answers = offered(sitting, where)
    return Question(where, (), answers, title=title, default=answers[0].key, stays=False)


def _groups() -> dict[str, list[Action]]:
    return {
        pgettext("menu of things to see", "Look"): _LOOK,
        _("Chat and company"): _COMPANY,
        _("Deal and clock"): _PLAY,
        _("Sit or leave"): _CHAIR,
    }


def _is_open(request: Action, sitting: Sitting, where: Where) -> bool:
    return where in request.where and (LESSON in request.where or not sitting.is_lesson)
