"""The table says whom it knows, and warns of a friend's name under a new key."""

import pytest

from cli.table.news import Remark
from tests.cli.test_friends import BO, ME, NEW, archive
from tests.cli.tui.driving import at_table
from tests.cli.tui.staging import Staged


@pytest.mark.parametrize(
    ("key", "said"), [(BO, "You have played with Tom"), (NEW, "Take care: Tom has a new key")]
)
async def test_a_player_is_recognised_by_key(monkeypatch, key, said):
    past = archive({"Sam": ME, "Tom": BO})
    monkeypatch.setattr("cli.table.friends.past_nights", lambda profile: past)
    if said.startswith("Take care"):  # It outlasts its banner.
        monkeypatch.setattr("cli.ui.tui.screens.page.ANNOUNCE_FOR", 0)
    table = Staged(me=2)
    table.change_person("Tom", key=key)
    async with at_table(table) as player:
        await player.see(said)


@pytest.mark.parametrize("size", [(80, 24), (124, 38)])
@pytest.mark.parametrize(("kind", "afterwards"), [("warning", 1), ("note", 0)])
async def test_news_is_shown_once_and_only_a_warning_outlasts_its_banner(size, kind, afterwards):
    async with at_table(Staged(me=2), size) as player:
        await player.see("Deal checked")
        player.app.page.show(Remark(kind, ["Take care."]))
        await player.settle()
        assert [y for y, line in enumerate(player.lines) if "Take care." in line] == [size[1] - 1]
        player.app.page.announce("")
        await player.settle()
        assert player.screen.count("Take care.") == afterwards
