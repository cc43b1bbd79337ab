"""Past nights in the lobby: the list, and what can be done with one night."""

import asyncio
from functools import partial

from cli.errors import unreadable
from cli.model.friends import Friends
from cli.model.lobby import Lobby
from cli.model.question import Answer, Question, Topic
from cli.model.scores import Night
from cli.text.past import chart_lines, damaged_lines, date, night_lines, played_line
from cli.text.title import table_title
from cli.text.verdict import verdict_lines
from engine.text import Text, _, ngettext
from p2p.archive import (
    Archive,
    PastNight,
    Progress,
    Replay,
    file_of,
    night_in,
    past_nights,
    replay_file,
    verify_file,
)
from p2p.errors import Refused
from p2p.profile import Profile

AT_ONCE = 7  # Nights in one list. With the standings and "Older", each has a single digit.
CHECKING = Text("Checking every signature, proof and move.")


async def which_night(lobby: Lobby) -> Question:
    archive = await asyncio.to_thread(past_nights, lobby.profile)
    if archive.nights:
        return _list(lobby, archive, 0)
    lines = damaged_lines(archive) or [_("You have not been at a table yet.")]
    return Question(
        "no nights", lines, [Answer("done", _("All right"), lambda: None)], title=_("Past nights")
    )


def _list(lobby: Lobby, archive: Archive, start: int) -> Question:
    answers = [
        Answer(
            night.table,
            table_title(night.title),
            partial(_night, lobby, archive, night),
            date(night),
            played_line(night),
        )
        for night in archive.nights[start : start + AT_ONCE]
    ]
    standings = partial(Topic, "standings", subject=archive)
    answers.append(Answer("standings", _("Standings"), standings, _("over all nights")))
    if older := archive.nights[start + AT_ONCE :]:
        count = ngettext("{count} night", "{count} nights", len(older))
        answers.append(Answer("older", _("Older"), partial(_list, lobby, archive, start + AT_ONCE), count))
    lines = [] if start else damaged_lines(archive)
    return Question(("past nights", start), lines, answers, title=_("Past nights"), default=answers[0].key)


def _night(lobby: Lobby, archive: Archive, night: PastNight) -> Question:
    """The subject of a replay or a verdict reads the disk, so a face calls it in a thread."""
    scores = Night.of(night)
    replay = partial(Topic, "replay", subject=partial(replay_of, lobby.profile, night))
    verdict = partial(Topic, "verdict", subject=partial(verdict_on, lobby.profile, archive, night))
    answers = [
        Answer("scores", _("Score sheet"), partial(Topic, "scores", subject=scores)),
        Answer("replay", _("Watch it again"), replay, _("move by move")),
        Answer("verdict", _("Was it fair?"), verdict, _("checks every shuffle and move")),
    ]
    if not night.split_from:
        answers.append(
            lobby.return_to(night)._replace(label=_("Reopen the table"), note=_("with its scores"))
        )
    if chart_lines(money := scores.running_money):
        answers.append(Answer("chart", _("The money, as a chart"), partial(Topic, "chart", subject=money)))
    return Question("night", night_lines(night), answers, title=table_title(night.title))


def replay_of(profile: Profile, night: PastNight, progress: Progress | None = None) -> Replay:
    path = file_of(profile, night)
    try:
        replay = replay_file(path, profile, progress)
    except OSError as error:
        raise Refused(str(unreadable(path, error))) from None
    if not replay.records:
        raise Refused(Text("No hand was finished there, so there is nothing to step through."))
    return replay


def verdict_on(
    profile: Profile, archive: Archive, night: PastNight, progress: Progress | None = None
) -> tuple[str, list[str]]:
    """The verdict's code, and all that there is to say of it."""
    path = file_of(profile, night)
    try:
        report, comparison = verify_file(path, profile, progress)
    except OSError as error:
        raise Refused(str(unreadable(path, error))) from None
    friends = Friends(archive, without=night.split_from or night.table, later=False)
    return report.verdict, verdict_lines(report, comparison, str(path), friends, night_in(profile, report))
