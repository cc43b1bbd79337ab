"""Reads a lesson: a stacked deck, and what to say at each of the learner's moves."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from engine.rule_set import RuleSet
from engine.saved_file import saved_lines
from engine.spelling import Spelling, folded, plain_text, quoted
from engine.text import Text
from engine.toml_file import MAX_FILE, converted, parse_toml, takes

FORMAT = 1
BLANK = re.compile(r"\{(?!\d+\})([\w-]+)\}")  # In a template, a bare number is no name.

_MOVES = {"moves", "then", "good", "free"}

Texts = tuple[str, ...]
SomeTexts = Annotated[Texts, Meta(min_length=1)]


class PoorChoice(Struct, frozen=True):
    moves: SomeTexts  # Patterns, as for file names.
    say: SomeTexts  # What it cost,
    then: Texts = ()  # once the others have made these moves.


class LessonStep(Struct, frozen=True):
    say: SomeTexts
    good: SomeTexts  # Patterns. These moves lead to the next step.
    free: Texts = ()  # Patterns. These spoil nothing, and the step is asked again.
    then: Texts = ()  # The others' moves, up to the learner's next.
    after: Texts = ()
    poor: tuple[PoorChoice, ...] = ()  # The first that matches is told.


class Lesson(Struct, frozen=True):
    """The learner has seat 1."""

    format: int
    players: int
    deck: Texts
    intro: SomeTexts
    step: Annotated[tuple[LessonStep, ...], Meta(min_length=1)]
    first: int = 1
    moves: Texts = ()  # The others' moves, before the learner's first.
    end: Texts = ()

    def sentences(self) -> Iterator[str]:
        """Each is one message of the catalogue."""
        yield from (*self.intro, *self.end)
        for step in self.step:
            yield from (*step.say, *step.after, *(line for poor in step.poor for line in poor.say))


def matches(move: str, patterns: Texts) -> bool:
    return any(fnmatchcase(folded(move), folded(pattern)) for pattern in patterns)


def parse_lesson(data: bytes, spelling: Spelling) -> Lesson:
    """Raises ValueError, with a sentence."""
    if len(data) > MAX_FILE:
        raise ValueError(Text("It is larger than {size} KiB.", size=MAX_FILE // 1024))
    file = parse_toml(saved_lines(data))
    if plain_text(str(file.get("format"))) != str(FORMAT):
        raise ValueError(Text("This release reads only lessons that say format = {number}.", number=FORMAT))
    lesson = converted(file, Lesson, _missing, strict=False)
    for part in (lesson, *lesson.step, *(poor for step in lesson.step for poor in step.poor)):
        for key in _MOVES.intersection(part.__struct_fields__):  # A card may be in any spelling.
            force_setattr(part, key, tuple(" ".join(spelling.words(move)) for move in getattr(part, key)))
    return lesson


def read_lesson(data: bytes, rule_set: RuleSet) -> Lesson:
    """As `parse_lesson`, and it must suit these rules."""
    lesson = parse_lesson(data, Spelling(rule_set.deck, rule_set.spellings))
    if lesson.players not in rule_set.seats:
        raise ValueError(rule_set.seats_needed)
    if lesson.first not in (seats := range(1, lesson.players + 1)):
        raise ValueError(takes("first", seats))
    known = {*rule_set.deck, *(f"seat{seat}" for seat in range(2, lesson.players + 1))}
    for sentence in lesson.sentences():
        if not known.issuperset(BLANK.findall(sentence)) or re.search("[{}]", BLANK.sub("", sentence)):
            raise ValueError(
                Text("A blank in {sentence} names no card and no other seat.", sentence=quoted(sentence))
            )
        if re.search(r"[\x00-\x1f\x7f-\x9f]", sentence):
            raise ValueError(Text("{sentence} must be one line of plain text.", sentence=quoted(sentence)))
    return lesson


def _missing(key: str) -> Text:
    return Text("The key {key} is missing.", key=quoted(key))
