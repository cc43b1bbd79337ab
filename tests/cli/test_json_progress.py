"""What a script hears while it catches up with a long table."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cli.session.autoplay import Seen
from cli.session.session import practise
from cli.ui.json import table as ui
from engine import make_terms
from p2p.profile import Profile


@pytest.mark.parametrize(
    ("quiet", "first_game", "expected"),
    [
        (0, "catte", ["table", "joining", "joining", "seats"]),
        (0, "cockroach", ["table", "joining", "joining", "table", "seats"]),
        (3600, "cockroach", ["table", "seats"]),
    ],
)
async def test_table_comes_first_and_progress_follows_a_long_wait(
    tmp_path, monkeypatch, quiet, first_game, expected
):
    monkeypatch.setattr(ui, "QUIET_JOIN", quiet)
    session, lines = await practise(Profile(tmp_path), make_terms("catte"), name="An", bots=0), []

    def show(table):
        for event in script.sitting.take(Seen(table, (), None)):
            script.show(event)

    try:
        script = ui.JsonTable(session, SimpleNamespace(say=lambda *said: lines.extend(said)))
        table = session.client.snapshot
        for done in (40, 40, 80):
            joining = replace(table, phase="joining", progress=(done, 100), terms=make_terms(first_game))
            show(joining)
        assert not script.is_ready_for(b"{}")
        show(table)
        assert script.is_ready_for(b"{}")
    finally:
        await session.close()
    events = [json.loads(line) for line in lines]
    assert [each["event"] for each in events] == expected
    assert [each["game"] for each in events if each["event"] == "table"][-1] == "catte"
    progress = [(each["done"], each["total"]) for each in events if each["event"] == "joining"]
    assert progress == ([] if quiet else [(40, 100), (80, 100)])
