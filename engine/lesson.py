"""Plays a lesson's hand. The others follow its script for as long as the learner does, and then are bots."""

import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from engine.bots import best_move
from engine.lesson_file import Lesson, LessonStep, PoorChoice, matches, read_lesson
from engine.moves import IllegalMove
from engine.options import Terms
from engine.plain_dealer import PlainDealer
from engine.scenario_file import read_deck
from engine.terms import make_terms, rule_set_of, timed_claim
from engine.text import Text
from engine.view import View, spelled

LEARNER = 1


class NoLesson(ValueError):
    """The rule set has none, or one that can't be played. The message says which."""


class LessonHand:
    """It is decided by the learner's `moves` alone, so one is taken back by playing the rest again."""

    def __init__(self, lesson: Lesson, terms: Terms, moves: Sequence[str] = ()) -> None:
        self.lesson, self.terms = lesson, terms
        self.moves: list[str] = []
        self.steps_done = 0
        self.strayed_at: int | None = None  # How many of `moves` kept to the script, once one has not.
        self.poor: PoorChoice | None = None  # What the lesson has to say of that one.
        self._rng = Random(0)
        deck = read_deck(lesson.deck, terms)
        self._dealer = PlainDealer(
            terms, lesson.players, lesson.first, deck=deck, rng=self._rng, strict=False
        )
        self._follow(lesson.moves)
        self.let_bots_play()
        for move in moves:
            self.play(move)

    @property
    def view(self) -> View:
        return self._dealer.view(LEARNER)

    @property
    def step(self) -> LessonStep | None:
        """None off the script, and at its end."""
        ahead = self.lesson.step[self.steps_done :]
        return ahead[0] if ahead and self.strayed_at is None else None

    def advised(self) -> str:
        view, step = self.view, self.step
        good = [move for move in view.legal if step and matches(move, step.good)]
        return good[0] if good else best_move(view, Random(len(self.moves)))

    def play(self, text: str) -> None:
        """Raises IllegalMove. After a move that leaves the script, the others wait for `let_bots_play`."""
        step, move = self.step, spelled(self.view, text)
        self._dealer.play(move)
        self.moves.append(move)
        if not step:
            self.let_bots_play()
        elif matches(move, step.good):
            self.steps_done += 1
            self._follow(step.then)
            self.let_bots_play()
        elif not (matches(move, step.free) and self._dealer.turn == LEARNER):
            self.strayed_at = len(self.moves) - 1
            self.poor = next((poor for poor in step.poor if matches(move, poor.moves)), None)
            self._follow(self.poor.then if self.poor else ())

    def let_bots_play(self) -> None:
        while (seat := self._dealer.turn) not in (None, LEARNER):
            if self.strayed_at is None:
                self.strayed_at = max(len(self.moves) - 1, 0)
            self._dealer.play(best_move(self._dealer.view(seat), self._rng))
            self._decline()

    def taken_back(self) -> "LessonHand":
        """The hand as it was before it left the script."""
        return LessonHand(self.lesson, self.terms, self.moves[: self.strayed_at])

    def _follow(self, moves: Sequence[str]) -> None:
        self._decline()
        with suppress(IllegalMove):  # The bots take over.
            for move in moves:
                if self._dealer.turn != LEARNER:
                    self._dealer.play(move)
                    self._decline()

    def _decline(self) -> None:
        """As at a table, it is said for a seat that has nothing to claim."""
        while (timed := timed_claim(view := self._dealer.view(self._dealer.turn))) and view.legal == (
            timed.decline,
        ):
            self._dealer.play(timed.decline)


def start_lesson(terms: Terms) -> LessonHand:
    """The rule set's lesson, which is played with the usual options. Raises NoLesson."""
    rule_set, name, data = rule_set_of(terms), f"{terms.rules}.lesson.toml", None
    with suppress(OSError):
        data = pkgutil.get_data(rule_set.play.__module__, name)
    if data is None:
        raise NoLesson(Text("{game} comes with no lesson for these rules.", game=rule_set.title))
    try:
        usual = make_terms(terms.game, terms.rules, version=terms.version)
        lesson = read_lesson(data, rule_set)
        as_advised(lesson, usual)
    except ValueError as error:
        reason = str(error) if isinstance(str(error), Text) else f"{str(error).rstrip('.')}."
        raise NoLesson(
            Text("The lesson {file} can't be played. {reason}", file=name, reason=reason)
        ) from None
    return LessonHand(lesson, usual)


def as_advised(lesson: Lesson, terms: Terms) -> View:
    """How the hand ends if every step's advice is taken. Raises ValueError if the script does not hold."""
    hand = LessonHand(lesson, terms)
    for number, step in enumerate(lesson.step, 1):
        if hand.strayed_at is not None:
            raise ValueError(
                Text("The others' moves before step {number} are illegal, or too few.", number=number)
            )
        if not any(matches(move, step.good) for move in hand.view.legal):
            raise ValueError(Text("None of the good moves of step {number} is legal.", number=number))
        hand.play(hand.advised())
    if hand.strayed_at is not None or not hand.view.result:
        raise ValueError(Text("Its last step must end the hand."))
    return hand.view
