"""What most tests share: engines, template files and exact comparison."""

import json
import os
import uuid
from pathlib import Path

import pytest
import yaml

from tripleo_heat_plugins.embedded.engine import Engine

ROOT = Path(__file__).resolve().parent.parent
PLUGINS = ROOT / "tests" / "plugins"
HEAT = int(os.environ.get("HEAT", 27))
VENV = ROOT / ".venvs" / f"heat{HEAT}"
PYTHON = str(VENV / "bin" / "python")


def start_engine(plugin=True, **sections):
    """Start the Heat under test. Keywords are heat.conf sections."""
    sections["DEFAULT"] = {
        "plugin_dirs": PLUGINS,
        # Without its waits, Heat has many more stacks in flight.
        "executor_thread_pool_size": 512,
        "enable_stack_abandon": True,
        "enable_stack_adopt": True,
        **sections.get("DEFAULT", {}),
    }
    return Engine(sections, plugin=plugin, python=PYTHON)


def hot(version="rocky", **sections):
    return {"heat_template_version": version, **sections}


def write(directory, files):
    """Write {name: text or data for YAML} and return {name: path}."""
    paths = {}
    for name, content in files.items():
        paths[name] = path = Path(directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            content = yaml.safe_dump(json.loads(json.dumps(content)), sort_keys=False)
        path.write_text(content)
    return paths


def unique_name():
    return "s" + uuid.uuid4().hex[:10]


def exact(value):
    """Return text that differs wherever a value or a type does: 1, 1.0, True."""
    return json.dumps(value, sort_keys=True, indent=1)


def marked(cases, *quick):
    """Return pytest parameters, of which all but the quick ones are slow."""
    return [
        pytest.param(case, marks=() if case in quick else pytest.mark.slow)
        for case in cases
    ]
