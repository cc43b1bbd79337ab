from functools import partial

import pytest

from tests.lan.network import Network, has_ipv6, way_in
from tests.lan.players import Friends
from tests.lan.rooms import side_by_side


@pytest.fixture
def namespaces():
    if isinstance(reason := way_in(), str):
        pytest.skip(reason)


@pytest.fixture
def lan(namespaces):
    with Network() as network:
        yield network


@pytest.fixture
def rooms(namespaces, tmp_path):
    return partial(side_by_side, tmp_path)


@pytest.fixture
def ipv6():
    if not has_ipv6():
        pytest.skip("this kernel has no IPv6")
    return "fe80::{}/64"


@pytest.fixture
def friends(lan, tmp_path):
    with Friends(tmp_path) as made:
        yield made
