"""Hold'em in words, and as piles and markers, which Dealerless draws."""

from collections.abc import Iterable, Iterator

from engine import Happening, Layout, Marker, MenuStep, Narrator, Pile, Result, Seat, Text
from holdem.bot import is_beaten
from holdem.ranking import ACE, Kind, strength
from holdem.table import HoldemTable, Pot

# In the past tense, each suits both "You" and a name.
TOLD = {
    "small blind": "{name} posted the small blind, {number:,}.",
    "big blind": "{name} posted the big blind, {number:,}.",
    "check": "{name} checked.",
    "call": "{name} called.",
    "fold": "{name} folded.",
    "bet": "{name} bet {number:,}.",
    "raise": "{name} raised to {number:,}.",
    "all-in": "",  # The note that follows it has the amount.
    "all in": "{name} went all in for {number:,}.",
    "returned": "{name} took back {number:,} that nobody called.",
    "flop": "The flop: {cards}.",
    "turn": "The turn: {cards}.",
    "river": "The river: {cards}.",
    "show": "{name} showed {cards}.",
    "shown": "{name} showed {cards}.",
    "muck": "{name} mucked, and showed nothing.",
    "retired": "{name} retired from this hand, which counts as a fold.",
}
HANDS = {
    Kind.HIGH_CARD: "{rank} high",
    Kind.PAIR: "a pair of {ranks}",
    Kind.TWO_PAIR: "two pair, {ranks} and {others}",
    Kind.THREE_OF_A_KIND: "three {ranks}",
    Kind.STRAIGHT: "a straight to the {rank}",
    Kind.FLUSH: "a flush, {rank} high",
    Kind.FULL_HOUSE: "a full house, {ranks} over {others}",
    Kind.FOUR_OF_A_KIND: "four {ranks}",
    Kind.STRAIGHT_FLUSH: "a straight flush to the {rank}",
}
POTS = ("Main pot", "Side pot", "2nd side pot", "3rd side pot", "4th side pot", "5th side pot")
RANKS = (
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
    "ace",
)


class HoldemNarrator(Narrator):
    @property
    def seen(self) -> HoldemTable:
        table: HoldemTable = self.view.table
        return table

    def tell(self, happening: Happening) -> str:
        kind, *amount = happening.move.split() if happening.move else [happening.kind]
        if kind in ("show", "shown") and happening.seat and self.is_after_the_river(happening):
            name, cards = self.who(happening.seat), self.several(happening.faces)
            return Text(
                "{name} showed {cards}: {hand}.", name=name, cards=cards, hand=self.hand_of(happening.seat)
            )
        if kind not in TOLD:
            return super().tell(happening)
        return Text(
            TOLD[kind],
            name=self.who(happening.seat) if happening.seat else "",
            number=int(amount[0]) if amount else happening.number,
            cards=self.several(happening.faces),
        )

    def is_after_the_river(self, happening: Happening) -> bool:
        history = self.view.history
        return any(earlier.kind == "river" for earlier in history[: history.index(happening)])

    def task(self) -> str:
        hand = self.hand_of(self.view.seat or 0)
        if "muck" not in self.view.legal:
            return Text("You have {hand}.", hand=hand)
        if is_beaten(self.view):
            return Text("You have {hand}, which is beaten. You need not show it.", hand=hand)
        return Text("You have {hand}. Nobody has shown better.", hand=hand)

    def ordered(self, moves: Iterable[str]) -> list[str]:
        """The first is the one that Enter picks."""
        moves = super().ordered(moves)
        return moves[::-1] if "muck" in moves and is_beaten(self.view) else moves

    def hint(self, move: str) -> str:
        if not self.seen.to_call:
            return super().hint(move)
        return Text(
            "{move}. It costs {price:,} to stay in for a pot of {pot:,}.",
            move=self.label(move),
            price=self.seen.to_call,
            pot=self.seen.pot,
        )

    def label(self, move: str) -> str:
        verb, *amount = move.split()
        me = self.seen.players[(self.view.seat or 0) - 1]
        match verb:
            case "call" if self.seen.to_call == me.chips:
                return Text("Call {amount:,}, all in", amount=me.chips)
            case "call":
                return Text("Call {amount:,}", amount=self.seen.to_call)
            case "raise":
                return Text("Raise to {amount:,}", amount=int(amount[0]))
            case "all-in":
                return Text("All in for {amount:,}", amount=me.bet + me.chips)
            case "show":
                return Text("Show your cards")
            case "muck":
                return Text("Muck: give up without showing")
        return super().label(move)

    def paths(self, move: str) -> list[list[MenuStep]]:
        (path,) = super().paths(move)
        if move.startswith("raise") and (amounts := path[-1].amount):
            question = Text(
                "Raise to how much in all? Type a number from {least:,} to {most:,}.",
                least=amounts.least,
                most=amounts.most,
            )
            path[-1] = path[-1]._replace(question=question)
        return [path]

    def ending(self, result: Result) -> list[str]:
        _headline, *changes = super().ending(result)
        return [*map(self.award, self.seen.pots), *changes]

    def award(self, pot: Pot) -> str:
        winners = [seat for seat, _share in pot.shares]
        values = {"names": self.all(winners), "pot": self.pot_name(pot).lower(), "amount": pot.amount}
        shown = {each.seat for each in self.view.history if each.faces}
        if len(self.seen.board) < 5 or not shown.issuperset(winners):
            return Text("{names} took the {pot} of {amount:,}, unopposed.", **values)
        hand = self.hand_of(winners[0])
        if len(winners) > 1:
            return Text("{names} split the {pot} of {amount:,}, each with {hand}.", hand=hand, **values)
        if any(self.hand_of(seat) == hand for seat in pot.seats if seat not in winners):
            return Text("{names} won the {pot} of {amount:,} with {hand}, on a kicker.", hand=hand, **values)
        return Text("{names} won the {pot} of {amount:,} with {hand}.", hand=hand, **values)

    def pot_name(self, pot: Pot) -> str:
        return Text(POTS[self.seen.pots.index(pot)] if self.seen.pots[1:] else "Pot")

    def hand_of(self, seat: Seat) -> str:
        kind, ranks = strength([*filter(None, self.seen.players[seat - 1].cards), *self.seen.board])
        if (kind, ranks) == (Kind.STRAIGHT_FLUSH, [ACE]):
            return Text("a royal flush")
        names = [RANKS[each - 2] for each in ranks[:2]]
        plurals = ["sixes" if name == "six" else f"{name}s" for name in names]
        return Text(HANDS[kind], rank=names[0], ranks=plurals[0], others=plurals[-1])

    def layout(self) -> Layout:
        return Layout.of(self.things())

    def things(self) -> Iterator[Pile | Marker]:
        yield Pile(Text("Board"), self.seen.board)
        yield from (Marker(self.pot_name(pot), pot.amount) for pot in self.seen.pots)
        for seat, player in enumerate(self.seen.players, 1):
            if player.is_in or any(player.cards):
                yield Pile(Text("Hand"), player.cards, seat, "hand")
            yield Marker(Text("Chips"), player.chips, seat)
            if player.status not in ("in", "retired"):  # Dealerless marks a retired seat itself.
                yield Marker(Text(player.status.capitalize()), "", seat)
            if player.bet and player.is_in:
                yield Marker(Text("Bet"), player.bet, seat)
            if seat == self.seen.button:
                yield Marker(Text("Button"), "", seat)
