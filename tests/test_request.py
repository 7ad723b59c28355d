"""Gathering a template, its environments and the files that they name."""

import codecs

import pytest
from heatclient.common import template_utils

from tests import endpoints, harness
from tripleo_heat_plugins.embedded.request import InputError, gather

CHILD = (
    "heat_template_version: 2015-04-30\noutputs: {a: {value: {get_file: ../x.bin}}}\n"
)
FILES = {
    "root.yaml": harness.hot(resources={"a": {"type": "a dir/child.yaml"}}),
    "a dir/child.yaml": CHILD,
    "a dir/other.yaml": harness.hot(outputs={"a": {"value": {"get_file": "run.sh"}}}),
    "a dir/run.sh": "#!/bin/sh\r\necho: : [\n",
    "a dir/env.yaml": "resource_registry:\n  My::Type: other.yaml\n  A::B: C::D\n",
}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "x.bin").write_bytes(b"\xff\x00")
    return harness.write(tmp_path, FILES)


def test_sends_what_the_client_sends(files):
    root, environment = str(files["root.yaml"]), str(files["a dir/env.yaml"])
    urls = []
    expected, template = template_utils.get_template_contents(root)
    more, _ = template_utils.process_multiple_environments_and_files(
        [environment], env_list_tracker=urls
    )
    expected = {
        url: text.decode() if isinstance(text, bytes) else text
        for url, text in {**expected, **more}.items()
    }
    request = gather(root, [environment])
    assert (request["template"], request["files"]) == (template, expected)
    assert request["environment_files"] == urls


def test_files_as_people_save_them(files):
    arguments = (files["root.yaml"], [files["a dir/env.yaml"]])
    clean = gather(*arguments)
    with files["a dir/env.yaml"].open("a") as stream:
        stream.write("parameter_defaults:\n  # Nothing: yet\n")
    for name in ("root.yaml", "a dir/child.yaml", "a dir/env.yaml"):
        text = files[name].read_bytes().replace(b"\n", b"\r\n")
        files[name].write_bytes(codecs.BOM_UTF8 + text)
    assert gather(*arguments) == clean


def includes(name):
    return f"heat_template_version: rocky\nresources: {{a: {{type: '{name}'}}}}"


FAULTS = [
    ("root.yaml", "resources: {}", "root.yaml: it has no heat_template_version"),
    ("root.yaml", includes("gone.yaml"), "root.yaml: .*gone.yaml: No such file"),
    ("root.yaml", includes("ftp:t.yaml"), "ftp:t.yaml is not a local file"),
    ("a dir/child.yaml", includes("../root.yaml"), "include each other"),
    ("a dir/child.yaml", CHILD + endpoints.BOMB, "child.yaml: larger than the limit"),
    ("a dir/child.yaml", CHILD + "a: secret: 1", "child.yaml: line 3: not valid YAML"),
    ("a dir/run.sh", "[" * 100000, "run.sh: nested deeper than the limit"),
    ("a dir/env.yaml", "- a", "env.yaml: must be a YAML map"),
    ("a dir/env.yaml", "a: 1\n---\nb: 2", "env.yaml: holds several YAML documents"),
    ("a dir/env.yaml", "parameter_default: {}", "did you mean parameter_defaults"),
    ("a dir/env.yaml", "parameters: [a]", "env.yaml: parameters must be a map"),
    ("a dir/env.yaml", "resource_registry: {A: }", "A must name a file or a type"),
    ("a dir/env.yaml", "parameters:\n  Key: secret: 1", "line 2: not valid YAML"),
]


@pytest.mark.parametrize("name, text, message", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_names_its_file(files, name, text, message):
    files[name].write_text(text)
    with pytest.raises(InputError, match=message) as error:
        gather(files["root.yaml"], [files["a dir/env.yaml"]])
    assert "secret" not in str(error.value)


def test_a_file_without_an_end_is_refused():
    with pytest.raises(InputError, match="/dev/zero: larger than the limit"):
        gather("/dev/zero")


def test_yaml_that_only_heats_second_try_reads(files):
    files["root.yaml"].write_text("heat_template_version: rocky\noutputs: {a:[b]}")
    assert gather(files["root.yaml"])["template"]["outputs"] == {"a": ["b"]}
