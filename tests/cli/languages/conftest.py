import re
import runpy
from itertools import chain
from pathlib import Path

import pytest

from cli.table import deal_words
from engine.words import languages

TOOL = Path(__file__).parents[3] / ".ci" / "messages.py"
_GREEK = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "αβψδεφγηιξκλμνοπϙρστθωϝχυζΑΒΨΔΕΦΓΗΙΞΚΛΜΝΟΠϘΡΣΤΘΩϜΧΥΖ",
)


def disguised(template):
    """As long as the English, and without one Latin letter outside its blanks."""
    return re.sub(r"\{[^}]*\}|[^{]+", lambda m: m[0] if m[0][0] == "{" else m[0].translate(_GREEK), template)


@pytest.fixture(scope="session")
def tool():
    return runpy.run_path(str(TOOL))


@pytest.fixture(scope="session")
def wanted(tool):
    """The messages of Dealerless and of its games, as for one catalogue."""
    return tool["template"](
        chain(tool["of_dealerless"](), *map(tool["of_package"], tool["BUILT_IN_PACKAGES"]))
    )


@pytest.fixture(scope="session")
def _pseudo_folder(tool, wanted, tmp_path_factory):
    path = tmp_path_factory.mktemp("locale") / "zz.po"
    catalogue = tool["updated"](tool["read"](path), wanted)
    for entry in catalogue:
        if entry.msgid_plural:
            entry.msgstr_plural = {0: disguised(entry.msgid), 1: disguised(entry.msgid_plural)}
        else:
            entry.msgstr = disguised(entry.msgid)
    catalogue.save(str(path))
    return path.parent


def _forget():
    for cached in (languages.language, deal_words._meanings):
        cached.cache_clear()


@pytest.fixture
def locale_folder(tmp_path, monkeypatch):
    """Returns a function that makes a folder the one for catalogues."""

    def use(folder=tmp_path):
        monkeypatch.setattr(languages, "FOLDER", str(folder))
        _forget()
        return folder

    yield use
    _forget()


@pytest.fixture
def pseudo(_pseudo_folder, locale_folder):
    """A language, zz, that has all that the translators are given. Latin letters have passed it by."""
    locale_folder(_pseudo_folder)
    languages.use_language("zz")
    return _pseudo_folder
