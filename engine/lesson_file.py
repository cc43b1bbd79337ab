"""Reads a lesson: a stacked deck, and what to say at each of the learner's moves."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

from engine.options import allowed_numbers
from engine.rule_set import RuleSet
from engine.saved_file import saved_lines
from engine.scenario_file import MAX_SCENARIO, parse_toml
from engine.spelling import Spelling, folded, plain_text, quoted
from engine.text import Text

FORMAT = 1
BLANK = re.compile(r"\{(?!\d+\})([\w-]+)\}")  # In a template, a bare number is no name.

_NUMBERS = ("format", "players", "first")
_SENTENCES = ("intro", "say", "after", "end")
_MOVES = ("moves", "then", "good", "free")

Texts = tuple[str, ...]
SomeTexts = Annotated[Texts, Meta(min_length=1)]


class PoorChoice(Struct, frozen=True, forbid_unknown_fields=True):
    moves: SomeTexts  # Patterns, as for file names.
    say: SomeTexts  # What it cost,
    then: Texts = ()  # once the others have made these moves.


class LessonStep(Struct, frozen=True, forbid_unknown_fields=True):
    say: SomeTexts
    good: SomeTexts  # Patterns. These moves lead to the next step.
    free: Texts = ()  # Patterns. These spoil nothing, and the step is asked again.
    then: Texts = ()  # The others' moves, up to the learner's next.
    after: Texts = ()
    poor: tuple[PoorChoice, ...] = ()  # The first that matches is told.


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    """The learner has seat 1."""

    format: int
    players: int
    deck: str | Texts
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
    if len(data) > MAX_SCENARIO:
        raise ValueError(Text("It is larger than {size} KiB.", size=MAX_SCENARIO // 1024))
    file = parse_toml(saved_lines(data))
    if plain_text(str(file.get("format"))) != str(FORMAT):
        raise ValueError(Text("This release reads only lessons that say format = {number}.", number=FORMAT))
    try:
        return convert(_as_typed(file, spelling), Lesson, strict=False)
    except ValidationError as error:
        raise ValueError(_bad_key(str(error))) from None


def read_lesson(data: bytes, rule_set: RuleSet) -> Lesson:
    """As `parse_lesson`, and it must suit these rules."""
    lesson = parse_lesson(data, Spelling(rule_set.deck, rule_set.spellings))
    if lesson.players not in rule_set.seats:
        raise ValueError(rule_set.seats_needed)
    if lesson.first not in (seats := range(1, lesson.players + 1)):
        raise ValueError(Text("The key {key} takes {allowed}.", key="first", allowed=allowed_numbers(seats)))
    known = {*rule_set.deck, *(f"seat{seat}" for seat in range(2, lesson.players + 1))}
    for sentence in lesson.sentences():
        if not known.issuperset(BLANK.findall(sentence)) or re.search("[{}]", BLANK.sub("", sentence)):
            raise ValueError(
                Text("A blank in {sentence} names no card and no other seat.", sentence=quoted(sentence))
            )
        if re.search(r"[\x00-\x1f\x7f-\x9f]", sentence):
            raise ValueError(Text("{sentence} must be one line of plain text.", sentence=quoted(sentence)))
    return lesson


def _bad_key(fault: str) -> Text:
    """msgspec's own words are English in every language."""
    what, _, path = fault.partition(" - at `$.")
    key = quoted(".".join(filter(None, [path.rstrip("`"), what.partition(" field `")[2].rstrip("`")])))
    if what.startswith("Object contains"):
        return Text("A lesson has no key {key}.", key=key)
    if what.startswith("Object missing"):
        return Text("The key {key} is missing.", key=key)
    return Text("The key {key} is empty, or has the wrong kind of value.", key=key)


def _as_typed(value: Any, spelling: Spelling, key: str = "") -> Any:
    """As in a scenario, a number may be in quotes, a card in any spelling, and a list one text of lines."""
    if isinstance(value, dict):
        return {name: _as_typed(_listed(name, each), spelling, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_as_typed(each, spelling, key) for each in value]
    if isinstance(value, str) and key in _MOVES:
        return " ".join(spelling.words(value))
    return plain_text(value) if isinstance(value, str) and key in _NUMBERS else value


def _listed(key: str, value: object) -> object:
    if isinstance(value, str) and key in (*_SENTENCES, *_MOVES):
        return [line.strip() for line in value.split("\n") if line.strip()]
    return value
