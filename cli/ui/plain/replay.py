"""A replay in plain lines."""

import sys
from collections.abc import Callable

from cli.past.replay import Cursor
from cli.table.deal_words import with_english
from cli.table.retiring import retirement_lines
from cli.table.scores import score_after
from cli.table.sentences import hand_line
from cli.table.title import table_title
from cli.table.typed_words import REPLAY, ways_to_type
from cli.terminal import console, streams
from engine.rules.narration import narrator, told
from engine.rules.narrator import Narrator
from engine.words.amounts import read_amount
from engine.words.matching import leading
from engine.words.spelling import plain_text, quoted
from engine.words.text import Text, _, ngettext, shown
from p2p.archive import Replay

_HELP = Text("""\
Press Enter for the next step, or type a number or its word:
  1 next, 2 back, 3 table, 4 end (of this hand),
  5 skip (to the next hand), 6 previous (hand),
  7 view (yours or the table's), 8 all (that is left), 9 quit.
To jump, type for example: hand 3""")


def step_through(replay: Replay, own: bool) -> None:
    """`dealerless replay`. When a pipe or a file runs out of lines, it tells all that is left."""
    stepper = Stepper(replay, own, console.say)
    stepper.begin(explain=console.is_terminal())
    # With the output in a file or a pager, nobody at the keyboard could see what to type.
    steered = console.output().isatty() or not sys.stdin.isatty()
    while steered and not stepper.over and (line := streams.answer()) is not None:
        stepper.obey(line)
    if not console.is_terminal():
        stepper.tell_all()


async def watch(replay: Replay, keyboard: streams.Keyboard, say: Callable[..., bool | None]) -> None:
    """In the lobby, whose keyboard it borrows."""
    stepper = Stepper(replay, True, say)
    stepper.begin(explain=True)
    while not stepper.over and (line := await keyboard.line()) is not None:
        stepper.obey(streams.typed(line))


class Stepper:
    """`say` returns False if nobody reads any more."""

    def __init__(self, replay: Replay, own: bool, say: Callable[..., bool | None]) -> None:
        self.over = False
        self._replay, self._write = replay, say
        self._at = at = Cursor(replay.hands, own)
        self._words: dict[str, Callable[[], object]] = {
            "next": self._next,
            "back": self._back,
            "table": lambda: self._say(*self._teller.table()),
            "end": self._to_end,
            "skip": lambda: self._jump(at.hand + 1),
            "previous": lambda: self._jump(at.hand - 1),
            "view": self._switch,
            "all": self.tell_all,
            "quit": self._quit,
        }

    def begin(self, explain: bool) -> None:
        title, hands = table_title(self._replay.title), len(self._at.hands)
        self._say(ngettext("{table}: {count} hand.", "{table}: {count} hands.", hands, table=title))
        self._say(*([shown(_HELP)] if explain else []), "", *self._lines())

    def obey(self, typed: str) -> None:
        line = plain_text(typed)
        numbered = {str(number): word for number, word in enumerate(self._words, 1)}
        initials = {"n": "next", "b": "back", "q": "quit", "exit": "quit", "0": "quit", "?": "help"}
        words = line.split() or ["next"]
        found, count = leading(words, [*ways_to_type("replay", REPLAY), *(numbered | initials).items()])
        word, rest = found[0] if len(found) == 1 else "", " ".join(words[count:])
        if word in self._words and not rest:
            self._words[word]()
        elif word == "hand" and (hand := read_amount(rest)) is not None:
            self._jump(hand - 1)
        elif word == "help":
            self._say(shown(_HELP))
        else:
            self._say(_("{typed} means nothing here.", typed=quoted(line)), shown(_HELP))

    def tell_all(self) -> None:
        while not self.over and self._go(1):
            self._say_step()
        self._quit()

    def _go(self, way: int) -> bool:
        """To the nearest step that has something to tell. The first and the last of a hand always have."""
        while moved := self._at.go(way):
            if self._lines():
                break
        return moved

    def _next(self) -> None:
        if self._go(1):
            self._say_step()
        else:
            self._say(_("That was the last hand. Type back, previous or quit."))

    def _back(self) -> None:
        if self._go(-1):
            self._say(_("Back in hand {number}, to:", number=self._at.hand + 1), *self._lines())
        else:
            self._say(_("This is the start of the first hand."))

    def _to_end(self) -> None:
        while not (self._at.at_end or self.over):
            self._next()

    def _jump(self, hand: int) -> None:
        if self._at.jump(hand):
            self._say_step()
        else:
            last = len(self._at.hands)
            self._say(_("There is no hand {number}. They run from 1 to {last}.", number=hand + 1, last=last))

    def _switch(self) -> None:
        if not self._at.switch():
            self._say(
                _("This profile has no cards of its own in this hand, so there is only the table's view.")
            )
            return
        now = _("Now as your seat saw it.") if self._at.view.seat else _("Now as the table saw it.")
        self._say(now, *self._teller.table())

    def _quit(self) -> None:
        self.over = True

    @property
    def _teller(self) -> Narrator:
        return narrator(self._at.view, self._at.record.players)

    def _lines(self) -> list[str]:
        """What this step adds."""
        at, teller, record = self._at, self._teller, self._at.record
        lines = told(teller, at.news)
        me = record.players[at.view.seat - 1] if at.view.seat else None
        if not at.step:
            title = hand_line(record.number, record.terms, record.players, me)
            lines = [
                title,
                _("Deal words: {words}.", words=with_english(record.words)),
                *lines,
                *teller.holding(),
            ]
        if at.at_end:
            lines += [
                *teller.outcome(record),
                *retirement_lines(record, me),
                score_after(self._replay.night, record),
            ]
        return lines

    def _say_step(self) -> None:
        self._say(*([] if self._at.step else [""]), *self._lines())

    def _say(self, *lines: str) -> None:
        if self._write(*lines) is False:
            self._quit()
