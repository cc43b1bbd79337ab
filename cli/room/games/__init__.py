"""Each game's drawing. A game that is not listed is shown in words."""

from cli.room.games.catte import CatteDrawing
from cli.room.games.cockroach import CockroachDrawing
from cli.room.games.drawing import Drawing
from cli.room.games.ratatat import RatatatDrawing

_DRAWINGS = {"catte": CatteDrawing, "ratatat": RatatatDrawing, "cockroach": CockroachDrawing}


def drawing_for(game: str) -> Drawing:
    return _DRAWINGS.get(game, Drawing)()
