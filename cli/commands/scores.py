"""`scores`: one night's score sheet, or the standings over all nights."""

import io
from argparse import Namespace

from cli.commands.find_past import NO_TABLE_YET, find_table
from cli.errors import DONE, Problem
from cli.model.scores import Night
from cli.terminal import console
from cli.text.past import chart_lines, damaged_lines, heading_line, standings_lines
from cli.text.score_data import sheet_csv, sheet_json, standings_csv, standings_json
from cli.text.scores import sheet_lines
from engine.text import Text
from p2p.archive import Archive, PastNight, past_night, past_nights
from p2p.profile import Profile


def run(arguments: Namespace) -> int:
    profile = Profile()
    if arguments.csv and isinstance(output := console.output(), io.TextIOWrapper):
        output.reconfigure(encoding="utf-8")  # Whatever the console's is.
    if arguments.all and arguments.table:
        raise Problem(Text("Name one table, or ask for --all, but not both."))
    if arguments.table:
        console.say(*_one_night(past_night(profile, find_table(profile, arguments.table).table), arguments))
        return DONE
    archive = past_nights(profile, None if arguments.all else 1)
    if arguments.all:
        console.say(*_all_nights(archive, arguments))
    elif archive.nights:
        console.say(*_one_night(archive.nights[0], arguments))
    else:
        raise Problem("\n".join(damaged_lines(archive)) or NO_TABLE_YET)
    console.warn(*damaged_lines(archive))
    return DONE


def _one_night(past: PastNight, arguments: Namespace) -> list[str]:
    if arguments.json:
        return [console.as_line(sheet_json(past))]
    if arguments.csv:
        return sheet_csv(past)
    chart = chart_lines(Night(past.records))
    return console.wrapped([heading_line(past), "", *sheet_lines(past.records), *(chart and ["", *chart])])


def _all_nights(archive: Archive, arguments: Namespace) -> list[str]:
    if arguments.json:
        return [console.as_line(standings_json(archive))]
    return standings_csv(archive) if arguments.csv else console.wrapped(standings_lines(archive))
