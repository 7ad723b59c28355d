import signal

import pytest

from tests import harness

# A background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def stock():
    """The oracle: an engine that has not loaded this package."""
    with harness.start_engine(plugin=False) as engine:
        yield engine


@pytest.fixture(scope="session")
def native():
    """An engine with this package installed."""
    with harness.start_engine() as engine:
        yield engine


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Mark as "engine" the quick tests whose outcome depends on the Heat version."""
    for item in items:
        starts_own = "start_engine" in item.path.read_text()
        uses_shared = {"stock", "native"} & set(item.fixturenames)
        is_quick = not any(map(item.get_closest_marker, ("slow", "live")))
        if is_quick and (starts_own or uses_shared):
            item.add_marker(pytest.mark.engine)
