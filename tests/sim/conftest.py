import pytest

from tests.sim.game import low_card
from tests.sim.memo import shared_checks
from tests.sim.referee import Referee
from tests.sim.world import World


@pytest.fixture
def world():
    """With a referee, so that a directed test also checks all that a seed does."""
    with low_card(), shared_checks():
        world = World(seed=1)
        world.referee = Referee(world)
        yield world
        world.referee.check_transcripts()
