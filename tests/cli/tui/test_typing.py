"""A line of typing, and keys that arrive faster than the screen is drawn."""

from contextlib import asynccontextmanager

import pytest
from textual import events

from cli.table.question import Question
from cli.ui.tui.screens.dialogs import TextDialog
from tests.cli.tui.driving import at_table, in_app
from tests.cli.tui.staging import Staged


@asynccontextmanager
async def typing(suggested, limit):
    typed = []
    async with in_app(
        lambda app: app.show(TextDialog(Question("", typed=suggested), typed.append, limit))
    ) as player:
        yield player, typed


@pytest.mark.parametrize(
    ("suggested", "keys", "wanted"),
    [
        ("", ("a", "c", "left", "b", "end", "d", "home", "delete", "right", "backspace"), "cd"),
        ("Root", "x", "x"),
        ("Root", ("end", "x"), "Rootx"),
        ("", "می\u200cروم ۱+?", "می\u200cروم ۱+?"),
    ],
)
async def test_a_line_is_edited_at_its_caret(suggested, keys, wanted):
    async with typing(suggested, 10) as (player, typed):
        await player.type(keys)
    assert typed == [wanted]


async def test_a_paste_is_cleaned_and_one_that_does_not_fit_is_refused():
    async with typing("", 8) as (player, typed):
        await player.paste("a\x1b\u202eb\ncdddd")
        await player.paste("e" * 100_000)
        await player.see("Up to 8 characters fit here")
        await player.press("enter")
    assert typed == ["ab cdddd"]


async def test_a_burst_of_keys_takes_effect_in_order_across_pages():
    table = Staged()
    third = table.dealer.view(1).table.hand[2]
    async with at_table(table) as player:
        await player.see("YOUR TURN")
        for key in ("escape", "escape", "tab", "1", "e", "backspace", "ê", "enter", "3", "enter"):
            player.app.post_message(events.Key(key, None))
        await player.until(lambda: table.moves)
    assert (table.client.calls, table.moves) == ([("say", "1ê")], [f"play {third}"])
