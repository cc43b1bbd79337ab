import pytest

from tests.cli.peers import Peer, Script


@pytest.fixture
def start(tmp_path):
    """Starts a peer whose profile is named `who`, and ends it with the test."""
    peers = []

    def start(who, *arguments, plain=False, **more):
        name = () if "--name" in arguments or "resume" in arguments else ("--name", who)
        peers.append((Peer if plain else Script)(tmp_path / who, *arguments, *name, **more))
        return peers[-1]

    yield start
    for peer in peers:
        peer.close()
