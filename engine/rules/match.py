"""What is carried from hand to hand: the tally, the starter, who sits out, and a game's own state."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from engine.rules.cards import Seat
from engine.rules.guard import guarded
from engine.rules.match_state import Entrant, MatchState
from engine.rules.options import Terms
from engine.rules.rule_set import MatchScoring, Scoring
from engine.rules.terms import entry_of, rule_set_of
from engine.rules.view import Result

T = TypeVar("T")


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
    state: Mapping[str, int] = field(default_factory=dict)  # The game's own, for the table
    states: Mapping[Any, Mapping[str, int]] = field(default_factory=dict)  # and for each player.
    is_new: bool = False  # The hand just dealt began the match, in a game that keeps state.
    rebought: Mapping[Any, int] = field(default_factory=dict)  # The new money in that hand.

    @property
    def out(self) -> frozenset[Any]:
        """Who must sit out until the match is over. To deal one of them in starts a new match."""
        return frozenset(player for player in self.tally if not self.admits(player))

    @property
    def is_closed(self) -> bool:
        """A tournament has begun and is not over. Whoever has not entered it is as good as out."""
        return bool(self.tally and not self.champions and entry_of(self.terms))

    def admits(self, player: Hashable) -> bool:
        if player not in self.tally:
            return not self.is_closed
        return bool(self.champions) or not self._scoring.is_out(dict(self.terms.options), self.tally[player])

    @property
    def still_in(self) -> list[Any]:
        return list(filter(self.admits, self.tally)) if self.is_closed else []

    def is_still_in(self, player: Hashable) -> bool:
        """Whether they have chips in a tournament that is under way."""
        return self.is_closed and self.admits(player)

    def sits_out(self, player: Hashable) -> bool:
        """Whether the others go on without them, unasked. For a new tournament they wait for an answer."""
        return not self.admits(player) or (not entry_of(self.terms) and self.rebuy(player) > 0)

    def is_new_money(self, player: Hashable) -> bool:
        """Whether they would come into a running game for money with a first buy-in."""
        return bool(self.states) and player not in self.tally and self._scoring.money

    def rebuy(self, player: Hashable) -> int:
        """What that player must accept before they are dealt in. The terms stand for their first buy-in."""
        if entry := entry_of(self.terms):
            return entry if self.players and not self.is_still_in(player) else 0
        if isinstance(scoring := self._scoring, MatchScoring) and player in self.tally:
            return scoring.rebuy(dict(self.terms.options), self._entrant(player))
        return 0

    @property
    def money(self) -> dict[Any, int]:
        """What each entrant wins or loses, if a tournament stops here. Chips share what is no prize yet."""
        if not (self.tally and (entry := entry_of(self.terms))):
            return {}
        pool = entry * len(self.tally)
        prizes = {player: max(self._entrant(player).state.get("prize", 0), 0) for player in self.tally}
        if sum(prizes.values()) > pool:
            prizes = dict.fromkeys(prizes, 0)
        chips = {player: tally for player, tally in self.tally.items() if tally > 0}
        shares = in_proportion(pool - sum(prizes.values()), chips or dict.fromkeys(prizes, 1))
        return {player: prize + shares.get(player, 0) - entry for player, prize in prizes.items()}

    def for_hand(self) -> MatchState | None:
        """As the rules of the hand just dealt are given it."""
        if not isinstance(self._scoring, MatchScoring):
            return None
        seats = {seat: self._entrant(player) for seat, player in enumerate(self.players, 1)}
        away = tuple(map(self._entrant, self._away))
        return MatchState(seats, away, dict(self.state), self.hands + 1, self.first)

    def change(self, terms: Terms) -> "Match":
        same_rules = replace(terms, options=()) == replace(self.terms, options=())
        same_pool = terms == self.terms or not (entry_of(terms) or entry_of(self.terms))
        if (
            same_rules
            and same_pool
            and self._scoring.keeps_tally(dict(self.terms.options), dict(terms.options))
        ):
            return replace(self, terms=terms)
        return Match(terms)

    def deal(self, players: Sequence[Hashable]) -> "Match":
        match = self._restarted() if self.champions or not all(map(self.admits, players)) else self
        dealt = match._seated(players)
        if state := dealt.for_hand():
            dealt = dealt._with(state := prepared(self.terms, state))
            dealt = replace(dealt, first=state.first, hands=state.number - 1)
        rebought = {} if entry_of(self.terms) else {each: n for each in players if (n := match.rebuy(each))}
        is_new = bool(state) and (not match.tally or dealt.hands < match.hands)
        return replace(dealt, is_new=is_new, rebought=rebought)

    def finish(self, result: Result, first: Seat) -> "Match":
        after = dict(zip(self.players, result.tally, strict=True))
        match = self._with(result.match) if result.match else replace(self, tally={**self.tally, **after})
        rivals = dict(match.tally) if self.is_closed else after
        return replace(
            match,
            champions=tuple(self._scoring.champions(dict(self.terms.options), rivals, self.hands + 1)),
            hands=self.hands + 1,
            up_to_date=self._shared(frozenset(self.players)),
            last_starter=self.players[first - 1],
            last_winners=tuple(self.players[seat - 1] for seat in result.winners),
        )

    def give_up(self, changes: Sequence[int]) -> "Match":
        """The hand does not count, but `changes` are added to the tally, by seat."""
        if self.is_closed and not self.hands and not any(changes):
            return self._restarted()  # Nobody has entered a tournament until one of its hands counts.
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

    @property
    def _away(self) -> list[Any]:
        return sorted(self.tally.keys() - set(self.players))

    def _seated(self, players: Sequence[Hashable]) -> "Match":
        tally = {**dict.fromkeys(players, 0), **self.tally}
        if self._scoring.latecomers_catch_up and self.hands:
            highest = max((tally[player] for player in self.up_to_date - self.out), default=0)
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

    def _entrant(self, player: Hashable) -> Entrant:
        return Entrant(self.tally[player], dict(self.states.get(player, {})))

    def _with(self, state: MatchState) -> "Match":
        """If the game has begun a new match, it has nobody away."""
        entrants = dict(zip((*self.players, *self._away), state.entrants, strict=False))
        tally = {player: each.tally for player, each in entrants.items()}
        states = {player: each.state for player, each in entrants.items()}
        return replace(self, tally=tally, states=states, state=state.state)

    def _restarted(self) -> "Match":
        if isinstance(self._scoring, MatchScoring):
            return Match(self.terms, players=self.players)
        zeros = dict.fromkeys(self.tally, 0)
        return replace(self, tally=zeros, champions=(), hands=0, up_to_date=frozenset())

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


def prepare(terms: Terms, before: MatchState) -> MatchState:
    """The state with which a hand is dealt. Raises if the game's `deal` does, or breaks the bounds."""
    match = before.copy()
    if isinstance(scoring := rule_set_of(terms).scoring, MatchScoring):
        scoring.deal(dict(terms.options), match)
    return match.checked(before)


# A call must still deal the hand, with the state as it was. `Hand` then finds the fault, and is void.
prepared = guarded(prepare, lambda terms, before: before)


def in_proportion(amount: int, weights: Mapping[T, int]) -> dict[T, int]:
    """Whole shares of `amount`. The remainder goes one each, in order."""
    shares = {key: weight * amount // sum(weights.values()) for key, weight in weights.items()}
    odd = amount - sum(shares.values())
    return {key: share + (place < odd) for place, (key, share) in enumerate(shares.items())}
