"""`tables`, and finding the one that `join` means."""

import asyncio
import sys
from argparse import Namespace
from contextlib import suppress
from typing import Any

from cli.errors import DONE, UNFINISHED, Problem
from cli.model.invitation import Destination, Invitation, has_id
from cli.terminal import console, loop, streams
from cli.text.listing import table_line
from cli.text.title import ID_SHOWN
from engine.matching import matching
from engine.text import Text, _, shown
from engine.wording import joined
from p2p.discovery import Browser, Listing, find_tables

LOOK_AT_LEAST = 1.0  # Seconds, so that the first table to answer is not taken for the only one.
LOOK_AT_MOST = 7.0

_ADVICE = Text(
    "Check that it is open, and that you are on the same Wi-Fi and not behind a VPN. Some networks keep "
    "laptops from seeing each other: try the `dealerless join HOST:PORT` line on the opener's screen, "
    "or run `dealerless doctor`."
)


def run(arguments: Namespace) -> int:
    listings = loop.run(find_tables(arguments.wait))
    if arguments.json:
        console.say(console.as_line([*map(_as_json, listings)]))
    elif listings:
        lines = [
            line
            for listing in listings
            for line in (table_line(listing), f"  dealerless join {_id(listing)}")
        ]
        console.say(*console.wrapped(lines))
    else:
        console.say(*console.wrapped([_not_found(Invitation())]))
    return DONE


def choose(wanted: Invitation, may_ask: bool) -> Destination:
    found = wanted.destinations([] if wanted.is_exact else loop.run(_look_for(wanted)))
    if not found:
        raise Problem(_not_found(wanted), UNFINISHED)
    if len(found) == 1:
        return found[0]
    listings = [each.target for each in found if isinstance(each.target, Listing)]
    if may_ask:
        console.warn(*(f"{number}. {table_line(listing)}" for number, listing in enumerate(listings, 1)))
        numbers = [(str(number), each) for number, each in enumerate(found, 1)]
        labels = [
            (label, each)
            for listing, each in zip(listings, found, strict=True)
            for label in (listing.summary.title, table_line(listing))
        ]
        question = _("Which table? Type a number from 1 to {count}.", count=len(found))
        while (answer := streams.ask(question)) is not None:
            if len(meant := matching(answer, numbers) or matching(answer, labels)) == 1:
                return meant[0]
            if not sys.stdin.isatty():
                break
    raise Problem(
        Text(
            "There are {count} tables: {names}. Name one, as in `dealerless join {id}`.",
            count=len(found),
            names=joined(f"{listing.summary.title} ({_id(listing)})" for listing in listings),
            id=_id(listings[0]),
        )
    )


async def _look_for(wanted: Invitation) -> list[Listing]:
    clock = asyncio.get_running_loop().time
    began = clock()
    async with Browser() as browser:
        while True:
            listings = browser.listings
            settled = wanted.mistake or wanted.destinations(listings)
            left = (LOOK_AT_LEAST if settled else LOOK_AT_MOST) - (clock() - began)
            if left <= 0 or any(has_id(listing, wanted.name, ID_SHOWN) for listing in listings):
                return listings
            with suppress(TimeoutError):
                await asyncio.wait_for(browser.changed(), left)


def _not_found(wanted: Invitation) -> str:
    return f"{shown(wanted.not_found())} {shown(_ADVICE)}"


def _id(listing: Listing) -> str:
    return listing.table.hex()[:ID_SHOWN]


def _as_json(listing: Listing) -> dict[str, Any]:
    summary = listing.summary
    return {
        "id": listing.table.hex(),
        "name": summary.title,
        "game": summary.game,
        "address": str(listing.addresses[0]),
        "addresses": [*map(str, listing.addresses)],
        "rules": summary.rules,
        "players": summary.players,
        "watchers": summary.watchers,
        "hand": summary.hand,
        "playing": summary.playing,
        "clock": summary.clock,
        "private": listing.private,
        "compatible": listing.compatible,
        "newer": listing.newer,
    }
