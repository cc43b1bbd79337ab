"""Every command and flag."""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NoReturn

from cli.errors import Problem
from cli.terminal import console
from engine.games import BUILT_IN
from engine.rules.bots import LEVELS
from engine.rules.rule_set import SEATS
from engine.words.amounts import explained, read_amount
from engine.words.languages import codes
from engine.words.spelling import listed, plain_text, quoted
from engine.words.text import Text, _, shown

MAX_SECONDS = 86_400

_EPILOG = Text(
    """\
To start:
  dealerless learn {game:<8} learn a game in one short hand
  dealerless play {game:<9} practise against three bots
  dealerless open {game:<9} open a table for friends on this network
  dealerless join           sit down at a friend's table

`dealerless COMMAND --help` lists a command's flags.""",
    game=next(iter(BUILT_IN)),
)

# argparse's own messages, with its own blanks.
_OF_ARGPARSE = {
    "usage: ": Text("usage: "),
    "positional arguments": Text("positional arguments"),
    "options": Text("options"),
    "show this help message and exit": Text("show this help message and exit"),
    "argument %(argument_name)s: %(message)s": Text(
        "argument {flag}: {problem}", flag="%(argument_name)s", problem="%(message)s"
    ),
    "not allowed with argument %s": Text("not allowed with argument {flag}", flag="%s"),
    "ignored explicit argument %r": Text("ignored explicit argument {typed}", typed="%r"),
    "the following arguments are required: %s": Text(
        "the following arguments are required: {names}", names="%s"
    ),
    "expected one argument": Text("expected one argument"),
    "expected at least one argument": Text("expected at least one argument"),
    "invalid choice: %(value)r (choose from %(choices)s)": Text(
        "invalid choice: {typed} (choose from {choices})", typed="%(value)r", choices="%(choices)s"
    ),
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # With abbreviations, scripts would come to rely on `--pl`, and no flag could be added.
        # With no width, argparse would load shutil for each command, even one that prints no help.
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=78)
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)
        about = _("the language; default: the one that you chose, or the system's")
        self.add_argument("--lang", metavar="|".join(codes()), help=about)

    def error(self, message: str) -> NoReturn:
        """argparse's own messages are fragments in lower case."""
        self.refuse(f"{message[0].upper()}{message[1:300].rstrip('.')}.")

    def refuse(self, sentence: str) -> NoReturn:
        raise Problem(Text("{problem} See `{command} --help`.", problem=sentence, command=self.prog))

    def print_help(self, file: object = None) -> None:
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        console.say(self.format_help().rstrip())


def language_flag(argv: Sequence[str]) -> str | None:
    """Read ahead of the rest, whose help and errors are in that language."""
    flags = [*takewhile("--".__ne__, argv)]
    found = None
    for flag, following in zip(flags, [*flags[1:], None], strict=False):
        if flag.partition("=")[0] == "--lang":
            found = flag.partition("=")[2] if "=" in flag else following
    return found


def is_for_scripts(arguments: argparse.Namespace) -> bool:
    return arguments.ui == "json" or getattr(arguments, "json", False) or getattr(arguments, "csv", False)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    # argparse has no other way to be given a catalogue than as a compiled file in the system's folders.
    vars(argparse)["_"] = lambda message: shown(_OF_ARGPARSE.get(message) or message)
    parser = _Parser(
        prog="dealerless",
        description=_(
            "A card table for friends on one network, with no server and no dealer to trust.\n"
            "With no command, it opens the lobby."
        ),
        epilog=shown(_EPILOG),
    )
    parser.set_defaults(runs="lobby.run_lobby", show_help=parser.print_help, refuse=parser.refuse, ui=None)
    parser.add_argument("--version", action="store_true", help=_("print the version"))
    _ui(parser, ("tui", "plain"))
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", title=_("commands"), prog="dealerless"
    )
    named = [row for row in _COMMANDS if row[0] in argv[:1]]  # To build all would slow every start.
    for name, runs, summary, flags in named or _COMMANDS:
        each = commands.add_parser(name, help=shown(summary), description=shown(summary))
        each.set_defaults(runs=runs, refuse=each.refuse)
        for add in flags:
            add(each)
    if argv and not argv[0].startswith("-") and argv[0] not in commands.choices:
        parser.refuse(_("There is no command called {typed}.", typed=quoted(argv[0])))
    arguments, unknown = parser.parse_known_args(argv)
    if unknown:
        arguments, unknown = parser.parse_known_args(_with_whole_amounts(argv))
    if unknown:
        arguments.refuse(_("{typed} is not understood here.", typed=quoted(unknown[0])))
    if arguments.version:
        arguments.runs = "games.run_version"
    return arguments


def _with_whole_amounts(argv: Sequence[str]) -> list[str]:
    """A shell splits `--set stake=20 000` at the space."""
    words: list[str] = []
    for word in argv:
        if words and re.fullmatch(r"\d{3}", word) and re.fullmatch(r"(.*=)?\d[\d ]*", words[-1]):
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words


def _play(parser: argparse.ArgumentParser) -> None:
    _terms(parser, clock=0)
    about = _("default 3, or as many as the game needs")
    parser.add_argument("--bots", metavar="N", type=_whole(1, SEATS[-1] - 1), help=about)


def _wait(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wait", metavar="SECONDS", type=_seconds, default=2.0, help=_("how long; default 2")
    )


def _keys(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keys", action="store_true", help=_("also print the keys and the head"))


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FILE", help=_("a new file, or a folder; default: this folder"))
    parser.add_argument("--format", metavar="NAME", help=_("phh writes the hold'em hands for poker software"))


def _replay(parser: argparse.ArgumentParser) -> None:
    _ui(parser, ("tui", "plain"))
    parser.add_argument("--own", action="store_true", help=_("in plain lines, start as your own seat saw it"))


def _scenario(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=_("one hand, in TOML"))


def _open(parser: argparse.ArgumentParser) -> None:
    _terms(parser, clock=60)
    add = parser.add_argument
    add(
        "--players",
        metavar="N",
        type=_whole(SEATS[0], SEATS[-1]),
        help=_("deal once N want to play, bots too"),
    )
    add("--bots", metavar="N", type=_whole(0, SEATS[-1] - 1), default=0, help=_("seat N bots"))
    add("--private", action="store_true", help=_("let in only those who know a code"))
    add("--port", metavar="P", type=_whole(0, 65535), help=_("listen on this port, if it is free"))
    add("--title", help=_("the table's name in lists"))


def _join(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    # People paste a friend's whole message, and leave words unquoted.
    add("table", nargs="*", metavar="TABLE", help=_("its name, id, address or code; default: the only one"))
    add("--code", nargs="+", help=_("the code of a private table"))
    add("--watch", action="store_true", help=_("take no seat"))


def _scores(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=_("the standings over every night with friends"))
    parser.add_argument("--practice", action="store_true", help=_("the standings over practice tables"))
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help=_("print JSON, for scripts"))
    formats.add_argument("--csv", action="store_true", help=_("print CSV, for a spreadsheet"))
    parser.add_argument("--payments", action="store_true", help=_("print who pays whom, as CSV"))


def _past_table(parser: argparse.ArgumentParser) -> None:
    about = _("its name, part of it, or the start of its id; default: the latest")
    parser.add_argument("table", nargs="*", metavar="TABLE", help=about)


def _game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME", help=_("{games}; `dealerless games` lists them all", games=listed(BUILT_IN))
    )
    parser.add_argument("--rules", metavar="NAME", help=_("default: the game's first"))


def _terms(parser: argparse.ArgumentParser, clock: int) -> None:
    _game(parser)
    add = parser.add_argument
    add("--set", metavar="OPTION=VALUE", action="append", default=[], help=_("see the rulebook; repeatable"))
    about = _("time for a move, 0 for no limit; default {seconds}", seconds=clock)
    add("--clock", metavar="SECONDS", type=_whole(0, MAX_SECONDS), default=clock, help=about)


def _session(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--name", help=_("what the others call you"))
    _ui(parser)
    add("--auto", action="store_true", help=_("a bot plays this seat, without pauses"))
    about = _("how well your bots play; default normal")
    add("--level", choices=LEVELS, type=plain_text, default="normal", help=about)
    add(
        "--hands",
        metavar="N",
        type=_whole(1, 10**9),
        help=_("stand up and exit once N hands have been finished"),
    )
    add("--transcript", metavar="FILE", help=_("also write the transcript there"))
    about = _("agree to play on without a peer who has been silent that long; default 60 with --auto")
    add("--patience", metavar="SECONDS", type=_seconds, help=about)


def _ui(parser: argparse.ArgumentParser, uis: Sequence[str] = ("tui", "plain", "json")) -> None:
    about = _("default: tui, the full screen, on a terminal; else plain lines")
    # With a default here, a command would undo a `--ui` that came before its name.
    parser.add_argument(
        "--ui", choices=uis, type=plain_text, metavar="|".join(uis), help=about, default=argparse.SUPPRESS
    )


def _transcript(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help=_("a transcript; default: your latest"))


def _json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print JSON, for scripts"))


# Each has a name, the function in cli.commands that runs it, a summary, and what adds its flags.
_COMMANDS: list[tuple[str, str, Text, list[Callable[[argparse.ArgumentParser], None]]]] = [
    ("play", "play.run", Text("Practise against bots, on this computer alone."), [_play, _session]),
    ("learn", "learn.run", Text("Learn a game by playing one short hand."), [_game, _ui]),
    ("open", "play.run", Text("Open a table on this network, and sit down."), [_open, _session]),
    ("tables", "lobby.run_tables", Text("List the tables on this network."), [_wait, _json]),
    ("join", "play.run", Text("Sit down at a table, or watch."), [_join, _session]),
    (
        "resume",
        "play.run",
        Text("Return to a past table: same seat, cards and scores."),
        [_past_table, _session],
    ),
    (
        "verify",
        "past.run_verify",
        Text("Check a transcript, offline and with no secrets."),
        [_transcript, _keys, _json],
    ),
    ("history", "past.run_history", Text("List past tables."), [_json]),
    (
        "scores",
        "past.run_scores",
        Text("Show a night's score sheet, or the standings over all nights."),
        [_past_table, _scores],
    ),
    (
        "export",
        "past.run_export",
        Text("Copy a past table's transcript here, to send to a friend."),
        [_past_table, _export],
    ),
    ("replay", "past.run_replay", Text("Step through a past table."), [_transcript, _replay]),
    ("games", "games.run_games", Text("List the games that are installed."), [_json]),
    ("rules", "games.run_rules", Text("Print a rulebook."), [_game]),
    (
        "scenario",
        "games.run_scenario_file",
        Text("Play a stacked deck through the rules."),
        [_scenario, _json],
    ),
    ("doctor", "lobby.run_doctor", Text("Say why friends can't see or reach this computer."), []),
]


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if (number := read_amount(text)) is not None and least <= number <= most:
            return number
        refusal = _(
            "use a whole number from {least} to {most:,}, not {typed}",
            least=least,
            most=most,
            typed=quoted(text),
        )
        raise argparse.ArgumentTypeError(shown(explained(f"{refusal}.", text)))

    return read


def _seconds(text: str) -> float:
    """They may have a fraction, so here 1.500 is not surely an amount."""
    whole = read_amount(text)
    try:
        seconds: float | None = float(re.sub("[,٫]", ".", plain_text(text)))
    except ValueError:
        seconds = whole
    if whole not in (None, seconds):
        ways = listed([whole, f"{seconds:g}"])
        raise argparse.ArgumentTypeError(
            _("{typed} is ambiguous: type {words}", typed=quoted(text), words=ways)
        )
    if seconds is not None and 0 <= seconds <= MAX_SECONDS:
        return seconds
    raise argparse.ArgumentTypeError(
        _("use a number of seconds from 0 to {most:,}, not {typed}", most=MAX_SECONDS, typed=quoted(text))
    )
