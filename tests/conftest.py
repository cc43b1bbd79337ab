import asyncio
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from cli.main import collect_rarely
from cli.right_to_left import use_order
from engine.words.languages import use_language

os.environ["DEALERLESS_LANG"] = "en"  # Whatever the language of whoever runs them.
for _variable in ("KONSOLE_VERSION", "VTE_VERSION", "XTERM_VERSION"):  # And whatever their terminal.
    os.environ.pop(_variable, None)
collect_rarely()

# An ignored signal, as under nohup or in a background job, would stay ignored in the processes that tests
# start. One that has a handler gets its usual meaning back there.
for number in (getattr(signal, name, None) for name in ("SIGINT", "SIGHUP", "SIGQUIT", "SIGTERM")):
    if number and signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="also run the slow tests")


def pytest_asyncio_loop_factories(config, item):
    """The loop that Dealerless itself runs on, which is not the default one on Windows."""
    return {"selector": asyncio.SelectorEventLoop}


def pytest_collection_modifyitems(config, items):
    """Deselected, not skipped, so that a skip always means something that this machine lacks."""
    if not config.getoption("--soak"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("soak")])
        items[:] = [item for item in items if not item.get_closest_marker("soak")]


@pytest.fixture(autouse=True)
def _own_profile(tmp_path, monkeypatch):
    """No test may touch the profile of whoever runs it."""
    monkeypatch.setenv("DEALERLESS_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def _back_to_english():
    yield
    use_language("en")
    use_order(None)


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """No test may send a packet to the network of whoever runs it."""
    monkeypatch.setenv("DEALERLESS_NETWORK", "loopback")
