"""Which language a command speaks: --lang, else $DEALERLESS_LANG, the profile's setting or the system's."""

import os
import re
import sys
from contextlib import suppress

from cli.errors import Problem
from cli.right_to_left import ORDERS, SHAPED, TYPED, terminal_order, use_order
from engine.rules.bots import LEVELS
from engine.tools.saved_file import parse_json, saved_lines
from engine.words.languages import ENGLISH, codes, current_language, use_language
from engine.words.spelling import listed, plain_text, quoted
from engine.words.text import Text
from p2p.errors import ProfileError
from p2p.profile_path import SETTINGS, default_path

_chosen = True


def start(flag: str | None) -> None:
    global _chosen
    named = flag if flag is not None else os.environ.get("DEALERLESS_LANG") or None
    code = (named and _known(named)) or _known(str(stored("language") or ""))
    _chosen = bool(code)
    use_language(code or next(filter(None, map(_known, _system_languages())), ENGLISH))
    if named is not None and not _known(named):
        raise Problem(
            Text(
                "There is no language called {typed}. Set {setting} to {codes}.",
                typed=quoted(named),
                setting="DEALERLESS_LANG" if flag is None else "--lang",
                codes=listed(codes()),
            )
        )


def choose_order(plain: bool) -> None:
    """The player's pick, else what the terminal needs. Plain lines may be for a screen reader."""
    if sys.stdout.isatty():
        usual = terminal_order(plain) or (TYPED if plain else SHAPED)
        use_order(picked if (picked := _stored_word("order")) in ORDERS else usual)


def remember() -> None:
    """Keeps the language in use, unless the profile has one."""
    from p2p.profile import Profile  # Most commands start without it.

    with suppress(ProfileError):
        if (profile := Profile()).setting("language") not in codes():
            profile.set_setting("language", current_language().code)


def is_chosen() -> bool:
    """False if the language is only the system's, and the lobby should ask."""
    return _chosen


def stored(key: str) -> object:
    """A setting, or None. Whatever is wrong with the profile is told by the commands that use it."""
    return (_stored_settings() or {}).get(key)


def settings_problem() -> str | None:
    """For a command that needs no setting but the language, and so has run without them."""
    if _stored_settings() is None:
        from p2p.profile import Profile

        try:
            Profile().setting("language")
        except ProfileError as error:
            return str(error)
    return None


def misspelt_settings() -> list[str]:
    """Their defaults hold instead. It is no error, since a later release may have written the word."""
    return [
        Text(
            "In {file}, {setting} is {typed}, which is ignored. Set it to {choices}.",
            file=default_path() / SETTINGS,
            setting=key,
            typed=quoted(word),
            choices=listed(choices),
        )
        for key, choices in (("level", [*LEVELS]), ("order", [*ORDERS]))
        if (word := _stored_word(key)) and word not in choices
    ]


def _stored_word(key: str) -> str:
    return plain_text(word) if isinstance(word := stored(key), str) else ""


def _stored_settings() -> dict[str, object] | None:
    """None if they can't be read. `Profile` says why, but is slow to load."""
    try:
        file = parse_json(saved_lines((default_path() / SETTINGS).read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError):
        return None
    settings = file.get("settings") if isinstance(file, dict) else None
    return settings if isinstance(settings, dict) else None


def _known(name: str) -> str | None:
    """The catalogue for such a name as `vi`, `fa-IR` or `vi_VN.UTF-8`."""
    parts = re.split("[-_.@]", plain_text(name))
    by_name = {code.lower(): code for code in codes()}
    return by_name.get("_".join(parts[:2])) or by_name.get(parts[0])


def _system_languages() -> list[str]:
    """The best first. A terminal's own variables outrank the desktop's."""
    variables = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    names = next(filter(None, variables), "").split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ""))
    elif sys.platform == "darwin" and not any(map(_known, names)):
        import plistlib

        path = os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist")
        with suppress(Exception), open(path, "rb") as file:  # plistlib's errors share no base.
            names += map(str, plistlib.load(file)["AppleLanguages"])
    return names
