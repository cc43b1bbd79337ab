"""A verdict, a hand's record and a charge for scripts: JSON, which is the same in every language."""

from dataclasses import asdict
from typing import Any

from cli.model.friends import Acquaintance, Friends
from cli.model.scores import Night, Row
from cli.text.score_data import night_json, terms_json
from cli.text.table import charge_line
from cli.text.verdict import silences
from engine.view import as_json
from p2p.archive import Comparison, PastNight
from protocol.audit import Report
from protocol.records import Charge, Finished, Record


def verdict_json(
    report: Report, comparison: Comparison, friends: Friends | None = None, own: PastNight | None = None
) -> dict[str, Any]:
    first = next(iter(report.charges), None)
    finished = [record for record in report.records if isinstance(record, Finished)]
    return {
        "verdict": report.verdict,
        "hands": report.hands,
        "tally": dict(report.tally),
        "head": report.head and report.head.hex(),
        "culprit": first and first.culprit,
        "reason": charge_line(first) if first else report.reason,
        "table": report.table and report.table.hex(),
        "name": report.title,
        "players": {name: key.hex() for name, key in report.players.items()},
        "results": [record_json(record) for record in finished],
        "matches": [
            {"hand": r.number, "game": r.terms.game, "winners": list(r.champions), "tally": dict(r.tally)}
            for r in finished
            if r.champions
        ],
        "voids": [record_json(record) for record in report.records if not isinstance(record, Finished)],
        "cheats": [charge_json(charge) for charge in report.charges],
        "silences": [each._asdict() | {"note": each.line} for each in silences(report)],
        "own_copy": comparison,
        **night_json(Night.in_file(report, own)),
        "friends": [*map(_friend_json, friends.recognise(report.players) if friends else ())],
    }


def record_json(record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "number": record.number,
        **terms_json(record.terms),
        "players": record.players,
        "tally": dict(record.tally),
    }
    if record.retirements:
        fields["retirements"] = [*map(asdict, record.retirements)]
    if not isinstance(record, Finished):
        return fields | {
            "dropped": record.dropped,
            "by": record.by,
            "forfeits": record.forfeits,
            "cheats": record.cheats,
            "redealt": record.redealt,
            **({"changes": record.changes} if record.changes else {}),
            **({"error": record.error} if record.error else {}),
        }
    return fields | {
        "head": record.head.hex(),
        "words": record.words,
        "winners": list(Row(record, {}).winners),
        "champions": record.champions,
        "result": as_json(record.result),
    }


def charge_json(charge: Charge) -> dict[str, Any]:
    return {
        "culprit": charge.culprit,
        "reason": charge_line(charge),
        "hand": charge.hand,
        "step": charge.step,
    }


def _friend_json(one: Acquaintance) -> dict[str, Any]:
    return {
        "name": one.name,
        "key": one.key.hex(),
        "nights": one.nights,
        "known_as": one.known_as,
        "new_key": one.name_of is not None,
        "old_key": one.name_of and one.name_of.hex(),
    }
