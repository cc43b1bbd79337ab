"""Retiring as version 2 of the log had it, with a hand-over. Only stored logs need it."""

from collections.abc import Collection, Mapping

from engine.rules.cards import Card, Seat
from engine.rules.game import Game
from engine.rules.requests import Mix, Request, Shuffle

Leavers = Mapping[Seat, Collection[Card]]
"""The seats that retire, each with the hidden cards that it has handed over by lifting its layer."""


def can_go_on(game: Game, request: Request, leavers: Leavers) -> bool:
    if (needed := game.needs(list(leavers))) is None:
        return False
    is_walkover = len(game.active) - len(leavers) == 1
    return is_walkover or _unseen(game, _locked(game, request, leavers), leavers).isdisjoint(needed)


def lock(game: Game, request: Request, leavers: Leavers) -> None:
    game.history.locked = _locked(game, request, leavers)
    game.dead |= _unseen(game, game.history.locked, leavers)


def _locked(game: Game, request: Request, leavers: Leavers) -> set[Card]:
    # The outputs of a shuffle or a mix that is under way will never bear a leaver's layer.
    cards = set(range(game.dealt)).difference(request.cards if isinstance(request, Shuffle | Mix) else ())
    return game.history.locked.union(*(cards.difference(handed) for handed in leavers.values()))


def _unseen(game: Game, cards: set[Card], leavers: Leavers) -> set[Card]:
    """By any seat that stays."""
    history = game.history
    return cards.difference(history.public, *(history.shown[s] for s in game.active if s not in leavers))
