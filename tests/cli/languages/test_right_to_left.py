"""What a terminal that draws from the left must be sent."""

import io
import re
import unicodedata

import pytest
from bidi import get_display

from cli import language as choice
from cli.right_to_left import (
    RESUME_REORDERING,
    SHAPED,
    START_AS_USUAL,
    START_ON_RIGHT,
    STOP_REORDERING,
    TYPED,
    WORDS,
    arranged,
    current_order,
    use_order,
)
from cli.table.settings import Settings
from cli.terminal import console
from cli.ui.tui.run import LobbyFlow
from cli.ui.tui.widgets.canvas import Canvas
from engine.words.languages import current_language, use_language
from engine.words.text import Verbatim, _
from p2p.profile import Profile
from tests.cli.tui.driving import at_table, in_app
from tests.cli.tui.staging import Staged


def letters(text):
    """Without their joined forms."""
    return unicodedata.normalize("NFKC", text)


def back(text):
    return text[::-1]


@pytest.fixture
def persian():
    use_language("fa")
    use_order(SHAPED)


@pytest.mark.parametrize(
    ("template", "values", "left_to_right"),
    [
        ("{name} برد.", {"name": "Sam"}, f".{back('برد')} Sam"),
        ("{name} {amount} برد", {"name": "Sam", "amount": -15}, f"{back('برد')} -۱۵ Sam"),
        ("{name} برد.", {"name": "007"}, f".{back('برد')} 007"),
        ("کارت 10♠ (بد)", {}, f"({back('بد')}) 10♠ {back('کارت')}"),
        ("با --ui plain برو", {}, f"{back('برو')} --ui plain {back('با')}"),
        ("در {port} و {at}", {"port": Verbatim(478), "at": "10.0.0.1:80"}, f"10.0.0.1:80 و 478 {back('در')}"),
        ("بزن `go {count}`.", {"count": 12}, f".`go 12` {back('بزن')}"),
    ],
)
def test_a_mixed_line_in_persian(persian, template, values, left_to_right):
    assert letters(arranged(_(template, **values))) == left_to_right


def test_persian_names_keep_their_places_in_english():
    use_order(SHAPED)
    line = _("{a}, {b} 5 and Sam.", a="آرش", b="بهار")
    assert letters(arranged(line)) == f"{back('آرش')}, {back('بهار')} 5 and Sam."


@pytest.mark.parametrize("tag", ["\U000e0020", "\U000e007f"])
def test_a_tag_character_in_the_text_moves_no_letter(tag):
    use_order(SHAPED)
    assert letters(arranged(f"{tag}یک دو")).replace(tag, "") == back("یک دو")


def test_letters_join_except_across_a_half_space():
    use_order(SHAPED)
    names = [unicodedata.name(each).split()[-2] for each in back(arranged("می\u200cبرد"))]
    assert names == ["INITIAL", "FINAL", "INITIAL", "FINAL", "ISOLATED"]


@pytest.mark.parametrize(("order", "sent"), [(WORDS, "!دو\u200e یک\u200e"), (TYPED, "یک دو!")])
def test_a_terminal_that_does_more_is_sent_less(order, sent):
    use_order(order)
    assert arranged("یک دو!") == sent


def test_prose_is_wrapped_first_and_stands_on_the_right(persian):
    canvas = Canvas(9, 2)
    canvas.prose(0, _("یک دو {name}.", name="An Bo Cy"))
    assert [letters(row[0][0]) for row in canvas.runs()] == [f" An {back('یک دو')}", "   .Bo Cy"]


async def test_each_name_stands_over_its_own_cards_and_typing_runs_backwards():
    async with at_table(Staged("ratatat", names=("آرش", "بهار", "Sam"), me=3)) as player:
        await player.see("3 You")
        assert (
            " ".join(letters(player.lines[1]).replace(">", "").split())
            == f"1 {back('آرش')} 2 {back('بهار')} 3 You"
        )
        await player.press("tab", *"سلام (Sam)")
        await player.until(lambda: f"(Sam) {back('سلام')}" in letters(player.screen))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "order", "around"),
    [(io.StringIO, SHAPED, "{}"), (Terminal, TYPED, f"{START_ON_RIGHT}{{}}{START_AS_USUAL}")],
)
def test_a_pipe_and_a_screen_reader_get_the_order_typed(persian, monkeypatch, stream, order, around):
    use_order(order)
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("sys.stdout", out := stream())
    console.say(_("{name} برد.", name="Sam"))
    assert out.getvalue() == around.format("Sam برد.\n")


@pytest.mark.parametrize(
    ("variables", "plain", "order", "asks"),
    [
        (["KONSOLE_VERSION"], False, WORDS, False),
        (["VTE_VERSION"], False, SHAPED, False),
        (["VTE_VERSION", "TMUX"], False, WORDS, False),
        (["XTERM_VERSION"], False, SHAPED, False),
        (["XTERM_VERSION"], True, SHAPED, True),
        (["KONSOLE_VERSION"], True, WORDS, True),
        (["VTE_VERSION"], True, TYPED, True),
        ([], True, TYPED, True),
        ([], False, SHAPED, True),
    ],
)
def test_a_terminal_that_has_been_tried_gets_its_own_order(monkeypatch, variables, plain, order, asks):
    monkeypatch.setattr("sys.stdout", Terminal())
    monkeypatch.delenv("TMUX", raising=False)
    for variable in variables:
        monkeypatch.setenv(variable, "1")
    use_language("fa")
    Profile().set_setting("language", "fa")
    choice.choose_order(plain)
    assert (current_order(), bool(Settings(Profile(), plain=plain).first_question())) == (order, asks)


async def test_a_terminal_that_reorders_every_row_draws_words_as_xterm_draws_shapes(persian, monkeypatch):
    async def rows():
        async with at_table(
            Staged(names=("آرش", "Sam", "بهار")).play_until(lambda view: view.legal)
        ) as player:
            await player.see("Sam")
            return player.lines

    in_xterm = [letters(row) for row in await rows()]
    monkeypatch.setenv("KONSOLE_VERSION", "221203")
    in_konsole = [get_display(row, base_dir="L") for row in await rows()]
    assert [re.sub("[\u200c\u200e]", "", row) for row in in_konsole] == in_xterm


def test_plain_lines_leave_the_terminal_as_it_was_and_a_command_whole(persian, monkeypatch):
    monkeypatch.setattr("sys.stdout", out := Terminal())
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("COLUMNS", "30")
    console.say("برد", command := "  dealerless verify 'شب جمعه.transcript' --json")
    assert letters(out.getvalue()) == f"{STOP_REORDERING}{back('برد'):>29}\n{RESUME_REORDERING}{command}\n"


async def test_the_first_start_asks_for_a_language_and_then_for_the_line_that_reads(monkeypatch):
    monkeypatch.setattr(choice, "_chosen", False)
    async with in_app(LobbyFlow().run) as player:
        await player.see("1 English", f"2 {arranged('فارسی')}", "3 Tiếng Việt")
        await player.type("2")
        await player.see("Which of these lines reads properly?")
        await player.type("۲")
        await player.until(lambda: player.app.page.question.key == "name")
    assert (Profile().setting("language"), Profile().setting("order")) == ("fa", WORDS)


async def test_help_changes_the_language_in_mid_hand(pseudo):
    use_language("en")
    async with at_table(Staged()) as player:
        await player.press("?")
        await player.choose("Language")
        await player.type("2")
        await player.see("ΥΟΘΡ ΤΘΡΝ", "Esc Μενθ")
        assert current_language().code == "zz"
