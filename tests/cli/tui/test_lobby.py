"""From the first start to a table and back, with real peers on loopback."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial

import pytest
from msgspec.structs import replace

from cli.lobby.listing import table_line
from cli.lobby.lobby import Lobby
from cli.session.habits import Habits
from cli.session.session import practise
from cli.ui.tui.run import LobbyFlow
from cli.ui.tui.screens.lobby import LobbyPage, lobby_navigator
from engine import make_terms
from p2p import diagnose as doctor
from p2p.address import Address
from p2p.discovery import Browser, Listing
from p2p.net.discovery.datagrams import Beacon, Summary
from p2p.profile import Profile
from tests.cli.tui.driving import closing, in_app, open_for_friends
from tests.cli.tui.staging import FRIENDS, HOSTILE
from tests.cli.tui.test_playing import play_out

FULL = Summary("Friday", "catte", "house", "Catte, house rules, stake 20", FRIENDS, 0, 3, True, 60)


@pytest.fixture
def hears(monkeypatch):
    """The tables that the lobby may list. Other tests open theirs on the same loopback."""
    tables, every = set(), Browser.listings.fget
    own = property(lambda browser: [each for each in every(browser) if each.table.hex() in tables])
    monkeypatch.setattr(Browser, "listings", own)
    return tables


@asynccontextmanager
async def in_lobby(name="Tom"):
    flow = LobbyFlow()
    if name:
        Profile().set_setting("name", name)
    try:
        async with in_app(flow.run) as player:
            yield player
    finally:
        if flow.session:
            await flow.session.close()


def listing(listings):
    return in_app(
        lambda app: app.show(
            LobbyPage(Lobby(Profile()), lobby_navigator(app, print, Lobby(Profile())), lambda: listings)
        )
    )


async def test_enter_alone_leads_from_the_first_start_to_a_table(hears):
    async with in_lobby(None) as player:
        await player.see("What should the others call you?", "say yes")
        await player.type(" ")
        await player.see("Type a name first")
        await player.type("Linh")
        await player.see("You are Linh", "No table on this network yet")
        assert not player.sees("say yes")
        assert not player.sees("░"), "A built-in game has no picture."
        await player.press("enter", "enter", "enter")
        await player.see("Wait for a friend", "Linh's table")
    assert Profile().setting("name") == "Linh"


async def test_a_table_appears_is_entered_by_a_double_click_and_vanishes(hears, tmp_path):
    async with in_lobby() as player:
        async with closing(
            open_for_friends(Profile(tmp_path / "an"), make_terms("ratatat"), name="An", title="Den")
        ) as an:
            hears.add(an.client.snapshot.table)
            await player.click("Den   ", times=2)
            await player.until(lambda: sum(bool(each.chair) for each in an.client.snapshot.people) == 2)
            await player.see("Deal when everyone is here")
            for label in ("More", "Leave the table"):
                await player.choose(label)
            await player.see("Tables on this network")
            await player.choose("More")
            await player.see("Return to Den")
            await player.choose("Just watch")
            await player.see("You are watching")
            await player.choose("Leave the table")
            await player.see("Tables on this network")
        await player.see("No table on this network yet")


async def test_a_table_that_goes_as_soon_as_it_is_drawn_leaves_the_screen(monkeypatch):
    browsers = []
    monkeypatch.setattr(Browser, "_ask", lambda browser: asyncio.sleep(0, browsers.append(browser)))
    async with in_lobby() as player:
        await player.see("No table on this network yet")
        await asyncio.sleep(0.3)  # Until nothing else would redraw it.
        source, beacon = Address("127.0.0.1", 9), partial(Beacon, bytes(32), 9, bytes(32), False)
        browsers[0].heard(beacon(FULL), source)
        player.app.redraw()
        assert player.sees("Friday")
        browsers[0].heard(beacon(None), source)
        await player.see("No table on this network yet")


async def test_a_private_table_asks_for_its_code_until_it_is_right(hears, tmp_path):
    opening = open_for_friends(Profile(tmp_path / "an"), make_terms("catte"), name="An", private=True)
    async with closing(opening) as an, in_lobby() as player:
        await player.choose("Join")
        await player.choose("Join by address")
        await player.type("127.0.0.1:99999")
        await player.see("lacks a port")
        await player.press("enter", "ctrl+u")
        await player.type(f"127.0.0.1:{an.client.port}")
        await player.see("This table is private")
        await player.type("wrong words")
        await player.see("The table's code")
        await player.paste(an.client.code.upper().replace("-", " "))
        await player.press("enter")
        await player.see(f"This table's code: {an.client.code}", "1 An")


async def test_house_cockroach_warns_and_a_table_opens_as_the_form_says(hears):
    async with in_lobby() as player:
        await player.choose("Open")
        await player.choose("Cockroach Poker")
        await player.choose("Classic rules")
        await player.see("A race", "can all but force a win")
        await player.choose("House rules")
        assert not player.sees("force a win")
        for label in ("No bots", "1 bot", "Anyone on this network", "Open the table"):
            await player.choose(label)
        await player.see("classic rules", "This table's code:", "Bot Ada", "Private table")


async def test_a_join_that_hangs_is_given_up_and_leaves_the_profile_free(hears):
    callers = []
    async with await asyncio.start_server(lambda _, caller: callers.append(caller), "127.0.0.1") as mute:
        async with in_lobby() as player:
            await player.choose("Join")
            await player.choose("Join by address")
            await player.type(f"dealerless join 127.0.0.1:{mute.sockets[0].getsockname()[1]}")
            await player.until(lambda: callers)
            await player.press("escape")
            await player.see("Type the address")
        for caller in callers:
            caller.close()
    profile = Profile()
    profile.lock()
    profile.unlock()


async def test_a_table_that_cannot_be_opened_says_why(hears):
    other = Profile()
    other.lock()
    async with in_lobby() as player:
        await player.see("No table")
        await player.press("enter", "enter", "enter")
        await player.see("already in use")
    other.unlock()


async def test_a_past_night_is_scored_checked_and_replayed(hears):
    habits = Habits(auto=True, hurry=True, hands=2)
    async with closing(practise(Profile(), make_terms("catte"), name="Tom", bots=1, habits=habits)) as night:
        async for _ in night.events():
            pass
    async with in_lobby() as player:
        await player.choose("More")
        await player.choose("Past nights")
        await player.see("2 hands of Catte")
        await player.type("1")
        await player.choose("Was it fair?")
        await player.see("FAIR. Both hands were")
        await player.press("escape")
        await player.choose("Score sheet")
        await player.see("Money", "Bot Ada")
        await player.press("escape")
        await player.choose("Watch it again")
        await player.see("hand 1", "as your seat saw it")
        await player.choose("Table's view")
        await player.see("as the table saw it")
        await player.press("end", "right")
        await player.see("hand 2", "Step 1 of")


@pytest.mark.soak
async def test_leaving_a_table_shows_the_nights_debts_on_the_way_to_the_lobby(hears):
    async with in_lobby() as player:
        for label in ("Practise", "Catte", "3 bots", "1 bot", "Start playing"):
            await player.choose(label)
        await play_out(player, partial(player.press, "enter"))
        await player.choose("More")
        await player.choose("Leave the table")
        await player.see("How the night stands", "Money:", "Nobody owes anything.", "Esc Back")
        await player.press("escape")
        await player.see("Practise", "Esc Quit")


@pytest.mark.soak
async def test_a_list_of_payments_that_is_too_long_for_the_window_scrolls(hears, monkeypatch):
    monkeypatch.setattr("cli.ui.tui.run.parting_lines", lambda _session: [f"Debt {n}." for n in range(30)])
    async with in_lobby() as player:
        for label in ("Practise", "Catte", "3 bots", "1 bot", "Start playing"):
            await player.choose(label)
        await play_out(player, partial(player.press, "enter"))
        await player.choose("More")
        await player.choose("Leave the table")
        await player.see("How the night stands", "Debt 0.")
        await player.choose("Page down")
        await player.see("Debt 29.")
        await player.choose("Back")
        await player.see("Practise")


async def test_the_doctor_reports(hears, monkeypatch):
    monkeypatch.setattr(doctor, "LISTEN_FOR", 0.1)
    async with in_lobby() as player:
        await player.choose("Join")
        await player.see("say yes")
        await player.choose("I can't see the table")
        await player.see("this laptop's network", "kept to this laptop")


async def test_the_arrows_reach_each_of_many_tables_whatever_their_names():
    titles = [f"T{number}:{HOSTILE[number % 6]}" for number in range(20)]
    listings = [
        Listing(bytes([n]), replace(FULL, title=title), False, (), n != 7) for n, title in enumerate(titles)
    ]
    async with listing(listings) as player:
        await player.see("20 tables", "Wait for a chair")
        await player.click("* T0:")
        for number in range(20):
            assert player.sees(f"> T{number}:")
            assert player.sees("an older version") == (number == 7)
            await player.press("down")


@pytest.mark.parametrize(
    ("people", "seats", "way"),
    [(3, "3 of 4", "Sit down"), (4, "4 of 4", "Wait for a chair"), (5, "4 of 4", "Wait for a chair")],
)
async def test_a_table_is_full_when_its_game_is(people, seats, way):
    summary = replace(FULL, game="hokm", rules="standard", about="Hokm", chairs=FRIENDS[:people])
    table = Listing(bytes(32), summary, False, (Address("127.0.0.1", 1),), True)
    async with listing([table]) as player:
        await player.see(seats, way)
        for text in player.screen, table_line(table):
            assert text.count("Sam") == text.count("Waiting for a place: Sam.") == (people == 5)


async def test_a_table_that_appears_just_as_enter_is_pressed_is_not_joined(monkeypatch):
    monkeypatch.setattr("cli.table.question.TOO_SOON", 3600)
    listings = []
    async with listing(listings) as player:
        await player.see("> 2 Open")
        listings.append(Listing(bytes(32), FULL, False, (), True))
        await player.settle()
        await player.press("enter")
        assert player.sees("only just appeared")


async def test_quit_in_the_menu_ends_the_program(hears):
    async with in_lobby() as player:
        await player.see("> 2 Open")
        await player.press("enter", "enter", "enter")
        await player.choose("More")
        await player.choose("Quit")
        await player.until(lambda: not player.app.is_running or player.app._exit)


async def test_a_fault_in_the_flow_ends_the_app_and_is_kept_for_the_caller():
    async def flow(app):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        async with in_app(flow):
            pass
