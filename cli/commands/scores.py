"""`scores`: one night's score sheet, or the standings over all nights."""

import io
from argparse import Namespace

from cli.commands.find_past import NO_TABLE_YET, find_night
from cli.errors import DONE, Problem
from cli.model.scores import Night
from cli.terminal import console
from cli.text.past import chart_lines, damaged_lines, heading_line, standings_lines
from cli.text.score_data import payments_csv, sheet_csv, sheet_json, standings_csv, standings_json
from cli.text.scores import sheet_lines
from engine.text import Text, _
from p2p.archive import Archive, PastNight, nights_at, past_nights
from p2p.profile import Profile


def run(arguments: Namespace) -> int:
    profile, standings = Profile(), arguments.all or arguments.practice
    if (arguments.csv or arguments.payments) and isinstance(output := console.output(), io.TextIOWrapper):
        output.reconfigure(encoding="utf-8")  # Whatever the console's is.
    if standings and arguments.table:
        raise Problem(Text("Name one table, or ask for the standings, but not both."))
    if arguments.payments and (standings or arguments.json):
        raise Problem(
            Text("--payments writes one night's list as CSV. Leave out --all, --practice and --json.")
        )
    if arguments.table:
        found = find_night(profile, arguments.table)
        night = found if isinstance(found, PastNight) else nights_at(profile, found.table)[0]
        console.say(*_one_night(night, arguments))
        return DONE
    archive = past_nights(profile, None if standings else 1)
    if standings:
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
    if arguments.csv or arguments.payments:
        return payments_csv(past) if arguments.payments else sheet_csv(past)
    night = Night.of(past)
    chart = chart_lines(night.running_money)
    return console.wrapped([heading_line(past), "", *sheet_lines(night), *(chart and ["", *chart])])


def _all_nights(archive: Archive, arguments: Namespace) -> list[str]:
    if arguments.json:
        return [console.as_line(standings_json(archive, arguments.practice))]
    if arguments.csv:
        return standings_csv(archive, arguments.practice)
    lines = standings_lines(archive, arguments.practice)
    if not arguments.practice and any(night.is_practice for night in archive.nights):
        lines += ["", _("Practice is in `dealerless scores --practice`.")]
    return console.wrapped(lines)
