"""`learn --ui json`: a "lesson" event for each page, and a move or an answer to each."""

from msgspec import DecodeError, Struct
from msgspec.json import decode

from cli.table.lesson import Tutor
from cli.table.question import Rulebook
from cli.terminal import console, streams
from engine import rulebook
from engine.rules.narration import told
from engine.rules.view import as_json
from engine.words.text import Text
from p2p.errors import Refused


class LessonRequest(Struct):
    do: str
    move: str = ""


def give_lesson(tutor: Tutor) -> None:
    """Returns at the lesson's end, or the input's."""
    shown = 0
    while not tutor.over:
        if shown != (shown := tutor.turn):
            _emit(
                "lesson",
                lines=[*told(tutor.teller, tutor.news), *tutor.lines],
                answers=[answer.key for answer in tutor.answers or tutor.ways_back()],
                legal=tutor.moves,
                advised=tutor.hint()[0] if tutor.moves else None,
                view=as_json(tutor.view),
            )
        if (line := streams.answer()) is None:
            return
        try:
            if line:
                _obey(tutor, line)
        except Refused as refusal:
            _emit("error", message=str(refusal))


def _obey(tutor: Tutor, line: str) -> None:
    answers = {answer.key: answer for answer in tutor.answers or tutor.ways_back()}
    try:
        request = decode(line, type=LessonRequest)
    except (DecodeError, RecursionError):
        request = LessonRequest("")
    if request.do == "move":
        tutor.play(request.move)
    elif request.do == "quit":
        tutor.finish()
    elif request.do not in answers:
        raise Refused(Text('Send one JSON object, whose "do" is "move", "quit" or one of the answers.'))
    elif isinstance(answers[request.do].act(), Rulebook):
        _emit("notice", message=rulebook(tutor.terms.game, tutor.terms.rules))


def _emit(event: str, **fields: object) -> None:
    console.say(console.as_line({"event": event, **fields}))
