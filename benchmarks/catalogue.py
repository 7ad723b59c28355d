"""Every benchmark, by name."""

from functools import partial
from typing import Callable, NamedTuple

from benchmarks import endpoint_maps, overclouds
from benchmarks.setups import Embedded, OverRabbitMQ


class Benchmark(NamedTuple):
    title: str
    setup: object
    run: Callable
    with_stock: bool = True


_TINY = {"controllers": 1, "computes": 1, "roles": 2, "few_services": True}

BENCHMARKS = {
    "endpoint-map": Benchmark(
        f"14.3.0's endpoint map, drop-in, warm, median of {endpoint_maps.RUNS}",
        Embedded(27),
        endpoint_maps.static,
    ),
    "endpoint-map-by-name": Benchmark(
        f"14.3.0's endpoint map, type by name, warm, median of {endpoint_maps.RUNS}",
        Embedded(27),
        partial(endpoint_maps.static, by_name=True),
    ),
    "endpoint-map-0.8.7": Benchmark(
        f"0.8.7's endpoint map, drop-in, median of {endpoint_maps.RUNS} (stock: of 3)",
        Embedded(27),
        endpoint_maps.nested,
    ),
    "life-cycle": Benchmark(
        "14.3.0, 3 controllers and 3 computes", Embedded(16), overclouds.life_cycle
    ),
    "6-nodes": Benchmark(
        "14.3.0, 3 controllers and 3 computes", Embedded(16), overclouds.create
    ),
    "33-nodes": Benchmark(
        "14.3.0, 3 controllers and 30 computes",
        Embedded(16),
        partial(overclouds.create_and_add_a_node, computes=30),
    ),
    "33-nodes-18.0.0": Benchmark(
        "18.0.0, 3 controllers and 30 computes",
        Embedded(27),
        partial(overclouds.create, version="18.0.0", computes=30),
    ),
    "33-nodes-rabbitmq": Benchmark(
        "14.3.0, 3 controllers and 30 computes",
        OverRabbitMQ(16, workers=2),
        partial(overclouds.create, computes=30, memory=False),
    ),
    "20-roles": Benchmark(
        "14.3.0, 6 nodes, and 15 more compute roles of one node each",
        # Stock deadlocks once every thread waits for a nested stack.
        Embedded(16, threads=1024),
        partial(overclouds.create, roles=20),
    ),
    "node-growth": Benchmark(
        "14.3.0, 3 controllers and more and more computes",
        Embedded(16),
        partial(overclouds.growth, option="computes", values=(3, 30, 100, 250, 500)),
        with_stock=False,
    ),
    "role-growth": Benchmark(
        "14.3.0, 6 nodes, and more and more compute roles of one node each",
        Embedded(16),
        partial(overclouds.growth, option="roles", values=(5, 10, 20, 40)),
        with_stock=False,
    ),
    "tiny": Benchmark(
        "14.3.0, 2 nodes with a few services: a check of the runner",
        Embedded(16),
        partial(overclouds.life_cycle, **_TINY),
    ),
}
