"""What a simulated player does unasked. It reads the snapshot, as a face does."""

from dataclasses import dataclass

from engine import best_move, modest_move


@dataclass
class Habits:
    """The defaults make moves and agree to deals, and leave the rest to the test."""

    moves: bool = True
    think: float = 0.02  # Seconds before anything is done.
    agrees: bool = True
    hands: int = 0  # Asks for deals until so many are finished.
    patience: float | None = None  # Then drops a silent player who holds the table up.
    rejoins: bool = False  # Those who went on, if they are the majority.

    def wish(self, peer, random, now):
        """The request to make now, and its arguments, if any."""
        table = peer.snapshot
        if table is None or table.phase == "joining" or peer.will.wishes.exiting:
            return None
        if self.rejoins and table.apart and table.apart.majority:
            return (peer.rejoin,)
        if name := self._tired_of(table, now):
            return peer.will.drop, name
        if table.phase == "playing" and table.view.legal and self.moves:
            return _move, peer, random
        if table.phase == "between" and table.me.wish == "play" and table.me.chair and not table.me.ready:
            keen = sum(bool(person.chair) and person.wish == "play" for person in table.people)
            if keen > 1 and (self.agrees if table.ask else table.hand < self.hands):
                return (peer.will.deal,)
        return None

    def _tired_of(self, table, now):
        for person in table.people if self.patience is not None else ():
            overdue = person.name in table.waiting and now - person.silent_since > self.patience
            if overdue and table.me.name not in person.dropped_by:
                return person.name
        return None


def _move(peer, random):
    """Short hands make cheap seeds."""
    view = peer.snapshot.view
    if "call" in view.legal:
        peer.move("call")
    else:
        peer.move(best_move(view, random) if random.random() < 0.8 else modest_move(view))
