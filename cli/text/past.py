"""Past nights and the standings, in lines that every face can show."""

import time
from collections.abc import Mapping, Sequence

from cli.model.all_nights import AllNights, PlayerTotals
from cli.model.scores import Night, ranked, running
from cli.text.scores import result_lines
from cli.text.title import ID_SHOWN, table_title
from engine.text import _, ngettext, shown, translatable
from engine.wording import joined, scored, signed
from p2p.archive import Archive, PastNight, PastTable, TableName

_BARS = "▁▂▃▄▅▆▇█"


def date(table: TableName) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(table.when))


def played_line(table: PastTable) -> str:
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


def heading_line(table: PastTable) -> str:
    return f"{date(table)}  {table_title(table.title)}. {played_line(table)}"


def night_lines(night: PastNight) -> list[str]:
    """When it was, who played what, and how it ended."""
    return [f"{date(night)}. {played_line(night)}", *result_lines(Night.of(night))]


def damaged_lines(archive: Archive) -> list[str]:
    return [
        _(
            "Skipped {table}, which can't be read. {reason}",
            table=f"{each.title} ({each.table[:ID_SHOWN]})" if each.title else each.table[:ID_SHOWN],
            reason=each.reason,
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


def standings_lines(archive: Archive, practice: bool = False, width: int = 78) -> list[str]:
    standings = AllNights(archive, practice)
    count = len(standings.nights)
    if not count:
        return [
            _("No hand has been played for practice yet.")
            if practice
            else _("No hand has been played with friends yet.")
        ]
    lines = [
        ngettext("Practice, over {count} table.", "Practice, over {count} tables.", count)
        if practice
        else ngettext("Standings over {count} night.", "Standings over {count} nights.", count)
    ]
    for player in standings.players:
        lines.append(_player_line(standings.label(player), player))
        lines += [f"  {_game_line(standings.games[game], game, player)}" for game in player.hands]
    for past, _night in standings.nights:
        if chart := chart_lines(running(standings.gains[past.table]), width):
            return [*lines, "", f"{date(past)}  {table_title(past.title)}.", *chart]
    return lines


def both_standings(archive: Archive, width: int = 78) -> list[str]:
    return [*standings_lines(archive, False, width), "", *standings_lines(archive, True, width)]


def _player_line(name: str, player: PlayerTotals) -> str:
    if player.money is None:
        return ngettext("{name}: {count} night.", "{name}: {count} nights.", player.nights, name=name)
    return ngettext(
        "{name}: {count} night, money {money}.",
        "{name}: {count} nights, money {money}.",
        player.nights,
        name=name,
        money=signed(player.money),
    )


def _game_line(title: str, game: str, player: PlayerTotals) -> str:
    return ngettext(
        "{game}: won {wins} of {count} hand.",
        "{game}: won {wins} of {count} hands.",
        player.hands[game],
        game=title,
        wins=player.wins[game],
    )
