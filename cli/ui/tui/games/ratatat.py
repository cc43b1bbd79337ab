"""Rat-a-Tat Cat: a square of four cards for each seat. Memory is part of it, so a look lasts a moment."""

from collections.abc import Sequence
from functools import partial

from cli.model.move_tree import MoveTree, Path
from cli.ui.tui.games.base import Drawing, Scene, places
from cli.ui.tui.widgets import cards, choices
from cli.ui.tui.widgets.canvas import Canvas
from cli.ui.tui.widgets.text import figure, width
from engine import Happening
from engine.cards import Face, Seat
from engine.games.ratatat.cards import VALUES
from engine.games.ratatat.names import PLACE_BUTTONS, on_card
from engine.games.ratatat.table import RatatatTable, Slot
from engine.text import Text, _, isolated, ngettext, shown

GLIMPSE = 4.0  # Seconds.
_SLOTS = {  # Each as a place for a card, and as a card to look at.
    "1": (Text("Place top left"), Text("Look at top left")),
    "2": (Text("Place top right"), Text("Look at top right")),
    "3": (Text("Place bottom left"), Text("Look at bottom left")),
    "4": (Text("Place bottom right"), Text("Look at bottom right")),
}
_PICTURES = {"rat": "<:3)~", "cat": "=^.^=", "peek": "(o.o)", "swap": "<-->", "drawtwo": "[][]"}
_FIGURES = tuple(  # 0 to 9, three rows high.
    zip(
        ("┏━┓", "╺┓ ", "╺━┓", "╺━┓", "╻ ╻", "┏━╸", "┏━╸", "╺━┓", "┏━┓", "┏━┓"),
        ("┃ ┃", " ┃ ", "┏━┛", " ━┫", "┗━┫", "┗━┓", "┣━┓", "  ┃", "┣━┫", "┗━┫"),
        ("┗━┛", "╺┻╸", "┗━╸", "╺━┛", "  ╹", "╺━┛", "┗━┛", "  ╹", "┗━┛", "╺━┛"),
        strict=True,
    )
)
_WORDING = {
    "draw": (Text("Draw from the pile"), Text("only you see the card")),
    "spy": (Text("Spy on a face-down card"), Text("everyone sees your Rat")),
    "peek": (Text("Peek"), Text("see a face-down card of your own")),
    "swap": (Text("Swap"), Text("one of yours for another's, both unseen")),
    "drawtwo": (Text("Draw two"), Text("two more chances at a good card")),
    "discard": (Text("Throw it away"), Text("face up, onto the discards")),
    "end": (Text("End my turn"), ""),
    "call": (Text('Call "Rat-a-Tat"'), Text("one last round, then all cards turn over")),
}


class RatatatDrawing(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self._read: int | None = None  # How much of the history has been on the screen.
        self._until: dict[int, float] = {}  # When each look ends, by its place in the history.

    @staticmethod
    def emblem(canvas: Canvas) -> None:
        cards.face(canvas, "green", [_PICTURES["cat"], "", _PICTURES["rat"]])

    def felt(self, canvas: Canvas, scene: Scene) -> None:
        tall = min((canvas.height - 3) // 3, 5)
        wide = min(((canvas.width - 1) // scene.view.seats - 1) // 2, 2 * tall)
        gap = 1 if canvas.height >= 3 * tall + 5 else 0
        area = canvas.area(1).middle(rows=3 * tall + 3 + gap)
        for seat, place in places(area, scene, max(2 * wide + 4, 17)).items():
            for index, slot in enumerate(scene.view.table.slots[seat - 1]):
                card = place.area(index % 2 * wide, index // 2 * tall, wide - 1, tall)
                self._slot(card, scene, seat, str(index + 1), slot)
            place.text(0, 2 * tall, figure(scene.tally(seat), place.width, _score(scene, seat), sign=False))
            place.text(0, 2 * tall + 1, *_standing(scene, seat))
        _piles(area.area(0, 2 * tall + 3 + gap, rows=tall).middle(min(area.width, 90)), scene)

    def hand(self, canvas: Canvas, scene: Scene) -> None:
        offered = self.offer(scene)
        choices.menu(canvas, offered)
        if len(offered) < canvas.height and scene.view.seat:
            canvas.prose(canvas.height - 1, self._sum(scene), "dim")

    def advice(self, scene: Scene) -> str:
        match self.tree(scene).chosen:
            case ("swap",):
                return _("Which of your cards will you give away?")
            case ("spy",) | ("swap", str()):
                return _("Whose card? Choose a seat, or click the card itself.")
            case ("spy", seat) | ("swap", str(), seat):
                return _("Which of {name}'s cards?", name=scene.name(int(seat)))
            case chosen if chosen:
                return _("Which card?")
        return scene.advice

    def history(self, scene: Scene) -> Sequence[Happening]:
        """The story forgets a look when the card turns back."""
        looks = self._looks(scene)
        return [looks.get(index, line) for index, line in enumerate(scene.narrator.history())]

    def steps(self, scene: Scene) -> MoveTree:
        moves, whole = scene.narrator.ordered(scene.moves), ("place", "look")
        return MoveTree({(move,) if move.startswith(whole) else tuple(move.split()): move for move in moves})

    def wording(self, scene: Scene, path: Path) -> tuple[str, str]:
        table: RatatatTable = scene.view.table
        match " ".join(path).split():
            case ["take"]:
                label = _("Take the {card}", card=_named(table.discards[-1]))
                return label, _("from the discards; you must then place it")
            case ["place", slot]:
                known = self._known(scene, scene.view.seat or 0, slot)
                note = _("your {card} goes out", card=_named(known)) if known else _("a hidden card goes out")
                return shown(_SLOTS[slot][0]), note
            case ["look", slot]:
                return shown(_SLOTS[slot][1]), _("only you see it")
            case ["discard"] if table.held and table.held.second_chance:
                return _("Throw it away"), _("and draw the second card")
            case [verb]:
                return shown(_WORDING[verb][0]), shown(_WORDING[verb][1])
            case ["spy", seat] | ["swap", str(), seat]:
                return scene.name(int(seat)), _("seat {number}", number=seat)
        return shown(PLACE_BUTTONS[int(path[-1])]), ""

    def _looks(self, scene: Scene) -> dict[int, Happening]:
        """This seat's looks that still last. Those of the deal last until its first move."""
        history, me = scene.view.history, scene.view.seat
        for index in range(len(history) if self._read is None else self._read, len(history)):
            self._until[index] = scene.now + GLIMPSE
        self._read = len(history)
        self._until = {index: end for index, end in self._until.items() if end > scene.now}
        moved = any(line.kind == "move" and line.seat == me for line in history)
        looks = {
            index: line
            for index, line in enumerate(history)
            if line.kind == "saw" and line.seat == me and (not moved or index in self._until)
        }
        if moved and looks:
            scene.wake(self._until[min(looks)] - scene.now)
        return looks

    def _glimpsed(self, scene: Scene, seat: Seat, number: str) -> bool:
        face = scene.view.table.slots[seat - 1][int(number) - 1].face
        wanted = (seat, int(number), (face,))
        return any((look.other, look.number, look.faces) == wanted for look in self._looks(scene).values())

    def _known(self, scene: Scene, seat: Seat, number: str) -> Face | None:
        slot: Slot = scene.view.table.slots[seat - 1][int(number) - 1]
        return slot.face if slot.up or scene.notes or self._glimpsed(scene, seat, number) else None

    def _slot(self, canvas: Canvas, scene: Scene, seat: Seat, number: str, slot: Slot) -> None:
        target = self._target(scene, seat, number)
        if target:
            canvas.spot(f"card {seat} {number}", partial(self.answer, scene, target), manner="shortcut")
        lit = target is not None and canvas.cursor == self.key(scene, target)
        lit |= seat == scene.view.seat and self.tree(scene).chosen[:2] == ("swap", number)
        known = self._known(scene, seat, number)
        if known and (slot.up or self._glimpsed(scene, seat, number)):
            _card(canvas, known, lit=lit or not slot.up)
        else:
            note = f"({_short(known, canvas.width - 2)[: canvas.width - 2]})" if known else ""
            cards.tile_back(canvas, note, lit=lit)

    def _target(self, scene: Scene, seat: Seat, number: str) -> Path | None:
        """The answer that a click on this card would give."""
        chosen, mine = self.tree(scene).chosen, seat == scene.view.seat
        wanted: list[Path]
        match chosen:
            case () if mine:
                wanted = [(f"place {number}",), (f"look {number}",)]
            case ("peek",) | ("swap",) if mine:
                wanted = [(*chosen, number)]
            case ("spy", *_):
                wanted = [("spy", str(seat), number)]
            case ("swap", own, *_):
                wanted = [("swap", own, str(seat), number)]
            case _:
                return None
        return next((path for path in wanted if self.tree(scene).under(path)), None)

    def _sum(self, scene: Scene) -> str:
        me = scene.view.seat or 0
        if not scene.view.table.slots[me - 1]:
            return ""
        values = [VALUES.get(self._known(scene, me, number) or "") for number in _SLOTS]
        hidden, total = values.count(None), sum(value or 0 for value in values)
        line = _("Your total is {total}.", total=total)
        if hidden:
            line = ngettext(
                "Your total is {total} plus {count} hidden card.",
                "Your total is {total} plus {count} hidden cards.",
                hidden,
                total=total,
            )
        aim = (
            _("Lowest wins, but exactly 0 loses a cat.")
            if scene.view.terms.rules == "house"
            else _("Lowest wins.")
        )
        return f"{line} {aim}"


def _named(face: Face) -> str:
    name = on_card(face)
    return f"{name} ({VALUES[face]})" if face in VALUES and not face.isdigit() else name


def _short(face: Face, wide: int) -> str:
    return on_card(face) if face != "drawtwo" else _("Draw 2") if wide >= 6 else "+2"


def _card(canvas: Canvas, face: Face, *, lit: bool = False) -> None:
    value, name = VALUES.get(face), _short(face, canvas.width)
    ink = "purple" if value is None else "green" if value < 4 else "blue" if value < 7 else "red"
    if face.isdigit():
        cards.tile(canvas, ink, list(_FIGURES[int(face)]) if canvas.height > 4 else [name], lit=lit)
        return
    both = name if value is None else f"{isolated(name)} {value}"
    fits = width(both) <= canvas.width
    cards.tile(canvas, ink, [*[_PICTURES[face]] * (canvas.height > 3), both if fits else name], lit=lit)
    if value is not None and not fits:
        canvas.centre(canvas.height - 1, str(value), ink)


def _score(scene: Scene, seat: Seat) -> str:
    cats = dict(scene.view.terms.options).get("cats")
    if cats:
        return _("cats {count} of {goal}", count=scene.tally(seat), goal=cats)
    return ngettext("{count} point", "{count} points", scene.tally(seat))


def _standing(scene: Scene, seat: Seat) -> tuple[str, str]:
    if (result := scene.view.result) and result.totals and seat not in scene.view.retired:
        return _(
            "total {total}", total=result.totals[seat - 1]
        ), "good" if seat in result.winners else "strong"
    return _("CALLED") if seat == scene.view.table.caller else "", "gold"


def _piles(canvas: Canvas, scene: Scene) -> None:
    table: RatatatTable = scene.view.table
    pile, discards, held = canvas.columns(3)
    place = _captioned(pile, _("Pile"), _("{count} left", count=table.pile))
    cards.tile_back(place) if table.pile else cards.outline(place)
    if "draw" in scene.moves:
        place.spot("pile", partial(scene.play, "draw"), manner="shortcut")
    place = _captioned(discards, _("Discards"), "")
    _card(place, table.discards[-1]) if table.discards else cards.outline(place)
    if "take" in scene.moves:
        place.spot("discards", partial(scene.play, "take"), manner="shortcut")
    if table.held:
        place = _captioned(held, scene.name(table.held.seat), _("took") if table.held.taken else _("drew"))
        _card(place, table.held.face, lit=True) if table.held.face else cards.tile_back(place)


def _captioned(canvas: Canvas, above: str, below: str) -> Canvas:
    """Writes beside the place for a card, and returns that place."""
    wide = 2 * canvas.height - 1 + 2 * (canvas.height < 4)
    caption = canvas.area(0, (canvas.height - 1) // 2, canvas.width - wide - 3)
    caption.right(0, above, "strong")
    caption.right(1, below, "dim")
    return canvas.area(caption.width + 1, 0, wide)
