"""Work past a limit is refused, by an engine that has little memory to spend."""

import functools
import http.server
import resource
import threading

import pytest

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import Refused, StackFailed
from tripleo_heat_plugins.embedded.request import gather

MEMORY = 2 * 1024**3
CPU_SECONDS = 120
DEPTH = 30


@pytest.fixture(scope="module")
def capped():
    settings = {"max_nested_stack_depth": DEPTH + 2, "max_resources_per_stack": 1000}
    with harness.start_engine(DEFAULT=settings) as engine:
        resource.prlimit(engine.child.pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.prlimit(engine.child.pid, resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        yield engine


def create(engine, directory, templates):
    files = harness.write(directory, templates)
    request = gather(files["0.yaml"], [paths.NATIVE])
    return engine.create(harness.unique_name(), request)


def levels(depth, resources):
    """Return templates 0 to ``depth``, each made of the one after it."""
    parameters = {"p": {"type": "string", "default": ""}}
    return {
        f"{level}.yaml": hot(
            parameters=parameters,
            resources=resources(f"{level + 1}.yaml") if level < depth else {},
        )
        for level in range(depth + 1)
    }


def distinct_twins(below):
    return {
        name: {
            "type": below,
            "properties": {"p": {"list_join": ["", [{"get_param": "p"}, name]]}},
        }
        for name in "ab"
    }


def conditional_twins(below):
    return {
        name: {"type": below, "condition": True, "metadata": {name: 1}} for name in "ab"
    }


def group(count):
    return lambda below: {
        "g": {
            "type": "OS::Heat::ResourceGroup",
            "properties": {"count": count, "resource_def": {"type": below}},
        }
    }


@pytest.mark.parametrize(
    "templates",
    [
        levels(DEPTH, distinct_twins),
        levels(DEPTH, conditional_twins),
        levels(3, group(1000)),
        levels(1, group(10**9)),
    ],
    ids=["doubling", "doubling under conditions", "groups of groups", "one group"],
)
def test_too_many_resources_are_refused_at_validation(capped, tmp_path, templates):
    with pytest.raises(
        Refused, match="more than 250000 resources.*max_inlined_resources"
    ):
        create(capped, tmp_path, templates)


def test_a_value_that_doubles_is_refused(capped, tmp_path):
    def doubled(step):
        before = {"get_attr": [f"v{step - 1}", "value"]} if step else "x" * 1000
        return {"type": "OS::Heat::Value", "properties": {"value": [before, before]}}

    templates = {
        "0.yaml": hot(resources={"it": {"type": "1.yaml"}}),
        "1.yaml": hot(resources={f"v{step}": doubled(step) for step in range(40)}),
    }
    with pytest.raises(StackFailed, match="max_inlined_value_size"):
        create(capped, tmp_path, templates)


def test_inlined_resources_escape_max_resources_per_stack(capped, tmp_path):
    stack = create(capped, tmp_path, levels(1, group(1500)))
    assert len(stack.resources(nested_depth=2)) == 1


def test_the_depth_limit_holds_as_in_stock(stock, native, tmp_path):
    def one(below):
        return {"it": {"type": below}}

    for engine in (stock, native):
        with pytest.raises(Refused, match="Recursion depth exceeds 10"):
            create(engine, tmp_path, levels(11, one))
    assert len(create(native, tmp_path, levels(10, one)).resources(10)) == 1


def test_a_template_that_includes_itself_is_refused(native, tmp_path):
    itself = {name: {"type": "1.yaml", "metadata": {name: 1}} for name in "abcdefgh"}
    files = harness.write(tmp_path, {"1.yaml": hot(resources=itself)})
    # heatclient would follow the loop for ever, so the files go as they are.
    request = gather(None, [paths.NATIVE])
    request["template"] = hot(resources={"it": {"type": "1.yaml"}})
    request["files"]["1.yaml"] = files["1.yaml"].read_text()
    with pytest.raises(Refused, match="1.yaml>.*Recursion depth exceeds"):
        native.create(harness.unique_name(), request)


@pytest.mark.parametrize(
    "resources, outputs",
    [
        ({"x": {"type": "file:///{secret}"}}, {}),
        ({}, {"out": {"value": {"get_file": "file:///{secret}"}}}),
    ],
    ids=["type", "get_file"],
)
def test_a_template_cannot_read_the_engines_files(native, tmp_path, resources, outputs):
    secret = harness.write(tmp_path, {"secret.yaml": hot(description="the-secret")})
    inner = harness.exact(hot(resources=resources, outputs=outputs))
    request = gather(None, [paths.NATIVE])
    request["files"]["1.yaml"] = inner.replace("/{secret}", str(secret["secret.yaml"]))
    request["template"] = hot(
        resources={"it": {"type": "1.yaml"}},
        outputs={"out": {"value": {"get_attr": ["it", "out"]}}},
    )
    try:
        answer = native.create(harness.unique_name(), request).outputs()["out"].message
    except Refused as refusal:
        answer = str(refusal)
    assert "Invalid URL scheme file" in answer or "No content found" in answer


def test_only_what_stock_fetches_is_fetched(stock, native, tmp_path):
    fetched = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *args):
            fetched.append(self.path)

    harness.write(tmp_path, {"used.yaml": hot(), "unused.yaml": hot()})
    handler = functools.partial(Handler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        inner = {
            "used": {"type": f"{site}/used.yaml"},
            "unused": {"type": f"{site}/unused.yaml", "condition": False},
        }
        seen = []
        for engine, more in ((stock, []), (native, [paths.NATIVE])):
            request = gather(None, more)
            request["files"]["1.yaml"] = harness.exact(hot(resources=inner))
            request["template"] = hot(resources={"it": {"type": "1.yaml"}})
            stack = engine.create(harness.unique_name(), request)
            # A template that may change between two reads keeps its parent real.
            assert "nested_stack_id" in stack.resources()[0]
            seen.append(set(fetched))
            fetched.clear()
        server.shutdown()
    assert seen[1] == seen[0] == {"/used.yaml"}


def test_the_engine_answers_while_it_evaluates(native, tmp_path):
    member = {"type": "1.yaml", "properties": {"p": "%index%"}}
    templates = levels(1, group(1500))
    templates["0.yaml"]["resources"]["g"]["properties"]["resource_def"] = member
    files = harness.write(tmp_path, templates)
    stack = native.start_create(
        harness.unique_name(), gather(files["0.yaml"], [paths.NATIVE])
    )
    answers_meanwhile = 0
    while stack.status().status == "IN_PROGRESS":
        answers_meanwhile += stack.resources()[0]["resource_status"] == "IN_PROGRESS"
    assert answers_meanwhile >= 4
