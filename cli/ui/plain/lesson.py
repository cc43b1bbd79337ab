"""A lesson as questions in plain lines, which open in the lobby or at a table like any others."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cli.model.lesson import NEXT, Tutor, tutor_for
from cli.model.move_tree import MoveTree
from cli.model.question import Outcome, Question
from cli.model.typed_words import move_of
from cli.ui.plain.dialogue import LESSON, answer_labelled, answer_numbered, rules_text, word_of
from engine import Terms
from engine.narration import told
from engine.text import _, own_spelling


def lesson_question(terms: Terms, practise: Callable[[Terms], Outcome] | None, recall: bool) -> Question:
    tutor = tutor_for(terms, practise, symbols=False, recall=recall)
    if isinstance(tutor, Question):
        return tutor
    return _page(tutor, _("At any time you can type hint, table, rules or quit."))


def _page(tutor: Tutor, *said: str) -> Question:
    """Lines stay in sight, so a page that would only be turned runs on into the next."""
    lines = [*said, *told(tutor.teller, tutor.news)]
    if tutor.answers and tutor.answers[0].key == NEXT and not (tutor.view.result and tutor.answers[1:]):
        lines += tutor.lines
        tutor.answers[0].act()
        return _page(tutor, *lines)
    if tutor.answers:
        return _typed(tutor, Question(LESSON, [*lines, *tutor.lines], tutor.answers))
    question = MoveTree.of(tutor.teller, tutor.moves).question(tutor.play)
    lines += [*tutor.teller.briefing(), *tutor.lines, *question.lines]
    return _typed(
        tutor, replace(question, key=LESSON, lines=lines, answers=[*question.answers, *tutor.ways_back()])
    )


def _typed(tutor: Tutor, question: Question) -> Question:
    """The same question, taking a number, a move or a word."""
    return replace(question, take=partial(_take, tutor, question))


def _take(tutor: Tutor, question: Question, text: str) -> Outcome:
    word, page = word_of(text), tutor.page
    looks: dict[str, Callable[[], list[str]]] = {
        "": lambda: [*tutor.lines],
        "help": lambda: [_("At any time you can type hint, table, rules or quit.")],
        "hint": lambda: [
            _(
                "Hint: {advice} To do that, type: {move}",
                advice=tutor.hint(),
                move=own_spelling(tutor.terms.game, tutor.advised()),
            )
        ],
        "table": tutor.teller.table,
        "cards": tutor.teller.holding,
        "rules": lambda: [rules_text(tutor.terms)],
    }
    if answer := answer_labelled(question, text):
        outcome = answer.act()
    elif word in looks:
        return _typed(tutor, replace(question, lines=looks[word]()))
    elif word == "quit":
        return None
    elif question.take and word[:1].isdecimal():
        outcome = question.take(text)
    elif word.isdecimal():
        outcome = answer_numbered(question, word).act()
    else:
        tutor.play(move_of(text, tutor.teller))
        return _page(tutor)
    if tutor.page != page:
        return _page(tutor)
    return _typed(tutor, outcome) if isinstance(outcome, Question) and not tutor.over else outcome
