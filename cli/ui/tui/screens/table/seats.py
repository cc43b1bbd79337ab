"""The six chairs, and who is in each."""

from functools import partial

from cli.model.night import Night
from cli.model.people import CHAIRS, activity, bot_mark
from cli.model.sitting import TableSitting
from cli.ui.tui.games.base import score_label
from cli.ui.tui.widgets import cards
from cli.ui.tui.widgets.canvas import Canvas, Paragraph
from engine.text import _, isolated, own_digits
from p2p.snapshot import Person, Snapshot

_INKS = {"good": "good", "bad": "bad", "awaited": "gold", "quiet": "dim"}


def draw_table(canvas: Canvas, sitting: TableSitting, night: Night) -> Canvas:
    """Three chairs above and three below, in the order of play. Returns the felt between them."""
    area = canvas.middle(min(canvas.width - 2, 96), min(canvas.height - 2 * (canvas.height > 13), 20))
    above, below = area.area(rows=3).columns(3), area.area(0, area.height - 3).columns(3)
    for chair, place in enumerate([*above, *reversed(below)], 1):
        _draw_chair(place.middle(min(place.width - 1, 30)), sitting, night, chair)
    return area.inset(1, 3)


def draw_row(canvas: Canvas, sitting: TableSitting, night: Night) -> None:
    for chair, place in enumerate(canvas.columns(CHAIRS), 1):
        _draw_chair(place.area(rows=3), sitting, night, chair)


def doing(table: Snapshot, person: Person) -> Paragraph:
    label, tone = activity(table, person)
    return label, _INKS[tone]


def _draw_chair(canvas: Canvas, sitting: TableSitting, night: Night, chair: int) -> None:
    table, wide = sitting.table, canvas.width > 16
    person = next((person for person in table.people if person.chair == chair), None)
    if person is None:
        may_sit = not (table.me.cheat or table.me.left_out or table.has_live_hand)
        invited = may_sit and table.me.chair is None
        cards.outline(canvas).centre(0, *((_("sit here"), "strong") if invited else (_("free"), "dim")))
        canvas.text(2, 0, f" {own_digits(chair)} ", "dim")
        if may_sit:
            canvas.spot(f"chair {chair}", partial(sitting.client.sit, chair), manner="shortcut")
        return
    mine, gap = person.name == table.me.name, " " * wide
    inside = canvas.frame(ink="gold" if mine else "dim").inset(int(wide))
    name = _("You") if mine else person.name
    canvas.inset(1).write(
        0, 0, f"{gap}{own_digits(chair)} {isolated(name)}{gap}", "gold" if mine else "strong"
    )
    end = inside.text(0, 0, *doing(table, person))
    if person.bot:
        canvas.inset(1).right(2, f"{gap}{bot_mark(table, person)}{gap}", "dim")
    score = night.score(table.terms, table.tally)
    if wide and person.name in score:
        beside = inside.area(end + 1)
        beside.right(0, score_label(table.terms, score[person.name], beside.width), "strong")
