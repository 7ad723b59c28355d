"""Normalising must hide generated ids and nothing else; masking, passwords."""

import json
import random
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins.comparison import differences, results
from tripleo_heat_plugins.comparison.generated import Generated
from tripleo_heat_plugins.comparison.masking import MASK, Secrets
from tripleo_heat_plugins.embedded.request import gather

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
json_values = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 1.0, "1", "", "a\nb"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner)
    ),
    max_leaves=5,
)


def run(seed, scripts, bootstrap=0):
    """Normalise a run whose ids and order of configs follow from the seed."""
    chance = random.Random(seed)

    def new_id():
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))

    servers = [new_id() for _ in range(4)]
    short_id = "".join(chance.choices("abcdef234567", k=12))
    configs = [
        {
            "id": new_id(),
            "name": f"top-config-{short_id}",
            "group": "script",
            "creation_time": str(seed),
            "config": f"{script} on {servers[server]}",
        }
        for server, script in scripts
    ]
    chance.shuffle(configs)
    outputs = {
        "by id": {server: f"node-{n}" for n, server in enumerate(servers)},
        "bootstrap": servers[bootstrap],
        "stack": f"top-config-{short_id}",
    }
    names = [f"top-config-{short_id}"]
    return results.normalise(outputs, configs, Generated({}, names, []))


scripts = st.lists(st.tuples(st.integers(0, 3), st.sampled_from("ab")), min_size=1)


@seeded
@given(scripts)
def test_runs_that_differ_only_in_ids_and_order_are_equal(scripts):
    assert run(1, scripts) == run(2, scripts)


@seeded
@given(scripts)
def test_a_config_for_the_wrong_server_differs(scripts):
    (server, script), *rest = scripts
    assert run(1, scripts) != run(2, [((server + 1) % 4, script), *rest])
    assert run(1, scripts) != run(2, [*scripts, scripts[0]])


def test_an_output_that_names_the_wrong_server_differs():
    assert run(1, [], bootstrap=0) != run(2, [], bootstrap=1)


def test_what_only_looks_generated_is_kept():
    fsid = str(uuid.UUID(int=7))
    generated = Generated({"params": {"fsid": fsid}}, ["top-x-aaaaaaaaaaaa"], ["ab"])
    outputs = {"fsid": fsid, "host": "top-controllerzz", "word": "table"}
    assert results.normalise(outputs, [], generated)[results.OUTPUTS] == outputs


@seeded
@given(json_values, json_values)
def test_a_difference_is_found_whenever_value_or_type_differs(stock, native):
    found = list(differences.find(stock, native))
    assert bool(found) == (harness.exact(stock) != harness.exact(native))
    assert not any("masked" in line for line in differences.describe(found, str))


def secrets_of(value, kind="string", **request):
    nested = hot(parameters={"Word": {"type": kind, "hidden": True}})
    return Secrets(
        {
            "template": hot(),
            "files": {"nested.yaml": json.dumps(nested), "script": "#!/bin/sh"},
            "environment_files": [],
            "params": {"parameter_defaults": {"Word": value}},
            **request,
        }
    )


@seeded
@given(st.text("QXZ\"'\\/ é\n%", min_size=4).map("Q{}Z".format))
def test_a_hidden_value_is_masked_wherever_it_is(secret):
    secrets = secrets_of(secret)
    stock = {secret: 1, "a": f"x{secret}y", "b": [{"c": secret}], "d": repr(secret)}
    found = list(differences.find(stock, {}))
    assert not set("QXZ") & set("".join(differences.describe(found, secrets.mask_text)))


@pytest.mark.parametrize(
    "value, kind, text, masked",
    [
        ("alpha,bravo", "comma_delimited_list", "[bravo]", f"[{MASK}]"),
        ({"k": ["alpha"]}, "json", "k=alpha", f"k={MASK}"),
        ('{"k": "alpha"}', "json", "k=alpha", f"k={MASK}"),
        (4711, "number", "pin 4711", f"pin {MASK}"),
        ("a", "string", "a table", f"{MASK} table"),
        ("a/b c", "string", "?p=a%2Fb%20c", f"?p={MASK}"),
        ("", "string", "mysql://nova:other@db/x", f"mysql://nova:{MASK}@db/x"),
    ],
)
def test_each_kind_of_hidden_parameter(value, kind, text, masked):
    assert secrets_of(value, kind).mask_text(text) == masked


def test_a_literal_property_for_a_hidden_parameter_is_masked():
    resources = {
        "a": {"type": "nested.yaml", "properties": {"Word": "alpha"}},
        "b": {"type": "nested.yaml", "properties": {"Word": {"get_param": "Other"}}},
    }
    secrets = secrets_of("", template=hot(resources=resources))
    assert secrets.mask_text("alpha Other") == f"{MASK} Other"


def test_a_computed_value_for_a_hidden_parameter_is_masked(stock, tmp_path):
    word = {"list_join": ["", ["al", "pha"]]}
    resources = {"a": {"type": "nested.yaml", "properties": {"Word": word}}}
    nested = hot(parameters={"Word": {"type": "string", "hidden": True}})
    files = harness.write(
        tmp_path, {"top.yaml": hot(resources=resources), "nested.yaml": nested}
    )
    request = gather(files["top.yaml"])
    stock.create(harness.unique_name(), request)
    secrets = Secrets(request)
    secrets.learn_from(stock)
    assert secrets.mask_text("alpha") == MASK


def test_a_difference_within_a_password_is_still_reported():
    stock, native = {"db::password": "alpha"}, {"db::password": "bravo"}
    secrets = secrets_of("")
    secrets.learn([stock, native])
    found = list(differences.find(stock, native))
    assert differences.describe(found, secrets.mask_text) == [
        "db::password",
        "  a masked value differs",
    ]
