"""The quick yaql path gives yaql's own results, or leaves the job to yaql."""

import random

import pytest
import yaql

from tests import harness
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.inline import yaql_subset

STEPS = (
    "where($ != null)",
    "where($ != null)",
    "where($)",
    "where($[1] = null)",
    "select($.get('a'))",
    "select($.b)",
    "select($[0])",
    "select([$, $2])",
    "select(coalesce($, {}))",
    "select($.where($ != null))",
    "flatten()",
    "distinct()",
    "zip([1, null, [2]])",
    "reduce($1.mergeWith($2), {})",
    "reduce([$1, $2], null)",
    "mergeWith({})",
    "len()",
    "select($.items())",
    "selectMany($.keys())",
    "groupBy($[0], $[1])",
    "groupBy($, unknown => 1)",
    "select($.get('a', $.get('b')))",
    "select($.get('a', 'Text').toLower())",
    "select($.get('a')).where($ != null).join('-')",
)


def value(rng, depth):
    form = rng.choice(("map", "map", "list", "scalar")) if depth else "scalar"
    if form == "scalar":
        return rng.choice((None, 0, 1, True, 1.0, "", "a", "long" * 200))
    if form == "list":
        return [value(rng, depth - 1) for _ in range(rng.choice((0, 1, 2, 6)))]
    return {key: value(rng, depth - 1) for key in rng.sample("abc", rng.randint(0, 3))}


def case(seed):
    rng = random.Random(seed)
    steps = rng.choices(STEPS, k=rng.randint(1, 3))
    expression = ".".join([rng.choice(("$.data", "coalesce($.data, [])")), *steps])
    if rng.random() < 0.2:
        expression = f"{rng.choice(('list', 'dict'))}({expression})"
    items = [value(rng, 3) for _ in range(rng.randint(0, 5))]
    if rng.random() < 0.5:
        items = [item for item in items if isinstance(item, dict)]
    return expression, rng.choice((items, items, items * 2, None))


@pytest.mark.parametrize("limit, quota", [(10000, 900000), (5, 10000), (200, 1500)])
def test_whatever_it_answers_is_what_yaql_answers(limit, quota):
    options = {"yaql.limitIterators": limit, "yaql.memoryQuota": quota}
    parse, context = yaql.YaqlFactory().create(options), yaql.create_context()
    answered = 0
    for seed in range(1500):
        expression, data = case(seed)
        statement = parse(expression)
        code = yaql_subset.compile_statement(statement)
        try:
            ours = code(data)
        except Exception:
            continue
        theirs = statement.evaluate({"data": data}, context.create_child_context())
        assert repr(ours) == repr(theirs), f"seed {seed}: {expression}"
        answered += 1
    assert answered > 300


def test_an_engine_gives_the_results_and_errors_of_its_own_yaql(
    stock, native, tmp_path
):
    outputs = {
        str(seed): {"value": {"yaql": {"expression": expression, "data": data}}}
        for seed, (expression, data) in enumerate(map(case, range(300)))
    }
    files = harness.write(tmp_path, {"root.yaml": harness.hot(outputs=outputs)})

    def results(engine, *environments):
        request = gather(files["root.yaml"], environments)
        found = engine.create(harness.unique_name(), request).outputs()
        # An error may quote an iterator, with its address.
        return {k: "error" if isinstance(v, tuple) else v for k, v in found.items()}

    assert harness.exact(results(native, paths.NATIVE)) == harness.exact(results(stock))
