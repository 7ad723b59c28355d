"""Each way of installing, into environments that start with Heat alone."""

import os
import re
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests import harness, installs
from tests.installs import command, run
from tripleo_heat_plugins import paths

needs_engine_extra = pytest.mark.skipif(
    harness.HEAT != 27, reason="the engine extra is Heat 27"
)


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    source = installs.copy_source(tmp_path_factory.mktemp("build") / "source")
    run(sys.executable, "-m", "build", source)
    return source / "dist"


@pytest.fixture(scope="module")
def wheel(dist):
    [path] = dist.glob("*.whl")
    return path


@pytest.fixture
def environment(tmp_path):
    return installs.Environment(tmp_path)


@pytest.mark.slow
def test_the_archives_hold_the_environments_and_examples(dist, wheel):
    wanted = {
        f"tripleo_heat_plugins/{path.relative_to(harness.ROOT)}"
        for path in harness.ROOT.glob("etc/*/**/*")
        if path.is_file()
    }
    assert "tripleo_heat_plugins/etc/environments/native-off.yaml" in wanted
    with zipfile.ZipFile(wheel) as archive:
        assert set(archive.namelist()) >= wanted
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        assert {name.partition("/")[2] for name in archive.getnames()} >= wanted


@pytest.mark.slow
def test_pip_install_adds_the_types_and_changes_nothing_else(environment, wheel):
    def installed():
        return set(environment.pip("list", "--format", "freeze").splitlines())

    before = installed()
    environment.pip("install", wheel)
    [changed] = installed() ^ before
    assert changed.replace("_", "-").startswith("tripleo-heat-plugins==")

    program = environment.bin / "tripleo-heat-plugins"
    files = [Path(line) for line in run(program, "environments").splitlines()]
    assert all(environment.site_packages in path.parents for path in files)
    assert [path.read_text() for path in files] == [
        paths.NATIVE.read_text(),
        paths.NATIVE_OFF.read_text(),
    ]
    assert run(program, "status").count("Result: Success") == 4

    environment.pip("uninstall", "--yes", "tripleo-heat-plugins")
    assert installed() == before


def assert_compare_runs(environment):
    assert "identical" in run(environment.bin / "tripleo-heat-plugins", "compare")


@needs_engine_extra
@pytest.mark.slow
def test_compare_runs_from_a_wheel(environment, wheel):
    environment.pip("install", f"{wheel}[engine]")
    assert_compare_runs(environment)


@needs_engine_extra
@pytest.mark.slow
def test_compare_runs_from_a_git_url(environment, tmp_path):
    source = installs.copy_source(tmp_path / "repository")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        run(*git, *arguments, cwd=source)
    url = f"git+file://localhost{source}"
    environment.pip("install", f"tripleo-heat-plugins[engine] @ {url}")
    assert_compare_runs(environment)


@pytest.mark.engine
def test_a_plugin_dir_works_with_the_package_not_installed(environment, tmp_path):
    directory = tmp_path / "usr" / "lib" / "heat"
    command("plugin-dir", directory, umask=0o077)
    written = [directory.parent, directory, *directory.rglob("*")]
    assert all(path.stat().st_mode & 0o004 for path in written)
    assert not any(path.is_symlink() for path in written)

    with environment.engine(DEFAULT={"plugin_dirs": directory}) as engine:
        installs.assert_plugin_works(engine)


def test_a_plugin_dir_is_replaced_and_removed_around_other_plugins(tmp_path):
    [other] = harness.write(tmp_path, {"other.py": "# Another plugin."}).values()
    command("plugin-dir", tmp_path)
    stale = tmp_path / "tripleo-heat-plugins.d" / "tripleo_heat_plugins" / "stale.py"
    stale.touch()
    command("plugin-dir", tmp_path)
    assert not stale.exists()
    assert len(list(tmp_path.iterdir())) == 3

    command("plugin-dir", "--remove", tmp_path)
    assert list(tmp_path.iterdir()) == [other]
    assert "is not there" in command("plugin-dir", "--remove", tmp_path, status=1)


def test_a_plugin_dir_that_is_a_file_gets_one_message(tmp_path):
    [file] = harness.write(tmp_path, {"file": "text"}).values()
    [message] = command("plugin-dir", file, status=1).splitlines()
    assert f"cannot change {file}" in message
    assert file.read_text() == "text"


@pytest.mark.engine
def test_the_steps_of_the_containerfile(environment, tmp_path):
    """No image is built: a directory stands for its root, beside a Heat."""
    context, root = tmp_path / "context", tmp_path / "root"
    command("plugin-dir", context)
    text = (harness.ROOT / "Containerfile").read_text().replace("\\\n", "")
    steps = dict(re.findall(r"^([A-Z]+) (.*)", text, re.M))
    assert list(steps) == ["ARG", "FROM", "COPY", "RUN"]

    source, target = steps["COPY"].split()
    target = target.rstrip("/")
    show_default = (
        "import heat.common.config, oslo_config.cfg as c; print(*c.CONF.plugin_dirs)"
    )
    assert target in run(environment.python, "-c", show_default).split()
    moved = root / target.lstrip("/")
    moved.mkdir(parents=True)
    run("cp", "-R", f"{context}/{source}", moved)

    step = ["sh", "-c", steps["RUN"].replace(target, str(moved))]
    variables = {**os.environ, "PATH": f"{environment.bin}:{os.environ['PATH']}"}
    unloaded = run(*step, env=variables, status=2)
    assert "Heat does not load" in unloaded
    assert "Not active" in unloaded
    variables["OS_DEFAULT__PLUGIN_DIRS"] = str(moved)
    assert run(*step, env=variables).count("Result: Success") == 4
    version = ["sh", "-c", step[2].partition(" status ")[0] + " --version"]
    assert run(*version, env=variables).split()[-1] == command("--version").split()[-1]


def test_environments_prints_one_path_by_name():
    assert command("environments", "native-off") == f"{paths.NATIVE_OFF}\n"


@pytest.mark.engine
def test_status_warns_when_the_drop_in_is_off(tmp_path):
    conf = {"heat.conf": "[tripleo_heat_plugins]\ndrop_in = false\n"}
    [path] = harness.write(tmp_path, conf).values()
    output = command("status", "--config-file", path, status=1)
    assert re.search(r"Check: Drop-in.*\n.*Result: Warning", output)
    assert output.count("Result: Success") == 3


def test_status_names_a_missing_config_file(tmp_path):
    missing = tmp_path / "heat.conf"
    [message] = command("status", "--config-file", missing, status=2).splitlines()
    assert str(missing) in message


@pytest.mark.slow
def test_without_heat_only_status_needs_it(tmp_path, wheel):
    environment = installs.Environment(tmp_path, without=["heat"])
    environment.pip("install", "--no-deps", wheel)
    program = environment.bin / "tripleo-heat-plugins"
    [message] = run(program, "status", status=2).splitlines()
    assert "has no Heat" in message
    assert "plugin-dir" in run(program, "--help")
    run(program, "plugin-dir", tmp_path / "plugins")
    assert (tmp_path / "plugins" / "tripleo_heat_plugins_bootstrap.py").exists()
