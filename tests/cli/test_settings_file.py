"""A settings.json that someone has edited."""

import pytest

from cli import language
from cli.main import main
from p2p.profile import Profile
from tests.engine.forms import FORMS

SETTINGS = """{
  "version": 1,
  "settings": {
    "name": "Thúy O’Neil",
    "bell": false,
    "language": "vi"
  }
}
"""


@pytest.fixture
def file():
    Profile().path.mkdir()
    return Profile().path / "settings.json"


@pytest.mark.parametrize("form", FORMS)
def test_it_is_read_in_every_form_and_nothing_is_lost_when_it_is_written(file, form):
    file.write_bytes(FORMS[form](SETTINGS))
    assert language.stored("language") == "vi"
    Profile().set_setting("light", True)
    kept = [Profile().setting(key) for key in ("name", "bell", "language", "light")]
    assert kept == ["Thúy O’Neil", False, "vi", True]


@pytest.mark.parametrize("word", ["False", '"false"', "0"])
def test_a_switch_is_read_as_it_is_meant(file, word):
    file.write_text(SETTINGS.replace("false", word), "utf-8")
    assert Profile().setting("bell") is False


def test_a_word_is_read_in_any_case(file):
    file.write_text(SETTINGS.replace('"vi"', '"VI", "level": " Easy"'), "utf-8")
    assert Profile().setting("level") == "easy"


@pytest.mark.parametrize("command", ["play catte", "open catte --name An", "resume", "--ui plain"])
@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (SETTINGS.replace('"vi"', '"vi",').encode(), (6, 7)),  # Python 3.13 points at the comma itself.
        (SETTINGS.replace("false", '"quiet"').encode(), (5,)),
        (SETTINGS.replace("1,", '1, "light": true,').encode(), (2,)),
        (SETTINGS.encode("cp1252"), (4,)),
    ],
    ids=["trailing comma", "no switch", "misplaced", "code page"],
)
def test_a_mistake_is_named_by_its_line_and_the_file_is_kept(file, capsys, command, data, lines):
    file.write_bytes(data)
    assert main(command.split()) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert str(file) in message
    assert any(f"line {line}" in message.lower() for line in lines)
    assert (file.read_bytes(), Profile().tables()) == (data, [])


def test_a_command_that_needs_no_settings_runs_and_says_so(file, capsys):
    file.write_text(SETTINGS.replace('"vi"', "vi"), "utf-8")
    assert main(["rules", "catte"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("# Catte")
    assert f"{file} can't be understood, and is left as it is. Check line 6" in err


@pytest.mark.parametrize(
    ("key", "choices"), [("level", "easy or normal"), ("order", "shaped, words or typed")]
)
def test_a_misspelt_word_is_named_with_those_that_would_do(file, capsys, key, choices):
    file.write_text(SETTINGS.replace('"vi"', f'"en", "{key}": "esay"'), "utf-8")
    assert main(["rules", "catte"]) == 0
    assert capsys.readouterr().err == f"In {file}, {key} is 'esay', which is ignored. Set it to {choices}.\n"
