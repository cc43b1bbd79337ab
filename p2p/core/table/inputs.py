"""What the seating is worked out from: the user's choices, and the facts that the peer knows."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from msgspec import Struct, structs

from p2p.core.hand import OwnHand
from p2p.core.log.store import Store
from p2p.core.sync.catch_up import CatchUp
from p2p.core.sync.forks import Forks
from p2p.core.sync.presence import Presence
from p2p.core.sync.sides import Side
from p2p.core.sync.status import Status, Wishes
from protocol.log.calls import Leave
from protocol.log.entries import START, Position
from protocol.log.standing import Standing


@dataclass(frozen=True, slots=True)
class Choices:
    """What this peer's user wants."""

    wishes: Wishes  # The part that the others are told.
    muted: frozenset[bytes] = frozenset()
    until_back: frozenset[bytes] = frozenset()  # Those who are dropped for their silence.
    began: Position | None = None  # The call that dealt the hand, in or after which the wishes were made.
    roster: tuple[bytes, ...] = ()  # Of the last call, when they were made.
    clock: int = 0  # The seconds in force. Those in `wishes` are the table's latest setting.
    # Since which `began` and `playing`, for the coming hand.
    clock_fixed: tuple[Position, bool] | None = None
    is_new: bool = False  # It has just joined, and accepts the terms that it is first shown.

    def wishing(self, **changes: Any) -> "Choices":
        wishes = structs.replace(self.wishes, **changes)
        return self if wishes == self.wishes else replace(self, wishes=wishes)


class Member(NamedTuple):
    """What one person's status means on this peer's line."""

    wishes: Wishes
    current: bool  # It was made on this line, since the last deal.
    needs_call: bool  # Under the last call.
    knows_deal: bool  # They hold the call that made that deal, or have signed it.
    on_line: bool  # Their own last call is on this line.


class Stops(NamedTuple):
    """Who has stopped playing the running hand, other than by silence or cheating."""

    leaves: Mapping[bytes, Leave] = {}  # Those that cover their price.
    unable: Mapping[bytes, float] = {}  # Who is here, but can't play on, and since when.
    stalling: Set[bytes] = frozenset()
    overdue: Set[bytes] = frozenset()  # Whose countdown has ended, so that one vote to play on is enough.


class Facts(Struct, frozen=True):
    """All that the seating depends on, besides this peer's own choices."""

    me: bytes
    standing: Standing
    dealt: bool  # The running hand's cards are, so that stopping has a price.
    others: Mapping[bytes, Member]  # The last call's players, and whoever else is present.
    cheats: Set[bytes]
    unanswered: bool  # There is evidence that no call has named.
    silent: Mapping[bytes, float]  # Since when.
    apart: Mapping[bytes, float]  # Who is on another line, and since when.
    stopped: Stops
    side: Side | None  # Those on another line whom the user is told of.
    links: Set[bytes]
    joining: bool
    follows: bool  # This peer takes its guide's line.
    keeps_guide: bool
    leave: Leave | None  # This peer's own.
    is_lost: bool  # It lacks a secret of the running hand, or its package.
    needs_call: bool
    may_be_dealt_in: bool  # By a call that it has signed, or in a hand that its journal has lost.

    @property
    def absent(self) -> Mapping[bytes, float]:
        return {**self.stopped.unable, **self.apart, **self.silent}

    @property
    def is_moving(self) -> bool:
        """This peer is about to change lines, so nothing new is begun on this one."""
        return bool(self.side and self.side.leaves_now)


def facts_of(
    me: bytes,
    store: Store,
    presence: Presence,
    forks: Forks,
    catch_up: CatchUp,
    hand: OwnHand,
    *,
    stopped: Stops,
    side: Side | None,
    has_open_call: bool,
) -> Facts:
    standing = store.standing

    def member(status: Status) -> Member:
        on_line = status.call != START and store.line.holds(status.call)
        current = on_line and status.call.number >= standing.began.number
        return Member(
            wishes=status.wishes,
            current=current,
            needs_call=status.wishes.needs_call and status.call == standing.call,
            knows_deal=current or standing.began in status.opens,
            on_line=on_line,
        )

    deal = store.replica.deal if standing.playing else None
    return Facts(
        me=me,
        standing=standing,
        dealt=bool(deal and deal.dealt),
        others={
            key: member(heard.status)
            for key, heard in presence.heard.items()
            if key in standing.roster or key not in presence.silent
        },
        cheats=store.evidence.cheats | standing.cheats,
        unanswered=bool(store.evidence.unanswered()),
        silent=dict(presence.silent),
        apart=dict(forks.apart),
        stopped=stopped,
        side=side,
        links=frozenset(catch_up.links),
        joining=catch_up.joining,
        follows=catch_up.following,
        keeps_guide=catch_up.keeps_guide,
        leave=store.leave,
        is_lost=hand.is_lost,
        needs_call=hand.needs_call and not hand.is_lost,
        may_be_dealt_in=has_open_call or hand.has_later_secrets,
    )
