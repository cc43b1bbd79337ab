"""From everyone's statuses: who has which chair, what deal is asked for, and what call should come next.

Peers that hold the same statuses reach the same plan. One that differs only makes a call fail.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from engine import BadTerms, MissingGame, Terms, Text, rule_set_of
from engine.rules.match import Match
from engine.rules.terms import check_terms, entry_of, is_same_code, what_to_install
from p2p.core.sync.status import Arrangement, Asking, Wishes
from p2p.core.table.inputs import Choices, Facts, Member
from protocol.log.calls import PackedTerms, Then
from protocol.log.entries import MAX_SEATS
from protocol.log.standing import MAX_NAMES
from protocol.text import distinct

RESERVED_NAMES = ("You",)  # As every ui calls its own player.


@dataclass(frozen=True, slots=True)
class AskedDeal:
    """The deal that is asked for."""

    number: int
    terms: Terms
    by: tuple[bytes, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    roster: tuple[bytes, ...]
    terms: Terms
    pay: bool = False  # The seats that it leaves out of a running hand pay their price.


class Lack(NamedTuple):
    terms: Terms
    advice: str  # What to install.


class Seating:
    """It never changes, so each answer is worked out once."""

    def __init__(self, facts: Facts, choices: Choices, guide: bytes | None) -> None:
        self.facts, self.choices, self.guide = facts, choices, guide
        self.me, self.standing, wishes = facts.me, facts.standing, choices.wishes
        self.members = {**facts.others, self.me: Member(wishes, True, wishes.needs_call, True, True)}

    @cached_property
    def on_line(self) -> frozenset[bytes]:
        """Who could be listed in the next call."""
        names = self.standing.names
        has_room = len(names) + MAX_SEATS <= MAX_NAMES
        return frozenset(
            key for key, each in self.members.items() if each.on_line and (has_room or key in names)
        )

    @cached_property
    def current(self) -> dict[bytes, Wishes]:
        """The wishes that were made since the last deal."""
        cheats = self.facts.cheats
        return {key: each.wishes for key, each in self.members.items() if each.current and key not in cheats}

    def wish(self, key: bytes) -> str:
        """A player of the last call is taken to play on until they say otherwise after its deal."""
        member = self.members.get(key)
        return (
            member.wishes.wish
            if member and (key not in self.standing.roster or member.knows_deal)
            else "play"
        )

    def drops(self, key: bytes) -> tuple[bytes, ...]:
        """A bot votes only with its host."""
        voter = self.host_of(key) or key
        return self.current[voter].drops if voter in self.current else ()

    def host_of(self, key: bytes) -> bytes | None:
        """The line's word stands. Until it has one, a bot's own does, unless no call could record it."""
        hosts = self.standing.hosts

        def claimed(by: bytes) -> bytes | None:
            return hosts[by] if by in hosts else self.members[by].wishes.host if by in self.members else None

        host = claimed(key)
        return host if host and (key in hosts or not (claimed(host) or key in hosts.values())) else None

    @cached_property
    def queue(self) -> list[bytes]:
        """Who wants a chair, by their right to one."""
        roster, members = self.standing.roster, self.members
        others = [key for key in members if key not in roster and key in self.on_line]
        waiting = sorted((members[key].wishes.since, key) for key in others if members[key].wishes.since)
        keys = (*roster, *(key for _, key in waiting))
        return [key for key in keys if key not in self.facts.cheats and self.wish(key) in ("play", "rest")]

    @cached_property
    def chairs(self) -> dict[bytes, int]:
        """In the order of the chairs."""
        askers = self.request.by if self.request else ()
        barred = {key for by in askers for key in self.drops(by) if key not in self.standing.names}
        return self._allot([key for key in self.queue if key not in barred][:MAX_SEATS])

    @cached_property
    def arrangement(self) -> Arrangement:
        voices = (self._voices[key].arrangement for key in sorted(self._voices))
        return max(voices, key=lambda each: each.number, default=Arrangement())

    @cached_property
    def players(self) -> tuple[bytes, ...]:
        """Of the running hand. Between hands, those in chairs who want the next."""
        if self.standing.playing:
            return self.standing.roster
        return tuple(key for key in self.chairs if self.wish(key) == "play")

    @cached_property
    def left_out(self) -> dict[bytes, tuple[bytes, ...]]:
        """Who wants to play and is in no running hand, and who have all said that they go on without them."""
        # Wishes under an earlier call count too, or this would flicker at each call.
        voters = {key: self.host_of(key) or key for key in self.players}
        drops = {key: self.members[by].wishes.drops for key, by in voters.items() if by in self.members}
        left_out = {}
        for key in self.queue:
            dropper = next((by for by in drops if key in drops[by]), None)
            if dropper is None or (self.standing.playing and key in self.players):
                continue
            going_on = [each for each in self.players if each not in drops[dropper]]
            if len(going_on) > 1 and all(key in drops.get(each, ()) for each in going_on):
                left_out[key] = tuple(going_on)
        return left_out

    @property
    def is_left_behind(self) -> bool:
        """This player is listed here, but the preferred line went on without them."""
        side = self.facts.side
        if not (side and side.preferred and side.split.signers) or self.me in side.split.signers:
            return False
        return self.me in self.standing.roster and self.standing.began == side.split.shared.began

    @cached_property
    def timekeepers(self) -> frozenset[bytes]:
        """Who may set the clock or pause it."""
        return frozenset(self.players).difference(self.left_out, self.facts.cheats)

    @property
    def paused_by(self) -> str | None:
        """A pause ends once whoever made it no longer plays."""
        name = self.choices.wishes.clock.paused_by
        return name if name and any(self.names[key] == name for key in self.timekeepers) else None

    @cached_property
    def seated(self) -> frozenset[bytes]:
        return frozenset((*self.standing.roster, *self.chairs))

    @cached_property
    def names(self) -> dict[bytes, str]:
        names = dict(self.standing.names)
        for key in (*self.queue, *sorted(self.members)):
            if key not in names:
                names[key] = distinct(self.members[key].wishes.name, (*names.values(), *RESERVED_NAMES))
        return names

    @cached_property
    def refused(self) -> int:
        return max((wishes.refused for wishes in self._voices.values()), default=0)

    @cached_property
    def highest_ask(self) -> int:
        return max((self.refused, *(wishes.ask.number for wishes in self._voices.values() if wishes.ask)))

    @cached_property
    def request(self) -> AskedDeal | None:
        """None if this peer is `lacking` it."""
        return None if self.lacking else self._top_ask

    @cached_property
    def lacking(self) -> Lack | None:
        """What is asked for, or else what the players go on with, if this peer can't play it."""
        if asked := self._top_ask:
            return Lack(asked.terms, why) if (why := _why_not(asked.terms)) else None
        standing, terms = self.standing, self.standing.terms
        if is_same_code(terms) or self.facts.joining or (standing.playing and self.me in standing.roster):
            return None
        # If they have all changed their package too, the next deal is under the new one.
        here = (key for key in standing.roster if key not in self.facts.absent)
        goes_on = terms.unchecked or any(self.accepts(key, terms) for key in here)
        return Lack(terms, what_to_install(terms)) if goes_on else None

    def lacks(self, key: bytes, terms: Terms) -> bool:
        """So that the others go on without them. That must not give up a tournament that a person is in."""
        if self.standing.match.is_still_in(key) and not self.host_of(key):
            return False
        return key in self.members and self.members[key].wishes.lacks == PackedTerms.of(terms)

    def said_yes(self, key: bytes) -> bool:
        ask = self._ask(key)
        return bool(self.request and ask and ask.terms.unpacked() == self.request.terms and self.is_paid(key))

    def is_paid(self, key: bytes, amount: int | None = None) -> bool:
        """Whether `key` accepts the new money that the next hand takes. A bot's is nobody's, so it does."""
        accepted = self.current[key].rebuy if key in self.current else 0
        return accepted >= (amount or self.next_match.rebuy(key)) or self.host_of(key) is not None

    def rebuy(self, key: bytes) -> int:
        """The new money that `key` is asked for. While a tournament can go on, nobody is."""
        match = self.next_match
        amount = entry_of(match.terms) if match.is_closed else match.rebuy(key)
        if not amount or key not in self.chairs or self.is_paid(key, amount):
            return 0
        here = [
            each
            for each in self.chairs.keys() - self.left_out.keys()
            if match.admits(each) and self.wish(each) == "play"
        ]
        return 0 if match.is_closed and (len(here) > 1 or self.standing.playing) else amount

    def accepts(self, key: bytes, terms: Terms) -> bool:
        """Whether `key` may be dealt in at `terms` with no yes."""
        accepted = self.members[key].wishes.accepted if key in self.members else None
        if key in self.standing.names and self.standing.match.is_new_money(key):
            return False  # What they accepted was the buy-in of an earlier match.
        return terms == self.standing.terms and accepted == PackedTerms.of(terms)

    @cached_property
    def next_match(self) -> Match:
        return self.standing.match.change(self.request.terms if self.request else self.standing.terms)

    @cached_property
    def teams(self) -> list[tuple[bytes, ...]]:
        """Of the next hand, if it has any and enough players."""
        rule_set = rule_set_of(self.next_match.terms)
        roster = self.next_roster if rule_set.teams else ()
        teams = rule_set.teams_of(len(roster)) if len(roster) in rule_set.seats else ()
        return [tuple(roster[seat - 1] for seat in team) for team in teams]

    @cached_property
    def teams_restart(self) -> bool:
        """The game would give up its match for those teams."""
        match = self.next_match
        return (
            bool(self.teams and match.hands and not match.champions) and match.deal(self.next_roster).is_new
        )

    @cached_property
    def next_roster(self) -> tuple[bytes, ...]:
        """Who would be dealt in. If they are too many, nobody loses a place to one who came later."""
        willing, known = self.willing, self.standing.names
        ranked = sorted(willing, key=lambda key: -1 if key in known else self.queue.index(key))
        chosen = ranked[: rule_set_of(self.next_match.terms).seats_for(len(willing)) or None]
        return tuple(key for key in willing if key in chosen)

    @cached_property
    def willing(self) -> tuple[bytes, ...]:
        """Who would be dealt in, if the game had seats enough."""
        match, seats_for = self.next_match, rule_set_of(self.next_match.terms).seats_for
        players = [
            key for key in self.chairs if self.wish(key) == "play" and not self.lacks(key, match.terms)
        ]
        players = [key for key in players if entry_of(match.terms) or self.is_paid(key)]
        roster = self._going_on(filter(match.admits, players))
        if not seats_for(len(roster)):
            roster = self._next_entrants(players, roster) if match.is_closed else self._going_on(players)
        return roster

    @cached_property
    def plan(self) -> Plan | None:
        """The call that is needed, though not always yet."""
        if self.standing.playing:
            return self._plan_to_give_up() if self.choices.wishes.cannot_play else self._plan_in_hand()
        if self.request is None or self.facts.is_moving:
            return None
        terms = self.request.terms
        return Plan(self.next_roster, terms) if len(self.next_roster) in rule_set_of(terms).seats else None

    @cached_property
    def leaving(self) -> frozenset[bytes]:
        """Who leaves the running hand. Until its cards are dealt, to exit and give up one's place will do."""
        roster = self.standing.roster if self.standing.playing and not self.facts.dealt else ()
        exiting = (key for key in roster if key in self.members and self.members[key].wishes.exiting)
        return frozenset((*self.facts.stopped.leaves, *(key for key in exiting if self.wish(key) != "play")))

    @cached_property
    def staying(self) -> tuple[bytes, ...]:
        """Those of the running hand who have not left it or cheated."""
        gone = self.leaving.union(self.facts.cheats)
        return tuple(key for key in self.standing.roster if key not in gone) if self.standing.playing else ()

    @property
    def may_deal_again(self) -> bool:
        """For nothing. Not once anyone has a price to pay, nor at the cost of a missing player's win."""
        return not self.facts.dealt or (
            self.staying == self.standing.seats and not self.facts.missing_has_won
        )

    @cached_property
    def votes(self) -> dict[bytes, set[Then]]:
        """For each of `staying` whom any of the others would go on without, how they would."""
        votes: dict[bytes, set[Then]] = {}
        for voter in set(self.staying).difference(self.facts.absent):
            for key in set(self.staying).intersection(self.drops(voter)) - {voter}:
                votes.setdefault(key, set()).add(self._vote(voter, key))
        return votes

    def then_of(self, key: bytes) -> Then:
        """What `key` would do with the running hand, if they drop any of its players."""
        if set(self.staying).isdisjoint(self.drops(key)):
            return None
        return self.current[self.host_of(key) or key].then

    @cached_property
    def _voices(self) -> dict[bytes, Wishes]:
        """Who may ask for a deal, or refuse one: the seated, but none whom this player would drop."""
        seated = [key for key in self.queue if key not in self.drops(self.me)][:MAX_SEATS]
        return {key: self.current[key] for key in seated if key in self.current}

    @cached_property
    def _top_ask(self) -> AskedDeal | None:
        if self.standing.playing:
            return None
        asks = {key: ask for key in sorted(self._voices) if (ask := self._ask(key)) and ask.own}
        # A change wins a tie, or a table that deals by itself could never be stopped for one.
        top = max(asks.values(), key=lambda ask: (ask.number, self._is_change(ask)), default=None)
        if top is None:
            return None
        by = tuple(key for key, ask in asks.items() if ask.terms == top.terms)
        return AskedDeal(top.number, top.terms.unpacked(), by)

    def _ask(self, key: bytes) -> Asking | None:
        ask = self.current[key].ask if key in self.current else None
        return ask if ask and ask.number > self.refused else None

    def _is_change(self, ask: Asking) -> bool:
        return ask.terms != PackedTerms.of(self.standing.terms)

    def _allot(self, keys: list[bytes]) -> dict[bytes, int]:
        arranged = {key: chair for chair, key in enumerate(self.arrangement.chairs, 1) if key in keys}
        sitters = {chair: key for key, chair in arranged.items() if key}
        for key in keys:
            if key in self.members and key not in arranged and (chair := self.members[key].wishes.chair):
                sitters.setdefault(chair, key)
        free = (chair for chair in range(1, MAX_SEATS + 1) if chair not in sitters)
        for key in keys:
            if key not in sitters.values():
                sitters[next(free)] = key
        return {key: chair for chair, key in sorted(sitters.items())}

    def _vote(self, voter: bytes, key: bytes) -> Then:
        """Before the cards are dealt, the two ways come to the same."""
        if key not in self.drops(voter):
            return None
        return self.then_of(voter) if self.facts.dealt else "play"

    def _plan_in_hand(self) -> Plan | None:
        facts, stopped, terms = self.facts, self.facts.stopped, self.standing.terms
        missing = [key for key in self.votes if key in facts.absent or key in stopped.stalling]
        going_on = tuple(key for key in self.staying if key not in missing)
        votes = {key: {self._vote(voter, key) for voter in going_on} for key in missing}
        if missing and self.may_deal_again and all(each == {"redeal"} for each in votes.values()):
            return Plan(going_on, terms)
        if not all(
            each == {"play"} or ("play" in each and key in stopped.overdue) for key, each in votes.items()
        ):
            going_on = self.staying
        if going_on != self.standing.roster:
            return Plan(going_on, terms, pay=facts.dealt) if going_on else None
        asked = any(self.members[key].needs_call for key in going_on if key in self.members)
        return Plan(going_on, terms) if asked or facts.unanswered else None

    def _plan_to_give_up(self) -> Plan | None:
        """Somebody must end a hand that nobody can finish: the first of its players who is still here.

        A bot can't go on without its host, since it has no vote of its own.
        """
        facts, dropped = self.facts, self.drops(self.me)
        unable = {self.me, *facts.stopped.unable, *facts.stopped.leaves}
        able = (key for key in self.staying if key not in unable and self.host_of(key) != self.me)
        if not all(key in dropped and key in facts.absent for key in able):
            return None
        gone = {*facts.silent, *facts.apart, *facts.cheats, *dropped}
        here = [key for key in self.standing.roster if key in unable and key not in gone]
        return Plan((self.me,), self.standing.terms) if here[:1] == [self.me] else None

    def _next_entrants(self, players: Iterable[bytes], still_in: tuple[bytes, ...]) -> tuple[bytes, ...]:
        """A tournament is given up for another only if a person asks, and every entrant who is playing."""
        entry = entry_of(self.next_match.terms)
        willing = self._going_on(key for key in players if self.is_paid(key, entry))
        return willing if set(still_in) <= set(willing) and not all(map(self.host_of, willing)) else still_in

    def _going_on(self, players: Iterable[bytes]) -> tuple[bytes, ...]:
        """Without the most of those whom this player would drop, that all of the rest would drop too."""
        players = tuple(players)
        dropped = set(self.drops(self.me)).intersection(players)
        while True:
            rest = tuple(key for key in players if key not in dropped)
            agreed = dropped.intersection(*map(self.drops, rest))
            if agreed == dropped:
                return rest
            dropped = agreed


@lru_cache(maxsize=16)
def _why_not(terms: Terms) -> str | None:
    try:
        check_terms(terms)
        if not is_same_code(terms):
            raise MissingGame(what_to_install(terms))
    except MissingGame as error:
        return str(error)
    except BadTerms:
        return Text("A player asks for rules that this release of Dealerless lacks. Upgrade to play them.")
    return None
