"""Seeded generator of data-only template trees, a few of them faulty."""

import random

from tests.harness import hot

TYPES = ("string", "number", "boolean", "json", "comma_delimited_list")
WORDS = ("", "a", "b,c", "7", "true", "%index%", "n%index%", "ü", " x ", "IP")
YAQL = (
    "$.data",
    "coalesce($.data, [])",
    "[$.data].flatten().where($ != null).distinct()",
    "list([$.data].where($ != null).select([$]))",
    "dict(1 => $.data, true => 2, k => null)",
    "str($.data)",
)
FAULTS = (
    {"get_param": "undeclared"},
    {"get_attr": ["absent", "value"]},
    {"yaql": {"expression": "$.data.(", "data": 1}},
    {"yaql": {"expression": "1 / $.data", "data": 0}},
    {"map_merge": [{"a": 1}, "text"]},
    {"if": ["unknown", 1, 2]},
    {"str_split": [",", "a", 5]},
    {"get_file": {"get_param": "undeclared"}},
)


class Tree:
    """``files`` holds root.yaml, env.yaml and everything that they name."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.fault_rate = self.random.choice((0, 0, 0.004, 0.02))
        self.files = {"note.txt": "IP of %index%\r\n"}
        self.registry = {"Test::Nothing": "OS::Heat::None"}
        self.defaults = {}
        self.templates = []
        self.files["root.yaml"] = self.template(depth=0)
        self.files["env.yaml"] = {
            "resource_registry": self.registry,
            "parameter_defaults": self.defaults,
        }

    def chance(self, probability):
        return self.random.random() < probability

    def literal(self, kind):
        pick = self.random.choice
        if self.chance(self.fault_rate):
            kind = pick(TYPES)
        if kind == "string":
            return pick(WORDS + (3,))
        if kind == "number":
            return pick((0, 1, -2.5, "4", 1.0))
        if kind == "boolean":
            return pick((True, False, "true", "False"))
        if kind == "comma_delimited_list":
            return pick(([], [""], "x,y", [pick(WORDS), None, pick(WORDS)], ["k"]))
        return pick(({}, {"k": pick(WORDS), "1": [1, {"n": None}]}, [1, "%index%"]))

    def expression(self, scope, depth=2):
        """Return a snippet of any type."""
        pick = self.random.choice
        if self.chance(self.fault_rate):
            return pick(FAULTS)
        if depth == 0:
            return pick(scope["reads"] + [self.literal(pick(TYPES))])

        def inner():
            return self.expression(scope, depth - 1)

        return pick(
            (
                lambda: self.expression(scope, 0),
                lambda: pick(scope["reads"]),
                lambda: [inner(), inner()],
                lambda: {"k": inner(), "j": inner()},
                lambda: {"if": [pick(("yes", "maybe")), inner(), inner()]},
                lambda: {"map_merge": [{"k": inner()}, None, {"1": inner()}]},
                lambda: {"list_concat": [[inner()], None, [inner()]]},
                lambda: {"list_join": ["-", [[inner()], "z"]]},
                lambda: {"yaql": {"expression": pick(YAQL), "data": inner()}},
                lambda: {
                    "str_replace": {
                        "template": {"get_file": "note.txt"},
                        "params": {"IP": inner()},
                    }
                },
            )
        )()

    def argument(self, scope, kind):
        if kind == "json" and self.chance(0.7):
            return {"k": self.expression(scope)}
        same_kind = [name for name, other in scope["kinds"].items() if other == kind]
        if same_kind and self.chance(0.5):
            return {"get_param": self.random.choice(same_kind)}
        return None if self.chance(0.1) else self.literal(kind)

    def parameters(self):
        parameters = {}
        for kind in self.random.sample(TYPES, 3):
            name = kind[:4] + self.random.choice("12")
            parameters[name] = schema = {"type": kind, "default": self.literal(kind)}
            if self.chance(0.15):
                self.defaults[name] = self.literal(kind)
            if self.chance(self.fault_rate * 3):
                del schema["default"]
            if kind == "number" and self.chance(0.2):
                schema["constraints"] = [{"range": {"min": -3, "max": 9}}]
            if kind == "string" and self.chance(self.fault_rate * 10):
                schema["constraints"] = [{"length": {"max": 3}}]
        return parameters

    def child(self, depth):
        """Return the type and the parameter kinds of a new or an earlier template."""
        earlier = [entry[1:] for entry in self.templates if entry[0] > depth]
        if earlier and self.chance(0.4):
            return self.random.choice(earlier)
        template = self.template(depth + 1)
        name = file = f"t{len(self.templates)}.yaml"
        self.files[file] = template
        if self.chance(0.5):
            name = f"Test::T{len(self.templates)}"
            self.registry[name] = file
        kinds = {key: schema["type"] for key, schema in template["parameters"].items()}
        self.templates.append((depth + 1, name, kinds))
        return name, kinds

    def resource(self, scope, depth):
        """Return a definition and the attribute paths that can be read from it."""
        forms = ["template", "template", "group", "chain"] if depth < 3 else []
        form = self.random.choice(forms + ["value"] * depth + ["none"] * bool(depth))
        if form == "value":
            properties = {"value": self.expression(scope)}
            if self.chance(0.2):
                kind = self.random.choice(("json", "string", "boolean"))
                literal = {"k": 1} if kind == "json" else self.literal(kind)
                properties = {"type": kind, "value": literal}
            paths = [["value"], ["value", "k"], ["value", 1], ["value", "1"], []]
            return {"type": "OS::Heat::Value", "properties": properties}, paths
        if form == "none":
            properties = {"any": self.expression(scope)}
            return {"type": "Test::Nothing", "properties": properties}, [
                ["x"],
                ["x", 0],
            ]
        name, kinds = self.child(depth + (form != "template"))
        properties = {
            key: self.argument(scope, kind)
            for key, kind in kinds.items()
            if self.chance(0.7)
        }
        if self.chance(self.fault_rate * 3):
            properties["misspelt"] = 1
        paths = [["first"], ["second"], ["first", "k"], ["second", 0]]
        if self.chance(self.fault_rate * 3):
            paths = [["absent"]]
        if form == "template":
            return {"type": name, "properties": properties}, paths + [[]]
        paths += [["attributes", "first"]]
        if form == "group":
            count = self.random.choice((0, 1, 2, 2))
            member = {"type": name, "properties": properties}
            properties = {"count": count, "resource_def": member}
            paths += [["resource.0.first"]] * bool(count) + [["removed_rsrc_list"]]
            return {"type": "OS::Heat::ResourceGroup", "properties": properties}, paths
        alias = f"Test::Link{len(self.registry)}"
        self.registry[alias] = name
        properties = {
            "resources": self.random.sample([alias, alias, "Test::Nothing"], 2),
            "concurrent": self.chance(0.5),
            "resource_properties": properties,
        }
        return {"type": "OS::Heat::ResourceChain", "properties": properties}, paths

    def template(self, depth):
        parameters = self.parameters()
        scope = {
            "kinds": {name: schema["type"] for name, schema in parameters.items()},
            "reads": [{"get_param": name} for name in parameters]
            + [{"get_param": [name, "k"]} for name in parameters],
        }
        resources = {}
        for index in range(self.random.randint(depth == 0, 2)):
            resources[f"r{index}"], paths = self.resource(scope, depth)
            if depth and self.chance(0.15):
                resources[f"r{index}"]["condition"] = "maybe"
            reads = [{"get_attr": [f"r{index}", *path]} for path in paths]
            if "condition" in resources[f"r{index}"]:
                reads = [{"if": ["maybe", read, "off"]} for read in reads]
            scope["reads"] += reads
        compared = {"get_param": self.random.choice(list(parameters))}
        outputs = {
            "first": {"value": self.expression(scope)},
            "second": {"value": self.random.sample(scope["reads"], 3)},
            "third": {"value": self.expression(scope), "condition": "maybe"},
        }
        if depth == 0:
            outputs.update(
                {f"o{i}": {"value": r} for i, r in enumerate(scope["reads"])}
            )
        return hot(
            parameters=parameters,
            conditions={"yes": True, "maybe": {"not": {"equals": [compared, {}]}}},
            resources=resources,
            outputs=outputs,
        )
