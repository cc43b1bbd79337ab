"""Past nights, in lines that every ui can show."""

import time
from collections.abc import Mapping, Sequence

from cli.table.night import ranked
from cli.table.title import ID_SHOWN, table_title
from engine.words.text import Text, _, ngettext, shown, translatable
from engine.words.wording import joined, scored, signed
from p2p.archive import Archive, PastNight

NO_TABLE_YET = Text("This profile has not been at a table yet. To practise: dealerless play catte")

_BARS = "▁▂▃▄▅▆▇█"


def date(table: PastNight) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(table.when))


def played_line(table: PastNight) -> str:
    players = joined(table.players)
    if not table.games:
        return _("No hands, with {players}.", players=players)
    return ngettext(
        "{count} hand of {games}, with {players}.",
        "{count} hands of {games}, with {players}.",
        table.hands,
        games=joined(map(translatable, table.games)),
        players=players,
    )


def heading_line(table: PastNight) -> str:
    return f"{date(table)}  {table_title(table.title)}. {played_line(table)}"


def damaged_lines(archive: Archive) -> list[str]:
    return [
        _(
            "Skipped {table}, which can't be read. {reason}",
            table=f"{each.title} ({each.table[:ID_SHOWN]})" if each.title else each.table[:ID_SHOWN],
            reason=each.damage,
        )
        for each in archive.damaged
    ]


def chart_lines(money: Mapping[str, Sequence[int]], width: int = 78) -> list[str]:
    """Each player's running `money`, all on one scale. None for under two hands."""
    last = max(map(len, money.values()), default=0) - 1
    if last < 2:
        return []
    low, high = min(map(min, money.values())), max(map(max, money.values()))
    steps = max(1, min(last, width - 42))  # The rest is for the name and the amount.
    lines = [_("The money, hand by hand, between {low} and {high}:", low=signed(low), high=signed(high))]
    for name, amount in ranked({name: series[-1] for name, series in money.items()}):
        points = (money[name][step * last // steps] for step in range(steps + 1))
        bars = (_BARS[round((len(_BARS) - 1) * (point - low) / (high - low or 1))] for point in points)
        lines.append(f"  {''.join(bars)}  {shown(scored(name, signed(amount)))}")
    return lines
