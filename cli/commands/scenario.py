from argparse import Namespace

from cli.errors import DONE, FOUL, Problem, unreadable
from cli.terminal import console
from engine.narration import told
from engine.saved_file import BadFile
from engine.scenario import ScenarioOutcome, run_scenario
from engine.terms import describe
from engine.text import _, shown
from engine.toml_file import MAX_FILE
from p2p.storage.disk import open_to_read


def run(arguments: Namespace) -> int:
    try:
        with open_to_read(arguments.file) as file:
            outcome = run_scenario(file.read(MAX_FILE + 1))
    except OSError as error:
        raise unreadable(arguments.file, error) from None
    except BadFile as error:
        raise Problem(f"{arguments.file}: {shown(str(error))}") from None
    console.say(
        *([console.as_line(outcome.as_json())] if arguments.json else console.wrapped(_story(outcome)))
    )
    return DONE if outcome.ok else FOUL


def _story(outcome: ScenarioOutcome) -> list[str]:
    from engine.narration import narrator

    view = outcome.view
    roster = [_("Seat {seat}", seat=seat) for seat in range(1, view.seats + 1)]
    teller = narrator(view, roster)
    lines = [f"{shown(describe(view.terms))}.", *told(teller, view.history), ""]
    if outcome.error:
        return [*lines, _("Move {number} is illegal. {reason}", number=outcome.move, reason=outcome.error)]
    if view.result:
        lines += [*teller.ending(view.result), _("The tally is now {tally}.", tally=list(view.result.tally))]
    else:
        lines.append(
            _(
                "The hand is not over. Seat {seat} may: {moves}.",
                seat=outcome.turn,
                moves=", ".join(outcome.legal),
            )
        )
    return [*lines, *(outcome.differences or ([_("That is as expected.")] if outcome.expected else []))]
