"""Every night added up. A player is a key, shown under their latest name."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field

from cli.model.scores import Night
from cli.model.settle_up import Amounts, between_people, total
from engine.matching import skeleton
from engine.terms import rule_set_of
from p2p.archive import Archive, PastNight
from protocol.identity import fingerprint
from protocol.log.calls import VERSION
from protocol.records import Finished


@dataclass
class PlayerTotals:
    key: bytes
    name: str
    nights: int = 0
    money: int | None = None  # None if they never played for money.
    hands: Counter[str] = field(default_factory=Counter)  # Finished ones, by game.
    wins: Counter[str] = field(default_factory=Counter)


class AllNights:
    """The people at tables with friends, and what passed between them. Or everyone at `practice` tables."""

    def __init__(self, archive: Archive, practice: bool = False) -> None:
        played = [past for past in archive.nights if past.records]
        self.nights = [(past, Night.of(past)) for past in played if past.is_practice == practice]
        self.games: dict[str, str] = {}  # Their titles.
        self.gains: dict[str, list[Amounts]] = {}  # What counts of each hand for money, by night.
        self._practice = practice
        self._players: dict[bytes, PlayerTotals] = {}
        known = {past.keys[name] for past in played for record in past.records for name in record.bots}
        for past, night in self.nights:
            self._add(past, night, known | archive.own_bots)
        self._names = Counter(skeleton(player.name) for player in self._players.values())

    @property
    def players(self) -> list[PlayerTotals]:
        """By money, and then by wins."""
        return sorted(
            self._players.values(),
            key=lambda player: (player.money is None, -(player.money or 0), -player.wins.total()),
        )

    def label(self, player: PlayerTotals) -> str:
        """Their name, with the start of their key if another key has that name too."""
        shared = self._names[skeleton(player.name)] > 1
        return f"{player.name} ({fingerprint(player.key)})" if shared else player.name

    def _add(self, past: PastNight, night: Night, known_bots: Set[bytes]) -> None:
        present: dict[str, PlayerTotals] = {}
        self.gains[past.table] = []
        for row in night.rows:
            record, rule_set = row.record, rule_set_of(row.record.terms)
            self.games.setdefault(record.terms.game, rule_set.title)
            bots = record.bots
            if record.version < VERSION:
                bots = tuple(name for name in record.players if past.keys[name] in known_bots)
            gains = between_people(row.gains, () if self._practice else bots)
            if rule_set.money:
                self.gains[past.table].append(gains)
            for name in gains:
                player = self._players.setdefault(past.keys[name], PlayerTotals(past.keys[name], name))
                present[name] = player
                if isinstance(record, Finished):
                    player.hands[record.terms.game] += 1
                    player.wins[record.terms.game] += name in row.winners
        for player in present.values():
            player.nights += 1
        for name, money in total(self.gains[past.table]).items():
            present[name].money = (present[name].money or 0) + money
