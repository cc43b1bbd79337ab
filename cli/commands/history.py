"""`history`: every past table, with its result."""

from argparse import Namespace
from pathlib import Path

from cli.commands.find_past import NO_TABLE_YET
from cli.errors import DONE
from cli.model.scores import Night
from cli.terminal import console
from cli.terminal.quoting import argument
from cli.text.past import damaged_lines, heading_line
from cli.text.score_data import past_json
from cli.text.scores import result_lines
from cli.text.title import ID_SHOWN
from p2p.archive import PastNight, file_of, past_nights
from p2p.profile import Profile


def run(arguments: Namespace) -> int:
    profile = Profile()
    archive = past_nights(profile)
    nights = [(night, file_of(profile, night)) for night in archive.nights]
    if arguments.json:
        console.say(console.as_line([_as_json(*each) for each in nights]))
    elif nights:
        console.say(*console.wrapped(line for each in nights for line in _lines(*each)))
    elif not archive.damaged:
        console.say(*console.wrapped([NO_TABLE_YET]))
    console.warn(*damaged_lines(archive))
    return DONE


def _lines(night: PastNight, path: Path) -> list[str]:
    return [
        heading_line(night),
        *(f"  {line}" for line in result_lines(Night.of(night))),
        f"  dealerless scores {night.table[:ID_SHOWN]}",
        f"  dealerless replay {argument(path)}",
    ]


def _as_json(night: PastNight, path: Path) -> dict[str, object]:
    about = {"players": night.players, "games": night.games, "tally": dict(night.tally)}
    return past_json(night, Night.of(night)) | about | {"transcript": str(path)}
