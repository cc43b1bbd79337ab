"""What a line has settled, apart from the cards: who plays what, under which names, for what tally."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from engine import BadTerms, MissingGame, Seat, Terms
from engine.rules.hand import Hand
from engine.rules.match import Match
from engine.rules.terms import check_terms, is_same_code, rule_set_of, what_to_install
from engine.words.text import Text
from protocol.log import old_calls
from protocol.log.calls import (
    VERSION,
    AnyCall,
    BadCall,
    Call,
    CannotJudge,
    NewerCall,
    Outcome,
    StateCall,
    state_hash,
)
from protocol.log.entries import START, Position, Step
from protocol.log.read_calls import closed_call
from protocol.records import Finished, Placing, Record, Retirement, Unchecked, Void
from protocol.text import outline

MAX_NAMES = 256

_NO_HAND = "a call with an outcome for no hand"


@dataclass(frozen=True, slots=True)
class Standing:
    """Changes only at a call and at a hand's last step."""

    table: bytes
    title: str
    match: Match
    names: Mapping[bytes, str]  # Of everyone ever listed. A name is one key's for the whole line.
    roster: tuple[bytes, ...]  # Of the last call.
    call: Position
    began: Position  # The last call that did more than let a hand go on.
    playing: bool = False
    hands: int = 0
    cheats: frozenset[bytes] = frozenset()  # Whom the calls have named evidence against.
    evidence: frozenset[bytes] = frozenset()  # The hashes that they named: one for each cheat.
    retirements: tuple[Retirement, ...] = ()  # Since `began`.
    version: int = 1  # The highest of its calls.
    hosts: Mapping[bytes, bytes | None] = field(default_factory=dict)  # None for a person.
    unagreed: frozenset[bytes] = frozenset()  # Who was retired for silence, and has signed no call since.
    unchecked: tuple[Unchecked, ...] = ()  # They count among `hands`.

    @classmethod
    def opened_by(cls, step: Step) -> "Standing":
        if step.previous != START:
            raise BadCall("a first step that follows another")
        call, at = closed_call(step, step.point.hash), step.point
        (opener,) = call.players
        if opener.tally or call.evidence or isinstance(call, StateCall):
            raise BadCall("a first call with a tally or evidence")
        if call.then:
            raise BadCall(_NO_HAND)
        try:
            match = Match(_checked_terms(call))
        except CannotJudge:
            match = Match(replace(call.terms.unpacked(), unchecked=True))
        names, hosts = {opener.key: opener.name}, _hosts_after({}, call)
        return cls(at.hash, call.title, match, names, call.roster, at, at, version=call.version, hosts=hosts)

    @property
    def terms(self) -> Terms:
        return self.match.terms

    @property
    def seats(self) -> tuple[bytes, ...]:
        """By seat, the players of the hand that `began` dealt. The roster lacks those who have retired."""
        return self.match.players if self.retirements else self.roster

    @property
    def tally(self) -> dict[str, int]:
        return self._by_name(self.match)

    @property
    def rebought(self) -> dict[str, int]:
        return {self.names[key]: amount for key, amount in self.match.rebought.items()}

    def named(self, keys: Iterable[bytes]) -> tuple[str, ...]:
        return tuple(map(self.names.__getitem__, keys))

    def checked(self, records: Iterable[Record]) -> tuple[Record, ...]:
        return tuple(each for each in records if not any(hands.covers(each) for hands in self.unchecked))

    def new_hand(self, first: Seat) -> Hand:
        """The one that `began` dealt, at its start."""
        tally = [self.match.tally[key] for key in self.seats]
        return Hand(self.terms, len(tally), first, tally, self.match.for_hand())

    def match_for(self, roster: Sequence[bytes], terms: Terms, outcome: Outcome | None) -> Match:
        """The match whose tallies and state a call must give."""
        given_up = self.match.give_up(outcome.changes) if outcome and outcome.then == "redeal" else None
        return self._match_after(roster, terms, given_up)

    def after_call(
        self, call: AnyCall, point: Position, culprits: Mapping[bytes, bytes]
    ) -> tuple["Standing", Void | None]:
        """`culprits` has the author of each piece of evidence that holds on this line, by its hash.

        An outcome's amounts are taken as stated. Only the hand can check them, and `Replica` does.
        """
        roster, terms, cheats = call.roster, _checked_terms(call), self._named_cheats(call, culprits)
        with judged_under(terms):
            self._check_roster(roster, terms)
            self._check_outcome(call)
            retirements = (*self.retirements, *self._retirement(call, cheats))
            given_up, void = self._give_up(call, cheats, retirements)
            match = self._match_after(roster, terms, given_up)
            if any(place.tally != match.tally.get(place.key, 0) for place in call.players):
                raise BadCall("a call with a wrong tally")
            if (call.state if isinstance(call, StateCall) else None) != state_hash(match):
                raise BadCall("a call with a wrong state of the match")
        silent = [stop.key for stop in call.stops if not stop.leave] if isinstance(call, Call) else []
        after = replace(self, match=match, unagreed=self.unagreed.union(silent)).signed(call, point, culprits)
        if self.playing and not void:
            return replace(after, retirements=retirements), None
        return replace(after, retirements=(), began=point, playing=_fills(roster, terms)), void

    def signed(self, call: AnyCall, point: Position, culprits: Mapping[bytes, bytes]) -> "Standing":
        """With what a call settles under any rules."""
        roster, cheats = call.roster, self._named_cheats(call, culprits)
        if call.version < self.version == VERSION:
            raise BadCall("a call of an older version than the one before it")
        after = replace(
            self,
            names=self._names_after(call),
            roster=roster,
            call=point,
            version=max(self.version, call.version),
            hosts=_hosts_after(self.hosts, call),
            unagreed=self.unagreed.difference(roster, cheats),
        )
        if cheats:
            after = replace(after, cheats=self.cheats | cheats, evidence=self.evidence.union(call.evidence))
        return after

    def after_hand(self, hand: Hand, words: str, shuffles: int, head: bytes) -> tuple["Standing", Record]:
        result = hand.result
        assert result
        if result.error:
            changes = hand.unplayed(()) if self.version == VERSION else ()
            paying = self._gone(self.roster) if changes else []
            match = self.match.give_up(changes) if changes else self.match.void(self.roster, ())
            void = replace(self._void(match, self.roster, paying), by=(), error=result.error)
            return replace(self, match=match, playing=False), replace(void, changes=changes)
        match = self.match.finish(result, hand.first)
        after = replace(self, match=match, playing=False, hands=self.hands + 1)
        totals = zip(self.seats, result.tally, strict=True)
        return after, Finished(
            number=after.hands,
            terms=self.terms,
            players=self.named(self.seats),
            words=words,
            shuffles=shuffles,
            result=result,
            gains=tuple(total - self.match.tally[key] for key, total in totals),
            tally=after.tally,
            champions=self.named(match.champions),
            head=head,
            retirements=self.retirements,
            version=self.version,
            bots=self._bots(self.hosts),
            **self._stakes(match),
        )

    def _named_cheats(self, call: AnyCall, culprits: Mapping[bytes, bytes]) -> frozenset[bytes]:
        if not all(named in culprits for named in call.evidence):
            raise BadCall("a call that names evidence which is missing")
        cheats = frozenset(culprits[named] for named in call.evidence)
        if len(cheats - self.cheats) != len(call.evidence):
            raise BadCall("a call that names one cheat twice")
        if any(key in cheats or key in self.cheats for key in call.roster):
            raise BadCall("a call that lists a cheat")
        return cheats

    def _check_roster(self, roster: tuple[bytes, ...], terms: Terms) -> None:
        if not self.playing:
            if len(roster) < 2:
                raise BadCall("a call for a hand with one player")
            if not _fills(roster, terms):
                raise BadCall("a call for a number of players that the game is not for")
        elif roster != tuple(key for key in self.roster if key in roster):
            raise BadCall("a call that adds or moves a player in mid-hand")
        elif terms != self.terms:
            raise BadCall("a call that changes the game in mid-hand")

    def _check_outcome(self, call: AnyCall) -> None:
        if call.then and not self.playing:
            raise BadCall(_NO_HAND)
        if not isinstance(call, Call):
            return
        if call.outcome is None:
            if self.playing and call.roster != self.roster:
                raise BadCall("a call that leaves a seat out of a hand, and has no outcome")
        elif call.then == "redeal" and len(call.outcome.changes) != len(self.seats):
            raise BadCall("a call that deals again without an amount for each seat")
        elif call.stops and [stop.key for stop in call.stops] != self._left_out(call.roster):
            raise BadCall("a call whose prices are not for the seats that it leaves out")

    def _names_after(self, call: AnyCall) -> Mapping[bytes, str]:
        names = dict(self.names)
        if any(names.setdefault(place.key, place.name) != place.name for place in call.players):
            raise BadCall("a call that renames a player")
        if len(names) == len(self.names):
            return self.names  # Shared, since a peer keeps the standing of every call.
        if len(set(map(outline, names.values()))) != len(names):
            raise BadCall("a call that gives one name to two keys")
        if len(names) > MAX_NAMES:
            raise BadCall(f"a call that brings the table past {MAX_NAMES} names")
        return names

    def _retirement(self, call: AnyCall, cheats: Set[bytes]) -> list[Retirement]:
        """The one that `call` makes, if any."""
        leaving, stops = self._left_out(call.roster), call.stops if isinstance(call, Call) else ()
        if isinstance(call, old_calls.Call2) and call.then == "play":
            asked = old_calls.who_asked(call, self.seats, leaving, cheats)
        elif stops:
            asked = [stop.key for stop in stops if stop.leave]
        else:
            return []
        players, by, caught = self.named(leaving), self.named(call.roster), self._among(leaving, cheats)
        return [Retirement(players, by, self.named(asked), caught, tuple(stop.price for stop in stops))]

    def _give_up(
        self, call: AnyCall, cheats: Set[bytes], retirements: tuple[Retirement, ...]
    ) -> tuple[Match | None, Void | None]:
        """The match and the record, if `call` ends the running hand unplayed."""
        if not self.playing or call.then == "play" or (call.roster == self.roster and not call.then):
            return None, None
        if isinstance(call, Call) and call.outcome:
            paying, changes = self._gone(call.roster if call.stops else self.roster), call.outcome.changes
            match, is_free = self.match.give_up(changes), not retirements
        else:
            paying, changes = old_calls.forfeits(call, self.seats, self.roster, cheats), ()
            match, is_free = self.match.void(call.roster, paying), call.then == "redeal"
        return match, replace(
            self._void(match, call.roster, paying),
            cheats=self._among(self._left_out(call.roster), cheats),
            redealt=is_free,
            retirements=retirements,
            version=max(self.version, call.version),
            bots=self._bots(_hosts_after(self.hosts, call)),
            changes=changes,
        )

    def _match_after(self, roster: Sequence[bytes], terms: Terms, given_up: Match | None) -> Match:
        if not self.playing:
            return self.match.change(terms).deal(roster)
        if given_up is None:
            return self.match
        return given_up.deal(roster) if _fills(roster, terms) else given_up

    def _void(self, match: Match, going_on: tuple[bytes, ...], paying: Sequence[bytes]) -> Void:
        return Void(
            number=self.hands + 1,
            terms=self.terms,
            players=self.named(self.seats),
            dropped=self.named(self._left_out(going_on)),
            by=self.named(going_on),
            forfeits=self.named(paying),
            cheats=(),
            tally=self._by_name(match),
            retirements=self.retirements,
            version=self.version,
            bots=self._bots(self.hosts),
            **self._stakes(match),
        )

    def _stakes(self, after: Match) -> dict[str, Any]:
        """What the record of the running hand has besides its play."""
        entrants = {
            self.names[key]: Placing(money, after.states[key].get("place"), bool(self.hosts.get(key)))
            for key, money in after.money.items()
        }
        return {"begins_match": self.match.is_new, "rebought": self.rebought, "entrants": entrants}

    def _left_out(self, going_on: Sequence[bytes]) -> list[bytes]:
        return [key for key in self.roster if key not in going_on]

    def _gone(self, going_on: Sequence[bytes]) -> list[bytes]:
        """As `_left_out`, with those who had retired before."""
        return [key for key in self.seats if key not in going_on]

    def _among(self, keys: Iterable[bytes], others: Set[bytes]) -> tuple[str, ...]:
        return self.named(key for key in keys if key in others)

    def _bots(self, hosts: Mapping[bytes, bytes | None]) -> tuple[str, ...]:
        return self.named(filter(hosts.get, self.seats))

    def _by_name(self, match: Match) -> dict[str, int]:
        return {name: match.tally[key] for key, name in self.names.items() if key in match.tally}


@contextmanager
def judged_under(terms: Terms) -> Iterator[None]:
    """Where the terms name other code than is installed, whatever fails may fail for that reason alone."""
    try:
        yield
    except Exception as error:
        if isinstance(error, CannotJudge) or is_same_code(terms):
            raise
        reason = Text(
            "The play does not fit the rules installed here. {advice}", advice=what_to_install(terms)
        )
        raise CannotJudge(reason) from error


def _hosts_after(before: Mapping[bytes, bytes | None], call: AnyCall) -> Mapping[bytes, bytes | None]:
    if not isinstance(call, Call):
        return before
    hosts = dict(before)
    if any(hosts.setdefault(key, host) != host for key, host in zip(call.roster, call.hosts, strict=True)):
        raise BadCall("a call that changes whose bot a player is")
    if any(host and hosts.get(host) for host in hosts.values()):
        raise BadCall("a call in which a bot is a host")
    return before if len(hosts) == len(before) else hosts


def _fills(roster: Sequence[bytes], terms: Terms) -> bool:
    return len(roster) in rule_set_of(terms).seats


def _checked_terms(call: AnyCall) -> Terms:
    terms = call.terms.unpacked()
    try:
        check_terms(terms)
    except MissingGame as error:
        raise CannotJudge(str(error)) from None
    except BadTerms as error:
        raise NewerCall("a call for a game or options that this release does not know") from error
    return terms
