"""A lesson, page by page. Each page is a view of the table, something to read, and moves or answers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from cli.model.question import Answer, Outcome, Question, Topic
from cli.session.session import BOT_NAMES
from engine import Happening, Terms, View, games, make_terms, rule_set_of
from engine.lesson import BLANK, LessonHand, NoLesson, as_advised, start_lesson
from engine.narration import narrator
from engine.narrator import Narrator
from engine.text import Text, _, rules_name, shown
from engine.view import why_not
from p2p.errors import Refused

NEXT = "next"  # The key of an answer that only turns the page.


class Tutor:
    """`practise` leads to a practice game. With none, as at a table, none is offered."""

    def __init__(
        self, hand: LessonHand, practise: Callable[[Terms], Outcome] | None, symbols: bool, recall: bool
    ) -> None:
        self.terms = hand.terms
        self.roster = (_("You"), *BOT_NAMES)[: hand.lesson.players]
        self.view: View = hand.view
        self.page = 0  # Differs for each page.
        self.news: Sequence[Happening] = ()  # Since the page before.
        self.lines: Sequence[str] = ()
        self.answers: Sequence[Answer] = ()  # With none, a move is due.
        self.over = False
        self._hand, self._practise, self._symbols, self._recall = hand, practise, symbols, recall
        self._told = 0
        self._welcome()

    @property
    def teller(self) -> Narrator:
        return narrator(self.view, self.roster, symbols=self._symbols, recall=self._recall)

    @property
    def moves(self) -> tuple[str, ...]:
        return () if self.answers else self.view.legal

    @property
    def progress(self) -> str:
        hand = self._hand
        if not hand.step:
            return ""
        return _("Step {step} of {steps}", step=hand.steps_done + 1, steps=len(hand.lesson.step))

    def advised(self) -> str:
        if not self.moves:
            raise Refused(Text("There is no move to suggest. Ask again on your turn."))
        return self._hand.advised()

    def hint(self) -> str:
        move = self.advised()
        return f"{self.teller.label(move)}." if self._hand.step else self.teller.hint(move)

    def ways_back(self) -> list[Answer]:
        """For one who has left the script, and may be far from the end of the hand."""
        strayed = self._hand.strayed_at is not None
        return [Answer("undo", _("Go back to the lesson's path"), self._take_back)] * strayed

    def play(self, move: str) -> None:
        hand, step, done = self._hand, self._hand.step, self._hand.steps_done
        if self.answers:
            raise Refused(Text("You have no move to make now."))
        if reason := why_not(self.view, move):
            raise Refused(reason)
        hand.play(move)
        if step and hand.strayed_at is not None:
            cost = _("That is allowed, but this lesson has another move in mind.")
            self._turn_to(
                [self._said(hand.poor.say) if hand.poor else cost],
                Answer("undo", _("Take it back"), self._take_back),
                Answer("on", _("Go on"), self._ask)
                if hand.view.result
                else Answer("on", _("Play on from here"), self._play_on),
            )
        else:
            self._tell(self._said(step.after) if step and hand.steps_done > done else "")

    def _welcome(self) -> None:
        self._turn_to(
            [
                _("This is a lesson, so the deck is stacked and nothing counts."),
                self._said(self._hand.lesson.intro),
            ],
            Answer(NEXT, _("Start"), self._ask),
            _rulebook(self.terms),
            news=False,
        )

    def _tell(self, remark: str) -> None:
        """Stops if there is something to read before the next move."""
        news = self._hand.view.history[self._told :]
        if remark or any(line.kind == "move" and line.seat != self.view.seat for line in news):
            self._turn_to([remark], Answer(NEXT, _("Go on"), self._ask))
        else:
            self._ask()

    def _ask(self) -> None:
        hand = self._hand
        if hand.view.result:
            self._sum_up()
        elif hand.step:
            self._turn_to([self._said(hand.step.say)])
        else:
            self._turn_to([])
            self.lines = [_("Hint: {advice}", advice=self.hint())]

    def _take_back(self) -> None:
        self._hand = self._hand.taken_back()
        self._told = len(self._hand.view.history)
        self._ask()

    def _play_on(self) -> None:
        self._hand.let_bots_play()
        self._tell(_("From here the others play as they like, and you get a hint at each move."))

    def _sum_up(self) -> None:
        hand, self.view = self._hand, self._hand.view
        remark = self._said(hand.lesson.end)
        if hand.strayed_at is not None:
            remark = _(
                "With the lesson's moves it ends like this: {ending}",
                ending=self._ending(as_advised(hand.lesson, hand.terms))[0],
            )
        headline, *items = self._ending(self.view)
        go_on = Answer(NEXT, _("Go on"), self._close)
        self._turn_to([headline, " ".join(items), remark], go_on, *self.ways_back(), news=False)

    def _close(self) -> None:
        def leave(then: Callable[[], Outcome]) -> Outcome:
            self.over = True
            return then()

        answers = [Answer("done", _("Finish"), partial(leave, lambda: None)), _rulebook(self.terms)]
        if self._practise:
            practise = partial(leave, partial(self._practise, self.terms))
            answers.insert(0, Answer("practise", _("Practise with bots"), practise))
        lines = [
            _("This deck was stacked. A real deal can't be."),
            _(
                "Every player's laptop locks and shuffles the deck in turn, and proves that it kept the same "
                "cards. Yours shuffles too, and checks every proof. So nobody can choose the cards or see "
                "yours, even if all the others work together."
            ),
        ]
        self._turn_to(lines, *answers, news=False)

    def _turn_to(self, lines: Sequence[str], *answers: Answer, news: bool = True) -> None:
        self.view, self.page = self._hand.view, self.page + 1
        self.lines, self.answers = [*filter(None, lines)], answers
        self.news = self.view.history[self._told :] if news else ()
        self._told += len(self.news)

    def _ending(self, view: View) -> list[str]:
        assert view.result
        if view.result.error:
            return [shown(view.result.error)]
        return narrator(view, self.roster, symbols=self._symbols).ending(view.result)

    def _said(self, sentences: Sequence[str]) -> str:
        names = {f"seat{seat}": name for seat, name in enumerate(self.roster, 1)}
        return " ".join(
            _(code, **{blank: names.get(blank) or self.teller.card(blank) for blank in BLANK.findall(code)})
            for code in sentences
        )


def tutor_for(
    terms: Terms, practise: Callable[[Terms], Outcome] | None, *, symbols: bool, recall: bool
) -> Tutor | Question:
    """With no lesson to give, a question that says so."""
    try:
        return Tutor(start_lesson(terms), practise, symbols, recall)
    except NoLesson as reason:
        title = shown(rule_set_of(terms).title)
        return Question("no lesson", [shown(str(reason))], [_rulebook(terms)], title=title, default="rules")


def _rulebook(terms: Terms) -> Answer:
    return Answer("rules", _("Read its rules"), partial(Topic, "rules", terms))


def which_rules(topic: Literal["rules", "lesson"], title: str = "") -> Question:
    answers = [
        Answer(
            f"{each.game} {each.rules}",
            _("{game}, {rules} rules", game=each.title, rules=rules_name(each.rules)),
            partial(Topic, topic, make_terms(each.game, each.rules)),
        )
        for rule_sets in games().values()
        for each in rule_sets
    ]
    return Question("which rules", [_("Which game?")], answers, title=title, default=answers[0].key)
