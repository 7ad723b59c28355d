import functools

import pytest

from tests import harness
from tests.live import servers
from tests.small_cloud.cloud import Cloud

SETTINGS = {
    "DEFAULT": {
        "plugin_dirs": harness.PLUGINS,
        "executor_thread_pool_size": 256,
        # How long a call to an engine that was killed keeps its caller waiting.
        "rpc_response_timeout": 30,
        "auth_encryption_key": "0123456789abcdef" * 2,
    }
}


class Heat:
    """The deployment that the live tests share, and the engines it has now."""

    def __init__(self, deployment):
        self.deployment = deployment
        self.client = deployment.client
        self._kinds = ()

    def restart(self, *kinds):
        """Replace the engines. A kind is the arguments of ``launch_engine``."""
        self.deployment.kill_engines()
        for kind in kinds:
            self.deployment.launch_engine(**kind)
        self.deployment.wait_for_engines()
        self._kinds = kinds

    def use(self, *kinds):
        if kinds != self._kinds:
            self.restart(*kinds)


@pytest.fixture(scope="session")
def shared_heat():
    with servers.deployment(settings=SETTINGS) as deployment:
        deployment.start_api()
        yield Heat(deployment)


@pytest.fixture
def heat(shared_heat):
    """The deployment, with two engines that have the plugin."""
    shared_heat.use({}, {})
    return shared_heat


@pytest.fixture(scope="session")
def stock_values(stock, tmp_path_factory):
    """Return what stock Heat gives for a cloud with these parameter_defaults."""

    @functools.cache
    def values(**defaults):
        cloud = Cloud(stock, tmp_path_factory.mktemp("stock"), **defaults)
        return cloud.create().complete().values()

    return values
