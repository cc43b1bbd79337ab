"""Past tables: listing them, and checking or replaying a transcript. None of it takes the profile's lock."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from engine import BadTerms, View
from engine.cards import Seat
from engine.terms import check_terms
from engine.text import Text
from p2p.core.log.left_lines import transcript_name
from p2p.core.log.store import Store
from p2p.errors import ProfileError, Refused
from p2p.profile import Profile
from p2p.snapshot import Pending
from p2p.storage.damage import likely_cause
from p2p.storage.disk import DiskFolder, Folder, open_to_read
from p2p.storage.journal import JOURNAL
from p2p.storage.metadata import Digest, read_note, write_note
from p2p.storage.night_cache import Hands
from p2p.storage.secrets import Faces
from p2p.table_folder import (
    digest_of,
    fresh_digest,
    game_titles,
    is_damaged,
    is_in_mid_hand,
    is_practice,
    last_change,
    load_store,
    read_night,
    surviving_title,
    was_reached,
)
from protocol.audit import Report, Watcher, audit
from protocol.log.entries import MAX_SEATS, START, Position, read_step
from protocol.log.replay import Answers, answers_of, retell
from protocol.log.replica import Replica
from protocol.log.standing import Standing
from protocol.log.transcript import check_header, records
from protocol.records import Finished, Record
from protocol.wire import Malformed

LAST_TABLE = "last_table"
TRANSCRIPT = "table.transcript"
_MAX_KEPT = 1 << 24  # Bytes of a file that are looked at for the cause of its damage.
Comparison = Literal["none", "same", "shorter", "longer", "differs"]
"""A file, against this profile's own copy of its table."""

Progress = Callable[[int, int], None]
"""Is told how many bytes have been checked, and of how many."""


@dataclass(frozen=True, slots=True)
class TableName:
    """Enough to name a past table, even one that can't be read."""

    table: str
    title: str  # Empty if that is lost too.
    when: float


@dataclass(frozen=True, slots=True)
class PastTable(TableName):
    players: tuple[str, ...]
    games: tuple[str, ...]
    hands: int
    tally: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class PastNight(PastTable):
    """A past table with its hands, or the hands of a line that this laptop left, under an id of their own."""

    records: tuple[Record, ...]
    keys: Mapping[str, bytes]  # By name.
    unagreed: tuple[str, ...] = ()
    pending: Pending | None = None
    is_practice: bool = False
    split_off: tuple[str, ...] = ()  # The ids of the nights of the lines that were left.
    split_from: str | None = None  # For one of those, the table's id,
    file: Path | None = None  # and the transcript of that whole line.


@dataclass(frozen=True, slots=True)
class DamagedTable(TableName):
    reason: str


@dataclass(frozen=True, slots=True)
class Archive:
    nights: tuple[PastNight, ...]  # The newest first.
    damaged: tuple[DamagedTable, ...]
    own_key: bytes | None  # None if the identity is missing or damaged.
    own_bots: frozenset[bytes] = frozenset()


@dataclass(frozen=True, slots=True)
class _Told:
    record: Finished
    standing: Standing  # At its call.
    first: Seat
    answers: Answers


class Replay:
    """The finished hands of a transcript."""

    def __init__(
        self,
        title: str,
        hands: list[_Told],
        key: bytes | None,
        faces: Faces | None,
        night: Sequence[Record] = (),
    ) -> None:
        self.title = title
        self.night = night  # With the void hands, whose prices count in the score.
        self.records = tuple(hand.record for hand in hands)
        self._hands, self._key, self._faces = hands, key, faces

    def own_seat(self, index: int) -> Seat | None:
        """This profile's seat in that hand, if it has kept the faces that it saw."""
        standing = self._hands[index].standing
        if self._key in standing.roster and self._faces and self._faces.of(standing.began.hash):
            return standing.roster.index(self._key) + 1
        return None

    def views(self, index: int, own: bool) -> list[View]:
        """From the deal to the end, wherever a seat must move."""
        told, seat = self._hands[index], self.own_seat(index) if own else None
        faces = (self._faces.of(told.standing.began.hash) if seat and self._faces else None) or {}
        views = (hand.view(seat, faces) for hand in retell(told.standing, told.first, told.answers))
        return [view for view in views if view.turn or view.result]


def past_tables(profile: Profile) -> list[PastTable]:
    """The newest first. One that can't be read is left out, so that it doesn't hide the rest."""
    return sorted(_readable(profile, profile.tables()), key=lambda table: table.when, reverse=True)


def table_names(profile: Profile) -> list[TableName]:
    """The newest first."""
    folders = {table.hex(): profile.table(table) for table in profile.tables()}
    names = [
        TableName(table, surviving_title(folder), last_change(folder))
        for table, folder in folders.items()
        if was_reached(folder)
    ]
    return sorted(names, key=lambda name: name.when, reverse=True)


def past_nights(profile: Profile, most: int | None = None) -> Archive:
    """Of all tables, or the `most` latest. The first call replays journals, and later ones read a cache."""
    tables: list[list[PastNight]] = []
    damaged = []
    for name in table_names(profile):
        if len(tables) == most:
            break
        try:
            tables.append(nights_at(profile, name.table))
        except ProfileError as error:
            damaged.append(DamagedTable(name.table, name.title, name.when, str(error)))
    nights = sorted(chain(*tables), key=lambda night: night.when, reverse=True)
    bots = frozenset(filter(None, (_own_key(profile.bot(number)) for number in range(1, MAX_SEATS))))
    return Archive(tuple(nights), tuple(damaged), _own_key(profile), bots)


def nights_at(profile: Profile, table: str) -> list[PastNight]:
    """The one that goes on, and then any that were split off.

    Raises `ProfileError` if any of it is lost, since the rest would give a wrong total.
    """
    folder = profile.table(bytes.fromhex(table))
    cache, practice, latest = read_night(folder), is_practice(folder), last_change(folder)

    def night(name: str, when: float, hands: Hands) -> PastNight:
        records = hands.records
        try:
            for terms in {record.terms for record in records}:
                check_terms(terms)
        except BadTerms as error:  # Its game was installed when the cache was written.
            raise ProfileError(str(error)) from None
        about = (tuple(hands.keys), game_titles(records), len(hands.finished), hands.tally)
        return PastNight(
            name, cache.title, when, *about, records, hands.keys, hands.unagreed, is_practice=practice
        )

    pending, ids = cache.pending.get(_own_key(profile) or b""), tuple(each.id for each in cache.split_off)
    nights = [replace(night(table, latest, cache.hands), pending=pending, split_off=ids)]
    for each in cache.split_off:
        left = night(each.id, min(last_change(folder, each.transcript) or latest, latest), each.hands)
        nights.append(replace(left, split_from=table, file=folder.path / each.transcript))
    return nights


def night_in(profile: Profile, report: Report) -> PastNight | None:
    """This profile's night whose transcript that is, if it has one."""
    with suppress(ProfileError):
        for night in nights_at(profile, report.table.hex()) if report.table else ():
            is_that_line = night.file and night.file.name == transcript_name(report.end)
            if night.records == (report.records[-len(night.records) :] if is_that_line else report.records):
                return night
    return None


def tables_to_return_to(profile: Profile) -> list[PastTable]:
    """For a lobby: the last table with friends, and a practice hand that was quit since."""
    with suppress(ProfileError, OSError):
        return _readable(profile, _returnable(profile))
    return []


def last_played(profile: Profile) -> bytes | None:
    """A practice table counts only while its hand waits, or if there has been no other kind."""
    return next(reversed(_returnable(profile)), None)


def last_table(profile: Profile) -> PastTable | None:
    """The one that `resume_table` would return to."""
    with suppress(ProfileError, OSError):
        return _past(profile, table) if (table := last_played(profile)) else None
    return None


def transcript_of(profile: Profile, table: str) -> Path:
    """After a crash, or while a client is at the table, it is first written again from the journal.

    A damaged journal has less than the transcript that it once gave, so then that one stays.
    """
    folder = profile.table(bytes.fromhex(table))
    if not (folder.size(TRANSCRIPT) and (fresh_digest(folder) or is_damaged(folder))):
        store, key = load_store(folder), _own_key(profile)
        try:
            publish(folder, store, key)
        except ProfileError as error:
            return _publish_elsewhere(store, key, error)
    return folder.path / TRANSCRIPT


def file_of(profile: Profile, night: TableName) -> Path:
    """The transcript of a table, or of a night that was split off from one."""
    return night.file if isinstance(night, PastNight) and night.file else transcript_of(profile, night.table)


def publish(folder: Folder, store: Store, key: bytes | None) -> None:
    before = read_note(folder, Digest)
    if before and before.hands > store.standing.hands and folder.size(TRANSCRIPT):
        # The journal has lost hands, as after damage, and this may be their only record.
        folder.replace(f"{before.hands}-hands.transcript", folder.read(TRANSCRIPT))
    folder.replace(TRANSCRIPT, store.transcript(_end(store, key)))
    write_note(folder, digest_of(store))


def table_in(path: Path) -> str | None:
    """The id of the table whose transcript begins there, if one does. Raises `OSError`."""
    with open_to_read(path) as file, suppress(Malformed, StopIteration):
        check_header(file.read)
        return read_step(next(records(file.read))[1]).point.hash.hex()
    return None


def verify_file(path: Path, profile: Profile, progress: Progress | None = None) -> tuple[Report, Comparison]:
    """Raises `OSError` if the file can't be read."""
    own: Store | None = None
    own_end, passed_own_end = START, False

    def watch(replica: Replica, _: Record | None) -> None:
        nonlocal own, own_end, passed_own_end
        if replica.head.number == 1:
            own, own_end = _own_copy(profile, replica.standing.table)
        passed_own_end |= replica.head == own_end

    report = _audit(path, progress, watch)
    if own is None:
        return report, "none"
    if report.end == own_end:
        hides_cheat = bool(own.evidence.cheats - {charge.key for charge in report.charges})
        return report, "shorter" if hides_cheat else "same"
    if passed_own_end or own.line.holds(report.end):
        return report, "longer" if passed_own_end else "shorter"
    return report, "same" if (night := night_in(profile, report)) and night.split_from else "differs"


def replay_file(path: Path, profile: Profile, progress: Progress | None = None) -> Replay:
    hands: list[_Told] = []
    began: list[Standing] = []

    def watch(replica: Replica, record: Record | None) -> None:
        if replica.head == replica.standing.began:
            began[:] = [replica.standing]
        elif isinstance(record, Finished) and replica.deal and replica.deal.first:
            hands.append(_Told(record, began[0], replica.deal.first, answers_of(replica.deal)))

    report = _audit(path, progress, watch)
    if report.verdict in ("damaged", "unchecked") or report.table is None:
        raise Refused(Text("{reason} It can't be replayed.", reason=report.reason))
    if report.table not in profile.tables():
        return Replay(report.title, hands, None, None, report.records)
    night = own.records if (own := night_in(profile, report)) else report.records
    hands = [hand for hand in hands if hand.record in night]  # A line that was left begins with another's.
    return Replay(report.title, hands, _own_key(profile), Faces(profile.table(report.table)), night)


def _publish_elsewhere(store: Store, key: bytes | None, why: ProfileError) -> Path:
    """A full or read-only profile can still be checked. A transcript holds no secrets."""
    try:
        folder = DiskFolder(Path(tempfile.mkdtemp(prefix="dealerless-")))
        folder.replace(TRANSCRIPT, store.transcript(_end(store, key)))
    except (OSError, ProfileError):
        raise why from None
    return folder.path / TRANSCRIPT


def _audit(path: Path, progress: Progress | None, watch: Watcher) -> Report:
    with open_to_read(path) as file:
        size, done, kept = os.fstat(file.fileno()).st_size, 0, bytearray()

        def read(count: int) -> bytes:
            nonlocal done
            done += len(data := file.read(count))
            if done <= _MAX_KEPT:
                kept.extend(data)
            if progress:
                progress(done, size)
            return data

        report = audit(read, os.urandom, watch)
        if report.verdict == "damaged" and done <= _MAX_KEPT:
            return replace(report, reason=likely_cause(bytes(kept) + file.read(1 << 16)) or report.reason)
        return report


def _own_key(profile: Profile) -> bytes | None:
    """The past can be read without one, and a new one would hide that it is lost."""
    with suppress(ProfileError):
        return identity.key if (identity := profile.stored_identity) else None
    return None


def _end(store: Store, key: bytes | None) -> Position:
    return store.end_for(key) if key else store.head


def _own_copy(profile: Profile, table: bytes) -> tuple[Store | None, Position]:
    with suppress(ProfileError):  # A verdict on the file does not depend on this profile.
        store = load_store(profile.table(table))
        return store, _end(store, _own_key(profile))
    return None, START


def _readable(profile: Profile, tables: Iterable[bytes]) -> list[PastTable]:
    found = []
    for table in tables:
        with suppress(ProfileError, OSError):
            found.append(_past(profile, table))
    return [*filter(None, found)]


def _past(profile: Profile, table: bytes) -> PastTable | None:
    folder = profile.table(table)
    if not folder.size(JOURNAL):
        return None
    digest = fresh_digest(folder) or digest_of(load_store(folder))
    return PastTable(
        table.hex(),
        digest.title,
        last_change(folder),
        digest.players,
        digest.games,
        digest.hands,
        digest.tally,
    )


def _returnable(profile: Profile) -> list[bytes]:
    """The last table with friends. Then the last table of all, if it is a practice hand that waits."""
    named = profile.setting(LAST_TABLE)
    tables = [table for table in profile.tables() if profile.table(table).size(JOURNAL)]
    tables.sort(key=lambda table: (table.hex() == named, last_change(profile.table(table))), reverse=True)
    real = next((table for table in tables if not is_practice(profile.table(table))), None)
    if real is None:
        return tables[:1]
    return [real, tables[0]] if real != tables[0] and is_in_mid_hand(profile.table(tables[0])) else [real]
