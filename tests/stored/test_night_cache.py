"""A profile from version 1 has no cache. With a stored one of any version, it tells the same night."""

import shutil
from pathlib import Path

import pytest

from cli.table.night import Night
from p2p.archive import past_nights
from p2p.profile import Profile
from p2p.table_folder import NIGHT_CACHE
from tests.stored.test_version_1 import FACTS, FOLDER, TABLE

CACHES = Path(__file__).parent / "cache"


@pytest.fixture
def profile(tmp_path):
    return Profile(shutil.copytree(FOLDER / "profile", tmp_path / "stored"))


def test_the_stored_cache_agrees_with_the_journal(profile, monkeypatch):
    (night,) = past_nights(profile).nights
    assert Night.of(night).money == FACTS["tally"]
    shutil.copy(CACHES / NIGHT_CACHE, profile.table(TABLE).path)
    monkeypatch.delattr("p2p.table_folder.load_store")
    assert past_nights(profile).nights == (night,)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_cache_is_left_alone_and_hides_no_pending_hand(profile, version):
    old = Path(shutil.copy(CACHES / f"night-{version}.json.gz", profile.table(TABLE).path))
    (night,) = past_nights(profile).nights
    assert (Night.of(night).money, night.pending.hand) == (FACTS["tally"], 2)
    assert old.read_bytes() == (CACHES / old.name).read_bytes()
