"""ServiceConfigSettings against the merge in TripleO's own overcloud.j2.yaml."""

import random

import jinja2
import pytest
import yaml

from tests import harness
from tests.all_nodes_support import request, start
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import Refused, StackFailed
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import overcloud, releases

TYPE = "OS::TripleO::Native::ServiceConfigSettings"
ROLES = ["Controller", "Compute", "Storage"]
SERVICES = ["keystone", "keystone_admin_api", "mysql", "nova", "unused"]


def value(data):
    return {"type": "OS::Heat::Value", "properties": {"value": data}}


def release_resources(version):
    source = (releases.fetch(version) / "overcloud.j2.yaml").read_text()
    roles = [{"name": name, "networks": [], "tags": []} for name in ROLES]
    text = jinja2.Template(source).render(roles=roles, networks=[])
    return yaml.load(text, yaml.CSafeLoader)["resources"]


def oracle(version, role_data, extra):
    """The release's own expressions, reading the given role data."""
    theirs = release_resources(version)
    root = harness.hot(resources={}, outputs={})
    root["parameters"] = {
        "GlobalConfigExtraMapData": {"type": "json", "default": extra}
    }
    for role, data in role_data.items():
        if version == "5.3.13":
            member = theirs[role]["properties"]["resource_def"]["properties"]
            # There, role_data is a template's output; here it is a Value's.
            text = yaml.safe_dump(member["ServiceConfigSettings"])
            settings = yaml.safe_load(text.replace("- role_data", "- value"))
            root["resources"][f"{role}ServiceChain"] = value(data)
        else:
            settings = {"get_attr": [f"{role}ServiceConfigSettings", "value"]}
            root["resources"][f"{role}ServiceChain"] = {"type": "OS::Heat::None"}
            root["resources"][f"{role}ServiceChainRoleData"] = value(data)
            for name in (f"{role}ServiceConfigSettings", f"{role}ServiceNames"):
                root["resources"][name] = theirs[name]
        root["outputs"][role] = {"value": settings}
    return root


def by_name(roles, extra=None):
    properties = {"Roles": roles, "GlobalConfigExtraMapData": extra}
    return harness.hot(
        resources={"Settings": {"type": TYPE, "properties": properties}},
        outputs={
            role["name"]: {
                "value": {"get_attr": ["Settings", "config_settings", role["name"]]}
            }
            for role in roles
        },
    )


def settings(rng, depth=0):
    """Each key keeps to one kind of value, since stock refuses most mixtures."""
    choices = {
        "a": lambda: rng.choice([1, True, 1.0, "1", None, ""]),
        "b": lambda: rng.randrange(100),
        "list": lambda: rng.choices([1, True, "x", None, [1], {"k": 2}], k=3),
        "map": lambda: settings(rng, depth + 1) if depth < 2 else {},
    }
    return {key: make() for key, make in choices.items() if rng.random() < 0.5}


def generated(rng):
    data = {
        "config_settings": settings(rng),
        "global_config_settings": settings(rng),
        "service_config_settings": {s: settings(rng) for s in rng.sample(SERVICES, 3)},
        "service_names": rng.sample(SERVICES[:-1], rng.randrange(4)),
    }
    return {key: item if rng.random() < 0.9 else None for key, item in data.items()}


def test_equals_both_releases_on_generated_data(stock, native, tmp_path):
    pairs = []
    for version in ("5.3.13", "14.3.0"):
        for seed in range(6):
            rng = random.Random(f"{version} {seed}")
            role_data = {role: generated(rng) for role in ROLES}
            extra = settings(rng) if version == "14.3.0" else {}
            roles = [{"name": n, "role_data": data} for n, data in role_data.items()]
            for role in roles:
                names = role["role_data"]["service_names"] or []
                if version == "14.3.0" and "keystone" in names:
                    role["service_names"] = [*names, "keystone_admin_api"]
            pairs.append(
                (
                    start(stock, tmp_path, oracle(version, role_data, extra)),
                    start(native, tmp_path, by_name(roles, extra)),
                )
            )
    for expected, actual in pairs:
        expected.complete()
        actual.complete()
        assert harness.exact(actual.outputs()) == harness.exact(expected.outputs())


@pytest.mark.slow
def test_equals_the_resources_of_a_whole_overcloud(native, tmp_path):
    """Real services' data: the type runs beside the release's own merge."""
    template, environments = overcloud.site(tmp_path, "14.3.0", roles=2)
    whole = gather(template, [*environments, paths.NATIVE])
    names = ["Controller", "Compute"]
    roles = [
        {"name": n, "role_data": {"get_attr": [f"{n}ServiceChain", "role_data"]}}
        for n in names
    ]
    added = by_name(roles, {"get_param": "GlobalConfigExtraMapData"})
    whole["template"]["resources"].update(added["resources"])
    whole["template"]["outputs"] = added["outputs"]
    for name in names:
        theirs = {"get_attr": [f"{name}ServiceConfigSettings", "value"]}
        whole["template"]["outputs"][f"their {name}"] = {"value": theirs}
    outputs = native.create(harness.unique_name(), whole).outputs()
    for name in names:
        assert len(outputs[name]) > 100
        assert harness.exact(outputs[name]) == harness.exact(outputs[f"their {name}"])


def role(name, **role_data):
    return {"name": name, "role_data": role_data}


CONFLICT = [
    role("A", service_config_settings={"mysql": {"users": "s3cret"}}),
    role("B", service_config_settings={"mysql": {"users": ["nova"]}}),
]


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        (CONFLICT, r"role B: service_config_settings\.mysql\.users: cannot merge"),
        ([role("A"), role("A")], "role A: listed more than once"),
        ([role("A", config_settings=["s3cret"])], "role A: config_settings is a list"),
        ([role("A", service_names="s3cret")], "role A: service_names is a single"),
        (
            [role("A", service_names=["x"], service_config_settings={"x": None})],
            r"role A: service_config_settings\.x is null",
        ),
        ([{"name": "A"}], "role_data not assigned"),
    ],
)
def test_bad_data_is_refused_at_validation(native, tmp_path, roles, message):
    with pytest.raises(Refused, match=message) as refusal:
        start(native, tmp_path, by_name(roles))
    assert "s3cret" not in str(refusal.value)


def test_bad_data_that_is_known_late_fails_the_resource(native, tmp_path):
    root = by_name(
        [CONFLICT[0], {"name": "B", "role_data": {"get_attr": ["B", "value"]}}]
    )
    root["resources"]["B"] = value(CONFLICT[1]["role_data"])
    with pytest.raises(StackFailed, match=r"role B: service_config_settings\.mysql"):
        start(native, tmp_path, root).complete()


def test_the_example_and_an_update_in_place(native, tmp_path):
    example = gather(paths.EXAMPLES / "service-config-settings.yaml")
    stack = native.create(harness.unique_name(), example)
    shared = {"region": "north", "database_port": 3306}
    assert stack.outputs() == {
        "controller": {
            **shared,
            "mysql::max_connections": 4096,
            "mysql::databases": ["nova"],
        },
        "compute": {**shared, "nova::virt_type": "kvm"},
    }
    [before] = stack.resources()
    stack.update(request(tmp_path, by_name([role("A", config_settings={"k": 1})])))
    assert stack.outputs() == {"A": {"k": 1}}
    [after] = stack.resources()
    assert after["physical_resource_id"] == before["physical_resource_id"]
