"""The lines that a script sends."""

import json
from typing import Any, Literal, TypeVar, cast

from cli.model.actions import BARE, NAMED, Actions, named
from cli.model.question import Work
from cli.model.typed_terms import changed_terms
from engine import Terms
from engine.spelling import listed, quoted
from p2p.errors import Refused

MAX_BRACKETS = 500  # More than a chat line can hold. How deep `json` itself goes depends on the Python.
ACTIONS = (*BARE, *NAMED, "clock")

# JSON is the same in every language, so these messages are not for translation.
_EXAMPLE = 'Send one object on each line, such as {"move": "..."}, {"say": "hello"} or {"do": "deal"}.'
_TERMS = ("game", "rules", "options")
_LEAVING: tuple[Literal["play", "bot"], ...] = ("play", "bot")
_DROPPING: tuple[Literal["play", "redeal"], ...] = ("play", "redeal")

T = TypeVar("T")


async def obey(actions: Actions, line: bytes) -> None:
    request = _parse(line)
    if "move" in request:
        _only(request, "move")
        actions.session.autoplay.move(_text(request, "move"))
    elif "say" in request:
        _only(request, "say")
        actions.client.say(_text(request, "say"))
    elif "do" in request:
        await _do(actions, _text(request, "do"), request)
    else:
        raise Refused(f'That object has no "move", "say" or "do". {_EXAMPLE}')


async def _do(actions: Actions, action: str, request: dict[str, Any]) -> None:
    client = actions.client
    if action == "deal" and len(request) > 1:
        _only(request, "do", *_TERMS)
        actions.change_game(_terms(request, client.snapshot.terms))
    elif action == "leave":
        _only(request, "do", "then")
        actions.leave(_then(request, _LEAVING) == "bot")
    elif action == "drop":
        _only(request, "do", "name", "then")
        client.drop(named(client.snapshot, _text(request, "name")), True, _then(request, _DROPPING))
    elif action in BARE:
        _only(request, "do")
        if isinstance(work := BARE[action](actions), Work):
            await work.run()
    elif action in NAMED:
        _only(request, "do", "name")
        NAMED[action](client, named(client.snapshot, _text(request, "name")))
    elif action == "clock":
        _only(request, "do", "seconds")
        if type(request.get("seconds")) is not int:
            raise Refused('"seconds" must be given, as a whole number. 0 turns the clock off.')
        client.set_clock(request["seconds"])
    else:
        raise Refused(f'"do" can be {listed(ACTIONS)}, but not {quoted(action)}.')


def _then(request: dict[str, Any], allowed: tuple[T, ...]) -> T | None:
    if "then" not in request:
        return None
    if (then := _text(request, "then")) not in allowed:
        raise Refused(f'"then" can be {listed(allowed)} here, or left out, but not {quoted(then)}.')
    return cast(T, then)


def _terms(request: dict[str, Any], now: Terms) -> Terms:
    options = request.get("options", {})
    if not isinstance(options, dict) or any(isinstance(value, dict | list) for value in options.values()):
        raise Refused('"options" must be an object of plain values, such as {"stake": 40}.')
    game, rules = (_text(request, key) if key in request else None for key in ("game", "rules"))
    return changed_terms(now, game, rules, options)


def _parse(line: bytes) -> dict[str, Any]:
    if line.count(b"[") + line.count(b"{") > MAX_BRACKETS:
        raise Refused(f"That line is nested too deeply: it opens over {MAX_BRACKETS} brackets. {_EXAMPLE}")
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refused(f"That line is not UTF-8. {_EXAMPLE}") from None
    except json.JSONDecodeError as error:
        raise Refused(f"That line is not JSON: it goes wrong at column {error.colno}. {_EXAMPLE}") from None
    except ValueError:
        raise Refused(f"That line has too long a number. {_EXAMPLE}") from None
    if not isinstance(request, dict):
        raise Refused(f"That line is not an object. {_EXAMPLE}")
    return request


def _only(request: dict[str, Any], *keys: str) -> None:
    for key in request:
        if key not in keys:
            raise Refused(f"The key {quoted(key)} does not belong here. Use only {listed(keys, 'and')}.")


def _text(request: dict[str, Any], key: str) -> str:
    value = request.get(key)
    if not isinstance(value, str):
        raise Refused(f'"{key}" must be given, as a string.')
    return value
