import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="also run the slow tests")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--soak"):
        for item in items:
            if "soak" in item.keywords:
                item.add_marker(pytest.mark.skip(reason="slow: run with --soak"))


@pytest.fixture(autouse=True)
def _own_profile(tmp_path, monkeypatch):
    """No test may touch the profile of whoever runs it."""
    monkeypatch.setenv("DEALERLESS_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """No test may send a packet to the network of whoever runs it."""
    monkeypatch.setenv("DEALERLESS_NETWORK", "loopback")
