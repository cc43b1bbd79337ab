"""Records of made-up nights, with the tallies that a real log would have."""

from engine import Result, make_terms
from engine.rules.match import Match
from protocol.records import Finished, Void

CATTE = make_terms("catte")
CATS = make_terms("ratatat", "house", {"cats": 2})


class Table:
    def __init__(self):
        self.match, self.records, self._number = Match(CATTE), [], 1

    def hand(self, terms, gains):
        """Whoever gains the most wins it."""
        players, changes = tuple(gains), tuple(gains.values())
        match = self.match.change(terms).deal(players)
        tally = tuple(match.tally[name] + gain for name, gain in gains.items())
        result = Result(tally, (changes.index(max(changes)) + 1,))
        self.match = match = match.finish(result, 1)
        number, self._number = self._number, self._number + 1
        self.records.append(
            Finished(number, terms, players, "a b c", 2, result, changes, match.tally, match.champions, b"")
        )
        return self.records[-1]

    def void(self, terms, by, forfeits):
        by, forfeits = tuple(by), tuple(forfeits)
        self.match = self.match.change(terms).deal(by + forfeits).void(by, forfeits)
        self.records.append(
            Void(self._number, terms, by + forfeits, forfeits, by, forfeits, (), self.match.tally)
        )
        return self.records[-1]
