"""What can be said of any game. A game's own narrator overrides what it can say better."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations, takewhile
from math import factorial
from typing import ClassVar, NamedTuple, Protocol

from engine.rules.cards import SUIT_NAMES, CardLook, Face, Seat, card_name, is_standard, suit
from engine.rules.layout import Layout, Marker, Pile, layout_of
from engine.rules.legal_moves import RangedMove
from engine.rules.moves import Spelling, T
from engine.rules.rule_set import RuleSet
from engine.rules.terms import rule_set_of
from engine.rules.view import HAND_IS_OVER, WALKOVER, Happening, Result, View, why_not
from engine.words.spelling import listed, series
from engine.words.text import _, ngettext, own_spelling, pgettext, shown
from engine.words.wording import capital, joined, scored, signed

MAX_PATHS = 10_000  # Past this, the cards of a move are asked for in one order only.


class PlayedHand(Protocol):
    @property
    def result(self) -> Result: ...

    @property
    def champions(self) -> tuple[str, ...]: ...


class MenuStep(NamedTuple):
    """One question on the way to a move, and the answer that leads there."""

    question: str
    answer: str
    word: str = ""  # The answer in the rules' spelling, which is the same in every language.
    amount: RangedMove | None = None  # Set if any amount in this range may be typed instead.
    note: str = ""  # What the answer does. The full screen shows it beside the answer.


class Risk(NamedTuple):
    """What a slip would do, if it made a move."""

    cost: int = 0
    gives_up: bool = False
    confirm: str = ""  # A question to ask first.


class Narrator:
    """Speaks of one view, to its seat."""

    verbs: tuple[str, ...] = ()  # In the order in which to offer them. By default, as the rules do.
    move_keys: ClassVar[Mapping[str, int]] = {}  # The number that a verb, or a whole move, always has.
    sentences: ClassVar[Mapping[str, str | tuple[str, str]]] = {}
    """For a move's verb, a note's kind or an ending. The second of a pair is said when {name} is "you"."""

    def __init__(self, view: View, roster: Sequence[str], symbols: bool, recall: bool) -> None:
        self.view = view
        self.roster = roster
        self.symbols = symbols  # Set in the full screen, where the table is in sight.
        self.recall = recall

    def history(self) -> Sequence[Happening]:
        """The hand so far. Without `recall`, a game leaves out what the seat must remember."""
        return self.view.history

    def tell(self, happening: Happening) -> str:
        """One sentence, or none for what is not worth a line."""
        kind, *words = happening.move.split() if happening.move else [happening.kind]
        if kind in self.sentences:
            return self.sentence(kind, happening.seat, **self.blanks(happening))
        if happening.kind == "retired":
            if happening.seat == self.view.seat:
                return _("You retired from this hand.")
            return _("{name} retired from this hand.", name=self.name(happening.seat))
        if happening.kind == "remade":
            retired = [line.seat for line in self.view.history if line.kind == "retired"]
            if self.view.seat in retired[: happening.number]:
                return _(
                    "The cards that nobody still playing had seen were shuffled again. Yours were among "
                    "them, so a card that you held may turn up."
                )
            return _("The cards that nobody still playing had seen were shuffled again.")
        faces = self.__faces(happening)
        if happening.move is None:
            number = "" if happening.number is None else str(happening.number)
            about = [self.several(faces), number, self.name(happening.other) if happening.other else ""]
            details = shown(series([*filter(None, about)]))
            if not happening.seat:
                return _entry(capital(kind), details) if details else f"{capital(kind)}."
            return _entry(self.who(happening.seat), f"{kind} {details}".strip())
        move = self.__phrase(kind, words)
        if any(face not in words for face in happening.faces):
            return _(
                "{name}: {move}, showing {cards}.",
                name=self.who(happening.seat),
                move=move,
                cards=self.several(faces),
            )
        return _entry(self.who(happening.seat), move)

    def sentence(self, key: str, /, *about: Seat | None, **blanks: object) -> str:
        """One of `sentences`, filled in. {name} is the seats that it is `about`."""
        forms, seats = self.sentences[key], [seat for seat in about if seat]
        form = forms if isinstance(forms, str) else forms[seats == [self.view.seat]]
        return pgettext(self.view.terms.game, form, name=self.all(seats), **blanks)

    def blanks(self, happening: Happening) -> dict[str, object]:
        """What a happening's sentence may name, beside {name}."""
        words = (happening.move or "").split()[1:]
        return {
            "cards": self.several(self.__faces(happening)),
            "number": words[-1] if words else happening.number,
            "other": self.name(happening.other) if happening.other else "",
        }

    def advice(self) -> str:
        """What to do next, or whose turn it is."""
        if self.view.result:
            return shown(HAND_IS_OVER)
        if self.view.legal:
            return _("Your turn. {task}", task=self.task()).strip()
        if self.view.turn in (None, self.view.seat):
            return _("Cards are being dealt or turned over.")
        return _("It is {name}'s turn.", name=self.name(self.view.turn))

    def task(self) -> str:
        """What the seat must decide now."""
        return ""

    def holding(self) -> list[str]:
        """What a seat needs to know before it decides: the middle of the table, and its own place."""
        return [*self.__place(None), *self.__seat_line(self.view.seat)] if self.view.seat else []

    def briefing(self) -> list[str]:
        """What to read out before a move, where the table is not in sight."""
        layout = self.layout()
        active = {pile.seat for pile in layout.piles if pile.kind == "played" and pile.cards}
        active |= {each.seat for each in layout.markers if each.kind == "bet"}
        others = [seat for seat in self.seats if seat in active and seat != self.view.seat]
        return [*(line for seat in others for line in self.__seat_line(seat)), *self.holding()]

    def table(self) -> list[str]:
        winning = self.layout().winning
        teams = [_("{names} are partners.", names=self.all(team)) for team in self.view.teams]
        return [
            *self.__place(None),
            *(line for seat in self.seats for line in self.__seat_line(seat)),
            *teams,
            *([_entry(_("The cards that won"), self.several(winning))] if winning else []),
        ]

    def layout(self) -> Layout:
        """The table, for a ui that draws it."""
        layout = layout_of(self.view.table, self.rule_set.deck, self.view.seat, self.view.seats)
        return replace(layout, piles=tuple(map(self.__tidied, layout.piles)))

    def in_order(self, faces: Iterable[T]) -> list[T]:
        """As in the game's deck, with unseen cards last."""
        return self.__spelling.in_order(faces)

    def look(self, face: Face) -> CardLook:
        red = is_standard(face) and suit(face) in "DH"
        return CardLook(self.__spelling.printed(face), "red" if red else "black")

    def card(self, face: Face | None) -> str:
        if face is None:
            return _("an unseen card")
        return shown(card_name(face)) if is_standard(face) and not self.symbols else self.look(face).text

    def several(self, faces: Sequence[Face | None]) -> str:
        """Cards in a sentence, with those unseen counted at the end."""
        cards = [self.card(face) for face in faces if face]
        if self.symbols and all(is_standard(face) for face in faces if face):
            cards = [" ".join(cards)] if cards else []
        if unseen := len([face for face in faces if not face]):
            cards.append(ngettext("{count} unseen card", "{count} unseen cards", unseen))
        return shown(listed(cards, "and")) if cards else ""

    def label(self, move: str) -> str:
        verb, *words = move.split()
        return capital(self.__phrase(verb, words))

    def hint(self, move: str) -> str:
        """Advises the move that the bot picked. A game adds the reason."""
        return f"{self.label(move)}."

    def move_risk(self, move: str) -> Risk:
        """By default, what the verb means in most games."""
        verb = move.split()[0]
        confirm = _("{move}. Are you sure?", move=self.label(move)) if verb == "all-in" else ""
        cost = int(verb in ("call", "bet", "raise", "all-in"))
        return Risk(cost, verb in ("concede", "decline", "fold", "muck", "pass", "resign"), confirm)

    def pick_refusal(self, verb: str, faces: Sequence[Face]) -> str:
        """Why the cards that are picked so far make no move."""
        menu = self.view.menu
        counts = sorted({count for name, count, _args in menu.shapes if name == verb})
        if len(faces) not in counts and verb not in menu.with_sets:
            return _("Pick this many cards: {counts}.", counts=listed(counts))
        return shown(why_not(self.view, " ".join([verb, *faces])) or "")

    def amount_presets(self, ranged: RangedMove) -> Mapping[str, int]:
        """Amounts that have names, such as half the pot."""
        return {}

    def moves_in_advance(self) -> Mapping[str, Sequence[str]]:
        """Labels to offer out of turn. Of the moves of each, the first that is legal and free is made."""
        return {}

    def paths(self, move: str) -> list[list[MenuStep]]:
        """The ways to pick a move from menus. One with many variants takes several short steps."""
        verb, cards, args = self.view.menu.parts(move)
        ranged = self.view.menu.ranged(move)
        short = ranged.least == ranged.most and ranged.start == verb if ranged else len(cards) + len(args) < 2
        if short or self.view.legal == (move,):
            return [[MenuStep("", self.label(move), move)]]
        start = MenuStep("", capital(self.__phrase(verb, ())), verb)
        if len(cards) > 1:
            # Translators: {verb} is a move's first word, such as "Pass".
            answer = ngettext("{verb} {count} card", "{verb} {count} cards", len(cards), verb=start.answer)
            start = MenuStep("", answer, f"{verb} {len(cards)} cards")
        ending = [
            MenuStep(
                _("What comes after '{start}'?", start=self.__phrase(verb, [*cards, *args[:place]])),
                self.__phrase(arg, ()),
                arg,
            )
            for place, arg in enumerate(args)
        ]
        if ranged:
            question = _(
                "How much? Type a number from {least:,} to {most:,}.", least=ranged.least, most=ranged.most
            )
            ending[-1] = MenuStep(question, args[-1], args[-1], ranged)
        few = len(self.view.legal) * factorial(len(cards)) <= MAX_PATHS
        orders = dict.fromkeys(permutations(cards)) if few else [tuple(self.in_order(cards))]
        return [[start, *self.__card_steps(order), *ending] for order in orders]

    def ordered(self, moves: Iterable[str]) -> list[str]:
        """By verb, and then by each word: numbers by size, and cards as in the deck."""
        moves = sorted(
            moves, key=lambda move: [*map(self.__order, self.view.menu.in_order(move).split()[1:])]
        )
        offered = self.verbs or dict.fromkeys(verb for verb, _cards, _args in self.view.menu.shapes)
        verbs = {verb: place for place, verb in enumerate(offered)}
        return sorted(moves, key=lambda move: verbs.get(move.split()[0], len(verbs)))

    def ending(self, result: Result) -> list[str]:
        """A headline, then the items."""
        if result.ending in self.sentences:
            headline = self.sentence(result.ending, *result.winners)
        elif result.ending == WALKOVER and result.winners == (self.view.seat,):
            headline = _("You won the hand, as the last player left in it.")
        elif result.ending == WALKOVER and len(result.winners) == 1:
            headline = _(
                "{name} won the hand, as the last player left in it.", name=self.name(*result.winners)
            )
        elif not result.winners:
            headline = _("Nobody won the hand.")
        elif result.winners == (self.view.seat,):
            headline = _("You won the hand.")
        else:
            headline = ngettext(
                "{names} won the hand.",
                "{names} won the hand.",
                len(result.winners),
                names=self.all(result.winners),
            )
        changes = self.scores({seat: signed(gain) for seat, gain in enumerate(result.changes, 1) if gain})
        return [headline, *([_("This hand: {changes}.", changes=changes)] if changes else [])]

    def outcome(self, record: PlayedHand) -> list[str]:
        if record.result.error:
            return [shown(record.result.error)]
        lines = self.ending(record.result)
        me = self.roster[self.view.seat - 1] if self.view.seat else None
        if record.champions == (me,):
            lines.append(_("You won the match!"))
        elif record.champions:
            names = [_("You")] * (me in record.champions) + [name for name in record.champions if name != me]
            lines.append(
                ngettext(
                    "{names} won the match!", "{names} won the match!", len(names), names=listed(names, "and")
                )
            )
        return lines

    def name(self, seat: Seat | None) -> str:
        return _("you") if seat == self.view.seat else self.roster[(seat or 0) - 1]

    def who(self, seat: Seat | None) -> str:
        """At the start of a sentence."""
        return _("You") if seat == self.view.seat else self.name(seat)

    def all(self, seats: Iterable[Seat]) -> str:
        """At the start of a sentence."""
        return shown(joined(map(self.who, sorted(seats, key=lambda seat: seat != self.view.seat))))

    def scores(self, amounts: Mapping[Seat, object]) -> str:
        """As in "An 12, you 7"."""
        return shown(series([scored(self.name(seat), amount) for seat, amount in amounts.items()]))

    def seated(self, seat: Seat) -> str:
        """With the number that typed moves use."""
        if seat in self.view.retired:
            return _("Seat {seat}, {name} (retired)", seat=seat, name=self.name(seat))
        return _("Seat {seat}, {name}", seat=seat, name=self.name(seat))

    @property
    def seats(self) -> range:
        return range(1, self.view.seats + 1)

    @cached_property
    def rule_set(self) -> RuleSet:
        return rule_set_of(self.view.terms)

    @cached_property
    def __spelling(self) -> Spelling:
        return Spelling(self.rule_set.deck, self.rule_set.spellings)

    # These are mangled, so that a game may give its own helpers any name.
    def __phrase(self, verb: str, words: Sequence[str]) -> str:
        """A move, with the cards that it names in words."""
        cards = [*takewhile(self.__is_card, words)]
        named = self.several(self.in_order(None if word == "?" else word for word in cards))
        verb, *args = (own_spelling(self.view.terms.game, word) for word in (verb, *words[len(cards) :]))
        return " ".join(filter(None, [verb, named, *args]))

    def __faces(self, happening: Happening) -> Sequence[Face | None]:
        """Those that it opened, or else those that its move names."""
        named = filter(self.__is_card, (happening.move or "").split()[1:])
        faces = happening.faces or [None if word == "?" else word for word in named]
        return self.in_order(faces) if happening.move else faces

    def __tidied(self, pile: Pile) -> Pile:
        """A hand with a card that is not seen is held in an order that matters."""
        is_seen = pile.kind == "hand" and all(pile.cards)
        return replace(pile, cards=tuple(self.in_order(pile.cards))) if is_seen else pile

    def __is_card(self, word: str) -> bool:
        return word == "?" or (word in self.rule_set.deck and not word.isdigit())

    def __order(self, word: str) -> tuple[int, int, str]:
        if word.isdecimal():
            return 0, int(word), ""
        return (1, self.rule_set.deck.index(word), "") if word in self.rule_set.deck else (2, 0, word)

    def __card_steps(self, cards: Sequence[Face]) -> list[MenuStep]:
        if len(cards) == 1:
            return [MenuStep(_("Which card?"), self.card(cards[0]), cards[0])]
        return [
            MenuStep(
                _("Which is card {number} of {count}?", number=number, count=len(cards)),
                self.card(face),
                face,
            )
            for number, face in enumerate(cards, 1)
        ]

    def __seat_line(self, seat: Seat) -> list[str]:
        place = self.__place(seat)
        return [" ".join([f"{self.seated(seat)}.", *place])] if place else []

    def __place(self, seat: Seat | None) -> list[str]:
        layout = self.layout()
        marks = {"": "", "best": _("Best so far."), "won": _("It won.")}
        piles = [
            f"{_entry(pile.name, self.__pile(pile))} {marks[pile.mark]}".strip()
            for pile in layout.piles
            if pile.seat == seat and pile.cards
        ]
        # A team's score belongs to no one seat.
        markers = [each for each in layout.markers if (None if each.kind == "team" else each.seat) == seat]
        return piles + [_entry(each.name, _read_out(each)) for each in markers]

    def __pile(self, pile: Pile) -> str:
        if pile.kind != "stack" or len(pile.cards) == 1 or not pile.cards[-1]:
            return self.several(pile.cards if pile.kind != "stack" else pile.cards[-1:] * len(pile.cards))
        top = self.card(pile.cards[-1])
        return ngettext(
            "{count} card, with {top} on top", "{count} cards, with {top} on top", len(pile.cards), top=top
        )


def _read_out(marker: Marker) -> int | str:
    if marker.kind == "trump":
        return SUIT_NAMES.get(str(marker.value), marker.value)
    return "" if marker.kind == "badge" else marker.value


def _entry(name: str, value: object) -> str:
    # Translators: a line of a table, as in "Pot: 40." or "An: fold."
    return _("{name}: {value}.", name=name, value=value) if value != "" else _("{name}.", name=name)
