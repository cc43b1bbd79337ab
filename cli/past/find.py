"""Finding the past table, or the transcript, that a command means."""

from collections.abc import Sequence
from pathlib import Path

from cli.errors import Problem
from cli.past.nights import NO_TABLE_YET, date
from cli.table.title import ID_SHOWN, table_title, ways_to_name
from engine.words.matching import matching
from engine.words.spelling import plain_text, quoted
from engine.words.text import Text
from p2p.archive import PastNight, nights_at, table_ids, transcript_of
from p2p.profile import Profile

_LISTED = 8
_LEAST_ID = 4  # With fewer characters, a name that has them comes first.


def find_table(profile: Profile, words: Sequence[str], split_off: bool = False) -> PastNight:
    """The table with that name, part of a name, or start of an id. With no words, the latest.

    With `split_off`, an id may also be that of a night which was split off from a table.
    """
    if not (tables := table_ids(profile)):
        raise Problem(NO_TABLE_YET)
    if not words:
        return nights_at(profile, tables[0])[0]
    nights = [night for table in tables for night in nights_at(profile, table)]
    titles = [(title, each) for each in nights if not each.split_from for title in ways_to_name(each.title)]
    start = plain_text(typed := " ".join(words))
    may_be_split_off = split_off and len(start) >= _LEAST_ID
    by_id = [each for each in nights if start and each.table.startswith(start)]
    by_id = [each for each in by_id if may_be_split_off or not each.split_from]
    found = (
        matching(typed, titles)
        or (by_id if len(start) >= _LEAST_ID else [])
        or matching(typed, titles, part=True)
        or by_id
    )
    if not found:
        raise Problem(
            Text("No past table is called {name}. To list them: dealerless history", name=quoted(typed))
        )
    if len(found) > 1:
        lines = (
            f"\n  {each.table[:ID_SHOWN]}  {date(each)}  {table_title(each.title)}"
            for each in found[:_LISTED]
        )
        several = Text(
            "{name} fits {number} past tables. Name one by its id, as in `dealerless history`.{tables}",
            name=quoted(typed),
            number=len(found),
            tables="".join(lines),
        )
        raise Problem(several)
    return found[0]


def transcript(profile: Profile, file: str | None) -> Path:
    if file is not None:
        return Path(file)
    if tables := table_ids(profile):
        return transcript_of(profile, tables[0])
    raise Problem(
        Text("This profile has not been at a table yet. Name a transcript file, or play a hand first.")
    )
