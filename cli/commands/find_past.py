"""Finding the past table, or the transcript, that a command means."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cli.errors import Problem
from cli.model.friends import Friends
from cli.text.past import date
from cli.text.title import ID_SHOWN, table_title, ways_to_name
from engine.matching import matching
from engine.spelling import plain_text, quoted
from engine.text import Text
from p2p.archive import TableName, past_nights, past_tables, table_names, transcript_of
from p2p.errors import ProfileError
from p2p.profile import Profile
from protocol.audit import Report

NO_TABLE_YET = Text("This profile has not been at a table yet. To practise: dealerless play catte")

_LISTED = 8
_LEAST_ID = 4  # With fewer characters, a name that has them comes first.


def find_table(profile: Profile, words: Sequence[str]) -> TableName:
    """The table with that name, part of a name, or start of an id. With no words, the latest."""
    tables, typed = table_names(profile), " ".join(words)
    if not tables:
        raise Problem(NO_TABLE_YET)
    found = _matching(tables, typed) if words else tables[:1]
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


def find_night(profile: Profile, words: Sequence[str]) -> TableName:
    """As `find_table`. Failing that, the night with that id that was split off from a table."""
    try:
        return find_table(profile, words)
    except Problem:
        start = plain_text(" ".join(words))
        nights = past_nights(profile).nights if len(start) >= _LEAST_ID else ()
        if len(found := [night for night in nights if night.table.startswith(start)]) != 1:
            raise
        return found[0]


def transcript(profile: Profile, file: str | None) -> Path:
    if file is not None:
        return Path(file)
    if tables := past_tables(profile):
        return transcript_of(profile, tables[0].table)
    raise Problem(
        Text("This profile has not been at a table yet. Name a transcript file, or play a hand first.")
    )


def friends_before(profile: Profile, report: Report) -> Friends | None:
    """None if there is nobody to recognise, or no profile to ask: a verdict depends on neither."""
    if report.verdict == "damaged" or not report.table:
        return None
    with suppress(ProfileError):
        return Friends(past_nights(profile), without=report.table.hex(), later=False)
    return None


def _matching(tables: Sequence[TableName], typed: str) -> list[TableName]:
    titles = [(title, table) for table in tables for title in ways_to_name(table.title)]
    start = plain_text(typed)
    by_id = [table for table in tables if start and table.table.startswith(start)]
    return (
        matching(typed, titles)
        or (by_id if len(start) >= _LEAST_ID else [])
        or matching(typed, titles, part=True)
        or by_id
    )
