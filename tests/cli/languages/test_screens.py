"""Every screen at 80x24: nothing is cut off in any language, and no English passes the catalogue by."""

import re
import shutil
import time
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest

from cli.lobby.lobby import Lobby
from cli.lobby.past_nights import which_night
from cli.right_to_left import arranged, unmarked
from cli.table.chooser import Chooser
from cli.table.deal_words import with_english
from cli.table.night import Night
from cli.ui.tui.games.base import Scene
from cli.ui.tui.games.felt import Felt
from cli.ui.tui.screens.dialogs import Busy, TextDialog
from cli.ui.tui.screens.lobby import LobbyPage, lobby_navigator
from cli.ui.tui.screens.reader import Reader, article
from cli.ui.tui.screens.replay import ReplayPage
from cli.ui.tui.screens.scores import score_sheet
from cli.ui.tui.screens.table.amount import AmountPage
from cli.ui.tui.screens.table.hand import lesson_page
from cli.ui.tui.widgets.canvas import Canvas
from cli.ui.tui.widgets.layout import lay_out
from cli.ui.tui.widgets.text import width
from engine import make_terms
from engine.games.catte import MAX_STAKE
from engine.rules.terms import describe
from engine.words.languages import codes, use_language
from engine.words.text import Text, own_digits, shown
from p2p.address import Address
from p2p.discovery import Listing
from p2p.net.discovery.datagrams import Summary
from p2p.profile import Profile
from p2p.snapshot import Apart
from protocol.words import WORDS
from tests.cli.nights import CATS, CATTE, Table
from tests.cli.tui.driving import at_table, in_app
from tests.cli.tui.staging import Staged
from tests.rule_sets import EACH_GAME, RULE_SETS, soak_except

NAMES = (
    "Аня",
    "Борис",
    "Вера",
    "Глеб",
    "Даша",
    "Егор",
)  # Not Latin, so that they are never taken for English.
SAME_EVERYWHERE = re.compile(
    r"DEALERLESS|Enter|Esc|Tab|Ctrl-C|dealerless join( --code)?|otter|lamp|owl|An's table|Bot [A-Z][a-z]+"
    r"|\([a-z]+ [a-z]+ [a-z]+\)"  # Deal words.
    r"|Language|English|Sam|Terminals differ.*"  # The questions about language are in English too.
)

LANGUAGES = [*codes(), "zz"]


class Watcher:
    """Notes what is cut off, and what is in English, on whatever is drawn."""

    def __init__(self, monkeypatch):
        self.cut, self.english, self.pages = set(), set(), set()
        draw = Canvas.text

        @cache
        def judge(line, room):
            words = unmarked(line).strip()
            if any(map(str.isalnum, words)) and not re.search(r"[=\\_]", words):  # Not the creatures.
                if width(line.rstrip()) > room or re.search(r"\w…\W*\w| …$", words):
                    self.cut.add(f"{words} [room for {room}]")
                if re.search("[A-Za-z]{3}", SAME_EVERYWHERE.sub("", words)):
                    self.english.add(words)

        def watch(canvas, x, y, text, *more, **named):
            judge(text, canvas.width - x if 0 <= y < canvas.height else 0)
            return draw(canvas, x, y, text, *more, **named)

        self._judge = judge
        monkeypatch.setattr(Canvas, "text", watch)
        monkeypatch.setattr(Staged, "finish", lambda *_, **__: None)
        monkeypatch.setattr(Busy, "during", lambda busy, app, *_: app.open(busy))  # No table is opened.

    def forget_english(self):
        self.english.clear()
        self._judge.cache_clear()

    async def explore(self, player, depth=3):
        """Takes every choice of the page, and of each new page that one opens."""
        app, page = player.app, player.app.page
        await player.settle()
        question = getattr(page, "question", None)
        name = (type(page), repr(question and question.key), *(spot.key for spot in page.spots))
        if isinstance(page, Reader):
            for row in page._rows(77):
                row(Canvas(77, 1))
        if name in self.pages or not depth or isinstance(page, Reader | TextDialog | Busy):
            return
        self.pages.add(name)
        if question and question.key in ("language", "order"):
            return
        for spot in [spot for spot in page.spots if spot.key != "footer Esc"]:
            if page not in app.screen_stack:
                app.open(page := _again(page))
            page.steer(spot.key)
            await player.settle()
            with app.attempt():
                spot.act()
            if app.page is not page and len(app.screen_stack) > 2:
                above = app.page
                await self.explore(player, depth - 1)
                app.close(above)
                await player.settle()


def _again(page):
    """A menu that has closed itself."""
    return type(page)(page.question, page._follow)


@pytest.fixture(params=[pytest.param("en", marks=pytest.mark.soak), *LANGUAGES[1:]])
def watcher(request, monkeypatch):
    if request.param == "zz":
        request.getfixturevalue("pseudo")
        monkeypatch.setattr("cli.ui.tui.screens.reader.rulebook", lambda *_: "")  # Those are files.
    use_language(request.param)
    yield (watching := Watcher(monkeypatch))
    faults = sorted(watching.english if request.param == "zz" else watching.cut)
    assert not faults, "\n".join(["Not translated:" if request.param == "zz" else "Cut off:", *faults])


def listing(number, game, **changes):
    terms = make_terms(game)
    about = str(describe(terms, typed=True))
    summary = Summary("Стол", game, terms.rules, about, NAMES[:number], 1, 2, number > 2, 60)
    usual = {"compatible": True, "private": False, "addresses": (Address("192.168.1.23", 47811),)}
    return Listing(table=bytes([number]) * 32, summary=summary, **usual | changes)


async def test_the_lobby_and_all_that_it_opens(watcher):
    Profile().set_setting("name", NAMES[0])
    lobby, listings = Lobby(Profile()), []

    async def flow(app):
        navigator = lobby_navigator(app, print, lobby)
        await app.show(LobbyPage(lobby, navigator, lambda: listings))

    async with in_app(flow) as player:
        await watcher.explore(player)
        listings += [listing(2, "catte"), listing(6, "cockroach"), listing(3, "ratatat", private=True)]
        listings.append(listing(1, "catte", compatible=False))
        await watcher.explore(player, depth=1)
    assert len(watcher.pages) > 8


async def test_past_nights_and_all_that_they_open(watcher, tmp_path):
    lobby = Lobby(Profile(shutil.copytree(Path(__file__).parents[2] / "stored/2/profile", tmp_path / "old")))
    nights = await which_night(lobby.profile, lobby.return_to)
    night = next(each.act() for each in nights.answers if each.key.startswith("35c1"))
    topics = {answer.key: answer.act() for answer in night.answers}
    verdict, replay = topics["verdict"].run(None).lines(), topics["replay"].run(None)

    async def flow(app):
        await app.show(lobby_navigator(app, print, lobby).page_for(nights))

    async with in_app(flow) as player:
        player.app.open(article("", verdict, "good"))
        await watcher.explore(player)
        player.app.close(player.app.page)
        watcher.forget_english()  # It names a file, a hash and a command.
        await watcher.explore(player)
        player.app.open(page := ReplayPage(replay._replace(title="Стол")))
        for _ in range(30):
            await player.settle()
            page.action_step(1)
    assert len(watcher.pages) > 4


async def test_a_score_sheet_of_several_games(watcher):
    table = Table()
    table.hand(CATTE, dict(zip(NAMES, (100, -20, -20, -20, -20, -20), strict=True)))
    table.void(CATTE, NAMES[:5], NAMES[5:])
    table.hand(CATS, dict(zip(NAMES[:2], (2, 0), strict=True)))
    table.hand(make_terms("catte", "classic"), dict(zip(NAMES[:2], (-40, 40), strict=True)))
    async with in_app(lambda app: app.show(score_sheet(lambda: Night(table.records)))) as player:
        await watcher.explore(player)
        assert player.sees(NAMES[5])


@pytest.mark.parametrize("people", [1, 6])
async def test_a_table_before_its_first_hand(watcher, people):
    table = Staged(names=NAMES)
    table.client.code = "otter lamp owl"
    unplayed = {"phase": "between", "view": None, "hand": 0, "roster": (), "shuffled": (), "words": None}
    table.forget_events()
    table.change(title="Стол", people=table.client.snapshot.people[:people], **unplayed)
    async with at_table(table) as player:
        await player.see("47811" if people == 1 else NAMES[5])
        await watcher.explore(player, depth=2)


@pytest.mark.parametrize(("game", "rules"), EACH_GAME)
@pytest.mark.parametrize(
    ("seats", "seed"), [(6, 0), *(pytest.param(2 + n % 5, n, marks=pytest.mark.soak) for n in range(1, 6))]
)
async def test_a_hand_from_the_deal_to_the_result(watcher, game, rules, seats, seed):
    table, rng = Staged(game, rules, NAMES[:seats], me=2, seed=seed), Random(seed)
    table.change(title="Стол")
    async with at_table(table) as player:
        for _ in range(60 if seed else 12):
            later = len(table.moves) + 4
            table.play_until(lambda view, later=later: view.legal or len(table.moves) > later)
            await player.settle()
            if isinstance(page := player.app.page, AmountPage):
                await player.press("right", "enter")
                continue
            if table.dealer.result:
                break
            if (scene := page.scene()).moves:
                page.announce(scene.narrator.hint(table.autoplay.hint()))
                page.steer(rng.choice([spot for spot in page.spots if spot.number]).key)
                await player.settle()
                with player.app.attempt():
                    page.action_choose()
        table.play_until()
        await player.settle()
        assert player.app.page.sitting.table.records


@pytest.mark.parametrize("watcher", codes(), indirect=True)
@pytest.mark.parametrize(("game", "rules"), [key for key, each in RULE_SETS.items() if not each.drawing])
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 7))])
def test_the_felt_with_few_seats_and_many_in_a_small_window_and_a_large(watcher, game, rules, seed):
    for seats in {2, 6 - seed % 4}:
        table, rng = Staged(game, rules, NAMES[:seats], seed=seed), Random(seed)
        while True:
            view = table.dealer.view(table.dealer.turn or 1)
            if seed or view.result or not len(table.moves) % 8:
                scene = Scene(view, table.names, moves=view.legal)
                scene = replace(scene, chooser=Chooser(scene.narrator, view.legal, scene.keys, table.move))
                for size in [(80, 22), (160, 46)][: 1 + bool(view.result or not len(table.moves) % 16)]:
                    Felt().felt((regions := lay_out(Canvas(*size))).felt, scene)
                    Felt().hand(regions.hand, scene)
            if view.result:
                break
            table.move(view.menu.random_move(rng))


@pytest.mark.parametrize("code", codes())
@pytest.mark.parametrize(("game", "rules"), RULE_SETS)
async def test_a_crowded_heading_cuts_nothing_and_keeps_the_hand_and_its_words(code, game, rules):
    async def check(*parts):
        await player.settle()
        assert "…" not in (heading := unmarked(player.lines[0]))
        assert all(part in heading for part in (own_digits(128), *parts)), heading

    use_language(code)
    words = sorted(WORDS, key=lambda word: width(with_english(word)))[-3:]
    table = Staged(game, rules, NAMES, me=2).play_until(lambda view: view.legal)
    table.change(hand=128, words=" ".join(words), title="Стол " * 8)
    async with at_table(table) as player:
        await check(*words)
        await player.press("tab")  # The badge for the turn takes the place of the words.
        await check(own_digits("0:42"))
        await player.press("tab")
        table.change(phase="dealing", words=None)
        await check()


@pytest.mark.parametrize("watcher", codes(), indirect=True)
@pytest.mark.parametrize("stake", [200, 50_000, MAX_STAKE])
async def test_large_sums_are_not_cut_off(watcher, stake):
    table = Staged(names=NAMES, me=2, seed=3, stake=stake, ace=stake)
    table.change(title="Стол")
    table.play_until(lambda view: any(view.table.aces))
    async with at_table(table) as player:
        await player.see(
            arranged(
                shown(Text("~{millions}M", millions=6000)) if stake == MAX_STAKE else own_digits(6 * stake)
            )
        )
        table.play_until()
        await player.settle()
        table.change(view=None)
        await player.settle()


@pytest.mark.parametrize("watcher", soak_except(product(LANGUAGES), ("fa",), ("zz",)), indirect=True)
async def test_a_table_s_menus_and_troubles(watcher):
    table = Staged(names=NAMES, me=2).play_until(lambda view: view.legal)
    table.change(title="Стол")
    table.client.code = "otter lamp owl"
    async with at_table(table) as player:
        for action in ("action_menu", "action_help", "action_chat"):
            page = player.app.page
            getattr(page, action)()
            await watcher.explore(player, depth=2)
            for above in player.app.screen_stack[2:3]:
                player.app.close(above)
        before = table.client.snapshot
        apart = Apart(
            NAMES[2:], True, table.terms, False, False, None, dict.fromkeys(NAMES, 20), "play", -100, 3, 2
        )
        for change in (
            {"paused_by": NAMES[0]},
            {"waiting": NAMES[:1], "view": table.dealer.view(None)},
            {"countdowns": {NAMES[1]: time.monotonic() + 300}},
            {"apart": replace(apart, left_behind=True)},
            {"remaking": True},
            {"phase": "dealing"},
        ):
            table.client.snapshot = replace(before, **change)
            table.change()
            await player.settle()
        table.client.snapshot = before
        table.play_until()
        await player.settle()
        player.app.page._scroll_back("chairs")
        await player.settle()


@pytest.mark.parametrize(
    ("watcher", "game", "rules"),
    soak_except(
        [(code, *key) for code in LANGUAGES for key in RULE_SETS],
        ("fa", "ratatat", "house"),
        ("vi", "cockroach", "house"),
        ("zz", "catte", "house"),
    ),
    indirect=["watcher"],
)
async def test_a_lesson_from_its_start_to_its_end(watcher, game, rules):
    async def flow(app):
        await app.show(lesson_page(lobby_navigator(app, print, Lobby(Profile())), make_terms(game, rules)))

    async with in_app(flow) as player:
        tutor = player.app.page.sitting
        tutor.roster = NAMES[: len(tutor.roster)]
        watcher.forget_english()
        while not (tutor.answers and tutor.answers[0].key == "done"):
            await player.settle()
            tutor.answers[0].act() if tutor.answers else tutor.play(tutor.hint()[0])
        await player.settle()
