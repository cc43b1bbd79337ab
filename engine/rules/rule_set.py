"""All that the engine needs to know of a game, in one declaration."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from engine.rules.cards import CardLook, Face, Seat
from engine.rules.game import Game
from engine.rules.match_state import Entrant, MatchState
from engine.rules.options import Option, Options
from engine.rules.view import View
from engine.words.spelling import listed
from engine.words.text import Text

SEATS = range(2, 7)
MAX_DECK = 120  # A shuffle and its proof must each fit one entry of the log.

Tally = Mapping[Hashable, int]


class Scoring:
    """How hands add up to a match. As it stands: the tally counts wins, and the match never ends."""

    money = False  # The tally is money: each hand's gains sum to zero, and a night is settled up.
    lowest_wins = False
    winner_starts = False  # Else the start rotates.
    latecomers_catch_up = False  # They enter on the highest tally still in.

    def forfeit(
        self, options: Options, tally: Tally, going_on: Sequence[Hashable], forfeits: Sequence[Hashable]
    ) -> Tally:
        """The tallies that change when one or more seats forfeit a hand."""
        if self.money:
            paid = {player: tally[player] + self.stake(options) * len(forfeits) for player in going_on}
            return paid | {player: tally[player] - self.stake(options) * len(going_on) for player in forfeits}
        return {
            player: tally[player] + self.stake(options)
            for player in (forfeits if self.lowest_wins else going_on)
        }

    def stake(self, options: Options) -> int:
        """What a seat that forfeits loses to each seat that goes on."""
        return 1

    def champions(self, options: Options, tally: Tally, hands: int) -> list[Hashable]:
        """Who has won the match, given the tallies of those who have just played hand number `hands`."""
        return []

    def is_out(self, options: Options, tally: int) -> bool:
        return False

    def keeps_tally(self, old: Options, new: Options) -> bool:
        return old == new


class MatchScoring(Scoring):
    """For a game that keeps state from hand to hand. Only its rules have `self.match`."""

    def deal(self, options: Options, match: MatchState) -> None:
        """Prepares the match for a hand. It runs again after a void hand, and must then change nothing."""

    def rebuy(self, options: Options, player: Entrant) -> int:
        """The new money that a player must accept before they are dealt in again."""
        return 0

    def entry(self, options: Options) -> int:
        """If it is not 0, a match is a tournament: each entrant pays this, and the tally is their chips."""
        return 0


@dataclass(frozen=True, slots=True)
class TimedClaim:
    """A choice that only some hands have, so that a quick answer would show that a seat lacks it.

    Every seat's answer is therefore held until `seconds` after the deal. A seat that can claim does so,
    unless its player declines in time. The rules offer both moves in `early` too.
    """

    claim: str
    decline: str
    can: str  # Said to a seat that can claim,
    cannot: str  # and to one that can't.
    seconds: float = 6.0

    @property
    def wait(self) -> Text:
        return Text(
            "Claims go out after {seconds:g} seconds, so that nobody's speed gives their hand away.",
            seconds=self.seconds,
        )


@dataclass(frozen=True, slots=True)
class RuleSet:
    """One version of one way to play a game: all that a package declares."""

    game: str
    rules: str
    version: int  # It fixes the options, the results, the order of requests and the spelling of moves.
    title: str
    summary: str
    unit: str  # What the tally counts.
    deck: tuple[Face, ...]  # In the order in which people see cards: in a hand, a sentence or a menu.
    play: type[Game]  # Its rulebook lies in the same folder, named after `rules`.
    bot: Callable[[View, Random], str] | None = None  # Without one, bots move at random.
    options: tuple[Option, ...] = ()
    scoring: Scoring = Scoring()  # noqa: RUF009 - It has no state.
    warning: str | None = None
    on_timeout: Callable[[View, Random], str] | None = None  # It must tell nothing about a hidden card.
    seats: range = SEATS
    teams: int = 0  # Partners sit alternately: with 2, the odd seats play the even ones.
    short_title: str | None = None  # For a narrow place.
    spellings: Mapping[str, str] = field(default_factory=dict, hash=False)  # From as typed to as spelled.
    timed_claim: TimedClaim | None = None
    narrator: type | str | None = None  # A subclass of `Narrator`, or "module:Class" to load it when needed.
    drawing: str | None = None  # "module:Class", which only the full screen loads.
    plays_like: tuple[str, ...] = ()  # Earlier checksums whose deals it may share, also once built in.
    checksum: str | None = None  # Filled in as a package is loaded.
    easy_bot: Callable[[View, Random], str] | None = None  # Takes the place of `bot` at the easy level.
    synonyms: Callable[[View], Mapping[str, str]] | None = (
        None  # Other words for a verb, or a move, at this turn.
    )
    # By `export --format`: a file's ending, and the "module:function" that writes a hand in it.
    exports: Mapping[str, tuple[str, str]] = field(default_factory=dict, hash=False)
    easy_lapses: float = 0.5  # How often an easy bot moves as if its clock had run out.
    emblem: CardLook | None = None  # The game's card in the lobby: up to three lines of nine columns.

    @property
    def short(self) -> str:
        return self.short_title or self.title

    @property
    def money(self) -> bool:
        return self.scoring.money

    @property
    def keeps_state(self) -> bool:
        return isinstance(self.scoring, MatchScoring)

    @property
    def lowest_wins(self) -> bool:
        return self.scoring.lowest_wins

    @property
    def seats_needed(self) -> Text:
        """Said when too few or too many want to play."""
        if len(self.seats) == 1:
            return Text("{title} is for exactly {count} players.", title=self.title, count=self.seats[0])
        return Text("{title} is for {counts} players.", title=self.title, counts=self.seat_counts)

    @property
    def seat_counts(self) -> str:
        """As in "4", "2 to 6" or "4 or 6"."""
        if self.seats.step > 1 or len(self.seats) < 3:
            return listed(self.seats)
        return Text("{least} to {most}", least=self.seats[0], most=self.seats[-1])

    def seats_for(self, people: int) -> int:
        """How many of these people a hand can seat. 0 if they are too few."""
        return max((count for count in self.seats if count <= people), default=0)

    def teams_of(self, seats: int) -> tuple[tuple[Seat, ...], ...]:
        return tuple([tuple(range(first, seats + 1, self.teams)) for first in range(1, self.teams + 1)])
