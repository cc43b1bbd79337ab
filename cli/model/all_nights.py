"""Every night added up. A player is a key, shown under their latest name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from cli.model.scores import Night
from engine.matching import skeleton
from engine.terms import rule_set_of
from p2p.archive import PastNight
from protocol.identity import fingerprint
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
    def __init__(self, nights: Sequence[PastNight]) -> None:
        """`nights` come newest first. One at which no hand was dealt to its end or void does not count."""
        self.nights = [(past, Night(past.records)) for past in nights if past.records]
        self.games: dict[str, str] = {}  # Their titles.
        self._players: dict[bytes, PlayerTotals] = {}
        for past, night in self.nights:
            self._add(past, night)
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

    def _add(self, past: PastNight, night: Night) -> None:
        present = {
            name: self._players.setdefault(past.keys[name], PlayerTotals(past.keys[name], name))
            for name in night.players
        }
        for name, player in present.items():
            player.nights += 1
            if name in night.money:
                player.money = (player.money or 0) + night.money[name]
        for sheet in night.sheets:
            game = sheet.terms.game
            self.games.setdefault(game, rule_set_of(sheet.terms).title)
            for row in sheet.rows:
                for name in row.record.players if isinstance(row.record, Finished) else ():
                    present[name].hands[game] += 1
                for name in row.winners:
                    present[name].wins[game] += 1
