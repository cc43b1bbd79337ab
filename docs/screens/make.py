"""Takes the pictures in this folder, at real tables on loopback.

It needs rsvg-convert, the font DejaVu Sans Mono, and `pip install pillow`.
Nobody can stack the deck, so the cards differ from run to run.
"""

import asyncio
import io
import os
import subprocess
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from cli.session.habits import Habits
from cli.session.session import Session, practise, sit_down
from cli.terminal import loop
from cli.ui.tui.app import Flow
from cli.ui.tui.run import LobbyFlow, make_app
from cli.ui.tui.screens.table.screen import sit_at
from engine import View, make_terms, rule_set_of
from p2p.client import open_table
from p2p.profile import Profile

HERE = Path(__file__).parent
SMALL, LARGE = (80, 24), (124, 38)


async def take(name: str, profile: Profile, flow: Flow, size: tuple[int, int], wait: float = 0.3) -> None:
    app = make_app(profile, flow)
    async with app.run_test(size=size):
        await asyncio.sleep(wait)
        app.page.announce("")  # The screen has only now been told the news of the whole hand.
        app.redraw()
        await asyncio.sleep(0.1)
        svg = app.export_screenshot()
    # Textual measures for a web font. These keep DejaVu's letters on the same grid.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1).replace("Fira Code", "DejaVu Sans Mono")
    svg = svg.replace("font-size: 20px", "font-size: 20.26px")
    command = ["rsvg-convert", "--width", str(min(11 * size[0], 1200))]
    png = await asyncio.to_thread(subprocess.check_output, command, input=svg.encode())
    Image.open(io.BytesIO(png)).quantize(128).save(HERE / f"{name}.png", optimize=True)


async def play_until(session: Session, wanted: Callable[[View], object]) -> None:
    """Follows the hints, from hand to hand."""
    while not ((view := session.client.snapshot.view) and wanted(view)):
        if session.autoplay.choices:
            session.autoplay.move(session.autoplay.hint())
        elif view and view.result and not session.client.snapshot.ask:
            session.client.deal()
        await asyncio.sleep(0.05)


async def table(folder: Path, name: str, game: str, rules: str, wanted: Callable[[View], object]) -> None:
    profile, large = Profile(folder / name), name == "cockroach"
    profile.set_setting("light", name == "result")
    terms = make_terms(game, rules)
    bots = rule_set_of(terms).seats_for(5) - 1
    session = await practise(profile, terms, name="Maya", bots=bots, clock=60, habits=Habits(hurry=True))
    try:
        await play_until(session, wanted)
        await take(name, profile, lambda app: sit_at(app, session), LARGE if large else SMALL)
    finally:
        await session.close()


async def lobby(folder: Path) -> None:
    async with AsyncExitStack() as tables:
        for title, game, bots in (("Friday night", "catte", 3), ("The kitchen", "ratatat", 1)):
            opening = open_table(
                profile := Profile(folder / game), make_terms(game), name="Linh", title=title
            )
            session = await sit_down(profile, opening, bots=bots)
            tables.push_async_callback(session.close)
        profile = Profile(folder / "lobby")
        profile.set_setting("name", "Maya")
        await take("lobby", profile, LobbyFlow().run, SMALL, wait=3)


async def take_all(folder: Path) -> None:
    await lobby(folder / "lobby")
    await table(
        folder,
        "catte",
        "catte",
        "house",
        lambda v: (
            len(v.table.tricks) == 4
            and len(v.table.tricks[3].plays) > 0
            and any("play" in move for move in v.legal)
        ),
    )
    await table(folder, "result", "catte", "house", lambda v: v.result and v.result.ending == "last trick")
    await table(
        folder, "ratatat", "ratatat", "house", lambda v: v.legal and v.table.held and v.table.turns > 3
    )
    await table(
        folder,
        "cockroach",
        "cockroach",
        "house",
        lambda v: v.legal and not v.table.chain and len(v.history) > 80,
    )
    await table(
        folder,
        "hokm",
        "hokm",
        "standard",
        lambda v: v.legal and v.table.tricks[2:] and len(v.table.tricks[-1].plays) in (2, 3),
    )
    await table(folder, "tienlen", "tienlen", "south", lambda v: v.legal[1:] and v.table.to_beat[1:])
    await table(folder, "holdem", "holdem", "no-limit", lambda v: v.table.board and "call" in v.legal)


if __name__ == "__main__":
    os.environ["DEALERLESS_NETWORK"] = "loopback"
    os.environ.pop("NO_COLOR", None)
    with TemporaryDirectory() as temporary:
        loop.run(take_all(Path(temporary)))
