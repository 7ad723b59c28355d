"""Seeded random updates, made to a stock stack and to an opted-in one alike."""

import random

import pytest

from tests.small_cloud.cloud import (
    DATA_ONLY,
    OFF,
    ON,
    Cloud,
    complete,
    eventually,
    orphans,
)


def _one_service_at_a_time(template):
    template["resources"]["Chain"]["properties"]["concurrent"] = False


class Twins:
    """The same site on a stock engine and on one with the plugin."""

    def __init__(self, stock, native, directory, seed):
        self.random = random.Random(seed)
        self.stock = Cloud(stock, directory, ComputeCount=2)
        self.native = Cloud(native, directory, ComputeCount=2)
        self.both = (self.stock, self.native)
        for cloud in self.both:
            # Else it is a race which members a failing update still reaches.
            cloud.edit("services.yaml", _one_service_at_a_time)
        self.marker = ON
        self.has_key_pair = False
        self._may_renew_config = False
        self._number = 1

    def fresh(self):
        self._number += 1
        return self._number

    def set(self, **defaults):
        for cloud in self.both:
            cloud.defaults.update(defaults)

    def create(self, opted_in):
        complete(self.stock.create(), self.native.create(*[ON] * opted_in))
        if not opted_in:
            self.native.update(ON).complete()
        assert self.native.inlined() == DATA_ONLY
        assert self.native.values() == self.stock.values()
        assert self.native.news() == self.stock.news()

    def start(self, **args):
        self.stock.update(**args)
        self.native.update(self.marker, **args)

    def step(self, change, ending):
        """Make one update and compare all that an operator could notice."""
        ids = [cloud.stack.outputs()["NodeIds"] for cloud in self.both]
        deployments = [cloud.deployments() for cloud in self.both]
        change(self)
        ending(self)
        for cloud in self.both:
            cloud.settle()

        assert self.native.stack.status()[:2] == self.stock.stack.status()[:2]
        assert self.native.values() == self.stock.values()
        news = self.native.news()
        assert news == self.stock.news()
        self._compare_node_ids(*ids)
        self._compare_deployments(*deployments)
        return news

    def _compare_node_ids(self, stock_before, native_before):
        stock = self.stock.stack.outputs()["NodeIds"]
        native = self.native.stack.outputs()["NodeIds"]
        assert len(set(native.values())) == len(stock)
        for index in stock:
            if stock[index] == stock_before.get(index):
                assert native[index] == native_before[index], f"node {index}"
            else:
                assert native[index] not in [
                    id_ for other, id_ in native_before.items() if other != index
                ]

    def _compare_deployments(self, stock_before, native_before):
        stock_ran = self.stock.deployments() != stock_before
        native_ran = self.native.deployments() != native_before
        if native_ran and not stock_ran:
            assert self._may_renew_config, "a deployment ran again"
            self._may_renew_config = False
        else:
            assert native_ran == stock_ran

    def switch(self):
        self.marker = OFF if self.marker == ON else ON
        # Switching off may give the same all-nodes config a new id, once.
        self._may_renew_config = self.marker == OFF


# Changes


def nothing(twins):
    pass


def a_property(twins):
    twins.set(CloudName=f"cloud{twins.fresh()}.example")


def a_hidden_property(twins):
    twins.set(Password=f"password-{twins.fresh()}")


def a_default(twins):
    twins.set(Workers=twins.fresh())


def a_template(twins):
    edition = twins.fresh()
    for cloud in twins.both:
        cloud.set_edition(edition)


def a_file(twins):
    text = f"script {twins.fresh()}\n"
    for cloud in twins.both:
        (cloud.directory / "script.txt").write_text(text)


def a_registry_line(twins):
    for cloud in twins.both:
        optional = {"OS::TripleO::Services::Optional": "optional.yaml"}
        cloud.registry = {} if cloud.registry else optional


def a_real_resource(twins):
    """Gain one, or lose it again."""
    twins.has_key_pair = not twins.has_key_pair
    for cloud in twins.both:
        cloud.set_key_pair(twins.has_key_pair)


def switch(twins):
    twins.switch()


def scale_out(twins):
    twins.set(ComputeCount=twins.stock.defaults["ComputeCount"] + 1)


def scale_in(twins):
    twins.set(ComputeCount=max(twins.stock.defaults["ComputeCount"] - 1, 1))


def _remove(twins, mode, index):
    policies = [{"resource_list": [index]}]
    twins.set(ComputeRemovalPolicies=policies, ComputeRemovalPoliciesMode=mode)


def remove_the_bootstrap_node(twins):
    _remove(twins, "append", min(twins.stock.outputs()["NodeIds"], key=int))
    scale_in(twins)


def remove_a_node_by_update(twins):
    """This mode also forgets the nodes that were removed before."""
    indexes = sorted(twins.stock.outputs()["NodeIds"])
    _remove(twins, "update", twins.random.choice(indexes))


# Endings


def succeeds(twins):
    had_key_pair = "key-pair" in dict(twins.native.existing().values())
    twins.start()
    complete(*twins.both)
    if twins.marker == OFF:
        assert twins.native.nested() == twins.stock.nested()
    else:
        # A stack that loses its last real resource is inlined one update later.
        is_real = twins.has_key_pair or had_key_pair
        expected = {"EndpointMap"} if is_real else DATA_ONLY
        assert twins.native.inlined() == expected
    assert orphans(twins.native) == []


def fails(where, rollback):
    faults = {
        "midway": {"MidwayFails": True},
        "at_the_end": {"InventoryFails": True},
        "in_a_data_stack": {"Workers": 0},
    }

    def ending(twins):
        before = [dict(cloud.defaults) for cloud in twins.both]
        twins.set(**faults[where])
        twins.start(disable_rollback=not rollback)
        for cloud, defaults in zip(twins.both, before):
            if rollback:
                cloud.reaches("ROLLBACK").complete()
            else:
                assert cloud.wait().status == "FAILED"
            cloud.defaults = defaults

    ending.__name__ = f"fails_{where}" + "_and_rolls_back" * rollback
    return ending


def is_cancelled(rollback):
    def ending(twins):
        seen = [len(cloud.journal()) for cloud in twins.both]
        for cloud in twins.both:
            cloud.close_gate()
        twins.start()
        for cloud, count in zip(twins.both, seen):
            _cancel_at_the_gate(cloud, count, rollback)
        for cloud in twins.both:
            assert cloud.wait().status == ("COMPLETE" if rollback else "FAILED")

    ending.__name__ = "is_cancelled" + "_and_rolls_back" * rollback
    return ending


def _cancel_at_the_gate(cloud, seen, rollback):
    assert eventually(lambda: "midway" in [e[1] for e in cloud.journal()[seen:]])
    cloud.stack.rpc("stack_cancel_update", cancel_with_rollback=rollback)
    assert eventually(lambda: cloud.stack.status()[:2] != ("UPDATE", "IN_PROGRESS"))
    if rollback:
        cloud.reaches("ROLLBACK")
    cloud.open_gate()


VALUES = [a_property, a_hidden_property, a_default, a_template, a_file, a_registry_line]
SCALING = [scale_out, scale_in, remove_the_bootstrap_node, remove_a_node_by_update]
BAD_ENDINGS = [
    *(
        fails(where, rollback)
        for where in ("midway", "at_the_end", "in_a_data_stack")
        for rollback in (False, True)
    ),
    is_cancelled(rollback=False),
    is_cancelled(rollback=True),
]


def sequence(generator, changes, bad_endings, undone):
    """Shuffle the changes, and let a failing update come before some of them.

    Each change in ``undone`` is made twice, close together, so that most of a
    sequence runs switched on and with the service chain inlined.
    """
    changes = generator.sample(changes, len(changes))
    for change in undone:
        place = generator.randrange(len(changes))
        changes.insert(place + generator.randint(0, 1), change)
        changes.insert(place, change)
    places = generator.sample(range(len(changes)), len(bad_endings))
    failing = dict(zip(places, bad_endings))
    steps = []
    for place, change in enumerate(changes):
        if place in failing:
            # A change that is made twice fails first; then it is retried.
            first = change if change in undone else generator.choice(VALUES + SCALING)
            steps.append((first, failing[place]))
            change = nothing if change in undone else change
        steps.append((change, succeeds))
    return steps


def run(twins, steps):
    settled = True
    for change, ending in steps:
        print(change.__name__, ending.__name__)
        news = twins.step(change, ending)
        if settled and ending is succeeds and change in (nothing, switch):
            assert news == []
        if settled and ending is succeeds and change in VALUES:
            assert news, "the change should have reached a real resource"
        settled = ending is succeeds


def test_a_short_sequence(stock, native, tmp_path):
    twins = Twins(stock, native, tmp_path, seed=1)
    twins.create(opted_in=True)
    changes = [a_default, a_file, a_registry_line, scale_out, nothing]
    run(twins, sequence(twins.random, changes, [fails("midway", rollback=True)], []))


def test_a_failure_before_a_service_that_changes_its_type(stock, native, tmp_path):
    twins = Twins(stock, native, tmp_path, seed=0)
    twins.create(opted_in=True)
    twins.step(a_registry_line, fails("in_a_data_stack", rollback=False))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_every_change_and_every_ending(stock, native, tmp_path, seed):
    twins = Twins(stock, native, tmp_path, seed)
    twins.create(opted_in=seed % 2 == 0)
    changes = [nothing, scale_out, *VALUES, *SCALING]
    run(twins, sequence(twins.random, changes, BAD_ENDINGS, [a_real_resource, switch]))
    twins.native.delete()
    assert orphans(twins.native) == []
