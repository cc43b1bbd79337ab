"""Loading a catalogue, choosing one, and the check that CI runs."""

import errno
import os
import re
import sys
import unicodedata
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

import polib
import pytest

from cli import language as choice
from cli.main import main
from cli.table.sentences import charge_line
from engine import rulebook
from engine.words import languages
from engine.words.languages import current_language, use_language
from engine.words.text import Text, _, ngettext, shown
from p2p.common.os_errors import explained
from p2p.errors import ProfileError
from p2p.profile import Profile
from protocol.records import Charge
from tests.cli.peers import run

HEADER = 'msgid ""\nmsgstr "Plural-Forms: nplurals=1; plural=0;\\n"\n\n'


def write(folder, code, *pairs, encoding="utf-8"):
    entries = "".join(f'msgid "{english}"\nmsgstr "{own}"\n\n' for english, own in pairs)
    (folder / f"{code}.po").write_text(HEADER + entries, encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_new_language_is_one_file_and_what_it_lacks_is_english(locale_folder, capsys, encoding):
    write(locale_folder(), "de", ("Print a rulebook.", "Zeigt ein Regelbüchlein."), encoding=encoding)
    with pytest.raises(SystemExit):
        main(["--lang", "de", "--help"])
    assert {"Regelbüchlein.", "Practise", "en|de]"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "bad", ["{nom} ging.", "{name ging.", "{name.upper}", "{name:d}", "{} ging.", "5% {name}"]
)
def test_a_message_that_could_not_be_filled_in_stays_english(locale_folder, bad):
    write(locale_folder(), "de", ("{name} left.", bad), ("{name} won.", "{name} gewann."))
    use_language("de")
    assert (_("{name} left.", name="An"), shown(Text("{name} won.", name="An"))) == ("An left.", "An gewann.")


@pytest.mark.parametrize("text", ["not a catalogue", HEADER.replace("plural=0", "plural=1/n")])
def test_a_broken_catalogue_is_named_and_stops_nothing(locale_folder, capsys, text):
    (locale_folder() / "de.po").write_text(text)
    assert main(["rules", "catte", "--lang=de"]) == 0
    assert "de.po" in capsys.readouterr().err
    assert ngettext("{count} ant", "{count} ants", 0) == "0 ants"


def restarted():
    """What a new process would say for Deal."""
    languages.language.cache_clear()
    use_language("de")
    return _("Deal")


def test_a_catalogue_is_parsed_once(locale_folder, monkeypatch):
    write(locale_folder(), "de", ("Deal", "Geben"))
    assert restarted() == "Geben"
    monkeypatch.delattr(polib, "pofile")
    assert restarted() == "Geben"


def test_an_edit_shows_at_the_next_start_whatever_the_file_s_size_and_date(locale_folder):
    write(folder := locale_folder(), "de", ("Deal", "Geben"))
    before = (folder / "de.po").stat()
    assert restarted() == "Geben"
    write(folder, "de", ("Deal", "Teile"))
    os.utime(folder / "de.po", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert restarted() == "Teile"
    assert [path.name for path in (folder / "__pycache__").iterdir()] == ["de.mo"]


def test_a_built_catalogue_that_is_cut_short_is_built_again(locale_folder):
    write(folder := locale_folder(), "de", ("Deal", "Geben"))
    restarted()
    whole = (built := folder / "__pycache__" / "de.mo").read_bytes()
    for length in range(0, len(whole), 7):
        built.write_bytes(whole[:length])
        assert (restarted(), built.read_bytes()) == ("Geben", whole)


def test_a_catalogue_works_where_nothing_can_be_written(locale_folder):
    write(folder := locale_folder(), "de", ("Deal", "Geben"))
    (folder / "__pycache__").touch()  # Unlike a folder's permissions, this stops root too.
    assert (restarted(), current_language().problem) == ("Geben", "")


def test_a_package_adds_its_own_messages(locale_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(languages, "_package_folders", [])
    write(locale_folder(), "de", ("Deal", "Geben"))
    (own := tmp_path / "haggle" / "locale").mkdir(parents=True)
    write(own, "de", ("Haggle", "Feilschen"))
    use_language("de")
    languages.add_package(str(own.parent))
    assert [_("Deal"), _("Haggle"), _("Bid")] == ["Geben", "Feilschen", "Bid"]
    assert rulebook("catte", None, "de") == rulebook("catte")


@pytest.mark.parametrize(
    ("flag", "variable", "setting", "system", "expected"),
    [
        (["--lang", "vi"], "fa", "fa", "fa_IR.UTF-8", "vi"),
        (["--lang=FA-ir"], "vi", None, "C", "fa"),
        ([], "vi", "fa", "fa_IR.UTF-8", "vi"),
        ([], "", "fa", "vi_VN.UTF-8", "fa"),
        ([], "", "xx", "vi_VN.UTF-8", "vi"),
        ([], "", None, "xx:fa:en", "fa"),
        ([], "", None, "en_GB.UTF-8", "en"),
    ],
)
def test_the_flag_then_the_variable_the_profile_and_the_system(
    monkeypatch, flag, variable, setting, system, expected
):
    monkeypatch.setattr(choice, "_chosen", True)
    monkeypatch.setenv("DEALERLESS_LANG", variable)
    monkeypatch.setenv("LANGUAGE", system)
    Profile().set_setting("language", setting)
    for line in ([*flag, "--version"], [*flag, "rules", "catte"], ["rules", *flag, "catte"]):
        assert main(line) == 0
        assert current_language().code == expected
    assert choice.is_chosen() == bool(flag or variable or setting == "fa")


def test_the_first_language_that_is_named_for_playing_is_kept(tmp_path):
    def kept(*arguments):
        run(tmp_path, *arguments, DEALERLESS_LANG="")
        return Profile(tmp_path).setting("language")

    assert kept("--lang", "fa", "rules", "catte") is None
    assert kept("--lang", "fa", "learn", "catte", "--ui", "json") is None
    assert kept("--lang", "vi", "learn", "catte") == "vi"
    assert kept("--lang", "fa", "learn", "catte") == "vi"


@pytest.mark.parametrize("code", languages.codes()[1:])
def test_no_two_labels_of_one_folder_are_a_letter_apart_unless_they_are_so_in_english(code):
    def near(one, other):
        one, other = (re.sub(r"\W", "", unicodedata.normalize("NFD", it.lower())) for it in (one, other))
        same = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
        return one != other and max(len(one), len(other)) - same <= 1

    labels = defaultdict(set)
    for entry in polib.pofile(f"{languages.FOLDER}/{code}.po"):
        for file, _line in entry.occurrences if re.fullmatch(r"[A-Z][a-z][a-z ,']*", entry.msgid) else ():
            if file.startswith("cli/") and " " in entry.msgstr:  # One short word is read whole.
                labels[Path(file).parent].add((entry.msgid, entry.msgstr))
    assert near("Chờ tiếp", "Chơi tiếp")
    pairs = (pair for folder in labels.values() for pair in combinations(folder, 2))
    assert [(a, b) for a, b in pairs if near(a[1], b[1]) and not near(a[0], b[0])] == []


@pytest.mark.parametrize("number", [errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.EXDEV])
def test_the_system_s_errors_are_translated(pseudo, number):
    def fail():
        with explained("write", Path("/")):
            raise OSError(number, os.strerror(number))

    with pytest.raises(ProfileError) as caught:
        fail()
    said = shown(str(caught.value))
    assert not re.search("[a-z]", said)


def test_an_unknown_language_is_refused_with_the_known_ones(capsys):
    assert main(["games", "--lang", "../xx"]) == 2
    assert "Set --lang to en, fa" in capsys.readouterr().err


def test_english_loads_no_catalogue_and_nothing_for_right_to_left(tmp_path):
    script = "import sys; from cli.main import main; main(['rules', 'catte']); print(*sys.modules)"
    loaded = set(run(tmp_path, command=[sys.executable, "-c", script]).stdout.split())
    assert "engine.words.languages" in loaded
    assert not loaded & {"polib", "bidi", "arabic_reshaper"}


def test_every_kind_of_message_is_extracted_with_no_line_number(wanted):
    for key in [
        (None, "{count} ant"),
        (None, "Rat-a-Tat Cat"),
        (None, "Can you beat {JH}?"),
        ("ratatat", "You drew {card}."),
        ("deal word", "zebra"),
        ("typed: cockroach", "toad"),
        ("typed: command", "hint"),
        ("option", "stake"),
    ]:
        assert key in wanted
    assert wanted[None, "{first} and {last}"].occurrences == [("engine/words/spelling.py", "")]
    assert "end of a list" in wanted[None, "{first} and {last}"].comment


def test_the_check_names_each_kind_of_fault(tool, wanted, pseudo):
    catalogue = tool["read"](pseudo / "zz.po")

    def found():
        return sorted(kind for kind, _ in [*tool["faults"](catalogue, wanted), *words()])

    def words():
        return tool["word_faults"]("zz", {"zz": catalogue})

    def entry(english, context=None):
        return next(each for each in catalogue if (each.msgctxt, each.msgid) == (context, english))

    assert found() == []
    entry("Help").msgstr = ""
    entry("Menu").flags.append("fuzzy")
    entry("Back").msgid = "Back again"
    entry("{first} and {last}").msgstr = "{first}"
    entry("toad", "typed: cockroach").msgstr = "bat"
    entry("owl", "deal word").msgstr = "fox"
    entry("wolf", "deal word").msgstr = entry("zebra", "deal word").msgstr + " x"
    assert [kind.split()[0] for kind in found()] == [
        *("deal", "deal", "fuzzy", "missing", "missing", "stale", "typed", "wrong")
    ]


def test_a_message_that_moves_to_another_catalogue_keeps_its_translation(tool, tmp_path):
    write(tmp_path, "de", ("Pot", "Topf"), ("{name} played.", "{name} spielte."))
    moved = [polib.POEntry(msgid="Pot"), polib.POEntry(msgctxt="catte", msgid="{name} played.")]
    old, new = tool["read"](tmp_path / "de.po"), tool["read"](tmp_path / "new" / "de.po")
    new = tool["updated"](new, tool["template"](moved), [old])
    assert [entry.msgstr for entry in new] == ["Topf", "{name} spielte."]
    assert [*tool["clashes"](new, [old])] == []
    new[0].msgstr, new[1].msgstr = "Kasse", "{name} legte."
    assert [message for _fault, message in tool["clashes"](new, [old])] == ["'Pot'"]


def test_a_cheat_s_offence_is_the_only_english_in_its_sentence(pseudo):
    line = charge_line(Charge("Σ", b"", "a shuffle whose proof is false", step=9, hand=1))
    assert "".join(filter(str.isascii, filter(str.isalpha, line))) == "ashufflewhoseproofisfalse"
