import pytest

from tests.p2p.meshes import Network


@pytest.fixture
async def net():
    async with Network() as network:
        yield network
