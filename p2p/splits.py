"""Who has gone on under a call that this peer's line can't take."""

from collections.abc import Iterable
from typing import NamedTuple

from p2p.books import Books
from p2p.company import Company
from protocol.entries import Point

GRACE = 3.0  # A watcher may hear of a call from others before its guide has spoken of it.
UNEXPLAINED = 10.0  # For a call that no neighbour can send.


class Split(NamedTuple):
    since: float
    root: int  # The last step that both lines have.
    signers: tuple[bytes, ...]  # Of the first call that this line lacks.


class Side(NamedTuple):
    players: tuple[bytes, ...]
    majority: bool


class Splits:
    def __init__(self, me: bytes, books: Books, company: Company) -> None:
        self.apart: dict[bytes, Split] = {}
        self._me, self._books, self._company = me, books, company
        self._doubted: dict[bytes, float] = {}

    def is_ours(self, call: Point, opens: Iterable[Point]) -> bool:
        """A peer that has signed a call of this line will come to it, once it hears that it closed."""
        return any(map(self._books.line.holds, (call, *opens)))

    def note(self, key: bytes, root: int, signers: tuple[bytes, ...], now: float) -> None:
        self.apart[key] = Split(self.apart[key].since if key in self.apart else now, root, signers)

    def clear(self) -> None:
        self.apart, self._doubted = {}, {}

    def review(self, now: float) -> None:
        statuses = {key: heard.status for key, heard in self._company.heard.items()}
        off = {
            key: status.call
            for key, status in statuses.items()
            if not self.is_ours(status.call, status.opens)
        }
        self._doubted = {key: self._doubted.get(key, now) for key in off}
        self.apart = {key: split for key, split in self.apart.items() if key in off}
        known = {off[key]: split for key, split in self.apart.items()}
        for key, call in off.items():
            if call in known:
                self.apart.setdefault(key, known[call])
            elif now - self._doubted[key] > UNEXPLAINED:
                self.note(key, self._books.head.number, (), self._doubted[key])

    def other_side(self, now: float, following: bool) -> Side | None:
        """Anyone can sign a line of their own, so only those who were playing with this peer count."""
        books, company = self._books, self._company
        players: dict[bytes, None] = {}
        calls = []
        for key, split in self.apart.items():
            if company.is_present(key) and (not following or now - split.since > GRACE):
                then = books.line.standing_at(max(1, min(split.root, books.head.number)))
                known = {*books.standing.roster, *then.roster} - books.docket.cheats - {self._me}
                went_on = [each for each in (key, *split.signers) if each in known]
                players |= {
                    each: None for each in went_on if each in self.apart or not company.is_present(each)
                }
                calls.append(company.heard[key].status.call)
        if not players:
            return None
        roster = books.standing.roster
        stayed = [key for key in roster if key not in players and key != self._me]
        majority = len(players) > len(stayed)
        if len(players) == len(roster) and self._me in roster and players.keys().isdisjoint(roster):
            majority = max(calls) > books.standing.call  # Equal sides both went on. Only one may give way.
        return Side(tuple(sorted(players)), majority)
