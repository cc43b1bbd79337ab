"""Moves, commands and codes, typed in the player's own language."""

from random import Random

import pytest

from cli.table.deal_words import with_english, with_english_code
from cli.table.invitation import read_invitation
from cli.table.requests import COMMANDS, REQUESTS, TYPED, command_of
from cli.table.typed_words import move_of
from engine import PlainDealer, make_terms, spelled, why_not
from engine.rules.narration import narrator
from engine.words.languages import codes, use_language
from engine.words.text import shown
from protocol.words import WORDS
from tests.cli.peers import run

WORDS_OF = {
    "vi": {
        "typed: catte": {"discard": "úp, bỏ bài", "s": "bích", "k": "già"},
        "typed: command": {"say": "nói chuyện", "hint": "gợi ý"},
        "deal word": {"otter": "rái cá", "lamp": "đèn", "owl": "cú", "fox": "cáo", "milk": "sữa"},
    },
    "fa": {
        "typed: cockroach": {"offer": "بده", "king": "پادشاه", "cockroach": "سوسک", "stinkbug": "سن بدبو"},
        "deal word": {"otter": "سمور آبی", "lamp": "چراغ", "owl": "جغد", "fox": "روباه"},
    },
}


@pytest.fixture
def few_words(locale_folder):
    for code, contexts in WORDS_OF.items():
        entries = (
            f'msgctxt "{context}"\nmsgid "{word}"\nmsgstr "{own}"\n\n'
            for context, words in contexts.items()
            for word, own in words.items()
        )
        (locale_folder() / f"{code}.po").write_text("".join(entries), encoding="utf-8")


@pytest.mark.parametrize(
    ("code", "game", "typed", "move"),
    [
        ("vi", "catte", "Úp 10 bích", "discard TS"),
        ("vi", "catte", "bo bai gia bich", "discard KS"),
        ("vi", "catte", "discard K♠", "discard KS"),
        ("fa", "cockroach", "بده سوسك ۲ پادشاه", "offer cockroach 2 king"),
        ("fa", "cockroach", "بده سن\u200cبدبو، ٢، سن بدبو", "offer stinkbug 2 stinkbug"),
    ],
)
def test_a_move_comes_to_the_rules_own_spelling(few_words, code, game, typed, move):
    use_language(code)
    view = PlainDealer(make_terms(game, "house"), 2, rng=Random(1)).view(1)
    assert spelled(view, move_of(typed, narrator(view, ("An", "Bo")))) == move


@pytest.mark.parametrize(("code", "ant", "fly"), [("vi", "kiến", "ruồi"), ("fa", "مورچه", "مگس")])
def test_a_refusal_names_cards_in_the_players_language_but_not_for_scripts(code, ant, fly):
    dealer = PlainDealer(make_terms("cockroach", "house"), 2, deck=["ant"] * 8 + ["moth"])
    reason = why_not(dealer.view(1), "offer fly 2 ant")
    use_language(code)
    assert reason.startswith("You do not hold 'fly'. You hold ant")
    assert (ant in shown(reason), fly in shown(reason), "ant" in shown(reason)) == (True, True, False)


def test_every_command_is_offered_to_translators():
    assert {word for word, each in REQUESTS.items() if TYPED in each.where} < set(COMMANDS)


def test_a_command_leaves_the_rest_as_it_was_typed(few_words):
    use_language("vi")
    assert command_of("Nói chuyện  Gợi ý  đi!") == ("say", "Gợi ý  đi!")
    assert command_of("/goi y") == ("hint", "")
    assert command_of("úp 10 bích") is None


@pytest.mark.parametrize(
    "typed",
    [
        "rái cá, đèn, cú, cáo",
        "rai ca den cu cao",
        "سمور آبي، چراغ، جغد، روباه",
        "otter đèn جغد fox",
        "rái cá, đèn, cú, cáo (otter-lamp-owl-fox)",
    ],
)
def test_a_code_is_taken_in_any_language(few_words, typed):
    for line in (typed, f"dealerless join --code {typed}"):
        invitation = read_invitation(line)
        assert (invitation.code, invitation.name_without_code or "") == ("otter-lamp-owl-fox", "")
    assert with_english_code("đèn cú cáo") == "đèn cú cáo"


@pytest.mark.parametrize("code", codes())
def test_every_code_that_is_shown_can_be_typed_back(code):
    use_language(code)
    for start in range(0, len(WORDS), 4):
        english = "-".join(WORDS[start : start + 4])
        shown = with_english(english)
        assert english in shown
        own = shown.partition(" (")[0]
        assert [with_english_code(each) for each in (own, own.replace(",", "").replace("،", ""))] == [
            english
        ] * 2


def test_the_language_is_changed_in_plain_lines_and_kept(tmp_path):
    done = run(tmp_path, "--ui", "plain", typed="An\nlanguage\n3\n", DEALERLESS_LANG="", LANGUAGE="en")
    assert "2. فارسی\n  3. Tiếng Việt" in done.stdout
    assert '"language": "vi"' in (tmp_path / "settings.json").read_text()
