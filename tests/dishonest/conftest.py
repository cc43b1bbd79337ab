import pytest

from tests.sim.game import low_card
from tests.sim.memo import shared_checks


@pytest.fixture(autouse=True)
def _cheap_hands():
    with low_card(), shared_checks():
        yield
