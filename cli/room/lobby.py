"""The first screen: the tables on this network, and every other way into a game."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from cli.room import choices, menus
from cli.room.canvas import Canvas, Spot
from cli.room.choices import Choice
from cli.room.games import drawing_for
from cli.room.lettering import fit
from cli.room.page import Heading, Page, Shortcut
from engine import RULE_SETS
from p2p.archive import PastTable
from p2p.beacon import Listing

FIREWALL = "If this laptop asks whether Python or the terminal may use the local network, say yes."
CHAIRS = 6
_RESUME, _FIRST_TABLE = 10, 11  # Their numbers come after the nine that are always there.


class Door(Protocol):
    """What the lobby shows, and what it can ask for."""

    name: str
    address: str | None
    trouble: str
    last_table: PastTable | None

    @property
    def listings(self) -> Sequence[Listing]: ...
    def enter(self, listing: Listing, watch: bool) -> None: ...
    def resume(self) -> None: ...
    def host(self) -> None: ...
    def practise(self, game: str | None = None) -> None: ...
    def dial(self) -> None: ...
    def past_nights(self) -> None: ...
    def doctor(self) -> None: ...
    def rename(self) -> None: ...
