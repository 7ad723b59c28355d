"""A stack of the overcloud-shaped templates in tree/, and what to ask about it."""

import json
import shutil
import time
from pathlib import Path
from typing import NamedTuple

import yaml

from tests import harness
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.database import ALIVE
from tripleo_heat_plugins.embedded.request import gather

TREE = Path(__file__).with_name("tree")
ON, OFF = paths.NATIVE, paths.NATIVE_OFF
# The root's resources that lose their nested stack to the drop-in.
DATA_ONLY = {"EndpointMap", "Services"}
PATIENCE = 300


def eventually(condition, seconds=PATIENCE):
    """Wait until ``condition()`` holds, and return whether it did."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


class Cloud:
    """A site's own copy of the tree, and its stack on ``engine``.

    ``create`` and ``update`` only start the action and return the cloud, so
    that several can run at once; ``complete`` or ``wait`` comes next.
    """

    def __init__(self, engine, directory, project=None, **defaults):
        self.engine = engine
        self.name = harness.unique_name()
        # Alone in its project, so that whatever is left there is its own.
        self.project = project or self.name
        self.directory = Path(shutil.copytree(TREE, Path(directory, self.name)))
        self.template = self.directory / "overcloud.yaml"
        self.registry_file = self.directory / "registry.yaml"
        self.gate = self.directory / "gate"
        self.registry = {}
        self.stack = None
        self._journal = self.directory / "journal"
        self._journal.touch()
        self._read = 0
        self._labels = {}
        self.defaults = {
            "Journal": str(self._journal),
            "CloudName": "cloud.example",
            "ComputeCount": 1,
            "Password": "first-password",
            **defaults,
        }

    # What the operator does

    def edit(self, name, change):
        """Apply ``change`` to the parsed template ``name``."""
        template = yaml.safe_load((self.directory / name).read_text())
        change(template)
        harness.write(self.directory, {name: template})

    def set_edition(self, edition):
        def change(template):
            settings = template["resources"]["Settings"]["properties"]["value"]
            settings["edition"] = edition

        self.edit("base.yaml", change)

    def set_key_pair(self, present):
        """Give a service's template a real resource, or take it away."""
        properties = {"name": "key-pair", "journal": {"get_param": "Journal"}}

        def change(template):
            template["resources"].pop("KeyPair", None)
            if present:
                key_pair = {"type": "Test::Real", "properties": properties}
                template["resources"]["KeyPair"] = key_pair

        self.edit("api.yaml", change)

    def close_gate(self):
        """Make the next action wait at the resource Midway."""
        self.gate.write_text("")
        self.defaults["MidwayGate"] = str(self.gate)

    def open_gate(self):
        self.gate.unlink()
        del self.defaults["MidwayGate"]

    def environments(self, *more):
        site = {"parameter_defaults": self.defaults, "resource_registry": self.registry}
        written = harness.write(self.directory, {"site.yaml": site})
        return [self.registry_file, written["site.yaml"], *more]

    def request(self, *more):
        return gather(self.template, self.environments(*more))

    def create(self, *more, **args):
        request = self.request(*more)
        self.stack = self.engine.start_create(self.name, request, self.project, **args)
        return self

    def update(self, *more, **args):
        self.start_update(self.request(*more), **args)
        return self

    def patch(self, *environments):
        """Update as ``--existing`` does, with nothing but ``environments``."""
        self.start_update(gather(None, environments), existing=True)
        return self

    def start_update(self, request, **args):
        if harness.HEAT == 13:
            # It hangs if a nested stack is updated twice in the same second.
            time.sleep(1)
        self.stack.start_update(request, **args)

    def act(self, action):
        """Start a check, suspend or resume."""
        self.stack.rpc(f"stack_{action}")
        return self.reaches(action.upper())

    def wait(self):
        return self.stack.wait(timeout=PATIENCE)

    def reaches(self, action):
        assert eventually(lambda: self.stack.status().action == action)
        return self

    def settle(self):
        """Wait for resources that a failed or cancelled action left running."""
        running = (
            "SELECT resource.id FROM resource JOIN stack ON stack.id = stack_id "
            f"WHERE tenant = '{self.project}' AND resource.status = 'IN_PROGRESS'"
        )
        assert eventually(lambda: not self.query(running))

    def complete(self):
        self.stack.complete(timeout=PATIENCE)
        return self

    def delete(self):
        """Delete the stack, which must take all that it made with it."""
        self.stack.rpc("delete_stack", cast=False)
        self.reaches("DELETE").complete()
        assert self.existing() == {}

    # What there is to see

    def query(self, statement):
        return self.engine.ask("query", statement=statement)

    def labelled(self, value):
        """Replace this stack's random values by what they stand for."""
        text = json.dumps(value)
        for random, label in self._labels.items():
            text = text.replace(random, label)
        return json.loads(text)

    def outputs(self):
        """Return outputs that can be compared with those of another stack."""
        outputs = self.stack.outputs()
        labels = [(outputs["Token"], "<token>"), (outputs["ConfigId"], "<config>")]
        if isinstance(outputs["NodeIds"], dict):
            labels += [(id_, f"<node {n}>") for n, id_ in outputs["NodeIds"].items()]
        for random, label in labels:
            if isinstance(random, str) and len(random) >= 32:
                self._labels.setdefault(random, label)
        return self.labelled(outputs)

    def journal(self):
        """Return [action, name, id, value] for all that a stand-in was told."""
        return [json.loads(line) for line in self._journal.read_text().splitlines()]

    def news(self):
        """Return what the stand-ins were told since the last call, comparably."""
        entries = self.journal()[self._read :]
        self._read += len(entries)
        self.outputs()
        for _, name, _, value in entries:
            # A node that a rollback has removed again is in no output.
            if name == "inventory" and value:
                for index, id_ in (value["ids"] or {}).items():
                    self._labels.setdefault(id_, f"<node {index}>")
        told = [[action, name, value] for action, name, _, value in entries]
        return sorted(harness.exact(entry) for entry in self.labelled(told))

    def existing(self):
        """Return {id: (name, value)} of the stand-ins that exist now."""
        existing = {}
        for action, name, id_, value in self.journal():
            if action == "delete":
                existing.pop(id_, None)
            elif action in ("create", "update"):
                existing[id_] = (name, value)
        return existing

    def values(self):
        """Return the outputs, and what the real resources were last given."""
        outputs = self.outputs()
        given = sorted(self.labelled(list(self.existing().values())), key=harness.exact)
        return harness.exact({"outputs": outputs, "given": given})

    def deployments(self):
        """Return each deployment's id and that of the config it last ran."""
        server_ids = self.existing()
        rows = self.query("SELECT server_id, id, config_id FROM software_deployment")
        return sorted(row[1:] for row in rows if row[0] in server_ids)

    def footprint(self):
        """Return what changes if anything real is replaced, updated or run again."""
        return {
            "outputs": self.stack.outputs(),
            "journal": self.journal(),
            "deployments": self.deployments(),
        }

    def nested(self):
        """Return the names of the root's resources that have a nested stack."""
        rows = self.query(
            "SELECT parent_resource_name FROM stack "
            f"WHERE owner_id = '{self.stack.id}' AND {ALIVE}"
        )
        return {name for (name,) in rows}

    def stack_count(self):
        mine = f"name LIKE '{self.name}%' AND {ALIVE}"
        return len(self.query(f"SELECT id FROM stack WHERE {mine}"))

    def inlined(self):
        return DATA_ONLY - self.nested()


class Orphan(NamedTuple):
    kind: str
    name: str
    id: str


def orphans(*clouds):
    """Return what exists in the clouds' project but belongs to none of them."""
    query, project = clouds[0].query, clouds[0].project
    stacks = query(
        f"SELECT id, name, owner_id FROM stack WHERE tenant = '{project}' AND {ALIVE}"
    )
    resources = query(
        "SELECT stack.name, resource.name, nova_instance FROM resource JOIN stack "
        f"ON stack.id = stack_id WHERE tenant = '{project}' AND {ALIVE}"
    )
    deployments = query(
        f"SELECT id, config_id FROM software_deployment WHERE tenant = '{project}'"
    )
    configs = query(f"SELECT id, name FROM software_config WHERE tenant = '{project}'")

    owned = {id_ for _, _, id_ in resources} | {config for _, config in deployments}
    for cloud in clouds:
        if cloud.stack.status().action != "DELETE":
            owned.add(cloud.stack.outputs()["ConfigId"])
    names = [f"{stack}/{name}" for stack, name, _ in resources]
    found = [
        *(Orphan("stack", name, id_) for id_, name, owner in stacks if owner),
        *(Orphan("deployment", "", id_) for id_, _ in deployments),
        *(Orphan("config", name, id_) for id_, name in configs),
        *(
            Orphan("stand-in", name, id_)
            for cloud in clouds
            for id_, (name, _) in cloud.existing().items()
        ),
        *(Orphan("second row", name, "") for name in names if names.count(name) > 1),
    ]
    return [orphan for orphan in found if orphan.id not in owned]


def complete(*clouds):
    for cloud in clouds:
        cloud.complete()
