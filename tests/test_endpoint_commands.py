"""endpoint-map build, import and show, run as a user runs them."""

import codecs
import json
import resource
import stat

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import endpoints, harness
from tests.endpoints import ALIAS, SMALL_DATA, SMALL_SITE, create_all, maps
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.cli import endpoint_build
from tripleo_heat_plugins.domain import endpoint_data, endpoint_template
from tripleo_heat_plugins.tripleo import overcloud, releases

EXAMPLE = paths.EXAMPLES / "endpoint-map"


def tool(*arguments, **options):
    return endpoints.run("endpoint-map", *arguments, **options)


def printed(*arguments):
    result = tool(*arguments)
    assert result.returncode == 0, result.stderr
    return yaml.load(result.stdout, yaml.CSafeLoader)


def failure(*arguments, **options):
    result = tool(*arguments, **options)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


def meaning(template):
    parameters = template["parameters"]
    return harness.exact(
        [
            str(template["heat_template_version"]),
            {name: [it["type"], it["default"]] for name, it in parameters.items()},
            template["outputs"],
        ]
    )


def options_for(version):
    template = endpoints.load(endpoints.shipped(version))
    return ["--template-version", template["heat_template_version"]] + (
        ["--url-style", "list_join"] if releases.major(version) < 8 else []
    )


@pytest.fixture
def data(tmp_path):
    return harness.write(tmp_path, {"data.yaml": SMALL_DATA})["data.yaml"]


@pytest.mark.parametrize("version", endpoints.WITH_DATA)
def test_build_gives_the_shipped_template(version):
    source = endpoints.shipped(version, "endpoint_data.yaml")
    built = printed("build", source, "-o", "-", *options_for(version))
    assert meaning(built) == meaning(endpoints.load(endpoints.shipped(version)))


@pytest.mark.parametrize(
    "version", harness.marked(endpoints.ALL[1:], "2.2.0", "7.0.18", "9.4.1", "18.0.0")
)
def test_import_round_trips(tmp_path, version):
    recovered = tmp_path / "data.yaml"
    result = tool("import", endpoints.shipped(version), "-o", recovered)
    assert (result.returncode, result.stderr) == (0, "")
    options = recovered.read_text().splitlines()[0].split("build ")[1].split()
    built = printed("build", recovered, "-o", "-", *options)
    assert meaning(built) == meaning(endpoints.load(endpoints.shipped(version)))


TEXT = st.text(max_size=8).filter(str.isprintable)
NAME = st.text("aB:# '\"é😀{", min_size=1, max_size=3)
INTERFACE = st.fixed_dictionaries(
    {"net_param": NAME},
    optional={
        "port": st.integers(1, 65535) | st.just("from-environment"),
        "protocol": st.sampled_from(["http", "no", "1.0"]),
        "host": TEXT,
        "uri_suffixes": st.fixed_dictionaries(
            {"": st.none() | TEXT}, optional={"V2": TEXT.map("/%{}".format)}
        ),
    },
)
SERVICE = st.fixed_dictionaries(
    {"port": st.just("080"), "Public": INTERFACE}, optional={"UIConfig": INTERFACE}
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.dictionaries(NAME, SERVICE, min_size=1), st.sampled_from([None, "list_join"]))
def test_any_text_survives_build_and_import(services, style):
    table = endpoint_data.read([("data", services)])
    text = "".join(endpoint_build.lines(endpoint_template.write(table, style)))
    recovered = endpoint_template.read(yaml.load(text, yaml.CSafeLoader), "template")
    assert (recovered.table, recovered.misfits) == (table, {})
    written, left_out = endpoint_data.write(table)
    assert (endpoint_data.read([("data", written)]), left_out) == (table, {})


def test_import_takes_ports_from_an_environment():
    registry = releases.render("18.0.0") / "overcloud-resource-registry-puppet.yaml"
    recovered = printed("import", endpoints.shipped("18.0.0"), "-e", registry)
    assert (recovered["Glance"]["port"], recovered["Glance"]["Public"]["port"]) == (
        9293,
        9292,
    )


def test_import_names_what_does_not_fit(tmp_path, data):
    template = printed("build", data, "-o", "-")
    entries = template["outputs"]["endpoint_map"]["value"]
    entries["KeystonePublic"]["uri"] = "https://fixed"
    entries["Odd"] = "text"
    template["parameters"]["Extra"] = {"type": "string"}
    result = tool("import", harness.write(tmp_path, {"t.yaml": template})["t.yaml"])
    assert result.returncode == 1
    assert [line.split(".yaml: ")[1] for line in result.stderr.splitlines()] == [
        "KeystonePublic is left out: the formula does not give its uri",
        "Odd is left out: its port does not come from EndpointMap",
        "the data does not reproduce parameter Extra",
    ]
    assert yaml.safe_load(result.stdout)["Aodh"] == SMALL_DATA["Aodh"]
    assert "no entry fits" in failure("import", endpoints.shipped("0.8.7"))
    assert "has no endpoint_map output" in failure("import", data)


def test_check_tells_stale_from_fresh(tmp_path, data):
    template = tmp_path / "endpoint_map.yaml"
    assert "No such file" in failure("build", data, "--check")
    printed("build", data)
    printed("build", data, "--check")
    stale = failure("build", data, "--check", "--template-version", "rocky")
    assert stale.endswith("differs in heat_template_version\n")

    before = template.read_bytes()
    more = harness.write(tmp_path, {"more.yaml": {"Aodh": {"port": 1}}})["more.yaml"]
    assert "differs in parameter EndpointMap" in failure("build", data, more, "--check")
    assert template.read_bytes() == before
    printed("build", endpoints.shipped("14.3.0", "endpoint_data.yaml"), "--check")


def test_a_failed_write_leaves_the_old_file(tmp_path, data):
    real, link = tmp_path / "real.yaml", tmp_path / "endpoint_map.yaml"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "File too large" in failure("build", data, preexec_fn=small_disk)
    assert real.read_text() == "old"
    assert set(tmp_path.iterdir()) == {data, real, link}

    printed("build", data)
    assert link.is_symlink() and "AodhPublic" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert "also an input" in failure("build", data, "-o", data)
    assert "not a regular file" in failure("build", data, "-o", tmp_path)


MERGE_BOMB = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60)
)
MANY = "A: &s {port: 1, Public: {net_param: P, uri_suffixes: {%s}}}\n" % ", ".join(
    f"v{n}" for n in range(200)
) + "".join(f"S{n}_: *s\n" for n in range(60))
BAD_DATA = [
    (endpoints.BOMB, "larger than the limit"),
    (MERGE_BOMB, "larger than the limit"),
    ("a: &a [*a]", "nested deeper than the limit"),
    ("a: " + "[" * 200000, "nested deeper than the limit"),
    (MANY, "more than the limit of 10000 endpoints"),
    ("", "holds no endpoint"),
    ("A:\n\tport: 1", "line 2: not valid YAML"),
    ("A: !!int x", "not valid YAML"),
    ("A: {port: 1}", "A has none of Internal"),
    ("A: {Public: {net_param: P}, port: 70000}", "A.port must be a number"),
    ("A: {Public: {net_param: P}, port: yes}", "A.port must be a number"),
    ("A: {Public: {net_parm: P}}", "(did you mean net_param?)"),
    ("A: {Public: {uri_suffixes: {2: /v2}}}", "the key 2 must be text"),
    ('A: {Public: {net_param: "a\\nb"}}', "cannot be printed"),
    (
        "A: {port: 1, Public: {net_param: P, uri_suffixes: {B: /b}}}\n"
        "AB: {port: 1, Public: {net_param: P}}",
        "AB.Public: there is already a ABPublic",
    ),
]


@pytest.mark.parametrize("text, message", BAD_DATA, ids=range(len(BAD_DATA)))
def test_bad_data_gets_one_message_under_a_memory_cap(data, text, message):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (512 * 2**20, 512 * 2**20))

    data.write_text(text)
    error = failure("build", data, preexec_fn=cap)
    assert str(data) in error and message in error
    assert list(data.parent.iterdir()) == [data]


def test_make_url_needs_a_version_that_has_it(data):
    options = ("--url-style", "make_url", "--template-version", "ocata")
    assert "needs template version pike" in failure("build", data, *options)


def shown(*environments, options=()):
    arguments = [part for path in environments for part in ("-e", path)]
    result = tool("show", "-f", "json", *options, *arguments)
    assert result.returncode == 0, result.stderr
    return {row.pop("name"): row for row in json.loads(result.stdout)}, result.stderr


def as_shown(endpoint_map):
    fields = ("uri", "protocol", "host", "port")
    return {name: {f: it[f] for f in fields} for name, it in endpoint_map.items()}


@pytest.mark.parametrize("version", ["2.2.0", "7.0.18", "11.6.0"])
def test_show_equals_stock(stock, tmp_path, version):
    files = {
        "registry.yaml": endpoints.mapped_to(endpoints.shipped(version)),
        "site.yaml": {"parameter_defaults": endpoints.site(version, ipv6=True)},
    }
    environments = [*harness.write(tmp_path, files).values()]
    environments.append(endpoints.tls_environments(version)[-1])
    request = endpoints.request(tmp_path, maps(ALIAS, {"map": {}}), *environments)
    (stack,) = create_all((stock, request))
    assert shown(*environments) == (as_shown(stack.outputs()["map"]), "")


@pytest.mark.slow
@pytest.mark.parametrize(
    "version, ipv6", [("11.6.0", False), ("14.3.0", True), ("18.0.0", False)]
)
def test_show_foretells_a_whole_overcloud(native, tmp_path, version, ipv6):
    endpoints.needs_template_version(version)
    template, environments = overcloud.site(
        tmp_path, version, 1, 0, tls=True, ipv6=ipv6, roles=2, few_services=True
    )
    names = ("", "Internal", "Storage", "StorageManagement", "Ctlplane")
    defaults = {f"CloudName{name}": f"cloud{name.lower()}.example" for name in names}
    defaults["ServiceNetMap"] = {"MysqlNetwork": "storage"}
    environments += harness.write(
        tmp_path, {"names.yaml": {"parameter_defaults": defaults}}
    ).values()
    stack = native.create(
        harness.unique_name(), endpoints.gather(template, [*environments, paths.NATIVE])
    )
    # overcloud.yaml adds the cells' entries, as copies of others.
    endpoint_map = stack.outputs()["EndpointMap"]
    own = {k: v for k, v in endpoint_map.items() if "Cell" not in k}
    assert shown(*environments)[0] == as_shown(own)


def test_show_marks_what_no_environment_sets(tmp_path):
    tree = releases.render("11.6.0")
    defaults = {
        "PublicVirtualFixedIPs": [{"ip_address": "2001:db8::1"}],
        "ServiceNetMap": {"MysqlNetwork": ""},
    }
    found, warnings = shown(
        tree / "overcloud-resource-registry-puppet.yaml",
        tree / "environments/network-isolation.yaml",
        *harness.write(tmp_path, {"e.yaml": {"parameter_defaults": defaults}}).values(),
    )
    assert found["KeystonePublic"]["uri"] == "http://[2001:db8::1]:5000/"
    assert found["KeystoneInternal"]["uri"] == "http://INTERNAL_API_VIP:5000/"
    assert "no environment sets these: CTLPLANE_VIP, INTERNAL_API_VIP" in warnings
    assert "empty host: MysqlInternal" in warnings


def test_show_formats_and_faults(tmp_path):
    registry = EXAMPLE / "registry.yaml"
    table = tool("show", "-e", registry, "-e", EXAMPLE / "vendor.yaml").stdout
    assert "| BackupInternal   | http://[fd00::5]:8780/v1 " in table
    assert printed("show", "-e", registry, "-f", "yaml")[0]["name"] == "HeatPublic"

    assert "there is no endpoint table" in failure("show")
    partial = ("-e", EXAMPLE / "vendor.yaml", "-e", EXAMPLE / "tls.yaml")
    assert "lacks these keys: BackupInternal" in failure(
        "show", "-e", registry, *partial
    )

    late = {
        "parameter_merge_strategies": {"EndpointMap": "merge"},
        "parameter_defaults": {"EndpointMap": {}},
    }
    remote = {"resource_registry": {ALIAS: "https://site.example/map.yaml"}}
    more = harness.write(tmp_path, {"late.yaml": late, "remote.yaml": remote})
    assert "an earlier file set EndpointMap under overwrite" in failure(
        "show", "-e", registry, "-e", EXAMPLE / "tls.yaml", "-e", more["late.yaml"]
    )
    assert "is not a local file" in failure("show", "-e", more["remote.yaml"])


SAVED = {
    "bom and crlf": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "markers": lambda text: f"# é\n---\n{text}\nparameters:\n...\n".encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(tmp_path, data, save):
    site = harness.write(tmp_path, {"e.yaml": {"parameter_defaults": SMALL_SITE}})
    clean = shown(site["e.yaml"], options=("--data", data))
    for path in (data, site["e.yaml"]):
        path.write_bytes(save(path.read_text()))
    assert shown(site["e.yaml"], options=("--data", data)) == clean
    assert clean[0]["AodhPublic"]["uri"] == "http://192.0.2.1:8042"
