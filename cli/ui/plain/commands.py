"""The words that a player can type at a table, besides moves."""

from collections.abc import Callable
from functools import partial

from cli.model.actions import BARE, NAMED, named
from cli.model.deal_words import with_english
from cli.model.prompts import Prompts
from cli.model.question import Answer, Outcome, Question, Topic
from cli.model.scores import Night
from cli.model.settings import Settings
from cli.model.typed_terms import typed_terms
from cli.model.typed_words import command_of
from cli.text.retiring import changes_text
from cli.text.scores import sheet_lines
from cli.text.table import drop_line, paragraph
from cli.ui.plain.announce import LAST_LINES, invitation_lines
from cli.ui.plain.dialogue import rules_text, word_of
from cli.ui.plain.lesson import lesson_question
from cli.ui.plain.news import who_lines
from engine.amounts import explained, is_number, read_amount
from engine.narration import narrator, told
from engine.narrator import Narrator
from engine.spelling import quoted, series
from engine.text import Text, _, own_spelling, shown
from engine.wording import joined
from p2p.errors import Refused
from p2p.snapshot import Then

MOVES_LISTED = 40

HELP = Text("""\
Type the number of an answer, or a move in the rulebook's spelling. Enter alone repeats the question, and 0 \
opens a menu of everything below.
To look: table, cards, moves, last, who, scores, rules, learn, hint, fair.
To talk: say TEXT, mute NAME, unmute NAME.
Between hands: deal, refuse, game. To name the game, type: game GAME RULES OPTION=VALUE
Your chair: sit, rest (keeps the chair), stand (watches from the next hand).
The clock: pause, unpause, clock SECONDS.
Company: invite, bot, drop NAME (goes on without them), keep NAME, rejoin.
When somebody is missing from a hand: retire NAME (plays on without them), redeal NAME (nobody pays).
Some moves can be typed before your turn; undo takes one back.
The bell, and whether cards that you looked at are read out again: settings.
To go: leave (the others play on), leave bot (a bot finishes your hand), quit (keeps your seat).""")

_WAYS: dict[str, Then] = {"drop": "play", "retire": "play", "redeal": "redeal"}


class Commands:
    def __init__(self, prompts: Prompts, settings: Settings) -> None:
        self._prompts, self._settings = prompts, settings
        self._session, self._client = prompts.actions.session, prompts.actions.client
        self._scripted = self._session.autoplay.habits.hurry  # Then nobody is there to confirm anything.
        self._bare: dict[str, Callable[[], Outcome]] = {
            **{word: partial(action, prompts.actions) for word, action in BARE.items()},
            "help": lambda: shown(HELP),
            "table": lambda: _lines(*self._teller().table(), self._teller().advice()),
            "cards": lambda: _lines(*self._teller().holding()) or _("You hold no cards."),
            "moves": self._moves,
            "last": self._last,
            "who": lambda: self.look_at(Topic("people")),
            "scores": lambda: self.look_at(Topic("scores")),
            "rules": lambda: self.look_at(Topic("rules")),
            "learn": lambda: self.look_at(Topic("lesson")),
            "hint": self._hint,
            "fair": self._fair,
            "invite": self._invite,
            "rejoin": self._rejoin,
            "language": settings.language_question,
            "settings": partial(settings.question, colours=False),
        }
        self._with_text: dict[str, Callable[[str], Outcome]] = {
            **{word: partial(self._about_person, word) for word in (*NAMED, *_WAYS)},
            "leave": self._leave,
            "say": self._chat,
            "game": self._game,
            "clock": self._clock,
            "sit": self._sit,
        }

    def knows(self, line: str) -> bool:
        word, _rest = command_of(line) or ("", "")
        return word in self._bare or word in self._with_text

    def obey(self, line: str) -> Outcome:
        """A word that lacks its name, number or text asks for it."""
        word, rest = command_of(line) or ("", "")
        if word in self._with_text:
            return self._with_text[word](rest)
        if rest:
            raise Refused(Text("Type {word} by itself, without {rest}.", word=word, rest=quoted(rest)))
        return self._bare[word]()

    def look_at(self, topic: Topic) -> Outcome:
        table = self._client.snapshot
        if topic.name == "lesson":
            return lesson_question(topic.terms or (table.ask or table).terms, None, self._settings["notes"])
        if topic.name == "rules":
            return rules_text(topic.terms or (table.ask or table).terms)
        return _lines(
            *(sheet_lines(Night.in_session(self._session)) if topic.name == "scores" else who_lines(table))
        )

    def _teller(self) -> Narrator:
        table = self._client.snapshot
        if not table.view:
            raise Refused(Text("No cards have been dealt yet. To see who is here, type: who"))
        return narrator(table.view, table.roster, recall=self._settings["notes"])

    def _moves(self) -> str:
        moves = self._session.autoplay.choices or self._session.autoplay.early
        if not moves:
            raise Refused(Text("You have no move to make now."))
        view = self._teller().view
        ranges = {
            it.move(it.least): f"{it.move(it.least)}..{it.most}" for it in view.amounts if it.least < it.most
        }
        ends = {it.move(it.most) for it in view.amounts if it.least < it.most}
        moves = tuple(own_spelling(view.terms.game, ranges.get(it, it)) for it in moves if it not in ends)
        some, more = series(moves[:MOVES_LISTED]), len(moves) - MOVES_LISTED
        if more > 0:
            return _("You can type: {moves}, and {count} more like them.", moves=some, count=more)
        return _("You can type: {moves}.", moves=some)

    def _last(self) -> str:
        teller = self._teller()
        return _lines(*told(teller, teller.history())[-LAST_LINES:]) or _("Nobody has moved yet.")

    def _hint(self) -> str:
        move, teller = self._session.autoplay.hint(), self._teller()
        typed = own_spelling(teller.view.terms.game, move)
        return _("Hint: {advice} To do that, type: {move}", advice=teller.hint(move), move=typed)

    def _fair(self) -> str:
        table = self._client.snapshot
        if not table.words:
            raise Refused(Text("No deal has been checked yet. Ask again once the cards are out."))
        return _lines(
            _(
                "{names} each shuffled this deck, and this computer checked every proof.",
                names=joined(table.roster),
            ),
            _(
                "Read the deal words aloud. Every screen must show the same: {words}.",
                words=with_english(table.words),
            ),
        )

    def _invite(self) -> str:
        if self._client.local:
            raise Refused(
                Text("This is a practice table. For one that friends can join, use `dealerless open`.")
            )
        return _lines(*invitation_lines(self._session, every=True))

    def _chat(self, text: str) -> Outcome:
        if not text:
            return Question("say", [_("Type what you want to say.")], take=self._chat)
        self._client.say(text)
        return None

    def _game(self, text: str) -> Outcome:
        if not text:
            return self._prompts.change_game()
        return self._prompts.actions.change_game(typed_terms(text, self._client.snapshot.terms))

    def _clock(self, text: str) -> Outcome:
        if not text:
            return Question("clock", [_("Type the seconds that a move may take, or off.")], take=self._clock)
        self._client.set_clock(0 if word_of(text) == "off" else _number(text, "clock 30"))
        return None

    def _sit(self, text: str) -> None:
        self._client.sit(_number(text, "sit 3") if text else None)

    def _rejoin(self) -> Outcome:
        if not self._scripted:
            return self._prompts.missing.rejoin(self._client.snapshot)
        self._client.rejoin()
        return None

    def _leave(self, text: str) -> Outcome:
        if (how := word_of(text)) in ("", "now"):
            return self._prompts.leave(confirm=not self._scripted)
        if how != "bot":
            raise Refused(Text("Type leave, leave now or leave bot, without {rest}.", rest=quoted(text)))
        self._prompts.actions.leave(with_a_bot=True)
        return None

    def _about_person(self, word: str, typed: str) -> Outcome:
        table = self._client.snapshot
        if not typed:
            others = [person.name for person in table.people if person.name != table.me.name]
            if not others:
                raise Refused(Text("Nobody else is here."))
            answers = [Answer(name, name, partial(self._about_person, word, name)) for name in others]
            return Question("whom", [_("Whom?")], answers)
        name, then = named(table, typed), _WAYS.get(word)
        if not then:
            NAMED[word](self._client, name)
            return None
        if name != table.me.name and not self._scripted:
            return self._prompts.missing.drop(table, [name])
        self._client.drop(name, True, then)
        price = self._client.price([name], then).changes if name in table.playing else {}
        paid = _("The price: {changes}.", changes=changes_text(price, table.me.name)) if price else ""
        return paragraph(drop_line(table, [name]), paid)


def _lines(*lines: str) -> str:
    return "\n".join(lines)


def _number(text: str, example: str) -> int:
    if (number := read_amount(text)) is not None:
        return number
    if is_number(text):
        raise Refused(explained(Text("Give a whole number, as in `{example}`.", example=example), text))
    raise Refused(
        Text("{typed} is not a number. Give one, as in: {example}", typed=quoted(text), example=example)
    )
