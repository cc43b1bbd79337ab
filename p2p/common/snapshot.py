"""What a ui is told: the table as it stands, and what has just happened. Players appear by name."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine import Happening, Terms, View
from protocol.log.calls import Then as Then
from protocol.records import Charge, Finished, Record, Retirement, Unchecked, Void

Wish = Literal["play", "rest", "watch"]
Phase = Literal["joining", "between", "dealing", "playing"]


@dataclass(frozen=True, slots=True)
class Person:
    name: str  # Distinct at this table.
    fingerprint: str
    wish: Wish  # For the next hand. "rest" sits out and keeps the chair.
    chair: int | None  # 1 to 6. None for a watcher, and for one who waits for a chair.
    seat: int | None  # In the running hand, or the last one.
    silent_since: float | None  # None while they are heard, on this line, and able to play.
    bot: bool
    ready: bool  # Has said yes to the deal that is asked for.
    out: bool  # The rules sit them out of this match.
    cheat: bool
    muted: bool
    dropped_by: tuple[str, ...]  # Who has said yes to going on without them.
    host: str | None = None  # For a bot: whose laptop it runs on.
    left_out: bool = False  # They want to play, and all the others have said no. They count as watching.
    key: bytes = b""  # Who they are at every table.
    then: Then = None  # What they would do with the running hand, if they drop anyone.
    catching_up: bool = False  # They want a chair, and count as watching until they hold the table's line.
    has_quit: bool = False  # They are silent because they closed their program, and it said so.
    rebuy: int = 0  # The new money that they are asked to accept, and can't be dealt in without.
    lacks: bool = False  # They have not got the game that is asked for or played, and so sit it out.
    spare: bool = False  # They have a chair and would play, but the next hand has no seat for them.


@dataclass(frozen=True, slots=True)
class Price:
    """Of one way to go on without someone in mid-hand."""

    why_not: str | None  # A sentence, if it can't be done now.
    changes: Mapping[str, int]  # To the tally of each who would stop. Empty if it is free.


@dataclass(frozen=True, slots=True)
class Pending:
    """A hand that this player has a seat in, and has not seen end."""

    hand: int
    most: int  # The money that it can cost them, as a positive number.


@dataclass(frozen=True, slots=True)
class Ask:
    """A deal that has been asked for."""

    by: str
    terms: Terms
    change: bool  # Not the terms that this player last accepted, so they are dealt in only on a yes.
    roster: tuple[str, ...]
    missing: tuple[str, ...]  # Who has not said yes.
    starts_at: float | None  # When the countdown ends.


@dataclass(frozen=True, slots=True)
class Apart:
    """The table has split, and these players are on another line, which this peer has checked."""

    players: tuple[str, ...]
    preferred: bool  # Theirs is the line to be on. Otherwise it is for them to come.
    terms: Terms  # Those of `price`.
    majority: bool = False  # They are more than half of the other players.
    unasked: bool = False  # This peer moves there by itself, with its fellow players. Nobody need be asked.
    why_not: str | None = None  # A sentence, if this player can't rejoin them.
    changes: Mapping[str, int] = field(default_factory=dict)  # All that rejoining would do to the tallies.
    then: Then = None  # What they did with the hand at the split.
    price: int | None = None  # What they charge this player, if they retired them. To rejoin agrees to it.
    replaces: int | None = None  # The hand whose result rejoining would replace with theirs.
    split_off: int = 0  # How many hands rejoining would turn into a night of their own.
    gives_up: bool = False  # They have given up a tournament in which this player had chips.
    left_behind: bool = False  # Theirs is preferred, and went on without this player from this very hand.

    @property
    def needs_answer(self) -> bool:
        return self.preferred and not self.unasked and not self.why_not


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Times are on the clock that the core is handed: `time.monotonic()`, outside the simulator."""

    table: str  # The id, in hex.
    title: str
    terms: Terms
    phase: Phase  # "joining" until this peer has caught up; "dealing" until the deck's proofs hold.
    me: Person
    people: tuple[Person, ...]  # By chair, then those who wait, then watchers. `me` is among them.
    roster: tuple[str, ...]  # The seats of the running hand, or the last one.
    hand: int  # The number of the running hand, or the last one; 0 before the first.
    # Between hands, the end of the last one. `legal` is empty unless a move can be made now.
    view: View | None
    turn: int  # Differs for each decision that a seat is asked for.
    shuffled: tuple[str, ...]  # Who has shuffled this hand's deck so far.
    words: str | None  # Set once this peer has checked every proof of the deal.
    awaited: tuple[str, ...]  # Whose entry or signature comes next.
    waiting: tuple[str, ...]  # Silent players who hold the table up.
    ask: Ask | None
    apart: Apart | None
    tally: Mapping[str, int]
    records: Sequence[Record]  # The whole night.
    charges: tuple[Charge, ...]
    clock: int  # Seconds for a move; 0 for none.
    paused_by: str | None
    progress: tuple[int, int] | None  # Steps checked, and steps to reach, while catching up.
    next_clock: int | None = None  # A shorter clock, which waits for the next hand.
    retired: tuple[str, ...] = ()  # Those of the roster whom the hand has gone on without.
    leaving: tuple[str, ...] = ()  # Those of the running hand who have asked to leave it.
    # When the hand goes on without each, on a vote to play on, unless they play. It may name this player.
    countdowns: Mapping[str, float] = field(default_factory=dict)
    called_off: int = 0  # It rises whenever somebody says no to a deal. Each hand starts it again.
    remaking: bool = False  # Those who stay are shuffling the cards that a stopped seat had locked.
    unagreed: tuple[str, ...] = ()  # Who was retired without their signature, and has given none since.
    # The ids of the nights that this laptop played on lines that it has left.
    split_off: tuple[str, ...] = ()
    kept: Mapping[int, str] = field(default_factory=dict)  # By chair: who is resting, away or left out.
    may_show: tuple[str, ...] = ()  # Between hands: this player's hidden cards, until they show them.
    teams: tuple[tuple[str, ...], ...] = ()  # Of the next hand, once it has enough players.
    teams_restart: bool = False  # To deal with those would give up the match for a new one.
    entrants: tuple[str, ...] = ()  # Who is still in a tournament that is under way, here or not.
    lacking: str | None = None  # What to install, if this player `lacks` the game.
    unchecked: tuple[Unchecked, ...] = ()  # Not among `records`. While they are played, `phase` is "between".

    @property
    def in_hand(self) -> bool:
        """Whether this player has a seat in a running hand."""
        return self.phase in ("dealing", "playing") and self.me.name in self.playing

    @property
    def has_vote(self) -> bool:
        """Whether this player, or a bot of theirs, has a seat in a running hand."""
        bots = (each.name for each in self.people if each.host == self.me.name)
        return self.in_hand or (self.phase in ("dealing", "playing") and any(map(self.playing.count, bots)))

    @property
    def has_live_hand(self) -> bool:
        """As `in_hand`, unless the others have already gone on from that hand without this player."""
        return self.in_hand and not (self.apart and self.apart.left_behind)

    @property
    def playing(self) -> tuple[str, ...]:
        return tuple(name for name in self.roster if name not in self.retired)

    def concedes(self, names: Collection[str]) -> bool:
        """Whether to go on without them loses the hand for one team, which no tally of theirs may show."""
        teams = self.view.teams if self.view and self.phase == "playing" else ()
        return sum(any(self.roster[seat - 1] in names for seat in team) for team in teams) == 1


@dataclass(frozen=True, slots=True)
class Changed:
    """The snapshot may differ. One follows every run of other events."""


@dataclass(frozen=True, slots=True)
class Dealt:
    """Every proof of a hand's deal holds."""

    hand: int
    terms: Terms
    roster: tuple[str, ...]
    words: str
    rebought: Mapping[str, int] = field(default_factory=dict)  # Who has put up how much new money for it.


@dataclass(frozen=True, slots=True)
class Happened:
    """New lines of the hand's history, and this seat's view after them."""

    happenings: tuple[Happening, ...]
    roster: tuple[str, ...]
    view: View


@dataclass(frozen=True, slots=True)
class Ended:
    record: Finished
    view: View


@dataclass(frozen=True, slots=True)
class Voided:
    record: Void


@dataclass(frozen=True, slots=True)
class Retired:
    """The hand goes on without some of its players."""

    retirement: Retirement


@dataclass(frozen=True, slots=True)
class Dropped:
    """The table has left this player out."""

    by: tuple[str, ...]
    changes: Mapping[str, int]  # What this player is charged for it. Empty if nothing.
    then: Then = None  # What they did with the running hand. If they played on, `Retired` follows.


@dataclass(frozen=True, slots=True)
class Caught:
    charge: Charge


@dataclass(frozen=True, slots=True)
class Said:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Showed:
    """A player has opened cards that they were left with, and the proof holds."""

    name: str
    hand: int
    faces: tuple[str, ...]
    view: View  # The end of that hand as a watcher sees it, with these cards turned up.


@dataclass(frozen=True, slots=True)
class Notice:
    """A sentence for the player about something that the client had to do."""

    text: str


@dataclass(frozen=True, slots=True)
class Stopped:
    """This peer can't go on, as when its disk is full. The last event."""

    reason: str


Event = (
    Changed
    | Dealt
    | Happened
    | Ended
    | Voided
    | Retired
    | Dropped
    | Caught
    | Said
    | Showed
    | Notice
    | Stopped
)
