import pytest

from tests import harness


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
