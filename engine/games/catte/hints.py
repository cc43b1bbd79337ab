"""Why Catte's bot makes a move. Each sentence is said only where it is true."""

from engine import Face, Narrator, _, ngettext, rank
from engine.games.catte.bot import CatteCount
from engine.games.catte.cards import beats


def hint(teller: Narrator, move: str) -> str:
    if move == "claim":
        return _("Claim the instant win: only a better claim can beat it.")
    if move == "decline":
        return _("Decline: you have no instant win to claim.")
    verb, face = move.split()
    count = CatteCount(teller.view)
    kept = min((other for other in count.table.hand if other != face), key=count.above.__getitem__)
    return {"play": _play, "discard": _discard, "show": _show}[verb](teller, count, face, kept)


def _play(teller: Narrator, count: CatteCount, face: Face, kept: Face) -> str:
    cards = {"card": teller.card(face), "kept": teller.card(kept)}
    if not count.above[face]:
        return _("Play {card}: no unseen card can beat it.", **cards)
    if not count.to_play:
        return _("Play {card}: you are the last to play, so it wins the trick.", **cards)
    if count.above[kept] < count.above[face]:
        return _("Play {card}: it may win the trick, and you keep {kept}, which is harder to beat.", **cards)
    return ngettext(
        "Play {card}: none of your cards is harder to beat. {count} unseen card can.",
        "Play {card}: none of your cards is harder to beat. {count} unseen cards can.",
        count.above[face],
        **cards,
    )


def _discard(teller: Narrator, count: CatteCount, face: Face, kept: Face) -> str:
    cards = {"card": teller.card(face), "kept": teller.card(kept)}
    winning = [move.split()[1] for move in teller.view.legal if move.startswith("play")]
    if saved := [other for other in winning if other != face]:
        cards["kept"] = teller.card(max(saved, key=rank))
        return _("Discard {card}: {kept} could be played now, but is worth more later.", **cards)
    if not winning and count.above[kept] < count.above[face]:
        return _(
            "Discard {card}: you can't win this trick, and {kept} is likelier to win a later one.", **cards
        )
    return _("Discard {card}: the cards that you keep give you the best chance of the pot.", **cards)


def _show(teller: Narrator, count: CatteCount, face: Face, kept: Face) -> str:
    cards, led = {"card": teller.card(face), "kept": teller.card(kept)}, count.trick.best
    if led and not beats(face, led.face or ""):
        return _(
            "Show {card}: it can't win trick 5, but keeping {kept} for trick 6 is your best bet.", **cards
        )
    return _("Show {card}: if it wins, you lead {kept} for the pot.", **cards)
