"""The reference pages say what the code does."""

import re
import sys

import pytest

from tests import harness, installs
from tripleo_heat_plugins import config

DOCS = harness.ROOT / "docs"


def test_the_resource_reference_is_not_stale():
    script = harness.ROOT / "tools" / "resource-reference"
    fresh = installs.run(sys.executable, "-W", "ignore", script)
    assert (DOCS / "resources.md").read_text() == fresh, f"run {script}"


@pytest.mark.parametrize("option", config.OPTIONS, ids=lambda option: option.name)
def test_each_option_is_documented_with_its_default(option):
    default = option.default
    text = ",".join(default) if isinstance(default, list) else str(default)
    row = f"| `{option.name}` | `{text}` |"
    assert row.lower() in (DOCS / "configuration.md").read_text().lower()


@pytest.mark.parametrize("page", sorted(DOCS.glob("*.md")), ids=lambda page: page.name)
def test_links_to_files_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (DOCS / target).exists()] == []
