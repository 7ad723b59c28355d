"""The command as a whole."""

import signal
import subprocess

import pytest

from tests import endpoints, harness
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.cli import main

EXAMPLE = paths.EXAMPLES / "endpoint-map"
# None in sys.modules makes an import fail as if the package were not installed.
WITHOUT_HEAT = (
    harness.PYTHON,
    "-c",
    "import sys; sys.modules.update(heat=None, heatclient=None, yaql=None)\n"
    "from tripleo_heat_plugins.cli.main import main; sys.exit(main())",
)


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_help_lists_every_command_without_heat(arguments):
    result = endpoints.run(*arguments, python=WITHOUT_HEAT)
    assert result.returncode == 0 and "Could not" not in result.stdout
    assert all(f"\n  {name} " in result.stdout for name in main.COMMANDS)


def test_the_manual_has_every_command_and_option():
    manual = (harness.ROOT / "docs" / "commands.md").read_text()
    for name, entry in main.COMMANDS.items():
        section = manual.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
        parser = entry.load()(main.Application(), None).get_parser(name)
        own = parser._positionals._group_actions + parser._optionals._group_actions
        options = [it.option_strings[0] for it in own if it.option_strings]
        assert section, name
        assert [it for it in options if it not in section and it != "-h"] == [], name


def test_the_endpoint_tools_work_without_heat(tmp_path):
    data = harness.write(tmp_path, {"data.yaml": endpoints.SMALL_DATA})["data.yaml"]
    for arguments in (
        ["build", data],
        ["import", tmp_path / "endpoint_map.yaml"],
        ["show", "-e", EXAMPLE / "registry.yaml"],
    ):
        result = endpoints.run("endpoint-map", *arguments, python=WITHOUT_HEAT)
        assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("command", ["check", "compare", "explain"])
def test_a_command_that_needs_heat_says_so(command):
    result = endpoints.run(command, EXAMPLE / "stack.yaml", python=WITHOUT_HEAT)
    assert result.returncode != 0 and "'engine' extra" in result.stderr


def test_mistakes_and_the_version():
    assert endpoints.run("endpoint-map", "biuld").returncode == 2
    assert endpoints.run("endpoint-map", "build").returncode == 2
    assert endpoints.run("--version").stdout.split()[1][0].isdigit()


def test_ctrl_c_gives_130(tmp_path):
    pipe = tmp_path / "pipe"
    subprocess.run(["mkfifo", pipe], check=True)
    command = [*WITHOUT_HEAT, "endpoint-map", "build", pipe]
    # Opening a pipe waits until the command has opened its other end.
    with subprocess.Popen(command, stderr=subprocess.PIPE) as child, pipe.open("w"):
        child.send_signal(signal.SIGINT)
        assert (child.wait(), child.stderr.read()) == (130, b"")
