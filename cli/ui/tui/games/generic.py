"""Any game that has no drawing of its own: its piles, hands and markers, drawn as cards."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from cli.table.move_tree import Path
from cli.table.question import Answer, Question
from cli.ui.tui.games.base import Drawing, Scene, places, score_label
from cli.ui.tui.widgets import cards, choices
from cli.ui.tui.widgets.canvas import Canvas
from cli.ui.tui.widgets.text import width, wrap
from engine import Face, Marker, Pile, Seat, parts, timed_claim
from engine.words.text import _, own_digits, shown
from engine.words.wording import joined

_WIDEST_CARD = 13


class GenericDrawing(Drawing):
    def felt(self, canvas: Canvas, scene: Scene) -> None:
        layout, view = scene.narrator.layout(), scene.view
        piles = [pile for pile in layout.piles if pile.cards and (view.result or not _is_mine(scene, pile))]
        area = canvas.area(1, 0, canvas.width - 1).middle(rows=min(canvas.height, 26))
        tall = 5 if area.height >= 20 else 3
        common = [pile for pile in piles if pile.seat is None]
        counters = " · ".join(_marked(each) for each in layout.markers if each.seat is None)
        counter_rows = len(wrap(counters, area.width)) if counters else 0
        middle = (tall + 1) * bool(common) + counter_rows
        for seat, place in places(area.area(rows=area.height - middle), scene, 26).items():
            markers = [each for each in layout.markers if each.seat == seat]
            _draw_seat(place, scene, seat, markers, [pile for pile in piles if pile.seat == seat], tall)
        _draw_middle(area.area(0, area.height - middle, area.width - 1, tall + 1), scene, common)
        area.prose(area.height - counter_rows, counters, "gold", centred=True)

    def hand(self, canvas: Canvas, scene: Scene) -> None:
        """An answer that is a card in the hand is chosen there. Any other is a button."""
        held = [
            face for pile in scene.narrator.layout().piles if _is_mine(scene, pile) for face in pile.cards
        ]
        tree, offered = self.tree(scene), self.offer(scene)
        by_card: dict[Face | None, list[Answer]] = {}
        for path, choice in zip(tree.onward(), offered, strict=False):
            if (face := self._card_of(scene, path)) and face in held:
                by_card.setdefault(face, []).append(choice)
        buttons = [choice for choice in offered if not any(choice in each for each in by_card.values())]
        if not by_card:
            wanted = max(map(choices.button_width, buttons), default=0) * ceil(len(buttons) / canvas.height)
            row = canvas.area(columns=max(canvas.width - wanted - 2, 20), rows=min(canvas.height - 1, 5))
            end = _draw_cards(row, scene, held)
            choices.menu(canvas.area(end + 2 * bool(end)), buttons)
            return
        picks = {face: _use(scene, face, ways) for face, ways in by_card.items()}
        rows = min(choices.grid_rows(buttons, canvas.width), 2) if buttons else 0
        taken = [self._card_of(scene, tree.chosen[:depth]) for depth in range(1, len(tree.chosen) + 1)]
        last = _draw_hand(canvas.area(rows=canvas.height - rows), scene, held, picks, taken)
        (choices.menu if rows > 1 else choices.row)(canvas.area(0, canvas.height - rows), buttons, last + 1)

    def advice(self, scene: Scene) -> str:
        tree = self.tree(scene)
        if not (onward := tree.onward()):
            return scene.narrator.advice()
        # The steps that were skipped, or taken already, say what the question is about.
        taken = f"{tree.step(tree.chosen[:1]).answer}." if tree.chosen else ""
        sentences = [scene.narrator.task() if not tree.begun else "", taken, tree.step(onward[0]).question]
        return " ".join(filter(None, sentences))

    def answer(self, scene: Scene, path: Path) -> None:
        """An amount is typed at once. Its steps are not kept, so that Esc goes back to this one."""
        super().answer(scene, path)
        tree = self.tree(scene)
        if tree.begun and (typed := tree.amount_question(scene.play)):
            tree.back()
            scene.ask(typed)

    def offer(self, scene: Scene) -> list[Answer]:
        tree, offered = self.tree(scene), super().offer(scene)
        if (claim := timed_claim(scene.view)) and claim.claim in scene.early and not offered:
            moves = (claim.claim, claim.decline)
            return [Answer(move, scene.narrator.label(move), partial(scene.play, move)) for move in moves]
        if typed := tree.amount_question(scene.play):
            return [Answer("amount", _("Type the amount"), partial(scene.ask, typed))]
        return offered

    def _card_of(self, scene: Scene, path: Path) -> Face | None:
        """The card that the last answer of `path` picks, if it picks one."""
        tree = self.tree(scene)
        move, word = next(iter(tree.under(path).values())), tree.step(path).word
        faces = parts(scene.view, move)[1]
        if word == move and len(faces) == 1:
            return faces[0]
        return word if word in faces and 1 < len(path) <= len(faces) + 1 else None


def _is_mine(scene: Scene, pile: Pile) -> bool:
    return pile.kind == "hand" and pile.seat is not None and pile.seat == scene.view.seat


def _use(scene: Scene, face: Face | None, ways: list[Answer]) -> Answer:
    """A card that can be used in several ways asks which."""
    which = Question("use", (), ways, title=scene.narrator.card(face), default=ways[0].key)
    return ways[0] if len(ways) == 1 else ways[0]._replace(act=partial(scene.ask, which))


def _marked(marker: Marker) -> str:
    name, value = marker.name, marker.value
    return shown(name) if value == "" else _("{name}: {value}", name=name, value=value)


def _draw_seat(
    canvas: Canvas, scene: Scene, seat: Seat, markers: Sequence[Marker], piles: Sequence[Pile], tall: int
) -> None:
    canvas.text(0, 0, score_label(scene.view.terms, scene.tally(seat), canvas.width), "dim")
    partners = [scene.name(it) for team in scene.view.teams if seat in team for it in team if it != seat]
    lines = [_("with {names}", names=joined(partners))] if partners else []
    if canvas.height - 1 - len(lines) - len(markers) < 4 * len(piles) > 4:  # Cards that show get the room.
        markers = [*markers, *(Marker(pile.name, len(pile.cards)) for pile in piles if not any(pile.cards))]
        piles = [pile for pile in piles if any(pile.cards)]
    y = canvas.area(rows=canvas.height - len(piles)).prose(1, [*lines, *map(_marked, markers)])
    for index, pile in enumerate(piles):
        rows = max((canvas.height - y) // (len(piles) - index), 1)
        if named := len(piles) > 1 and rows not in (1, 3):
            canvas.text(0, y, shown(pile.name), "dim")
        rows = min(rows - named, tall)
        _draw_pile(canvas.area(0, y + named, rows=rows), scene, pile)
        y += rows + named


def _draw_middle(canvas: Canvas, scene: Scene, piles: Sequence[Pile]) -> None:
    """Side by side, each under its name. If they are too wide, the widest give way."""
    wide = _card_width(scene, [face for pile in piles for face in pile.cards], canvas.height - 1) + 1
    wanted = [
        max(width(shown(pile.name)), wide + 4 if pile.kind == "stack" else wide * len(pile.cards)) + 2
        for pile in piles
    ]
    most = next(
        n for n in range(canvas.width, -1, -1) if sum(min(n, each) for each in wanted) <= canvas.width
    )
    x = (canvas.width - sum(min(most, each) for each in wanted) + 2) // 2
    for pile, columns in zip(piles, wanted, strict=True):
        place = canvas.area(x, 0, min(columns, most) - 2)
        place.text(0, 0, shown(pile.name), "dim")
        _draw_pile(place.area(0, 1), scene, pile)
        x += min(columns, most)


def _draw_pile(canvas: Canvas, scene: Scene, pile: Pile) -> None:
    count = len(pile.cards)
    if pile.kind == "stack" or (not any(pile.cards) and 2 * count + 3 > canvas.width):
        end = _draw_cards(canvas, scene, pile.cards[-1:])
        canvas.text(end + 1, canvas.height // 2, f"×{count}" if count > 1 else "", "dim")
    else:
        _draw_cards(canvas, scene, pile.cards)


def _draw_cards(canvas: Canvas, scene: Scene, faces: Sequence[Face | None]) -> int:
    """Side by side, or fanned, or as mere labels: as the room allows. Returns the column after them."""
    wide = _card_width(scene, faces, canvas.height)
    pitch = min((canvas.width - wide) // max(len(faces) - 1, 1), wide + 1)
    if faces and canvas.height >= 3 and pitch > _name_width(scene, faces):
        for index, face in enumerate(faces):
            _card(canvas.area(index * pitch, 0, wide), scene, face, fanned=pitch < wide)
        return (len(faces) - 1) * pitch + wide
    each = _name_width(scene, faces) + 1
    across = max((canvas.width + 1) // each, 1)
    fitting = faces if len(faces) <= across * canvas.height else faces[: across * canvas.height - 1]
    for index, face in enumerate(fitting):
        _card(canvas.area(index % across * each, index // across, each - 1, 1), scene, face)
    if more := len(faces) - len(fitting):
        canvas.text(len(fitting) % across * each, len(fitting) // across, f"+{more}", "dim")
    return min(len(faces), across) * each


def _draw_hand(
    canvas: Canvas,
    scene: Scene,
    held: Sequence[Face | None],
    picks: dict[Face | None, Answer],
    taken: list[Face | None],
) -> int:
    """The cards that can be chosen are numbered, and those `taken` are ticked. Returns the last number."""
    wide, tall = _card_width(scene, held, canvas.height - 1), min(canvas.height - 1, 5)
    pitch, across = min((canvas.width - wide) // max(len(held) - 1, 1), wide + 1), len(held)
    if labels := pitch <= max(_name_width(scene, held), 3):
        across = ceil(len(held) / canvas.height)
        pitch = min(canvas.width // across, _name_width(scene, held) + 6)
    number, unnumbered = 0, dict(picks)
    for index, face in enumerate(held):
        place = canvas.area(
            index % across * pitch, index // across, *((pitch - 1, 1) if labels else (wide, tall + 1))
        )
        lit, tag, chosen = False, "", face in taken
        if chosen:
            taken.remove(face)
            tag = "✓"
        elif pick := unnumbered.pop(face, None):
            number += 1
            lit = place.area(columns=pitch if index + 1 < len(held) else None).spot(
                pick.key, pick.act, number, "pick"
            )
            tag = ">" * lit + own_digits(number)
        place.text(0 if labels else 1, place.height - 1, tag, "gold" if lit or chosen else "dim")
        card = place.area(3) if labels else place.area(rows=tall)
        _card(card, scene, face, lit=lit, spent=chosen or face not in picks, fanned=pitch < wide)
    return number


def _name_width(scene: Scene, faces: Sequence[Face | None]) -> int:
    return min(max([1, *(width(scene.narrator.look(face).text) for face in faces if face)]), _WIDEST_CARD - 2)


def _card_width(scene: Scene, faces: Sequence[Face | None], tall: int) -> int:
    return max(_name_width(scene, faces) + 2, 5 if tall < 4 else 7)


def _card(
    canvas: Canvas,
    scene: Scene,
    face: Face | None,
    *,
    lit: bool = False,
    spent: bool = False,
    fanned: bool = False,
) -> None:
    if face is None:
        cards.back(canvas) if canvas.height >= 3 else canvas.text(0, 0, "░" * canvas.width, "pattern", "back")
        return
    name, ink = scene.narrator.look(face)
    if canvas.height < 3:
        canvas.fill(cards.ground(lit, spent)).centre(0, name, ink)
        return
    inside = cards.face(canvas, ink, lit=lit, spent=spent)
    inside.text(0, 0, name, ink)
    if inside.height > 1 and not fanned:
        inside.right(inside.height - 1, name, ink)
