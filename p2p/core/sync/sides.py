"""When the table has split: the side that this player is told of, and whether this peer joins it unasked."""

from collections.abc import Set
from typing import NamedTuple

from engine.text import Text
from p2p.core.log.left_lines import transcript_name
from p2p.core.log.store import Store
from p2p.core.log.two_lines import Split, compare
from p2p.core.sync.forks import Forks
from p2p.core.sync.presence import Presence
from p2p.storage.disk import Folder
from protocol.log.entries import Position

SHOWN_FOR = 0.3  # So that a face is told of the split before this peer moves.
WAIT_FOR_FELLOWS = 5.0


class Side(NamedTuple):
    players: frozenset[bytes]  # Who is here, and on that line.
    guide: bytes  # The one of them whose line is meant.
    split: Split
    preferred: bool
    unasked: bool  # This peer needs no yes to move to it.
    leaves_now: bool  # And does not stay for those with whom it came.


def why_not_rejoin(side: Side) -> Text | None:
    if side.split.forbidden:
        hand = side.split.shared.hands + 1
        return Text(
            "To rejoin would undo hand {hand}, which was played to its end. They can rejoin you.", hand=hand
        )
    return None if side.split.first else Text("They have not gone on without you. They can rejoin you.")


class Sides:
    def __init__(self, me: bytes, host: bytes | None, store: Store, presence: Presence, forks: Forks) -> None:
        self.side: Side | None = None
        self._me, self._host, self._store, self._presence, self._forks = me, host, store, presence, forks
        self._compared: dict[tuple[Position, Position], Split] = {}
        self._ready_since: float | None = None

    def review(self, muted: Set[bytes], now: float) -> None:
        head, heads = self._store.head, self._heads()
        self._compared = {(head, at): self._compare(key, at) for key, at in heads.items()}
        splits = {key: self._compared[head, at] for key, at in heads.items()}
        sides = (self._side(key, splits) for key in sorted(splits))
        told = [side for side in sides if self._is_known(side.split) or self._heeds(side.guide, muted)]
        self.side = max(
            told, key=lambda side: (side.unasked, side.preferred, heads[side.guide]), default=None
        )
        if not (self.side and self.side.leaves_now and self._may_leave_hand(self.side.split)):
            self._ready_since = None
        elif self._ready_since is None:
            self._ready_since = now

    def is_time_to_move(self, now: float) -> bool:
        """Once this peer has gone, those who lack its last steps might never see their hand end."""
        if self._ready_since is None or self.side is None:
            return False
        store = self._store
        fellows = filter(None, map(self._presence.status, filter(self._forks.is_with_us, store.players)))
        is_needed = any(each.head < store.head and store.line.holds(each.head) for each in fellows)
        waits = is_needed and self.side.split.split_off and not self._host
        return now - self._ready_since >= (WAIT_FOR_FELLOWS if waits else SHOWN_FOR)

    def move(self, side: Side, folder: Folder) -> None:
        store, reached = self._store, self._forks.reached[side.guide]
        if store.line.last_shared(reached.other.line, reached.step.number) < store.head.number:
            folder.replace(transcript_name(store.head), store.transcript(store.head))
        store.move_to(reached.other, reached.step.number)
        self._forks.clear()
        self.side = self._ready_since = None

    def _heads(self) -> dict[bytes, Position]:
        """Of those whose line has been checked, and of players who wait at a step of this one."""
        line = self._store.line
        heads = {key: each.step for key, each in self._forks.reached.items() if each.is_checked}
        heads = {key: at for key, at in heads.items() if not line.holds(at)}
        for key, heard in self._presence.heard.items():
            status = heard.status
            if status.wishes.stays_apart and key in line.standing.names and status.call < line.standing.call:
                heads |= {key: status.head} if status.head.number and line.holds(status.head) else {}
        return {key: at for key, at in heads.items() if self._presence.is_present(key)}

    def _compare(self, key: bytes, at: Position) -> Split:
        line = self._store.line
        other = line if line.holds(at) else self._forks.reached[key].other.line
        return self._compared.get((line.tip, at)) or compare(self._me, line, other, at.number)

    def _side(self, guide: bytes, splits: dict[bytes, Split]) -> Side:
        split, standing = splits[guide], self._store.standing
        players = frozenset(key for key in splits if splits[key].first == split.first)
        preferred = split.preferred and self._is_known(split)
        if self._host:
            follows = guide == self._host and bool(preferred or split.signers)
            return Side(players, guide, split, preferred, follows, follows)
        here = [key for key in split.shared.roster if self._forks.is_with_us(key) and key not in splits]
        people = sum(not standing.hosts.get(key) for key in here)
        unasked = (
            preferred
            and not split.replaces
            and split.price is None
            and not (split.overturns and people + 1 > split.people)  # Or a loser could undo a hand alone.
            and not (split.first and self._store.left_lines.began_with(split.first))
        )
        return Side(
            players,
            guide,
            split,
            preferred,
            unasked,
            unasked and (self._me in split.shared.roster or not people),
        )

    def _is_known(self, split: Split) -> bool:
        """Whether it is the work of anyone who has played here. Strangers count only for one left alone."""
        known = self._store.standing.names.keys() - self._store.evidence.cheats
        if split.only_adds and not any(map(self._forks.is_with_us, self._store.players)):
            return True
        return not split.signers or not known.isdisjoint(split.signers)

    def _heeds(self, stranger: bytes, muted: Set[bytes]) -> bool:
        is_welcome = stranger not in muted and stranger not in self._store.evidence.cheats
        return is_welcome and self._forks.heeds_strangers

    def _may_leave_hand(self, split: Split) -> bool:
        """A hand that was dealt after the split is played out first, if it can be."""
        standing = self._store.standing
        if self._host or not standing.playing or standing.began == split.shared.began:
            return True
        others = set(standing.roster) - {self._me}
        return self._me not in standing.roster or not all(map(self._forks.is_with_us, others))
