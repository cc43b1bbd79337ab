"""What one past table's folder holds. A client may be writing to it, and any file may be damaged."""

import os
from collections.abc import Sequence
from contextlib import suppress

from engine.terms import is_same_code, rule_set_of
from engine.text import Text
from p2p.core.log.store import Store
from p2p.core.table.prices import pending
from p2p.errors import ProfileError
from p2p.storage.disk import DiskFolder, Folder
from p2p.storage.journal import JOURNAL
from p2p.storage.metadata import Digest, Notes, read_note
from p2p.storage.night_cache import Hands, NightCache, SplitOffHands, read_cache, write_cache
from protocol.log.entries import START
from protocol.log.standing import Standing
from protocol.records import Finished, Record, Void, retired_by
from protocol.wire import MAX_MESSAGE

_DAMAGED = Text("That table's journal has been changed or cut short. Restore it from a backup.")


def load_store(folder: Folder) -> Store:
    store = Store(folder, os.urandom)
    store.load()
    if store.line.tip == START:
        raise ProfileError(_DAMAGED)
    return store


def _has_lost_steps(folder: Folder, store: Store) -> bool:
    """More is missing than the one record that a crash may tear."""
    digest, sound = read_note(folder, Digest), store.journal.size
    next_length = int.from_bytes(folder.read(JOURNAL, sound, 4), "big")
    unread = len(folder.read(JOURNAL, sound).rstrip(b"\0"))  # A power cut may leave zeros.
    shrunk = digest is not None and digest.size > sound and digest.hands >= store.standing.hands
    return shrunk or unread > 8 + next_length or next_length > MAX_MESSAGE


def read_night(folder: DiskFolder) -> NightCache:
    size = folder.size(JOURNAL)
    if (cache := read_cache(folder)) and cache.size == size:
        return cache
    store = load_store(folder)
    if _has_lost_steps(folder, store):
        raise ProfileError(_DAMAGED)
    standing = store.standing
    cache = NightCache(
        size=store.journal.size,
        title=standing.title,
        hands=_hands(store.line.records, standing),
        pending={key: owed for key in standing.seats if (owed := pending(store, key))},
        split_off=[
            SplitOffHands(each.id.hex(), each.transcript, _hands(each.records, each.standing))
            for each in store.left_lines.nights()
        ],
    )
    # What other code than the players' made of a hand must not outlast that code.
    if all(is_same_code(record.terms) for record in store.line.records):
        with suppress(ProfileError):  # A full or read-only profile is only slower.
            write_cache(folder, cache)
    return cache


def _hands(records: Sequence[Record], standing: Standing) -> Hands:
    running = retired_by(standing.retirements) if standing.playing else ()
    return Hands(
        keys={name: key for key, name in standing.names.items()},
        tally=standing.tally,
        finished=[record for record in records if isinstance(record, Finished)],
        voids=[record for record in records if isinstance(record, Void)],
        unagreed=tuple(sorted(set(standing.named(standing.unagreed)).difference(running))),
    )


def fresh_digest(folder: Folder) -> Digest | None:
    digest = read_note(folder, Digest)
    return digest if digest and digest.size == folder.size(JOURNAL) else None


def digest_of(store: Store) -> Digest:
    standing = store.standing
    return Digest(
        size=store.journal.size,
        title=standing.title,
        players=tuple(standing.names.values()),
        games=game_titles(store.line.records),
        hands=standing.hands,
        tally=standing.tally,
    )


def game_titles(records: Sequence[Record]) -> tuple[str, ...]:
    played = dict.fromkeys(record.terms for record in records if isinstance(record, Finished))
    return tuple(dict.fromkeys(rule_set_of(terms).title for terms in played))


def is_damaged(folder: Folder) -> bool:
    try:
        return _has_lost_steps(folder, load_store(folder))
    except ProfileError:
        return True


def was_reached(folder: Folder) -> bool:
    """False for what a failed `join` leaves behind."""
    try:
        return bool(folder.size(JOURNAL) or read_note(folder, Digest))
    except ProfileError:
        return True


def surviving_title(folder: Folder) -> str:
    """From whatever still has it, or else empty."""
    with suppress(ProfileError):
        return (read_note(folder, Digest) or read_cache(folder) or load_store(folder).standing).title
    return ""


def is_practice(folder: Folder) -> bool:
    with suppress(ProfileError):
        return bool((notes := read_note(folder, Notes)) and notes.local and notes.bots)
    return False


def has_played_and_stopped(folder: Folder, key: bytes) -> bool:
    """That player has been dealt in at this table, and no hand is running."""
    with suppress(ProfileError):
        standing = load_store(folder).standing
        return key in standing.names and not standing.playing
    return False


def is_in_mid_hand(folder: Folder) -> bool:
    with suppress(ProfileError):
        store = load_store(folder)
        return (store.standing.playing and not store.leave) or _has_lost_steps(folder, store)
    return False


def last_change(folder: DiskFolder, file: str = JOURNAL) -> float:
    """0 if the file is gone."""
    with suppress(OSError):
        return (folder.path / file).stat().st_mtime
    return 0
