"""The chairs, what is written between them when no cards are out, and the panel beside the table."""

from collections.abc import Sequence
from functools import partial

from cli.table.deal_words import with_english
from cli.table.night import Night, is_for_money
from cli.table.people import CHAIRS, activity, bot_mark, chairs
from cli.table.scores import ALREADY_PAID, settle_line, unit_heading
from cli.table.sentences import no_network_line, remaking_line, teams_line
from cli.table.sitting import TableSitting
from cli.table.title import table_title
from cli.ui.tui.screens import story
from cli.ui.tui.widgets import cards
from cli.ui.tui.widgets.canvas import Canvas, Paragraph, wrapped
from cli.ui.tui.widgets.text import figure
from engine.rules.terms import describe
from engine.words.text import _, isolated, own_digits, pgettext, shown
from engine.words.wording import joined
from p2p.snapshot import Person, Snapshot
from protocol.records import Finished

_INKS = {"good": "good", "bad": "bad", "awaited": "gold", "quiet": "dim"}


def draw_dealing(canvas: Canvas, table: Snapshot) -> None:
    area = canvas.middle(rows=6)
    deck = area.area(rows=4).middle(7 + 2 * len(table.shuffled))
    for layer in range(len(table.shuffled) + 1):
        cards.back(deck.area(2 * layer, 0, 7))
    line = _("Each laptop locks and shuffles the deck in turn.")
    if len(table.shuffled) >= len(table.roster):
        line = _("This laptop is checking every proof.")
    area.prose(4, remaking_line(table) or line, "strong", centred=True)


def draw_between(canvas: Canvas, sitting: TableSitting, night: Night) -> None:
    """The most useful lines first, since a small window has room for few."""
    table, client = sitting.table, sitting.client
    lines = [(_("This table's code: {code}", code=with_english(client.code)), "gold")] if client.code else []
    lines.append((teams_line(table), "gold"))
    lines += [(shown(table.lacking or ""), "gold"), (settle_line(night), "strong")]
    lines.append((shown(ALREADY_PAID) if night.may_be_part_paid else "", "dim"))
    lines.append((describe(table.terms), "strong"))
    if table.records and isinstance(record := table.records[-1], Finished):
        words = with_english(record.words)
        lines.append((_("Every screen must show the same deal words: {words}", words=words), "good"))
    lines.append((_bystanders(table), "dim"))
    if sitting.session.is_on_no_network:
        lines.append((no_network_line(), "bad"))
    elif not client.local and client.addresses:
        where = _("Friends find this table in their lobby, or at {address}", address=client.addresses[0])
        lines.append((where, "dim"))
    lines = [line for line in lines if line[0]]
    # What can be done without goes whole, and not in mid-sentence.
    for spare in [line for line in lines[::-1] if line[1] == "dim"]:
        if len(wrapped(lines, canvas.width)) > canvas.height:
            lines.remove(spare)
    canvas.prose(max(canvas.height - len(wrapped(lines, canvas.width)), 0) // 2, lines, centred=True)


def draw_side(canvas: Canvas, table: Snapshot, hand: Sequence[Paragraph], chat: Sequence[Paragraph]) -> None:
    column = canvas.inset(1)
    people = column.area(rows=min(len(table.people), max(column.height // 5, 4), 10) + 2)
    inside = people.frame(table_title(table.title)).inset(1)
    for y, person in enumerate(table.people[: inside.height]):
        doing, ink = _doing(table, person)
        note = bot_mark(table, person) if person.bot and ink == "dim" else doing
        end = inside.width // 2 + inside.area(inside.width // 2).right(y, note, ink)
        inside.area(columns=end - 1).text(
            0, y, person.name, "gold" if person.name == table.me.name else "text"
        )
    rest = column.area(0, people.height)
    split = rest.height * 3 // 5
    story.draw_lines(rest.area(rows=split).frame(_("This hand")), hand)
    story.draw_lines(
        rest.area(0, split).frame(_("Chat")), chat or [(_("Press Tab to say something."), "dim")]
    )


def _bystanders(table: Snapshot) -> str:
    kept = table.kept.values()
    standing = [each for each in table.people if (each.spare or not each.chair) and each.name not in kept]
    waiting = [person.name for person in standing if person.wish == "play"]
    watching = [person.name for person in standing if person.wish != "play"]
    sentences = [_("Waiting for a place: {names}.", names=joined(waiting))] if waiting else []
    return " ".join([*sentences, *([_("Watching: {names}.", names=joined(watching))] if watching else [])])


def draw_table(canvas: Canvas, sitting: TableSitting, night: Night) -> Canvas:
    """Half the chairs above and half below, in the order of play. Returns the felt between them."""
    area = canvas.middle(min(canvas.width - 2, 96), min(canvas.height - 2 * (canvas.height > 13), 20))
    half = (len(drawn := chairs(sitting.table)) + 1) // 2
    above, below = area.area(rows=3).columns(half), area.area(0, area.height - 3).columns(half)
    for chair, place in zip(drawn.items(), [*above, *reversed(below)], strict=False):
        _draw_chair(place.middle(min(place.width - 1, 30)), sitting, night, *chair)
    return area.inset(1, 3)


def draw_row(canvas: Canvas, sitting: TableSitting, night: Night) -> None:
    for chair, place in zip(chairs(sitting.table).items(), canvas.columns(CHAIRS), strict=False):
        _draw_chair(place.area(rows=3), sitting, night, *chair)


def _doing(table: Snapshot, person: Person) -> Paragraph:
    label, tone = activity(table, person)
    return label, _INKS[tone]


def _draw_chair(
    canvas: Canvas, sitting: TableSitting, night: Night, chair: int, person: Person | None
) -> None:
    table, wide = sitting.table, canvas.width > 16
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
    end = inside.text(0, 0, *_doing(table, person))
    if chair in table.kept:
        canvas.inset(1).right(2, f"{gap}{pgettext('chair', 'kept')}{gap}", "dim")
    elif person.bot:
        canvas.inset(1).right(2, f"{gap}{bot_mark(table, person)}{gap}", "dim")
    score = night.score(table.terms, table.tally)
    if wide and person.name in score:
        beside, amount, is_money = inside.area(end + 1), score[person.name], is_for_money(table.terms)
        worded = "" if is_money else _("{name}: {value}", name=unit_heading(table.terms), value=amount)
        beside.right(0, figure(amount, beside.width, worded, sign=is_money), "strong")
