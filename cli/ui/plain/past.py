"""What Past nights opens in the plain lobby: scores, the standings, a chart, a replay, or the verdict."""

import asyncio
from collections.abc import Callable

from cli.model.past_nights import CHECKING
from cli.model.question import Topic
from cli.terminal.streams import Keyboard, typed
from cli.text.past import both_standings, chart_lines
from cli.text.scores import sheet_lines
from cli.ui.plain.replay import Stepper
from engine.text import shown


async def past_lines(topic: Topic, keyboard: Keyboard, say: Callable[..., None]) -> list[str]:
    match topic.name:
        case "standings":
            return both_standings(topic.subject)
        case "chart":
            return chart_lines(topic.subject)
        case "scores":
            return sheet_lines(topic.subject)
    say(shown(CHECKING))
    found = await asyncio.to_thread(topic.subject)
    if topic.name == "verdict":
        return list(found[1])
    stepper = Stepper(found, True, say)
    stepper.begin(explain=True)
    while not stepper.over and (line := await keyboard.line()) is not None:
        stepper.obey(typed(line))
    return []
