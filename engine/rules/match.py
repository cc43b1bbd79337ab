"""What is carried from hand to hand: the tally, the starter and who sits out."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.rules.cards import Seat
from engine.rules.options import Terms
from engine.rules.rule_set import Scoring
from engine.rules.terms import rule_set_of
from engine.rules.view import Result


@dataclass(frozen=True, slots=True)
class Match:
    """Players are any hashable ids. `deal` begins a hand, and `finish`, `give_up` or `void` ends it."""

    terms: Terms
    tally: Mapping[Any, int] = field(default_factory=dict)
    champions: tuple[Any, ...] = ()  # Set if the last hand ended the match.
    players: tuple[Any, ...] = ()  # Of the running hand, or the last one, by seat.
    first: Seat | None = None  # The starter of the hand just dealt; None for a lot.
    hands: int = 0  # Finished in this match.
    up_to_date: frozenset[Any] = frozenset()  # Who played the last finished hand, or has entered since.
    last_starter: Any = None
    last_winners: tuple[Any, ...] = ()

    @property
    def out(self) -> frozenset[Any]:
        """Who must sit out until the match is over. To deal one of them in starts a new match."""
        if self.champions:
            return frozenset()
        scoring, options = self._scoring, dict(self.terms.options)
        return frozenset(player for player, tally in self.tally.items() if scoring.is_out(options, tally))

    def change(self, terms: Terms) -> "Match":
        same_rules = replace(terms, options=()) == replace(self.terms, options=())
        if same_rules and self._scoring.keeps_tally(dict(self.terms.options), dict(terms.options)):
            return replace(self, terms=terms)
        return Match(terms)

    def deal(self, players: Sequence[Hashable]) -> "Match":
        out = self.out
        if self.champions or not out.isdisjoint(players):
            zeros = dict.fromkeys(self.tally, 0)
            return replace(self, tally=zeros, champions=(), hands=0, up_to_date=frozenset()).deal(players)
        tally = {**dict.fromkeys(players, 0), **self.tally}
        if self._scoring.latecomers_catch_up and self.hands:
            highest = max((tally[player] for player in self.up_to_date - out), default=0)
            tally |= {
                player: max(tally[player], highest) for player in players if player not in self.up_to_date
            }
        return replace(
            self,
            tally=tally,
            players=tuple(players),
            first=self._starter(players),
            up_to_date=self._shared(self.up_to_date.union(players)),
        )

    def finish(self, result: Result, first: Seat) -> "Match":
        after = dict(zip(self.players, result.tally, strict=True))
        return replace(
            self,
            tally={**self.tally, **after},
            champions=tuple(self._scoring.champions(dict(self.terms.options), after, self.hands + 1)),
            hands=self.hands + 1,
            up_to_date=self._shared(frozenset(self.players)),
            last_starter=self.players[first - 1],
            last_winners=tuple(self.players[seat - 1] for seat in result.winners),
        )

    def give_up(self, changes: Sequence[int]) -> "Match":
        """The hand does not count, but `changes` are added to the tally, by seat."""
        after = {
            player: self.tally[player] + change for player, change in zip(self.players, changes, strict=True)
        }
        return replace(self, tally={**self.tally, **after}, last_starter=None, last_winners=())

    def void(self, going_on: Sequence[Hashable], forfeits: Sequence[Hashable]) -> "Match":
        """As `give_up`, for stored logs of versions 1 and 2."""
        tally = dict(self.tally)
        if forfeits:
            tally |= self._scoring.forfeit(dict(self.terms.options), self.tally, going_on, forfeits)
        return replace(self, tally=tally, last_starter=None, last_winners=())

    @property
    def _scoring(self) -> Scoring:
        return rule_set_of(self.terms).scoring

    def _shared(self, up_to_date: frozenset[Any]) -> frozenset[Any]:
        """A peer keeps the match as it stood at every hand, and this set seldom changes."""
        return self.up_to_date if up_to_date == self.up_to_date else up_to_date

    def _starter(self, players: Sequence[Hashable]) -> Seat | None:
        seats = {player: seat for seat, player in enumerate(players, 1)}
        if self._scoring.winner_starts and self.last_winners and self.last_winners[0] in seats:
            return seats[self.last_winners[0]]
        if self.last_starter in seats:
            return seats[self.last_starter] % len(seats) + 1
        return None
