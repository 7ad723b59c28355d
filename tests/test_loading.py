"""How Heat comes to load the types, ours and other packages'."""

import sys
from pathlib import Path

from tests import harness, installs
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.request import gather

VENDOR = {
    "vendor_good.py": """
from heat.engine import resource

class Good(resource.Resource):
    properties_schema = {}

    def handle_create(self):
        self.resource_id_set("made-by-vendor")
""",
    "vendor_broken.py": "raise RuntimeError('the vendor made a mistake')",
    "vendor-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: vendor\nVersion: 1\n",
    "vendor-1.dist-info/entry_points.txt": """
[tripleo_heat_plugins.resources]
Vendor::Broken = vendor_broken:Broken
Vendor::Good = vendor_good:Good
Vendor::Missing = vendor_missing:Missing
Vendor::NotAResource = vendor_good:resource
""",
}


def test_installing_is_all_it_takes(stock, native):
    added = installs.listed_types(native) - installs.listed_types(stock)
    assert added >= installs.TYPES


def test_plugin_dirs_alone_loads_the_plugin():
    settings = {"plugin_dirs": paths.LOADER}
    with harness.start_engine(plugin=False, DEFAULT=settings) as engine:
        installs.assert_plugin_works(engine)


def test_another_package_adds_types_and_its_faults_stop_nothing(tmp_path, monkeypatch):
    root = harness.hot(resources={"Thing": {"type": "Vendor::Good"}})
    files = harness.write(tmp_path, {**VENDOR, "root.yaml": root})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with harness.start_engine() as engine:
        installs.assert_plugin_works(engine)
        vendors = {t for t in installs.listed_types(engine) if t.startswith("Vendor")}
        assert vendors == {"Vendor::Good"}
        stack = engine.create("vendor", gather(files["root.yaml"]))
        assert stack.resources()[0]["physical_resource_id"] == "made-by-vendor"
        log = engine.log.read_text()
    for name in ("Broken", "Missing", "NotAResource"):
        assert f"Vendor::{name} was not loaded" in log
    assert "the vendor made a mistake" in log


def test_the_sample_config_is_what_the_generator_writes(tmp_path):
    generator = Path(sys.executable).with_name("oslo-config-generator")
    settings = harness.ROOT / "etc" / "oslo-config-generator.conf"
    (tmp_path / "etc").mkdir()
    installs.run(generator, "--config-file", settings, cwd=tmp_path)
    sample = "etc/tripleo-heat-plugins.conf.sample"
    assert "#drop_in = true" in (tmp_path / sample).read_text()
    assert (tmp_path / sample).read_text() == (harness.ROOT / sample).read_text()
