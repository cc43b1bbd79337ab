"""Files that version 1 wrote. Every later release must pass these tests without a change to the files."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from p2p.archive import past_nights, replay_file
from p2p.profile import Profile
from p2p.storage.metadata import Digest, Notes, read_note, write_note
from tests.cli.peers import Script, run
from tests.protocol.log.scribe import verify
from tests.protocol.log.vectors import stored, summary
from tests.protocol.second_verifier import log as second_verifier

FOLDER = Path(__file__).parent / "1"
TRANSCRIPTS = stored(FOLDER / "transcripts")
FACTS = json.loads((FOLDER / "profile.json").read_text())
TABLE = bytes.fromhex(FACTS["id"])
NAMES = [f"{game}-{rules}" for game in ("catte", "ratatat", "cockroach") for rules in ("house", "classic")]


@pytest.fixture
def profile(tmp_path):
    return Profile(shutil.copytree(FOLDER / "profile", tmp_path / "stored"))


@pytest.mark.parametrize("name", NAMES)
def test_a_transcript_is_still_fair(name):
    data, expected = TRANSCRIPTS[name]
    report = verify(data)
    assert summary(report) == expected
    (record,) = report.records
    assert (report.verdict, f"{record.terms.game}-{record.terms.rules}") == ("fair", name)


@pytest.mark.soak
@pytest.mark.parametrize("name", NAMES)
def test_the_specification_is_enough_to_verify_it(name):
    data, expected = TRANSCRIPTS[name]
    assert second_verifier.verify(data) == expected


@pytest.mark.parametrize("name", NAMES)
def test_a_transcript_can_still_be_replayed(name):
    replay = replay_file(FOLDER / "transcripts" / f"{name}.transcript", Profile())
    first, *_, last = replay.hands[0].views(own=False)
    assert (first.result, list(last.result.tally)) == (None, list(TRANSCRIPTS[name][1]["tally"].values()))


def test_the_profiles_settings_notes_and_digest_are_still_read(profile):
    notes = read_note(profile.table(TABLE), Notes)
    assert profile.setting("last_table") == FACTS["id"]
    assert (notes.name, notes.bots, list(notes.peers)) == (
        "An",
        ["Bot Ada"],
        [profile.bot(1).identity.key.hex()],
    )
    assert read_note(profile.table(TABLE), Digest).hands == FACTS["hands"]


@pytest.mark.parametrize("source", ["digest", "journal"])
def test_the_profiles_table_is_still_listed_and_verified(profile, source):
    if source == "journal":
        for name in ("digest.json", "table.transcript"):
            (profile.table(TABLE).path / name).unlink()
    (past,) = past_nights(profile).nights
    assert (past.table, past.title, list(past.players)) == (FACTS["id"], FACTS["name"], FACTS["players"])
    found = json.loads(run(profile.path, "verify", "--json").stdout)
    assert (found["verdict"], found["own_copy"], found["tally"]) == ("unfinished", "same", FACTS["tally"])
    assert past.hands == found["hands"] == FACTS["hands"]


def test_the_profile_still_replays_the_cards_that_it_saw(profile):
    replay = replay_file(profile.table(TABLE).path / "table.transcript", profile)
    first = replay.hands[0].views(own=True)[0]
    assert first.seat == FACTS["seat"]
    cards = first.table.hand
    assert len(set(filter(None, cards))) == 6


def test_the_profile_still_resumes_with_the_same_cards(profile):
    for each in (profile, profile.bot(1)):  # The ports that it remembers may be anyone's by now.
        write_note(each.table(TABLE), replace(read_note(each.table(TABLE), Notes), port=None, peers={}))
    an = Script(profile.path, "resume", "--hands", "1")
    try:
        turn = an.expect("turn")
        assert (turn["view"]["table"]["hand"], turn["legal"]) == (FACTS["cards"], FACTS["legal"])
        an.play_on().expect("hand", number=2)
        assert (an.exit(), an.events("void")) == (0, [])
    finally:
        an.close()
    found = json.loads(run(profile.path, "verify", "--json").stdout)
    assert (found["verdict"], found["hands"]) == ("fair", 2)
