"""A profile from version 1 has no cache. With a stored one of any version, it tells the same night."""

import shutil
from pathlib import Path

import pytest

from cli.model.scores import Night
from p2p.archive import past_nights
from p2p.profile import Profile
from p2p.storage.night_cache import NIGHT_CACHE, read_cache
from tests.stored.test_version_1 import FACTS, FOLDER, TABLE

CACHES = Path(__file__).parent / "cache"


@pytest.fixture
def profile(tmp_path):
    return Profile(shutil.copytree(FOLDER / "profile", tmp_path / "stored"))


def test_the_stored_cache_agrees_with_the_journal(profile):
    (night,) = past_nights(profile).nights
    assert Night.of(night).money == FACTS["tally"]
    folder = profile.table(TABLE)
    written = read_cache(folder)
    shutil.copy(CACHES / NIGHT_CACHE, folder.path)
    assert read_cache(folder) == written
    assert (written.hands.records, written.size) == (night.records, folder.size("journal"))


def test_a_cache_of_version_1_is_left_alone_and_hides_no_pending_hand(profile):
    old = Path(shutil.copy(CACHES / "night-1.json.gz", profile.table(TABLE).path))
    (night,) = past_nights(profile).nights
    assert (Night.of(night).money, night.pending.hand) == (FACTS["tally"], 2)
    assert old.read_bytes() == (CACHES / old.name).read_bytes()
