"""A question, its answers, and what an answer can lead to.

A question has two lines and at most three answers, each with its price. More is a fourth answer only
between hands and for buying in. A menu may list any number.
"""

import math
import time
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from cli.session.session import Session
from cli.table.night import Night
from engine import Terms
from engine.words.text import Text, _
from p2p.archive import Progress, Replay
from p2p.errors import Refused

CHECKING = Text("Checking every signature, proof and move.")
TOO_SOON = 1.0  # Seconds. A key that comes sooner than this after its answer was meant for something else.

Outcome: TypeAlias = "Question | Topic | Check | Work | Session | str | None"
"""What the ui does next: ask, show, wait, or sit down at a table. A `str` is a sentence to tell.
With that, or None, the matter is closed."""


class Rulebook(NamedTuple):
    terms: Terms


class LessonIn(NamedTuple):
    terms: Terms


class ScoreSheet(NamedTuple):
    night: Callable[[], Night]  # At a table it grows while the sheet is open.


class Scrollback(NamedTuple):
    """For the full screen. Plain lines stay in the terminal."""

    of: Literal["story", "chat", "replay", "chairs"]


class Article(NamedTuple):
    """A page of text. Each paragraph has an ink, for a ui with colours."""

    about: str
    paragraphs: Callable[[int], Sequence[tuple[str, str]]]  # For a page of that width.

    def lines(self) -> list[str]:
        return [text for text, _ink in self.paragraphs(78)]


Topic = Rulebook | LessonIn | ScoreSheet | Scrollback | Article | Replay
"""Something to look at. `Navigator.follow` shows each on the full screen, and `Dialogue` in plain lines."""


class Check(NamedTuple):
    """Reads a whole transcript, so a ui runs it in a thread. It may raise TableError."""

    run: Callable[[Progress | None], Topic]


class Work(NamedTuple):
    """Something slow, for the ui to await. It may raise TableError."""

    title: str
    run: Callable[[], Awaitable[Outcome]]


class Answer(NamedTuple):
    key: str  # The same in every language, and distinct within its question.
    label: str
    act: Callable[[], Outcome]  # May raise Refused or BadTerms. The question then stays open.
    note: str = ""  # Goes beside the label: a present value, or a consequence.
    about: str = ""  # A longer explanation.
    number: int = 0  # What chooses it, if that is not its place in the list.


@dataclass(frozen=True)
class Question:
    key: Hashable  # While it stays the same, so does the question, and it need not be asked again.
    lines: Sequence[str] = ()
    answers: Sequence[Answer] = ()
    take: Callable[[str], Outcome] | None = None  # For a typed answer, in place of `answers`.
    typed: str = ""  # What a typed answer starts as.
    title: str = ""
    more: Sequence[str] = ()  # What `?` tells. Never a fact that a player needs in order to agree.
    warning: str = ""
    default: str | None = None  # The key of the answer that a stray Enter may take.
    needed: bool = True  # False if the table does not wait for this player's answer.
    holds_up: bool = False  # It is about missing players, and takes the place of the cards.
    renew: "Callable[[], Question] | None" = None  # The question as it stands now, for a ui that redraws.
    stays: bool = True  # Open beneath whatever an answer opens.


class Guard:
    """Keeps an Enter that was already on its way from taking an answer that is new, moved or repriced."""

    def __init__(self, known: Sequence[Answer] = (), now: Callable[[], float] = time.monotonic) -> None:
        self._now, self._since = now, dict.fromkeys(_meanings(known), -math.inf)

    def over(self, answers: Sequence[Answer]) -> list[Answer]:
        """Call it whenever they are shown."""
        self._since = {each: self._since.get(each, self._now()) for each in _meanings(answers)}
        return [
            each._replace(act=partial(self._take, each, since))
            for each, since in zip(answers, self._since.values(), strict=True)
        ]

    def forget(self) -> None:
        """Every answer is new again."""
        self._since = {}

    def has_shown(self, key: str) -> bool:
        """For long enough. A typed word needs that as much as its number does."""
        return any(it[1] == key and self._now() >= since + TOO_SOON for it, since in self._since.items())

    def _take(self, answer: Answer, since: float) -> Outcome:
        if self._now() < since + TOO_SOON:
            raise Refused(Text("That has only just appeared. Choose again."))
        return answer.act()


def _meanings(answers: Sequence[Answer]) -> list[tuple[int, str, str]]:
    return [(place, each.key, each.note) for place, each in enumerate(answers)]


def notice(title: str, *lines: str) -> Question:
    answers = [Answer("done", _("All right"), lambda: None)]
    return Question("notice", lines, answers, title=title, default="done")


def numbered(answers: Sequence[Answer], first: int = 1) -> dict[int, Answer]:
    """One with no number of its own follows the highest so far."""
    found: dict[int, Answer] = {}
    for answer in answers:
        found[answer.number or max(found, default=first - 1) + 1] = answer
    return found


def trail_after(trail: Sequence[Question], opened: Question) -> list[Question]:
    """The open questions, outermost first. One that is opened again replaces itself and all above it."""
    keys = [question.key for question in trail]
    return [*trail[: keys.index(opened.key) if opened.key in keys else None], opened]
