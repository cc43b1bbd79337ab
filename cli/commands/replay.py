import sys
from argparse import Namespace

from cli.commands.find_past import transcript
from cli.errors import DONE, Problem, unreadable
from cli.terminal import console, streams
from cli.text.title import table_title
from cli.ui.plain.replay import Stepper
from engine.text import _
from p2p.archive import replay_file
from p2p.errors import TableError
from p2p.profile import Profile


def run(arguments: Namespace) -> int:
    face = console.face(arguments.ui)
    profile = Profile()
    path = transcript(profile, arguments.file)
    try:
        replay = replay_file(path, profile)
    except OSError as error:
        raise unreadable(path, error) from None
    except TableError as error:
        raise Problem(str(error)) from None
    if not replay.records:
        console.say(
            _(
                "No hand was finished at {table}, so there is nothing to step through.",
                table=table_title(replay.title),
            )
        )
    elif face == "tui":
        from cli.ui.tui.run import run_replay

        run_replay(replay)
    else:
        _step_through(Stepper(replay, arguments.own, console.say))
    return DONE


def _step_through(stepper: Stepper) -> None:
    """When a pipe or a file runs out of lines, it tells all that is left."""
    stepper.begin(explain=console.is_terminal())
    # With the output in a file or a pager, nobody at the keyboard could see what to type.
    steered = console.output().isatty() or not sys.stdin.isatty()
    while steered and not stepper.over and (line := streams.answer()) is not None:
        stepper.obey(line)
    if not console.is_terminal():
        stepper.tell_all()
