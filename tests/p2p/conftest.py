from types import SimpleNamespace

import pytest

from tests.p2p.clients import Friends
from tests.p2p.meshes import Network


@pytest.fixture
async def net():
    async with Network() as network:
        yield network


@pytest.fixture
async def friends(tmp_path):
    friends = Friends(tmp_path)
    yield friends
    await friends.close()


@pytest.fixture
def clock(monkeypatch):
    """Stops time for rates and datagram limits. The test moves it by adding to `now`."""
    stopped = SimpleNamespace(now=1000.0)
    monkeypatch.setattr("p2p.common.rate_limit.time", SimpleNamespace(monotonic=lambda: stopped.now))
    return stopped
